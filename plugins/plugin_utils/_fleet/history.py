"""The audits that a report folder keeps. Each holds the whole fleet, and none is ever changed or deleted."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import cast

from ...module_utils._base import fileio
from ...module_utils._base.errors import UserError
from .._report.stamp import Stamp
from .._request.shape import first_type_error
from . import old_sheet
from .changes import changes
from .row import STATUSES, Row

SCHEMA = 1
FOLDER = "audits"
_FORGOTTEN_AFTER = timedelta(days=30)


class Audit(Stamp):
    """One stored audit of the fleet. A key that a later release adds, here or to a row, needs a default."""

    schema: int
    rows: list[Row]
    kept: list[str]  # the hosts that this run left out, whose rows are older
    gone: list[str]  # those that have left the inventory
    reached: dict[str, Row]  # for each unreachable host, its last row with facts
    before: str | None  # the time of the audit before


@dataclass(frozen=True)
class Inventory:
    """The inventory of a run. A slice, or another controller, has one of its own and must not drop this one's hosts."""

    place: str  # the controller and the files
    hosts: frozenset[str]
    is_limited: bool = False

    @cached_property
    def name(self) -> str:
        parts = (self.place, " ".join(sorted(self.hosts)))
        return "-".join(hashlib.sha256(each.encode()).hexdigest()[:8] for each in parts)

    def has_dropped(self, old: Mapping[str, Row], now: str) -> set[str]:
        """Return the hosts that were audited from here together with one of today's, or by nobody for a long time."""
        if self.is_limited or not self.hosts:
            return set()
        origins = {host: row.get("inventory", self.name) for host, row in old.items()}
        ours = {origins[host] for host in self.hosts & old.keys() if origins[host][:8] == self.name[:8]}
        limit = datetime.fromisoformat(now) - _FORGOTTEN_AFTER
        outside = (host for host in old if host not in self.hosts)
        return {host for host in outside if origins[host] in ours or datetime.fromisoformat(old[host]["time"]) < limit}


def following(before: Audit | None, rows: Sequence[Row], made: Stamp, inventory: Inventory | None) -> Audit:
    """Return the next audit. Hosts left out of this run keep their rows, unless the inventory has dropped them."""
    old = {row["host"]: row for row in before["rows"]} if before else {}
    reached = dict(before["reached"]) if before else {}
    reached |= {host: row for host, row in old.items() if row["status"] != "unreachable"}
    new = {row["host"]: row.copy() for row in rows}
    for host, row in new.items():
        if before:
            row["changes"] = list(changes(old[host], reached.get(host), row)) if host in old else ["new in the audit"]
        if inventory and inventory.is_limited and "inventory" in old.get(host, ()):
            row["inventory"] = old[host]["inventory"]
        elif inventory:
            row["inventory"] = inventory.name
    dropped = inventory.has_dropped(old, made["time"]) if inventory else set()
    gone = [host for host in old if host not in new and host in dropped]
    kept = [host for host in old if host not in new and host not in dropped]
    new |= {host: old[host] for host in kept}
    return Audit(
        schema=SCHEMA,
        rows=list(new.values()),
        kept=kept,
        gone=gone,
        reached={host: reached[host] for host in reached if host in new and new[host]["status"] == "unreachable"},
        before=before["time"] if before else None,
        **made,
    )


def merged(audits: Mapping[str, Audit], made: Stamp) -> Audit:
    """Return one audit from those of several folders, by their names. A machine's newest row counts.

    Two machines with one name both stay, each after the name of its folder.
    """
    machines: dict[str, dict[str, tuple[str, Row]]] = {}
    rows = [(folder, row) for folder, audit in audits.items() for row in audit["rows"]]
    for folder, row in sorted(rows, key=lambda pair: datetime.fromisoformat(pair[1]["time"])):
        seen = audits[folder]["reached"].get(row["host"], row)
        machine = seen["census"]["machine"] if "census" in seen else ""
        same = machines.setdefault(row["host"], {})
        same.pop("", None)
        same[machine or next(iter(same), "")] = (folder, row)
    whole: list[Row] = [
        {**row, "host": f"{folder}/{host}"} if len(same) > 1 else row
        for host, same in machines.items()
        for folder, row in same.values()
    ]
    before = min((audit["before"] for audit in audits.values() if audit["before"]), default=None)
    return Audit(schema=SCHEMA, rows=whole, kept=[], gone=[], reached={}, before=before, **made)


def latest(folder: Path) -> tuple[Audit | None, list[Path]]:
    """Return the newest audit that can be read, and the newer files that cannot."""
    damaged: list[Path] = []
    for _number, path in reversed(_files(folder)):
        if audit := _read(path):
            return audit, damaged
        damaged.append(path)
    if not (rows := old_sheet.read(folder / "fleet.csv")):
        return None, damaged
    return following(None, rows, Stamp(time=rows[0]["time"], playbook="report", check_mode=False), None), damaged


def add(folder: Path, audit: Audit) -> None:
    """Write the audit to a new numbered file. The number gives the order, since a clock can be set back."""
    number = max((number for number, _path in _files(folder)), default=0) + 1
    name = f"{number:06}-{datetime.fromisoformat(audit['time']):%Y%m%d-%H%M%S}.json"
    fileio.replace(folder / FOLDER / name, json.dumps(audit, sort_keys=True).encode() + b"\n")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock the folder of audits. Otherwise two runs that end at the same time would lose each other's rows."""
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    with open(folder / FOLDER / ".lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _files(folder: Path) -> list[tuple[int, Path]]:
    named = ((re.fullmatch(r"([0-9]+)-[0-9-]+\.json", path.name), path) for path in (folder / FOLDER).glob("*.json"))
    return sorted((int(match[1]), path) for match, path in named if match)


def _read(path: Path) -> Audit | None:
    try:
        audit = json.loads(path.read_bytes())
        if audit["schema"] > SCHEMA:
            raise UserError(
                f"{path} has format {audit['schema']}, and this release reads {SCHEMA}. "
                "Update the collection, or choose another rocm_report_dir."
            )
        is_whole = not first_type_error(audit, Audit) and all(row["status"] in STATUSES for row in audit["rows"])
        is_whole = is_whole and all(datetime.fromisoformat(each["time"]) for each in (audit, *audit["rows"]))
    except (ValueError, KeyError, TypeError):
        return None
    return cast(Audit, audit) if is_whole else None
