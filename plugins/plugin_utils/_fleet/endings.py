"""The table with which setup closes: how it ended on each host, and why."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.findings import Finding, blockers, first_of, last_words, some
from ...module_utils._probe.verdict import count
from .._request.wording import for_user
from .turn import Turn
from .workflow import RESTARTS, restart_of

_ORDER = ("failed", "held", "skipped", "changed", "unchanged")
_AFTERMATH = ("rolled_back", "partly_done")
_WIDTH = 120


@dataclass(frozen=True)
class Ending:
    plan: Mapping[str, Any] = field(default_factory=dict)
    turn: Turn = field(default_factory=Turn)
    diagnosis: Mapping[str, Any] = field(default_factory=dict)
    is_gone: bool = False  # Ansible has dropped it from the run
    wsl_changed: bool = False
    validation: Mapping[str, Any] = field(default_factory=dict)

    @property
    def restart(self) -> str:
        return restart_of(self.plan, wsl_changed=self.wsl_changed, is_set_up=self.turn.outcome in ("done", "reboot"))

    def state(self) -> tuple[str, str]:
        outcome, own = self.turn.outcome, self.turn.findings
        if self.is_gone or outcome == "claimed":
            when = "during its turn, so its state is not known" if outcome else "before anything was changed"
            return "failed", f"It could not be reached or read {when}."
        if outcome == "failed":
            afterwards = (each["summary"] for each in own if each["id"] in _AFTERMATH)
            return "failed", " ".join([self.turn.cause(self.diagnosis), *afterwards])
        if outcome in ("held", "busy"):
            return "held" if outcome == "held" else "skipped", " ".join(each["evidence"] for each in own)
        if self.plan["verdict"] == "blocked":
            return "failed", blockers(self.plan["findings"])[0]["summary"]
        if self.plan["verdict"] == "skipped":
            return "skipped", "It has no AMD GPU."
        reason = "It awaits a reboot, and is not validated yet." if outcome == "reboot" else first_of(self.turn.changes)
        reason = reason or self._validated()
        reason = f"{RESTARTS[self.restart] if outcome != 'reboot' else ''} {reason}".strip()
        return "changed" if self.turn.changes else "unchanged", reason

    def _validated(self) -> str:
        if (status := self.validation.get("status")) in (None, "skipped"):
            return "It was not validated." if self.validation else ""
        is_counted = status == "passed" and self.validation["checks"] and not self.plan["further_envs"]
        return f"Validation {status.replace('_', ' ')}" + (
            f": {count(self.validation['checks'])}." if is_counted else "."
        )

    def warnings(self) -> list[Finding]:
        """Return the warnings of a host without work, since it shows no plan and no summary of its own."""
        found = (*self.plan.get("findings", ()), *self.validation.get("findings", ()))
        return [each for each in found if each["severity"] == "warning" and self.state()[0] == "unchanged"]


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
    lines.append(", ".join(f"{counts[state]} {names[state]}" for state in _ORDER))
    warned: dict[str, list[str]] = {}
    for host, finding in ((host, finding) for host, each in endings.items() for finding in each.warnings()):
        warned.setdefault(for_user(last_words(finding)), []).append(host)
    for text, hosts in warned.items():
        lines += textwrap.wrap(f"WARNING on {some(hosts, 4)}: {text}", _WIDTH, subsequent_indent="  ")
    return lines
