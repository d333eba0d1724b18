"""Facts, settings and the catalog in; a plan out. A pure function: it touches no host, file or network."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding, blockers, info, ranked, warning
from ...module_utils._catalog.catalog import load
from ...module_utils._formats.facts import Facts, completed
from ...module_utils._observe.detect.jobs import busy
from ...module_utils._observe.detect.observe import Query
from .._request import envs
from .._request import settings as settings_module
from . import record, several, space, uninstall
from .context import GPU_ROLES, Action, Blocked, Context, Stack, Step
from .env import (
    bundle,
    container,
    environment,
    expected,
    extras,
    frameworks,
    locked,
    pytorch,
    roles,
    user_variables,
    versions,
)
from .gpu import ways
from .gpu.stack import choose
from .system import access, compiler, driver, mirrors, repository, runtime, wsl_files

_PAUSE = 5  # seconds between looks at a busy host


@dataclass(frozen=True)
class Decision:
    plan: dict[str, Any]  # public: see docs/reference/formats.md
    steps: dict[str, Step]  # private: what each role is to do
    findings: list[tuple[Finding, Iterable[str]]]
    actions: list[Action]
    patience: int  # seconds for a long task; more than the modules allow themselves, so that their message comes first

    @property
    def changes(self) -> list[str]:
        """The actions that are sure to change something."""
        return [action.text for action in self.actions if action.certain]

    def blockers_for(self, role: str) -> list[Finding]:
        return blockers([finding for finding, roles in self.findings if role in roles])


def facts_query(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options for rocm_facts that these settings call for."""
    given = envs.expand(given)
    settings, _ = settings_module.read(given)
    further = [settings_module.read(each)[0] for each in given.get(envs.FURTHER, ())]
    clones = [each for each in (settings, *further) if each.env_clone]
    query = Query(
        other_env_paths=[environment.requested_path(each) for each in further],
        lock_paths=[path for each in clones for path in (str(each.env_clone), environment.requested_path(each))],
        user=settings.user or ("root" if settings.env_shared else None),
        shared=settings.env_shared,
        windows_env_path=settings.windows_env_path,
        windows_python=settings.windows_python,
        other_users=list(settings.access_users),
        group=settings.access_udev_group,
        env_path=environment.requested_path(settings),
        conda_executable=settings.conda_executable,
        kernel_packages=settings.driver_dkms,
    )
    return asdict(query)


def decide(facts: Facts, given: Mapping[str, Any]) -> Decision:
    given = envs.expand(given)
    ctx = make_context(completed(facts), given)
    on_cpu, stack, skipped = ctx.settings.torch_build == "cpu", None, False
    if not on_cpu:
        try:
            stack = choose(ctx)
            skipped = stack is None
        except Blocked as blocked:
            ctx.find(blocked.finding, GPU_ROLES)
    access.check_user(ctx)
    own = user_variables.wanted(ctx, stack)
    if stack:
        stack = compiler.for_container(ctx, replace(stack, variables=_set_ones({**stack.variables, **own})))
    steps = _system_steps(ctx, stack, uses_gpu=not (on_cpu or skipped))
    env, torch = _environment_steps(ctx, stack, steps)
    if steps["pytorch"]["variables"] is not None:
        steps["pytorch"]["variables"] = {**own, **steps["pytorch"]["variables"]}
    locked.check(ctx, env, torch)
    steps["packages"] = extras.packages(ctx, env, steps["conda"]["conda"], steps["pytorch"])
    steps["tools"] = extras.tools(ctx, env)
    compiler.plan(ctx, stack, env, steps)
    steps["pytorch"]["expected"] = expected.for_environment(ctx, stack, torch)
    needs_login = access.owner_needs_login(ctx, steps["access"], uses_gpu=stack is not None)
    steps["validate"] = _validation(ctx, stack, steps, skipped=skipped, needs_login=needs_login)
    steps["collect"] = bundle.plan(ctx, stack, steps, env["python_version"])
    route = stack.route if stack else "cpu" if on_cpu else None
    further = [_further(ctx, completed(facts), each) for each in given.get(envs.FURTHER, ())]
    several.check_together(ctx, [{"env": env, "route": route, "rocm_version": stack and stack.release.name}, *further])
    steps |= _upkeep(ctx, env)
    steps["uninstall"] = uninstall.plan(ctx, env, given)
    record.plan(ctx, steps)
    space.check(ctx)

    findings = [finding for finding, _ in ctx.findings]
    if skipped:  # what would have stood in the way of an environment is of no interest then
        findings = [finding for finding in findings if finding["id"].startswith(("setting_", "no_amd_gpu"))]
    verdict = "blocked" if blockers(findings) else "skipped" if skipped else "ready"
    actions = ctx.actions if verdict == "ready" else []
    acts_as_other = steps["pytorch"]["become"] or (steps["validate"]["enabled"] and steps["validate"]["become"])
    plan = {
        "verdict": verdict,
        "rocm_version": stack.release.name if stack else None,
        "route": route,
        "framework": ctx.settings.framework,
        "gfx_targets": stack.targets if stack else [],
        "torch": torch,
        "environment": _set_ones(steps["pytorch"]["variables"] or (stack.variables if stack else {})),
        "env": env,
        "further_envs": further,
        "ways": ways.of_cards(ctx),
        "roles": roles.to_run(ctx, steps) if verdict == "ready" else [],
        "actions": [action.text for action in actions],
        "download_gb": round(sum(action.download_gb for action in actions), 1),
        "disk_gb": round(sum(action.disk_gb for action in actions), 1),
        "needs_root": verdict == "ready" and (acts_as_other or any(action.root for action in actions)),
        "is_upgrade": steps["pytorch"]["is_upgrade"],
        "needs_login": needs_login,
        "needs_reboot": steps["driver"]["needs_reboot"],
        "settings": settings_module.to_store(given),
        "findings": ranked(findings),
    }
    patience = max(ctx.settings.download_timeout, ctx.settings.validate_timeout) + 60
    return Decision(plan, steps, ctx.findings, actions, patience)


