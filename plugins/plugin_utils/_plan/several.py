"""Join the plans of a host's several environments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...module_utils._base.findings import Finding, blocker, listed
from ...module_utils._formats.facts import EnvFacts, Facts, OtherEnvFacts
from ...module_utils._formats.paths import for_owner
from .context import Action, Context, Step

_WITHOUT_SYSTEM = (None, "cpu", "wheels", "container")


def facts_for(facts: Facts, asked: str) -> Facts:
    """The same host, with the environment at that path as its own."""
    seen = next((each for each in facts["other_envs"] if each["asked"] == asked), None)
    if seen is None:  # a "what if", on facts that were gathered without it
        path = for_owner(asked, facts["user"])
        env = EnvFacts(path=path, kind="absent", python_version=None, packages={}, conda_packages=[])
        seen = OtherEnvFacts(asked=asked, env=env, versions=None, disk=facts["disks"]["env"])
    return {**facts, "env": seen["env"], "versions": seen["versions"], "disks": {**facts["disks"], "env": seen["disk"]}}


def add(ctx: Context, name: str, plan: Step, findings: Iterable[Finding], actions: Iterable[Action]) -> Step:
    """Count another environment's findings and actions as the host's, and return what the plan says of it."""
    for finding in findings:
        if finding not in [known for known, _ in ctx.findings]:
            ctx.find({**finding, "summary": f"{name}: {finding['summary']}"})
    for action in actions:
        is_own = action.disk == "env" or not (action.root or action.disk == "home" or action in ctx.actions)
        if is_own or action not in ctx.actions:
            ctx.actions.append(replace(action, text=f"{name}: {action.text}") if is_own else action)
    parts = ("env", "environment", "framework", "rocm_version", "route", "torch")
    return {"name": name, **{part: plan[part] for part in parts}}


def check_together(ctx: Context, plans: Sequence[Step]) -> None:
    """Only AMD's Core SDK packages can lie side by side in the system."""
    paths = [plan["env"]["path"] for plan in plans]
    systems = {(plan["route"], plan["rocm_version"]) for plan in plans if plan["route"] not in _WITHOUT_SYSTEM}
    if len(set(paths)) < len(paths):
        evidence, remedy = f"Their folders are {listed(paths)}.", "Give each its own rocm_env_path."
    elif len(systems) > 1 and any(route != "core_sdk" for route, _ in systems):
        evidence = f"They need ROCm {listed(sorted(release for _, release in systems))} in the system."
        remedy = "Give them one rocm_version, or releases from 10.1 on."
    else:
        return
    ctx.find(blocker("envs_conflict", "These environments cannot share a host.", evidence=evidence, remedy=remedy))
