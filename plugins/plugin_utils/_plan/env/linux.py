"""The plan for one environment in Linux, with what it needs of the system."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import info, warning
from .. import compare, record
from ..context import GPU_ROLES, Context, Stack, set_ones
from ..gpu import lost, triton
from ..gpu.stack import choose_stack
from ..model import Action, Blocked, Environment, EnvPlan, Planning, Stop, Torch, actions_in, by_role, collect
from ..project import choose, trial
from ..steps import Build, CondaStep, PytorchStep, RollbackStep, Steps, ValidateStep
from ..system import access, apu_memory, compiler, driver, mirrors, neighbours, runtime, system_paths, wsl_files
from . import (
    apps,
    audio,
    bundle,
    changes,
    container,
    cpu,
    environment,
    expected,
    extras,
    floor,
    frameworks,
    locked,
    pytorch,
    roles,
    torch_pin,
    tuning,
    user_variables,
    versions,
    windows_versions,
)
from .versions import Target


def plan(ctx: Context) -> Planning[EnvPlan]:
    on_windows, refusal = windows_versions.meant(ctx.facts, ctx.settings), neighbours.why_not_back(ctx)
    ctx = yield from locked.adopt(ctx)
    ctx = yield from apps.adopt(ctx, ctx.facts["env"])
    ctx, project = yield from choose.adopt(ctx)
    ctx = yield from trial.adopt((yield from torch_pin.adopt(ctx)))
    on_cpu, stack, is_skipped = ctx.settings.torch_build == "cpu", None, False
    no_rocm = apps.need_no_rocm(ctx)
    ctx = ctx if on_cpu or no_rocm else (yield from floor.keep(ctx, ctx.facts["env"], _versions_of))
    try:
        if not on_cpu:
            lost.require_all(ctx)
        stack = None if on_cpu or no_rocm else (yield from choose_stack(ctx))
        is_skipped = not (on_cpu or no_rocm or stack)
    except Blocked as blocked:
        yield Stop(blocked.finding, GPU_ROLES)
    yield from access.check_user(ctx)
    yield from lost.check_disk(ctx, stack)
    own = yield from user_variables.wanted(ctx, stack)
    stack = stack and compiler.for_container(ctx, replace(stack, variables=set_ones({**stack.variables, **own})))
    steps, in_system = collect(_system(ctx, stack, uses_gpu=not (on_cpu or is_skipped)))
    yield from in_system

    in_image = None
    if stack and ctx.settings.env_type == "container":
        in_image = yield from tuning.for_container(ctx, stack, steps.access.restricted_devices, own)
        stack = replace(stack, variables={**in_image.variables, **stack.variables})

    python = environment.python_for(ctx, stack)
    target = versions.choose(ctx, stack, python)
    ctx = replace(ctx, facts={**ctx.facts, "env": target.env})  # from here on, the version that is being built
    (steps, env), in_env = collect(_environment(ctx, stack, steps, target, python))
    wheels, targets = (stack.wheels, stack.targets) if stack else (None, [])
    chosen, for_apps = collect(by_role("apps", apps.plan(ctx, env, target.env, wheels, targets)))
    runs_as_root = any(action.needs_root for action in actions_in([*in_system, *in_env, *for_apps]))
    runtime_step, switch = yield from by_role(
        "runtime", compiler.plan(ctx, stack, env, steps.runtime, runs_as_root=runs_as_root)
    )
    yield from in_env
    build, torch = yield from by_role("pytorch", _build(ctx, stack, env, steps, target))
    if build.variables is not None:
        build = replace(build, variables={**own, **build.variables, **switch})
    yield from for_apps
    build = chosen.in_build(build)
    on = tuning.On(stack.release.name, stack.targets, stack.gpus) if stack else None
    speed = in_image or (yield from tuning.plan(ctx, env.build_path, target.current, torch, on, build.variables or {}))
    tuned = speed.in_build(build)
    step = _pytorch(ctx, stack, env, steps, user_variables.with_those_of_others(ctx, target.current, tuned), torch)
    step = user_variables.as_options(ctx, step, tuned)
    sound = yield from by_role("pytorch", audio.plan(ctx, env, build, for_apps=chosen.needs_ffmpeg))
    to_find = {**(step.expected or {}), "audio": True} if sound.works else step.expected
    step = replace(step, audio=sound, expected=project.in_expected(chosen.in_expected(to_find)))
    if (cards := lost.to_note(ctx, env.path, stack)) and target.env["kind"] != "absent":
        role = "container" if env.type == "container" else "pytorch"
        yield Action("cards", "", "note this machine's GPUs in the record", replaces=False, role=role)
    if env.type == "container":
        steps = replace(steps, container=replace(steps.container, record=[*steps.container.record, *cards]))
    else:
        step = replace(step, record=[*step.record, *cards])
    steps = replace(steps, runtime=runtime_step, pytorch=step, apps=chosen.step)
    yield from by_role("pytorch", compare.own_files(target.env, step, target.current))
    yield from locked.check(ctx, env, torch)
    packages, lines = yield from by_role("packages", extras.packages(ctx, env, steps))
    packages = replace(packages, pip=[*project.installs, *packages.pip])
    lines += [line for each in project.installs for line in each.requirements]
    steps = replace(steps, packages=chosen.in_packages(packages))
    steps = replace(steps, packages=(yield from by_role("packages", changes.plan(ctx, steps, target, lines))))
    yield from by_role("pytorch", versions.finish(ctx, target, env.python_version, steps.runtime.remove))
    if (keeps := changes.to_keep(ctx, steps, target)) != "nothing" and target.env.get("is_changing"):
        yield Action("history", "", "finish the change that an interrupted run began", replaces=False, role="history")
    needs_login = access.owner_needs_login(ctx, steps.access, uses_gpu=no_rocm or stack is not None)
    validate = yield from _validation(ctx, stack, env, steps, is_skipped=is_skipped, needs_login=needs_login)
    validate, tune = speed.in_validation(validate), speed.step(step)
    rollback = RollbackStep(
        path=env.path,
        windows_path=on_windows,
        refusal=None if on_windows else refusal,
        conda=None if on_windows else step.conda,
        channels=step.channels,
        index_url=step.general_index_url,
    )
    steps = replace(
        steps, validate=validate, tools=(yield from by_role("tools", extras.tools(ctx, env))), rollback=rollback
    )
    to_collect, bundles = yield from bundle.plan(ctx, stack, steps, env.python_version)
    disks = ctx.facts["disks"]
    return EnvPlan(
        framework=ctx.settings.framework,
        is_skipped=is_skipped,
        rocm_version=stack.release.name if stack else None,
        route=stack.route if stack else "cpu" if on_cpu else "no_rocm" if no_rocm else None,
        targets=stack.targets if stack else (),
        env=env,
        torch=torch,
        variables=set_ones(step.build.variables or (stack.variables if stack else {})),
        disks={"system": disks["system"], "home": disks["home"], "env": disks["env"]},
        options=replace(ctx.task_options(), bundles=bundles),
        steps=replace(steps, collect=to_collect, tune=tune),
        needs=list(roles.needs(ctx, steps)),
        needs_login=needs_login,
        apps=chosen.checks,
        project_folder=project.noted.get("folder"),
        keeps=keeps,
    )


def _versions_of(ctx: Context) -> floor.Versions | None:
    try:
        stack = collect(choose_stack(ctx))[0]
    except Blocked:
        return None
    return (stack.release.name, stack.wheels.pins[0].partition("==")[2]) if stack else None


def _system(ctx: Context, stack: Stack | None, *, uses_gpu: bool) -> Planning[Steps]:
    mirror = yield from by_role("mirror", mirrors.plan(ctx))
    driver_step = yield from by_role("driver", driver.plan(ctx, stack))
    apu = yield from by_role("driver", apu_memory.plan(ctx, stack, uses_gpu=uses_gpu))
    driver_step = replace(driver_step, apu_memory=apu)
    runtime_step, repo = yield from by_role("runtime", runtime.plan(ctx, stack))
    wishes = yield from by_role("runtime", system_paths.asked_for(ctx, stack, runtime_step.files))
    runtime_step = replace(runtime_step, wishes=wishes)
    if runtime_step.pending or driver_step.packages:
        yield from runtime.check_dpkg(ctx)
    access_step = yield from by_role("access", access.plan(ctx, uses_gpu=uses_gpu, gpu_waits=driver_step.gpu_waits))
    wsl = yield from by_role("wsl", wsl_files.plan(ctx))
    return Steps(mirror=mirror, driver=driver_step, runtime=runtime_step, repo=repo, access=access_step, wsl=wsl)


def _environment(
    ctx: Context, stack: Stack | None, steps: Steps, target: Target, python: str
) -> Planning[tuple[Steps, Environment]]:
    if ctx.settings.env_type == "container":
        container_step, env = yield from by_role(
            "container", container.plan(ctx, stack, steps.access.restricted_devices)
        )
        return replace(steps, container=container_step, conda=CondaStep(path=env.path, link=env.path)), env
    conda, env = yield from by_role("conda", environment.plan(ctx, python, target))
    return replace(steps, conda=conda), env


def _build(
    ctx: Context, stack: Stack | None, env: Environment, steps: Steps, target: Target
) -> Planning[tuple[Build, Torch | None]]:
    """Plan the chosen framework. Return a Build for the role that installs it, and a Torch that describes it."""
    if ctx.settings.framework != "pytorch":
        return (yield from frameworks.plan(ctx, stack, env))
    if ctx.settings.torch_build == "cpu":
        return (yield from cpu.plan(ctx, env, steps.conda.conda, target.current))
    if stack and steps.container.image:
        return Build(), Torch("rocm", stack.wheels.pins[0].partition("==")[2], image=steps.container.image)
    return (yield from pytorch.for_gpu(ctx, stack, env, target.current)) if stack else (Build(), None)


def _pytorch(
    ctx: Context, stack: Stack | None, env: Environment, steps: Steps, build: Build, torch: Torch | None
) -> PytorchStep:
    settings, conda = ctx.settings, steps.conda
    is_unrecorded = ctx.facts["env"]["python_version"] and conda.path not in ctx.facts["record"]["prefixes"]
    link = conda.link if conda.version else None
    return PytorchStep(
        path=conda.path,
        link=conda.link,
        version=conda.version,
        is_upgrade=conda.is_upgrade,
        record=record.of_environment(conda.path, link) if is_unrecorded and build.variables is not None else (),
        build=build,
        python=env.python if env.type == "container" else f"{conda.path}/bin/python",
        may_switch=not steps.driver.gpu_waits,
        keep_versions=settings.keep_versions,
        conda=conda.conda.executable if conda.conda else None,
        channels=[settings.mirror_conda or "conda-forge"],
        general_index_url=settings.mirror_pip,
        guard=settings.env_guard and settings.framework != "none",
        compile=settings.env_shared,  # its users cannot write the bytecode themselves
        device="cpu" if settings.torch_build == "cpu" else "gpu",
        framework=settings.framework,
        miopen_cache=settings.miopen_cache_dir or ("/var/tmp" if settings.env_shared else ""),
        expected=expected.for_environment(ctx, stack, torch),
    )


def _validation(
    ctx: Context, stack: Stack | None, env: Environment, steps: Steps, *, is_skipped: bool, needs_login: bool
) -> Planning[ValidateStep]:
    enabled, step, options = ctx.settings.validate_enabled and not is_skipped, steps.pytorch, ctx.task_options()
    if enabled and steps.driver.gpu_waits:
        enabled = False
        yield warning(
            "reboot_required",
            "The GPU is not validated until the machine has rebooted into the new driver.",
            evidence="The installed amdgpu-dkms is not the driver that is running.",
            remedy="Reboot and run setup again. Over SSH, rocm_driver_reboot=true does both.",
        )
    elif enabled and stack and not ctx.facts["gpus"] and not ctx.facts["devices"]:
        enabled = False
        summary = "There is no GPU to validate on, so the environment is only built."
        remedy = "Run setup again where the GPU is."
        yield info("validation_impossible", summary, evidence="No /dev/kfd and no /dev/dxg.", remedy=remedy)
    limits, is_shared = apps.limits(ctx), ctx.settings.env_shared and env.type != "container"
    return ValidateStep(
        enabled=enabled,
        path=env.path,
        python=step.python,
        wrapper=steps.container.wrapper,
        device=step.device,
        framework=step.framework,
        deep=ctx.settings.validate_deep,
        # Whether the switch is on must show from the environment itself.
        variables={name: value for name, value in (step.build.variables or {}).items() if name != triton.SWITCH},
        expected={**expected.for_validation(ctx, step.expected or {}), **({"requirements": limits} if limits else {})},
        timeout=ctx.settings.validate_timeout,
        user=None if is_shared else options.user,
        shared_by=options.user if is_shared else None,
        become=options.become or needs_login,  # only root can hand out groups that this login lacks
    )
