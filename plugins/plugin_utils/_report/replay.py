"""Read a saved report in place of a host."""

from __future__ import annotations

import json
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding, blockers
from ...module_utils._formats.facts import Facts, completed
from ...module_utils._formats.inspection import Inspection
from .._doctor.log import Evidence, Excerpt
from .._request.request import Request
from .._request.settings import CONTROLLER_PATHS
from .._request.shape import first_type_error
from .host_report import SCHEMA

_SIZE_LIMIT = 8 * 2**20


class _Plan(TypedDict):
    settings: dict[str, Any]


class _Validation(TypedDict):
    findings: list[Finding]


class _LaterDiagnosis(TypedDict, total=False):
    further_inspections: dict[str, Inspection | None]


class _Diagnosis(_LaterDiagnosis):
    inspection: Inspection | None
    excerpts: list[Excerpt]
    failed: bool


class _Report(TypedDict):
    """The part of a report that is read back. A key that a later release adds to these types needs a default."""

    facts: Facts
    plan: _Plan
    validation: _Validation | None
    diagnosis: _Diagnosis | None
    findings: list[Finding]


@dataclass(frozen=True)
class Saved:
    facts: Facts
    settings: Mapping[str, Any]
    inspection: Inspection | None
    further_inspections: Mapping[str, Inspection | None]
    evidence: Evidence

    def seen(self, request: Request) -> tuple[Facts, list[Inspection | None]]:
        """Return the facts and an inspection of each environment, as a live host would give them."""
        return self.facts, [
            self.inspection,
            *(self.further_inspections.get(str(env.settings.env_name)) for env in request.envs[1:]),
        ]

    def under(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the given settings plus the saved ones. A given value wins, so the user can ask "what if"."""
        stored = {name: value for name, value in self.settings.items() if name not in CONTROLLER_PATHS}
        return {**given, **{name: value for name, value in stored.items() if given.get(name) is None}}


def read(path: Path) -> Saved:
    try:
        report = _load(path)
    except UserError as error:
        raise UserError(f"rocm_replay cannot use {path}. {error}") from None
    # No query of a real host equals this one, so that no role will act on these facts, even from a cache.
    facts: Facts = {**report["facts"], "query": {**report["facts"]["query"], "replayed": True}}
    diagnosis = report["diagnosis"] or _Diagnosis(inspection=None, excerpts=[], failed=False)
    findings = report["validation"]["findings"] if report["validation"] else []
    if report.get("outcome") == "failed" and not report["diagnosis"]:  # setup has stopped before its first change
        findings = blockers(report["findings"])
    evidence = Evidence(diagnosis["excerpts"], findings, diagnosis["failed"])
    return Saved(
        facts, report["plan"]["settings"], diagnosis["inspection"], diagnosis.get("further_inspections", {}), evidence
    )


def _load(path: Path) -> _Report:
    try:
        with path.open("rb") as stream:
            data = stream.read(_SIZE_LIMIT + 1)
        if len(data) > _SIZE_LIMIT:
            raise UserError(f"It is larger than {_SIZE_LIMIT >> 20} MiB, too large for a report. Check the path.")
        report = json.loads(data)  # from bytes it also takes a BOM and UTF-16
    except OSError as error:
        raise UserError(f"{error.strerror}. Name a JSON file that was written with rocm_report_dir.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is not JSON ({error}). Get the file itself: pasting may have cut it.") from None
    if not isinstance(report, dict) or not isinstance(report.get("schema"), int):
        raise UserError("It is not a report. Name a JSON file that was written with rocm_report_dir.")
    if report["schema"] > SCHEMA:
        raise UserError(f"Its format is {report['schema']}, and this release reads {SCHEMA}. Update the collection.")
    if report.get("outcome") == "unreachable":
        raise UserError(
            "Its machine was not reached, so it has no facts. Make a new report when the machine can be reached."
        )
    if isinstance(report.get("facts"), dict):
        report["facts"] = completed(report["facts"])
    if where := first_type_error(report, _Report):
        raise UserError(f"{where.lstrip('.')} is missing or of the wrong type. Get the file as it was written.")
    return typing.cast(_Report, report)
