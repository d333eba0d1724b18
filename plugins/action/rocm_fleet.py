"""The controller side of the module rocm_fleet."""

from __future__ import annotations

import contextlib
import socket
from pathlib import Path
from typing import Any

from ..module_utils._base import fileio
from ..module_utils._base.errors import UserError, explain
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet import history, metrics, render, speed
from ..plugin_utils._fleet.row import Row, unfinished
from ..plugin_utils._fleet.workflow import stats
from ..plugin_utils._report.stamp import CHECK_FOLDER, Stamp, for_people, stamp

_SAVED = "__rocm_audit_saved"
_DAMAGED = "{} is damaged, and was left out. Restore it or delete it."


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        spec = {"rows": {"type": "list", "elements": "dict"}, "merge": {"type": "bool", "default": False}}
        options = self.validate_argument_spec(spec)[1]
        made = stamp(self._task.get_play().get_path(), check_mode=bool(self._task.check_mode))
        if options["merge"]:
            return {"table": _merge(self.request(task_vars).settings.report_dir, made)}
        if self._task.get_play().strategy.endswith(("free", "host_pinned")):
            raise UserError("The fleet's table needs all hosts at once. Give this play strategy: linear.")
        if options["rows"] is None:
            options["rows"] = [task_vars["hostvars"][host][_SAVED]["row"] for host in task_vars["ansible_play_batch"]]
        rows = [*options["rows"], *(unfinished(host, made) for host in _without_row(task_vars))]
        found = stats(
            {row["host"]: row["status"] for row in rows}, {row["host"]: row.get("restart", "") for row in rows}
        )
        if not (folder := self.request(task_vars).settings.report_dir):
            table = render.table(render.worst_first(speed.with_slow_cards(rows)))
            return {"table": [*table, "For a page and a spreadsheet, add -e rocm_report_dir=<folder>."], "stats": found}
        place = " ".join([socket.gethostname(), *task_vars["ansible_inventory_sources"]])
        inventory = history.Inventory(
            place, frozenset(task_vars["groups"]["all"]), bool(task_vars.get("ansible_limit"))
        )
        try:
            with contextlib.nullcontext() if made["check_mode"] else history.locked(Path(folder)):
                return {"table": _save(Path(folder), rows, made, inventory), "stats": found}
        except OSError as error:
            raise UserError(f"The fleet's report was not saved. {explain(error)}") from None


def _without_row(task_vars: dict[str, Any]) -> list[str]:
    """Return the hosts that failed before they got a row, so that they do not keep an earlier audit's good result."""
    failed = set(task_vars["ansible_play_hosts_all"]) - set(task_vars["ansible_play_hosts"])
    return [host for host in failed if "row" not in task_vars["hostvars"][host].get(_SAVED, {})]


def _save(folder: Path, rows: list[Row], made: Stamp, inventory: history.Inventory) -> list[str]:
    before, damaged = history.latest(folder)
    audit = history.following(before, rows, made, inventory)
    whole = render.worst_first(speed.with_slow_cards(audit["rows"]))
    holds_real = bool(before or damaged) or (folder / "fleet.prom").exists()
    target = folder / CHECK_FOLDER if made["check_mode"] and holds_real else folder
    target.mkdir(parents=True, exist_ok=True)
    if not made["check_mode"]:
        history.add(folder, audit)
        fileio.replace(folder / "fleet.prom", metrics.text(whole, made["time"]))
    fileio.replace(target / "fleet.csv", render.sheet(whole))
    fileio.replace(target / "fleet.html", render.page(whole, audit))
    kept = set(audit["kept"])
    audited = [row for row in whole if row["host"] not in kept]
    return [
        *render.table(audited),
        *render.news(audited, audit),
        *map(_DAMAGED.format, damaged),
        f"Details: {target / 'fleet.html'}",
    ]


def _merge(given: str | None, made: Stamp) -> list[str]:
    """Write one page, sheet and file of metrics for the newest audits in a folder and in its subfolders."""
    if not given:
        raise UserError(
            "There is nothing to merge.", "Name the folder that holds the others: -e rocm_report_dir=FOLDER"
        )
    folder = Path(given)
    try:
        parts = (path.parent for pattern in ("", "*/") for path in sorted(folder.glob(pattern + history.FOLDER)))
        found = {str(part.relative_to(folder)): history.latest(part) for part in parts}
        if not (audits := {name: audit for name, (audit, _damaged) in found.items() if audit}):
            raise UserError(f"{folder} holds no audit.", "Copy each run's rocm_report_dir into it, as a subfolder.")
        audit = history.merged(audits, made)
        whole = render.worst_first(speed.with_slow_cards(audit["rows"]))
        if not made["check_mode"]:
            # The oldest part gives the time, so that the alert fires for a controller that has stopped.
            fileio.replace(folder / "fleet.prom", metrics.text(whole, min(each["time"] for each in audits.values())))
            fileio.replace(folder / "fleet.csv", render.sheet(whole))
            fileio.replace(folder / "fleet.html", render.page(whole, audit, dated=whole))
    except OSError as error:
        raise UserError(f"The audits were not merged. {explain(error)}") from None
    return [
        *render.table(whole),
        "",
        *(f"Merged: {name}, of {for_people(each['time'])}" for name, each in audits.items()),
        *(_DAMAGED.format(path) for _audit, damaged in found.values() for path in damaged),
        *([] if made["check_mode"] else [f"Details: {folder / 'fleet.html'}"]),
    ]
