"""Which hosts go first, and which must wait for them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.findings import blocker, listed


@dataclass(frozen=True)
class Member:
    facts: Mapping[str, Any]
    plan: Mapping[str, Any]
    canary: bool | None
    is_free: bool = True

    @property
    def kind(self) -> tuple[str, ...]:
        """Hosts of one kind get the same install, so one of them speaks for the rest."""
        plan, system = self.plan, (self.facts["platform"], *self.facts["distribution"].values())
        builds = [
            (each["route"], each["rocm_version"], each["framework"], each["torch"]["version"], each["env"]["type"])
            for each in (plan, *plan["further_envs"])
        ]
        return tuple(map(str, (*system, *sorted(map(str, builds)), *sorted(plan["gfx_targets"]))))


def order(members: Mapping[str, Member]) -> dict[str, Any]:
    """``gates`` names, for each host that has to wait, the canaries that must pass."""
    ready = {name: each for name, each in members.items() if each.plan["verdict"] == "ready"}
    changing = {name: each for name, each in ready.items() if each.plan["actions"]}
    if chosen := [name for name, each in members.items() if each.canary]:
        gates = {name: chosen for name in changing if name not in chosen}
        return {"canaries": [name for name in chosen if name in ready], "gates": gates}
    first: dict[tuple[str, ...], str] = {}
    for name, each in sorted(changing.items(), key=lambda item: not item[1].is_free):
        if each.canary is None:
            first.setdefault(each.kind, name)
    gates = {name: [first[each.kind]] for name, each in changing.items() if first.get(each.kind, name) != name}
    return {"canaries": list(first.values()), "gates": gates}


def held_back(outcomes: Mapping[str, str]) -> dict[str, Any]:
    """The result of the run for a host whose canaries have these outcomes. Empty if it may go ahead."""
    words = {"busy": "was in use", "failed": "failed", "reboot": "awaits a reboot"}
    others = [f"{name} {words.get(end, 'was not set up')}" for name, end in outcomes.items() if end != "done"]
    if not others:
        return {}
    finding = blocker(
        "canary_failed",
        "This host was not changed, because its canary has not passed validation.",
        evidence=f"{listed(others)}.",
        remedy="Fix that and run again, or set rocm_canary=true for another host.",
    )
    return {"outcome": "held", "findings": [finding]}