def _set_ones(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if value is not None}


def _further(ctx: Context, facts: Facts, given: Mapping[str, Any]) -> Step:
    made = decide(several.facts_for(facts, facts_query(given)["env_path"]), given)
    return several.add(ctx, given["rocm_env_name"], made.plan, made.plan["findings"], made.actions)


def _system_steps(ctx: Context, stack: Stack | None, *, uses_gpu: bool) -> dict[str, Step]:
    steps: dict[str, Step] = {"mirror": mirrors.plan(ctx), "driver": driver.plan(ctx, stack)}
    steps["runtime"], installs = runtime.plan(ctx, stack)
    steps["repo"] = repository.for_rocm(ctx, stack, installing=steps["runtime"]["pending"])
    ctx.actions += installs
    runtime.finish_interrupted(ctx, steps["runtime"])
    if steps["runtime"]["pending"] or steps["driver"]["packages"]:
        runtime.check_dpkg(ctx)
    steps["access"] = access.plan(ctx, uses_gpu=uses_gpu, gpu_waits=steps["driver"]["gpu_waits"])
    steps["wsl"] = wsl_files.plan(ctx)
    for role in ("driver", "runtime"):
        steps[role]["timeout"] = ctx.settings.download_timeout
    return steps


def _environment_steps(ctx: Context, stack: Stack | None, steps: dict[str, Step]) -> tuple[Step, Step | None]:
    """Adds the steps of rocm_conda, rocm_pytorch and rocm_container. Returns the plan's env and torch.

    From here on, the facts' environment is the version that is being built.
    """
    step, settings, link = pytorch.NOTHING, ctx.settings, ctx.facts["env"]["path"]
    python = environment.python_for(ctx, stack)
    target = versions.choose(ctx, stack, python)
    ctx.facts = {**ctx.facts, "env": target.env}
    torch: Step | None = None
    if settings.env_type == "container":
        steps["conda"] = {**ctx.as_user, **environment.NOTHING}
        steps["container"], env, torch = container.plan(ctx, stack, steps["access"]["guarded"])
        if settings.framework != "pytorch":
            frameworks.plan(ctx, stack, env)
        elif settings.torch_build == "cpu":
            pytorch.for_cpu(ctx, None)
    else:
        steps["container"] = {**ctx.as_user, **container.NOTHING}
        steps["conda"], env = environment.plan(ctx, python, link)
        if settings.framework != "pytorch":
            step, torch = frameworks.plan(ctx, stack, env)
        elif stack:
            step, torch = pytorch.for_gpu(ctx, stack, env, steps["conda"]["conda"])
        elif settings.torch_build == "cpu":
            step, torch = pytorch.for_cpu(ctx, steps["conda"]["conda"])
    if target.is_upgrade:
        ctx.actions.append(Action(f"validate {target.env['path']}, and only then make it current"))
        _check_way_back(ctx, steps["runtime"]["remove"])
    switch = {"link": link, "version": target.version, "is_upgrade": target.is_upgrade}
    steps["conda"] |= switch
    steps["pytorch"] = {
        **step,
        **ctx.as_user,
        **switch,
        "may_switch": not steps["driver"]["gpu_waits"],
        "path": env["build_path"],
        "python": env["python"] if settings.env_type == "container" else f"{env['build_path']}/bin/python",
        "channels": [settings.mirror_conda or "conda-forge"],
        "general_index_url": settings.mirror_pip,
        "guard": settings.env_guard,
        "compile": settings.env_shared,  # its users cannot write the bytecode themselves
        "device": "cpu" if settings.torch_build == "cpu" else "gpu",
        "framework": settings.framework,
        "miopen_cache": settings.miopen_cache_dir or ("/var/tmp" if settings.env_shared else ""),
    }
    return env, torch


