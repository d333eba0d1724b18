"""What doctor is given, beside what it sees: a log, or the result of a failed task."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding
from .._request.problems import invalid
from . import log
from .log import Evidence
from .reading import ALWAYS_HARMLESS, WANTED


def of_log(path: str | None) -> Evidence | None:
    if not path:
        return None
    try:
        return Evidence(log.read(Path(path), ALWAYS_HARMLESS, WANTED))
    except UserError as error:
        return Evidence(findings=[invalid("rocm_error_log", path, str(error))])


def failed_parts(result: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Return a task's result, and the results of the items in its loop that failed."""
    return [result, *(item for item in result.get("results", []) if isinstance(item, Mapping) and item.get("failed"))]


def of_failure(result: Mapping[str, Any]) -> Evidence:
    parts = failed_parts(result)
    texts = (part.get(name) for part in parts for name in ("stdout", "output", "module_stderr", "stderr", "msg"))
    stream = io.StringIO("\n".join(str(text) for text in texts if text), newline=None)
    findings: Sequence[Finding] = next((part["findings"] for part in parts if "checks" in part), [])  # of hip_validate
    return Evidence(log.scan(stream, ALWAYS_HARMLESS, WANTED), findings, failed=True)
