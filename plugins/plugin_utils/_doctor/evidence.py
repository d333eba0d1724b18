"""What doctor is told, beside what it sees: a log, or the result of a failed task."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding
from .._request import settings
from . import log
from .reading import ALWAYS_HARMLESS, WANTED


@dataclass(frozen=True)
class Evidence:
    excerpts: Sequence[log.Excerpt] = ()
    findings: Sequence[Finding] = ()
    failed: bool = False  # it is from a task that failed on this very host


def of_log(given: Mapping[str, Any]) -> Evidence | None:
    if not (path := settings.read(given)[0].error_log):
        return None
    try:
        return Evidence(log.read(Path(path), ALWAYS_HARMLESS, WANTED))
    except UserError as error:
        return Evidence(findings=[settings.invalid("rocm_error_log", path, str(error))])


def of_failure(result: Mapping[str, Any]) -> Evidence:
    parts = [result, *(item for item in result.get("results", []) if isinstance(item, Mapping) and item.get("failed"))]
    texts = (part.get(name) for part in parts for name in ("stdout", "output", "module_stderr", "stderr", "msg"))
    stream = io.StringIO("\n".join(str(text) for text in texts if text), newline=None)
    findings = result.get("findings", []) if "checks" in result else []  # of hip_validate
    return Evidence(log.scan(stream, ALWAYS_HARMLESS, WANTED), findings, failed=True)
