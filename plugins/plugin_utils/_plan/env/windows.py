"""The plan for one environment on the Windows side of WSL."""

from __future__ import annotations

import re
from dataclasses import replace

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.interop import windows_path
from ....module_utils._catalog.wheels import python_range
from ....module_utils._formats.facts import DiskFacts, GpuFacts, WindowsFacts
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.detect.windows import DEFAULT_ENVS, to_linux
from ..._request.problems import invalid
from ..._request.request import Origin
from ..._request.settings import Settings
from .. import compare, record
from ..context import Context, set_ones
from ..gpu import gpus
from ..model import Action, Blocked, Environment, EnvPlan, Place, Planning, Torch, by_role
from ..space import WINDOWS_DRIVE
from ..steps import Build, Change, CondaCall, CondaStep, PytorchStep, Steps, ValidateStep, Wheels
from ..windows_step import WindowsBuild, WindowsPython, WindowsStep
from . import (
    apps,
    changes,
    expected,
    extras,
    floor,
    locked,
    tuning,
    user_variables,
    windows_checks,
    windows_python,
    windows_versions,
    windows_wheels,
    zluda,
)
from .pytorch import install_action
from .versions import Target
from .zluda import Offer

_FIRST_RUN_OF_ZLUDA = 5400  # seconds; it can compile for an hour
# The planners that are shared with Linux must not act on these. ignored.py tells the user.
_LINUX_ONLY = {
    name: getattr(Settings(), name)
    for name in "env_clone env_shared build_tools tools_vscode_folders tools_shell_files tools_folders".split()
}


def plan(ctx: Context) -> Planning[EnvPlan]:
    nothing = EnvPlan(options=replace(ctx.task_options(_FIRST_RUN_OF_ZLUDA), become=False), roles=["rocm_windows"])
    try:
        side = _require_windows(ctx)
        if (yield from gpus.is_absent(ctx)):
            return replace(nothing, is_skipped=True)
        return (yield from _plan(ctx, side, nothing))
    except Blocked as blocked:
        yield blocked.finding
        return nothing


def _require_windows(ctx: Context) -> WindowsFacts:
    wsl, side = ctx.facts["wsl"], ctx.facts["windows"]
    if wsl is None or side is None:
        raise Blocked(
            blocker(
                "windows_unreachable",
                "Windows cannot be reached from here.",
                evidence=(wsl["interop_error"] or "Its profile folder is not mounted.") if wsl else "This is not WSL.",
                remedy="Run this in a WSL terminal, with interop and automount turned on. On Linux, run setup.",
            )
        )
    return side


