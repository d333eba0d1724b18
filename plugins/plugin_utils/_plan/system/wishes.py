"""Which of our system files and group memberships an environment asks for, and which it gives up."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from ....module_utils._formats.facts import Facts
from ....module_utils._uninstall.wishes import Wishes
from .. import compare
from ..context import Context
from ..model import Action, EnvPlan, Planning


def noted(facts: Facts, env: str | None = None) -> list[str]:
    """Return what an environment has asked for so far. By default that is the facts' own environment."""
    return [
        each["thing"] for each in facts["record"].get("wishes", ()) if (env or facts["env"]["path"]) in each["envs"]
    ]


def is_given_up(ctx: Context, path: str, setting: str) -> bool:
    """Tell whether an unwanted file is to go. One that no environment has asked for needs an explicit false."""
    return setting in ctx.request.turned_off or (not ctx.request.only_adds and path in noted(ctx.facts))


def plan(ctx: Context, wanted: Sequence[str], unwanted: Sequence[str], new: Collection[str]) -> Planning[Wishes | None]:
    """Yield the actions, and return the options for system_wishes. What is ``new`` has an action that makes it."""
    wishes = Wishes(ctx.facts["env"]["path"], wanted, unwanted)
    seen = ctx.facts["record"].get("wishes")
    found = wishes.compare(seen) if seen is not None else []  # a report of 0.2.0 does not tell
    yield from compare.actions((each for each in found if each.subject not in new), place="system", needs_root=True)
    return wishes if found else None


def without_needless(facts: Facts, env: EnvPlan, actions: list[Action]) -> tuple[EnvPlan, list[Action]]:
    """Drop the notes where setup has never used root and need not now. Nothing in the system can be ours there."""
    if facts["record"]["system"] or any(each.needs_root and each.kind != "wish" for each in actions):
        return env, actions
    access, runtime = replace(env.steps.access, wishes=None), replace(env.steps.runtime, wishes=None)
    steps = replace(env.steps, access=access, runtime=runtime, driver=replace(env.steps.driver, apu_memory=None))
    return replace(env, steps=steps), [each for each in actions if each.kind != "wish"]
