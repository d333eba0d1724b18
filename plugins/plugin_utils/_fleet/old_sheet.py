"""Read the fleet.csv of release 0.1.0 as the last audit, since that release kept no audits."""

from __future__ import annotations

import csv
from datetime import datetime
from pathlib import Path
from typing import cast

from ...module_utils._base.findings import warning
from .._report.stamp import Stamp, iso
from .row import STATUSES, TEXTS, Row

_COLUMNS = [*TEXTS, "gflops", "drift", "findings"]


def read(path: Path) -> list[Row]:
    """Return the rows of the file, or none unless it is as release 0.1.0 wrote it."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            head, *lines = csv.reader(stream)
        made = Stamp(time=iso(datetime.fromtimestamp(path.stat().st_mtime)), playbook="report", check_mode=False)
        cells = [dict(zip(_COLUMNS, (cell.removeprefix("'") for cell in line), strict=True)) for line in lines if line]
        return [_row(each, made) for each in cells if head == _COLUMNS and each["status"] in STATUSES]
    except (FileNotFoundError, ValueError, csv.Error):
        return []


def _row(cells: dict[str, str], made: Stamp) -> Row:
    speeds, drift, ids = (list(filter(None, cells.pop(name).split("; "))) for name in _COLUMNS[-3:])
    details = {"evidence": f"See {cells['host']}.json.", "remedy": "Audit this host again."}
    lists = {
        "speeds": [{"model": cells["gpus"], "gflops": float(each)} for each in speeds],
        "drift": drift,
        "findings": [warning(name, "Found by release 0.1.0.", **details) for name in ids],
    }
    return cast(Row, {**cells, **made, **lists, "cards": [], "changes": []})
