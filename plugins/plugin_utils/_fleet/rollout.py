"""Which hosts go first, and which must wait for them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import listed

# A canary speaks only for hosts that are given the same for these.
_SHAPING = """
variables visible_devices max_split_size_mb experimental_flash_attention pip_packages pip_requirements pip_adapt
conda_packages lock apps python_version envs driver_dkms driver_version exact
""".split()


@dataclass(frozen=True)
class Member:
    facts: Mapping[str, Any]
    plan: Mapping[str, Any]
    canary: bool | None
    is_free: bool = True

    @property
    def kind(self) -> tuple[str, ...]:
        """Return a key that is equal for hosts with the same install, so one can be the canary for the rest."""
        plan, system = self.plan, (self.facts["platform"], *self.facts["distribution"].values())
        builds = [
            (each["route"], each["rocm_version"], each["framework"], each["torch"]["version"], each["env"]["type"])
            for each in (plan, *plan["further_envs"])
        ]
        given = json.dumps([plan["settings"].get(f"rocm_{name}") for name in _SHAPING], sort_keys=True)
        return tuple(map(str, (*system, *sorted(map(str, builds)), *sorted(plan["gfx_targets"]), given)))


def order(members: Mapping[str, Member]) -> dict[str, Any]:
    """Return the canaries, which go first, and ``gates``: for each waiting host, the canaries that must pass."""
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


def batches(hosts: Sequence[str], given: Sequence[Any], among: int) -> dict[str, int]:
    """Return each host's batch number. ``given`` has the values of rocm_batch, read like Ansible's ``serial``."""
    values = list({str(each): each for each in given}.values()) or [10]
    if values[1:]:
        raise UserError(f"The inventory gives rocm_batch several values: {listed(map(str, values))}. Give it one.")
    texts = [str(each).strip() for each in (values[0] if isinstance(values[0], list) and values[0] else values)]
    if not all(re.fullmatch("[0-9]+%?", text) for text in texts):
        raise UserError(f"rocm_batch is {values[0]!r}. Give a number of hosts, or a percentage such as 25%.")
    sizes = [max(1, among * int(text[:-1]) // 100) if text.endswith("%") else int(text) or among for text in texts]
    numbers = (number for number in range(len(hosts)) for _host in range(sizes[min(number, len(sizes) - 1)]))
    return dict(zip(hosts, numbers, strict=False))


def to_roll_back(seen: Mapping[str, Sequence[Mapping[str, Any]]], host: str) -> dict[str, Any]:
    """Return the host's environments that the fleet's last setup changed, and the reason to show if there are none."""
    there = [each for envs in seen.values() for each in envs if each.get("exists")]
    missing = f"There is no environment at {seen[host][0]['item']['path']}."
    if not there:
        raise UserError(missing, "Name one in rocm_env_name.")
    last, own = max(each["run"] for each in there), [each for each in seen[host] if each["exists"]]
    reason = "The last setup has not changed this host, or the host has gone back already." if own else missing
    return {"envs": [each["item"]["name"] for each in own if each["run"] == last], "lines": [reason]}