def _plan(ctx: Context, side: WindowsFacts, nothing: EnvPlan) -> Planning[EnvPlan]:
    ctx = yield from locked.adopt(replace(ctx, request=ctx.request.with_values(Origin.ROLE, **_LINUX_ONLY)))
    route = _route(ctx, side)
    path = _path(ctx, side, route)
    found = next((env for env in side["envs"] if env["path"] == path), None)
    if found and found["zluda"] != "absent" and route != "zluda":
        remedy = "Choose another rocm_windows_env_path, or run uninstall first."
        raise Blocked(blocker("env_path_taken", "This environment has ZLUDA.", evidence=path, remedy=remedy))
    ctx = yield from apps.adopt(replace(ctx, request=ctx.request.with_values(Origin.ROLE, windows_route=route)), found)
    if route != "zluda" and ctx.settings.framework != "none":
        ctx = yield from floor.keep(ctx, found, windows_wheels.versions_of)
    offer, cards, targets = yield from _offer(ctx, side)
    pins, is_zluda = [Pin.parse(text) for text in offer.build.requirements], offer.build.zluda is not None
    target = windows_versions.choose(ctx, side, path, pins, windows_python.allowed(ctx, offer.pythons))
    ctx = replace(ctx, facts={**ctx.facts, "env": target.env})  # from here on, the version that is being built
    maker, env = yield from windows_python.plan(ctx, side, target, offer.pythons)
    wheels = Wheels(requirements=offer.build.requirements, index_url=offer.build.index_url) if pins else None
    pending = False
    if wheels:
        if any(pin.shortfall(target.env["packages"]) for pin in pins):
            yield from windows_checks.before_download(ctx, side, path, is_zluda=is_zluda)
        install = install_action(f"torch {pins[0].version}", target.current, offer.download_gb, offer.disk_gb)
        pending = yield from compare.wheels(target.env, wheels, (), install)
    python = env.build_path + env.python.removeprefix(env.path)
    if files := offer.build.zluda:
        options = {
            "python": python,
            "sdk": files.sdk,
            "url": files.url,
            "sha256": files.sha256,
            "rocblas_pack": files.pack,
        }
        text = "put ZLUDA in place of torch's CUDA libraries" + (
            ", and the rocBLAS pack into the SDK" if files.pack else ""
        )
        yield from compare.ask(
            ctx, "windows_zluda", options, Action("zluda", "", f"{text}, with backups"), is_new=pending
        )
    chosen = yield from apps.plan(ctx, env, target.env, offer.row, targets)
    own = {**(yield from user_variables.wanted(ctx, None)), **(yield from _devices(ctx))}
    torch, to_find = Torch("none"), {}
    if wheels:
        torch = Torch("zluda" if is_zluda else "rocm", pins[0].version, wheels.index_url, wheels.requirements)
        to_find = {**expected.of_gpus(ctx, cards, targets, own), **expected.of_build(torch)}
    held = [pin.text for pin in pins if pin.below]
    wanted = chosen.in_build(Build(pending=pending, wheels=wheels, constraints=held, variables=own))
    on = tuning.On(offer.rocm, targets, cards) if offer.rocm else None
    speed = yield from tuning.plan(ctx, env.build_path, target.current, torch, on, wanted.variables or {})
    build = PytorchStep(
        path=env.build_path,
        python=python,
        is_upgrade=target.is_upgrade,
        build=speed.in_build(wanted),
        guard=ctx.settings.env_guard and bool(pins),
        framework=ctx.settings.framework,
        expected=chosen.in_expected(to_find),
    )
    yield from compare.own_files(target.env, build, target.current)
    steps, lines = yield from _as_on_linux(ctx, side, env, maker, build)
    steps = replace(steps, apps=chosen.step, packages=chosen.in_packages(steps.packages))
    steps = replace(steps, packages=(yield from changes.plan(ctx, steps, target, lines)))
    yield from locked.check(ctx, env, replace(torch, build="rocm"))
    yield from windows_versions.finish(ctx, side, target)
    validation = ValidateStep(
        enabled=ctx.settings.validate_enabled,
        path=path,
        python=build.python,
        framework=build.framework,
        deep=ctx.settings.validate_deep,
        timeout=max(ctx.settings.validate_timeout, _FIRST_RUN_OF_ZLUDA * is_zluda),
        expected=build.expected or {},
    )
    tune = speed.step(build)
    step = WindowsStep(
        path=build.path,
        link=path,
        version=target.version,
        python=build.python,
        python_version=env.python_version,
        maker=maker,
        channel=ctx.settings.mirror_conda or "conda-forge",
        variables=build.build.variables or {},
        build=offer.build,
        pending=pending or target.env["kind"] == "absent",
        guard=build.guard,
        constraints=build.build.constraints,
        framework=build.framework,
        expected=validation.expected,
        keep_versions=ctx.settings.keep_versions,
        has_apps=bool(steps.apps.files),
        has_packages=steps.packages.wanted,
        has_tools=bool(steps.tools.kernel or steps.tools.unwanted),
        record=_record(ctx, maker, target),
    )
    return replace(
        nothing,
        framework=build.framework,
        rocm_version=offer.rocm,
        route="zluda" if is_zluda else "windows_wheels" if wheels else "no_rocm",
        targets=targets,
        env=env,
        torch=torch,
        variables=set_ones(step.variables),
        disks=_disks(ctx, side, path),
        steps=replace(steps, windows=step, validate=speed.in_validation(validation), tune=tune),
        apps=chosen.checks,
    )


def _offer(ctx: Context, side: WindowsFacts) -> Planning[tuple[Offer, list[GpuFacts], list[str]]]:
    """Return what to install, the cards to use and their targets. Without a framework, no card is chosen."""
    if ctx.settings.framework == "none":
        return Offer(None, python_range(10, 14), 0.0, 0.0, WindowsBuild(requirements=(), index_url="")), [], []
    cards, targets = yield from gpus.candidates(ctx)
    if not ctx.settings.gfx_targets:
        targets = [target for target in targets if not ctx.catalog.gpus[target].integrated] or targets
    cards = [gpu for gpu in cards if gpu["gfx"] in (None, *targets)]
    if ctx.settings.windows_route == "zluda":
        return (yield from zluda.plan(ctx, side, targets)), cards, targets
    return (yield from windows_wheels.plan(ctx, side, cards, targets)), cards, targets


