"""The table with which setup closes: how it ended on each host, and why."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.findings import blockers

_ORDER = ("failed", "held", "skipped", "changed", "unchanged")
_AFTERMATH = ("rolled_back", "partly_done")
_WIDTH = 120


@dataclass(frozen=True)
class Ending:
    plan: Mapping[str, Any] = field(default_factory=dict)
    run: Mapping[str, Any] = field(default_factory=dict)
    diagnosis: Mapping[str, Any] = field(default_factory=dict)
    is_changed: bool = False
    is_gone: bool = False  # Ansible has dropped it from the run

    def state(self) -> tuple[str, str]:
        outcome, own = self.run.get("outcome"), self.run.get("findings", [])
        if self.is_gone or outcome == "claimed":
            when = "during its turn, so its state is not known" if outcome else "before anything was changed"
            return "failed", f"It could not be reached or read {when}."
        if outcome == "failed":
            cause = next((each["summary"] for each in (*self.diagnosis.get("findings", ()), *own)), "A step failed.")
            return "failed", " ".join([cause, *(each["summary"] for each in own if each["id"] in _AFTERMATH)])
        if outcome in ("held", "busy"):
            return "held" if outcome == "held" else "skipped", " ".join(each["evidence"] for each in own)
        if self.plan["verdict"] == "blocked":
            return "failed", blockers(self.plan["findings"])[0]["summary"]
        if self.plan["verdict"] == "skipped":
            return "skipped", "It has no AMD GPU."
        if outcome == "reboot":
            return "changed" if self.is_changed else "unchanged", "It awaits a reboot, and is not validated yet."
        first, *others = self.plan["actions"] or [""]
        return (
            ("changed", first + f" (and {len(others)} more)" * bool(others)) if self.is_changed else ("unchanged", "")
        )


def table(endings: Mapping[str, Ending], *, check_mode: bool) -> list[str]:
    rows = sorted(((*each.state(), host) for host, each in endings.items()), key=lambda row: _ORDER.index(row[0]))
    names = {state: "would change" if check_mode and state == "changed" else state for state in _ORDER}
    width, counts = max(map(len, ("Host", *endings))) + 2, Counter(state for state, _reason, _host in rows)
    lines = [f"{'Host':{width}}{'Result':14}Reason"]
    for state, reason, host in rows:
        start = f"{host:{width}}{names[state]:14}"
        lines += textwrap.wrap(reason, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)) or [
            start.rstrip()
        ]
    return [*lines, ", ".join(f"{counts[state]} {names[state]}" for state in _ORDER)]
