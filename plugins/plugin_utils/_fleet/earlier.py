"""Report an earlier failed validation until a later one passes, even in an audit that does not validate."""

from __future__ import annotations

import time
from collections.abc import Sequence

from ...module_utils._base.findings import Finding, blocker, blockers, listed
from ...module_utils._formats.inspection import Inspection


def failures(paths: Sequence[str], inspections: Sequence[Inspection | None], known: list[Finding]) -> list[Finding]:
    """Return a blocker for each environment whose last validation failed, unless ``known`` already has a blocker."""
    found = ((path, each and each.get("failed_validation")) for path, each in zip(paths, inspections, strict=True))
    return [
        blocker(
            "validation_failed_earlier",
            f"The last validation of {path} has failed"
            + (f" for {listed(last.get('failed', ()))}" if last.get("failed") else "")
            + ".",
            evidence=f"On {time.strftime('%Y-%m-%d %H:%M UTC', time.gmtime(last['time']))}: {listed(last['causes'])}.",
            remedy="Run the audit with rocm_report_validate=true, or setup, to see the cause or to clear this. "
            "If rocm-check --deep has failed, add rocm_validate_deep=true.",
        )
        for path, last in found
        if last and not blockers(known)
    ]