def _as_on_linux(
    ctx: Context, side: WindowsFacts, env: Environment, maker: WindowsPython, build: PytorchStep
) -> Planning[tuple[Steps, list[str]]]:
    """Plan the further packages and the Jupyter kernel. Return the steps, and the settings' own lines for pip."""
    settings, conda = ctx.settings, None
    if env.type == "conda" and (executable := maker.conda or next(iter(side["condas"]), None)):
        channels = [settings.mirror_conda or "conda-forge"]
        conda = CondaCall(executable=executable, channels=channels, accept_terms=False, packages=())
    steps = Steps(conda=CondaStep(path=build.path, conda=conda), pytorch=build)
    packages, lines = yield from extras.packages(ctx, env, steps)
    if conda and ctx.lock and ctx.lock["conda"]:
        specs = [f"{each['name']}={each['version']}={each['build']}" for each in ctx.lock["conda"]]
        others = [each["channel"] for each in ctx.lock["conda"] if each["channel"] != "conda-forge"]
        channels = list(dict.fromkeys([*conda.channels, *others]))
        packages = replace(
            packages, conda=replace(conda, channels=channels, packages=[*specs, *settings.conda_packages])
        )
    return replace(steps, packages=packages, tools=(yield from by_role("tools", extras.tools(ctx, env)))), lines


def _record(ctx: Context, maker: WindowsPython, target: Target) -> list[Change]:
    new_conda = maker.conda.removesuffix("/Scripts/conda.exe") if maker.conda and maker.installer else None
    path, link = target.env["path"], target.current["path"] if target.version else None
    is_recorded = target.env["kind"] != "absent" and path in ctx.facts["record"]["prefixes"]
    return [*record.of_conda(new_conda), *([] if is_recorded else record.of_environment(path, link))]


def _disks(ctx: Context, side: WindowsFacts, path: str) -> dict[Place, DiskFacts]:
    """Return the disks whose free space is known. On Windows that is only C:."""
    if not ctx.facts["wsl"] or (free := ctx.facts["wsl"]["windows_free_gb"]) is None:
        return {}
    drive = DiskFacts(mount=WINDOWS_DRIVE, type="ntfs", free_gb=free)
    is_on_it = (windows_path(path, side["drives"]) or "").startswith(WINDOWS_DRIVE)
    return {"home": drive, "env": drive} if is_on_it else {"home": drive}


def _route(ctx: Context, windows: WindowsFacts) -> str:
    if ctx.settings.windows_route != "auto":
        return ctx.settings.windows_route
    if ctx.lock:
        return "zluda" if str(locked.version_of(ctx, "torch")).endswith("+cu118") else "wheels"
    named = ctx.settings.windows_env_path and _path(ctx, windows, "wheels")
    kinds = {
        env["zluda"] != "absent" for env in windows["envs"] if env["python_version"] and named in (None, env["path"])
    }
    return "zluda" if kinds == {True} else "wheels"


def _path(ctx: Context, windows: WindowsFacts, route: str) -> str:
    path = to_linux(ctx.settings.windows_env_path or DEFAULT_ENVS[route], windows["drives"], windows["profile"])
    if not windows_path(path, windows["drives"]) or re.search(r'[<>:"|?*;]', path):
        remedy = "Give a folder on a mounted Windows drive, such as D:\\envs\\course."
        raise Blocked(invalid("rocm_windows_env_path", f"It comes to {path}", remedy))
    return path


def _devices(ctx: Context) -> Planning[dict[str, str | None]]:
    """Return the variable for the chosen GPUs. Only warn about an integrated one: Windows' GPU order is unknown."""
    chosen = ctx.settings.visible_devices
    if not chosen and len({gpu["integrated"] for gpu in gpus.detected(ctx)}) > 1:
        summary = "An integrated GPU is present beside the card, and PyTorch may take it first."
        remedy = "If validation fails on it, add rocm_visible_devices with the card's number from the results."
        yield warning(
            "windows_igpu_visible",
            summary,
            evidence=listed(map(gpus.label, ctx.facts["gpus"])),
            remedy=remedy,
        )
    return {"HIP_VISIBLE_DEVICES": ",".join(map(str, chosen))} if chosen else {}
