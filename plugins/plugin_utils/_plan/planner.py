"""Facts and a request in; a plan out. A pure function: it touches no host, file or network."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding, blocker, info, listed
from ...module_utils._catalog.catalog import Catalog, load
from ...module_utils._formats.facts import Facts, absent_env, completed
from ...module_utils._formats.paths import for_owner
from ...module_utils._observe.detect.jobs import busy, in_the_way
from .._request.problems import invalid
from .._request.request import EnvRequest, Request
from .._request.settings import ROLES, Settings
from . import bundled, ignored, space, uninstall
from .context import Context
from .env import cached, linux, roles, windows
from .gpu import ways
from .gpu.gpus import CPU_HINT
from .model import EnvPlan, HostPlan, Note, Notes, Question, Stop, actions_in, collect, only_adds, stopping, stops_in
from .steps import GuardStep
from .system import mirrors, neighbours, wishes, words

_PAUSE = 5  # seconds between looks at a busy host
_WITHOUT_SYSTEM_ROCM = (None, "cpu", "no_rocm", "wheels", "container", "windows_wheels", "zluda")
_SIDES = {"linux": linux.plan, "windows": windows.plan}


def plan(facts: Facts, request: Request) -> HostPlan:
    facts, settings = completed(facts), request.settings
    catalog, problems = catalog_for(settings)
    contexts = [Context(facts_for(facts, request, env), mirrors.with_preset(env), catalog) for env in request.envs]
    planned = [_plan_env(ctx, problems) for ctx in contexts]
    envs = [env for env in planned if not env.is_skipped] or planned[:1]
    notes: list[Note] = [*_check_together(envs), *space.check(facts, envs, is_strict=settings.check_disk)]
    if not request.is_in_turn and request.envs[0].side == "linux":
        notes += neighbours.check(contexts[0], envs)
    if left_out := [env.name for env in planned if env.is_skipped and not envs[0].is_skipped]:
        summary, remedy = "This machine has no AMD GPU, so some environments are skipped.", CPU_HINT
        notes.append(info("no_amd_gpu", summary, evidence=listed(left_out), remedy=remedy))
    paths = {env.env.path for env in envs if env.env}
    own = (each["name"] for each in facts.get("units", ()) if each["env"] in paths)
    running = [name for name in own if name in (facts["services"] or ()) and name not in stopping(envs)]
    jobs = in_the_way(facts["jobs"], beside_idle=only_adds(envs), stopping=[*stopping(envs), *running])
    if jobs and request.envs[0].side == "linux":
        notes.append(busy(jobs))
    guard = GuardStep(
        env_path=facts["env"]["path"],
        other_env_paths=[each["env"]["path"] for each in facts["other_envs"]],
        services=running,
        beside_jobs=settings.when_busy == "proceed",
        attempts=1 + settings.busy_timeout // _PAUSE if settings.when_busy == "wait" else 1,
        pause=_PAUSE,
        ended="any" if settings.break_lock else None,
        tasks_before=settings.tasks_before,
        tasks_after=settings.tasks_after,
    )
    return HostPlan(
        envs, stops_in(notes), guard, uninstall.plan(facts, request), ways.of_cards(contexts[0]), request.stored
    )


def catalog_for(settings: Settings) -> tuple[Catalog, list[Finding]]:
    try:
        return mirrors.redirect(load(settings.catalog_extra), settings), []
    except UserError as error:
        return load(), [invalid("rocm_catalog_extra", str(error), "Correct it; see docs/reference/support.md.")]


def facts_for(facts: Facts, request: Request, env: EnvRequest) -> Facts:
    """Return the host's facts with ``env`` as the main environment."""
    if env is request.envs[0] or env.side == "windows":
        return facts
    path = for_owner(env.path, facts["user"])
    seen = next((each for each in facts["other_envs"] if each["env"]["path"] == path), None)
    if seen is None:  # a "what if", on facts that were gathered without it
        return {**facts, "env": absent_env(path), "versions": None}
    return {**facts, "env": seen["env"], "versions": seen["versions"], "disks": {**facts["disks"], "env": seen["disk"]}}


def _plan_env(ctx: Context, catalog_problems: Sequence[Finding]) -> EnvPlan:
    env, notes = collect(_SIDES[ctx.request.side](ctx))
    name = ctx.settings.env_name or os.path.basename((env.env.path if env.env else None) or ctx.facts["env"]["path"])
    problems = [Stop(each, ROLES) for each in (*ctx.request.problems.values(), *catalog_problems)]
    actions = cached.sized(ctx, env, list(dict.fromkeys(actions_in(notes))))
    env, actions = wishes.without_needless(ctx.facts, env, actions)
    notes += bundled.check(ctx, env, actions)
    stops = stops_in([*problems, *notes, *ignored.check(ctx, env)])
    stops = [each._replace(finding=words.with_own_remedy(ctx.facts, each.finding)) for each in stops]
    env = replace(env, name=name, stops=stops, questions=[note for note in notes if isinstance(note, Question)])
    actions = [replace(each, env=name) if each.place == "env" else each for each in actions]
    return roles.derived(env, actions, is_add=ctx.request.edit.verb == "add")


def _check_together(envs: Sequence[EnvPlan]) -> Notes:
    """Block environments that share a folder or need different system ROCms, unless all use the Core SDK."""
    paths = [each.env.path for each in envs if each.env]
    systems = {(each.route, str(each.rocm_version)) for each in envs if each.route not in _WITHOUT_SYSTEM_ROCM}
    if len(set(paths)) < len(paths):
        evidence, remedy = f"Their folders are {listed(paths)}.", "Give each its own rocm_env_path."
    elif len(systems) > 1 and any(route != "core_sdk" for route, _release in systems):
        evidence = f"They need ROCm {listed(sorted(release for _route, release in systems))} in the system."
        remedy = "Give them one rocm_version, or releases from 10.1 on."
    else:
        return
    yield blocker("envs_conflict", "These environments cannot share a machine.", evidence=evidence, remedy=remedy)