def _check_way_back(ctx: Context, removed: Sequence[str]) -> None:
    if removed:
        finding = warning(
            "rollback_incomplete",
            "The system's ROCm is replaced, and a rollback will not bring it back. The old environment may need it.",
            evidence=f"To be removed: {', '.join(removed)}",
            remedy="To go back, run setup with the old rocm_version and rocm_remove_conflicts=true.",
        )
        ctx.find(finding)


def _upkeep(ctx: Context, env: Step) -> dict[str, Step]:
    """The steps of rocm_guard and rocm_rollback."""
    settings = ctx.settings
    if ctx.facts["jobs"]:
        ctx.find(busy(ctx.facts["jobs"]))
    guard = {
        "env_path": env["path"],
        "other_env_paths": [each["env"]["path"] for each in ctx.facts["other_envs"]],
        "beside_jobs": settings.when_busy == "proceed",
        "attempts": 1 + settings.busy_timeout // _PAUSE if settings.when_busy == "wait" else 1,
        "pause": _PAUSE,
        "ended": "any" if settings.break_lock else None,
    }
    return {
        "guard": guard,
        "rollback": {**ctx.as_user, "path": env["path"]},
    }


def make_context(facts: Facts, given: Mapping[str, Any]) -> Context:
    settings, problems = settings_module.read(given)
    try:
        catalog = load(settings.catalog_extra)
    except UserError as error:
        catalog = load()
        problems.append(
            settings_module.invalid("rocm_catalog_extra", str(error), "Correct it; see docs/reference/support.md.")
        )
    ctx = Context(facts, mirrors.with_preset(settings), mirrors.redirect(catalog, settings))
    for problem in problems:
        ctx.find(problem, settings_module.ROLES)
    locked.adopt(ctx, {name for name, value in given.items() if value not in (None, "", "auto")})
    return ctx


def _validation(
    ctx: Context, stack: Stack | None, steps: Mapping[str, Step], *, skipped: bool, needs_login: bool
) -> Step:
    enabled, step = ctx.settings.validate_enabled and not skipped, steps["pytorch"]
    if enabled and steps["driver"]["gpu_waits"]:
        enabled = False
        finding = warning(
            "reboot_required",
            "The GPU cannot be used or validated until the host has rebooted into the new driver.",
            evidence="amdgpu-dkms is not loaded yet.",
            remedy="Reboot and run setup again. Over SSH, rocm_driver_reboot=true does both.",
        )
        ctx.find(finding)
    elif enabled and stack and not ctx.facts["gpus"] and not ctx.facts["devices"]:
        enabled = False
        summary = "There is no GPU to validate on, so the environment is only built."
        remedy = "Run setup again where the GPU is."
        ctx.find(info("validation_impossible", summary, evidence="No /dev/kfd and no /dev/dxg.", remedy=remedy))
    pending = any(steps[role]["pending"] for role in ("runtime", "pytorch", "container"))
    return {
        "enabled": enabled,
        "complete": not (pending or needs_login or steps["access"]["rule"]),
        "python": step["python"],
        "wrapper": steps["container"]["wrapper"],
        "device": step["device"],
        "framework": step["framework"],
        "deep": ctx.settings.validate_deep,
        # Whether the switch is on must show from the environment itself.
        "variables": {name: value for name, value in (step["variables"] or {}).items() if name != compiler.SWITCH},
        "expected": expected.for_validation(ctx, step["expected"]),
        "timeout": ctx.settings.validate_timeout,
        "user": step["user"],
        "become": step["become"] or needs_login,  # only root can hand out groups that this login lacks
    }
