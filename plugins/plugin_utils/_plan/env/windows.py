"""The plan for an environment on the Windows side of WSL. A pure function, like the planner, and of the same form."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ....module_utils._base.findings import blocker, blockers, listed, ranked, warning
from ....module_utils._base.interop import windows_path
from ....module_utils._base.versions import numbers, series, starts_with
from ....module_utils._catalog.catalog import load
from ....module_utils._catalog.releases import AUTO
from ....module_utils._catalog.windows import WINDOWS_11
from ....module_utils._formats.facts import Facts, GpuFacts, WindowsEnvFacts, WindowsFacts, completed
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.detect.windows import DEFAULT_ENVS, to_linux
from ..._request import settings as settings_module
from ..context import Action, Blocked, Context, Step
from ..gpu import gpus as gpu_choice
from ..gpu import ways
from ..planner import Decision, make_context
from . import expected, user_variables, wheel_upkeep, windows_python, zluda
from .pytorch import requirements_of

_FIRST_RUN_OF_ZLUDA = 5400  # seconds; it can compile for an hour


def decide(facts: Facts, given: Mapping[str, Any]) -> Decision:
    ctx = make_context(completed(facts), {**given, "rocm_lock": None, "rocm_env_clone": None})
    step: Step = {}
    plan: Step = {**dict.fromkeys(("rocm_version", "route", "torch", "env")), "gfx_targets": [], "environment": {}}
    is_skipped = False
    try:
        windows = _require_windows(ctx)
        if not (is_skipped := gpu_choice.is_absent(ctx)):
            step = _build(ctx, windows, plan)
    except Blocked as blocked:
        ctx.find(blocked.finding)
    findings = ranked([finding for finding, _ in ctx.findings])
    verdict = "blocked" if blockers(findings) else "skipped" if is_skipped else "ready"
    actions = ctx.actions if verdict == "ready" else []
    plan |= {
        **dict.fromkeys(("is_upgrade", "needs_login", "needs_reboot"), False),
        "verdict": verdict,
        "framework": "pytorch",
        "further_envs": [],
        "ways": ways.of_cards(ctx),
        "roles": ["rocm_windows"] * (verdict == "ready"),
        "actions": [action.text for action in actions],
        "download_gb": round(sum(action.download_gb for action in actions), 1),
        "disk_gb": round(sum(action.disk_gb for action in actions), 1),
        "needs_root": any(action.root for action in actions),
        "settings": settings_module.to_store(given),
        "findings": findings,
    }
    patience = max(ctx.settings.download_timeout, ctx.settings.validate_timeout, _FIRST_RUN_OF_ZLUDA) + 60
    return Decision(plan, {"windows": step}, ctx.findings, actions, patience)


def in_use(facts: Facts) -> WindowsEnvFacts | None:
    """The environment by which to judge a host that has a PyTorch only on the Windows side."""
    windows = completed(facts)["windows"]
    envs = [env for env in windows["envs"] if "torch" in env["packages"]] if windows else []
    return envs[0] if envs and "torch" not in facts["env"]["packages"] else None


def as_installed(facts: Facts, env: WindowsEnvFacts, given: Mapping[str, Any]) -> Decision:
    """The plan for that environment, with what it has where the settings do not say."""
    tag = re.search(r"\+rocm([0-9.]+)", env["packages"]["torch"])
    implied = {"rocm_windows_env_path": env["path"], "rocm_version": tag[1] if tag else "auto"}
    known = {row.pins[0] for row in load().wheels.values() if row.windows_pythons}
    if f"torch=={env['packages']['torch']}" in known and given.get("rocm_version") in (None, "", "auto"):
        implied["rocm_torch_version"] = series(env["packages"]["torch"])
    return decide(facts, {**given, **{k: v for k, v in implied.items() if given.get(k) in (None, "", "auto")}})


def _require_windows(ctx: Context) -> WindowsFacts:
    wsl, windows = ctx.facts["wsl"], ctx.facts["windows"]
    if wsl is None or windows is None:
        raise Blocked(
            blocker(
                "windows_unreachable",
                "Windows cannot be reached from here.",
                evidence=(wsl["interop_error"] or "Its profile folder is not mounted.") if wsl else "This is not WSL.",
                remedy="Run this in a WSL terminal, with interop and automount turned on. On Linux, run setup.",
            )
        )
    return windows


def _build(ctx: Context, windows: WindowsFacts, plan: Step) -> Step:
    """Fills the plan in, and returns the role's step."""
    settings, (gpus, targets) = ctx.settings, gpu_choice.candidates(ctx)
    cards = [target for target in targets if not ctx.catalog.gpus[target].integrated]
    targets = plan["gfx_targets"] = targets if settings.gfx_targets else cards or targets
    route = _route(ctx, windows)
    path = _path(ctx, windows, route)
    found = next((env for env in windows["envs"] if env["path"] == path), None)
    build = zluda.plan(ctx, windows, targets) if route == "zluda" else _wheels(ctx, windows, gpus, targets)
    env = windows_python.plan(ctx, windows, path, found, build["pythons"])

    pins, packages = [Pin.parse(text) for text in build["requirements"]], found["packages"] if found else {}
    if pending := any(pin.shortfall(packages) for pin in pins):
        ctx.actions.append(Action(f"install torch {pins[0].version}", False, build["download_gb"], build["disk_gb"]))
    pending |= wheel_upkeep.plan(ctx, found, pins)
    if route == "zluda":
        is_swapped = bool(found and found["zluda"] == "swapped") and not pending
        ctx.actions.append(
            Action("keep ZLUDA in place of torch's CUDA libraries, with backups", certain=not is_swapped)
        )
    elif found and found["zluda"] != "absent":
        remedy = "Choose another rocm_windows_env_path, or run uninstall first."
        raise Blocked(blocker("env_path_taken", "This environment has ZLUDA.", evidence=path, remedy=remedy))
    _check_room(ctx, windows, path)

    variables = {**user_variables.wanted(ctx, None), **_devices(ctx)}
    shown = windows_path(env["python"], windows["drives"])
    plan |= {
        "rocm_version": build["rocm"],
        "route": "zluda" if route == "zluda" else "windows_wheels",
        "torch": {**{name: build[name] for name in ("index_url", "requirements")}, "version": pins[0].version},
        "environment": {name: value for name, value in variables.items() if value is not None},
        "env": {
            **{name: env[name] for name in ("type", "python", "python_version")},
            **dict.fromkeys(("path", "build_path"), path),
            "user": ctx.facts["user"]["name"],
            "windows_python": shown,
            "activate": "& '{}'".format(re.sub("(['\u2018-\u201b])", r"\1\1", shown or "")),
        },
    }
    plan["torch"]["build"] = "zluda" if route == "zluda" else "rocm"
    slowest = _FIRST_RUN_OF_ZLUDA if route == "zluda" else 0
    cards_used = [gpu for gpu in gpus if gpu["gfx"] in (None, *targets)]
    validation: Step = {
        "expected": {**expected.of_gpus(ctx, cards_used, targets, variables), **expected.of_build(plan["torch"])},
        "enabled": settings.validate_enabled,
        "complete": not any(action.certain for action in ctx.actions),
        **{"python": env["python"], "wrapper": [], "device": "gpu", "framework": "pytorch", "variables": {}},
        **{"deep": settings.validate_deep, "timeout": max(settings.validate_timeout, slowest)},
        **{"user": None, "become": False},
    }
    record = [{"kind": "conda", "path": env["conda"].removesuffix("/Scripts/conda.exe")}] if env["installer"] else []
    record += [{"kind": "environment", "path": path}] * (path not in ctx.facts["record"]["prefixes"])
    return {
        **{name: build.get(name) for name in ("index_url", "requirements", "zluda", "sdk_installer")},
        "env": {**env, "path": path, "variables": variables, "channel": settings.mirror_conda or "conda-forge"},
        "apt": build.get("apt", []),
        "pending": pending,
        "record": record,
        "validation": validation,
        "timeout": settings.download_timeout,
    }


def _route(ctx: Context, windows: WindowsFacts) -> str:
    if ctx.settings.windows_route != "auto":
        return ctx.settings.windows_route
    named = ctx.settings.windows_env_path and _path(ctx, windows, "wheels")
    kinds = {
        env["zluda"] != "absent" for env in windows["envs"] if env["python_version"] and named in (None, env["path"])
    }
    return "zluda" if kinds == {True} else "wheels"


def _path(ctx: Context, windows: WindowsFacts, route: str) -> str:
    path = to_linux(ctx.settings.windows_env_path or DEFAULT_ENVS[route], windows["drives"], windows["profile"])
    if not windows_path(path, windows["drives"]) or re.search(r'[<>:"|?*;]', path):
        remedy = "Give a folder on a mounted Windows drive, such as D:\\envs\\course."
        raise Blocked(settings_module.invalid("rocm_windows_env_path", f"It comes to {path}", remedy))
    return path


def _wheels(ctx: Context, windows: WindowsFacts, gpus: Sequence[GpuFacts], targets: list[str]) -> Step:
    settings, rows = ctx.settings, ctx.catalog.gpus
    if lacking := [target for target in targets if not rows[target].windows_wheels]:
        summary = f"AMD's PyTorch for Windows has no kernels for {listed(lacking)}."
        reason = ways.best(ctx, rows[lacking[0]])["reason"]
        raise Blocked(blocker("wheels_lack_target", summary, evidence="It begins with the RX 5000.", remedy=reason))
    offered = [row for row in ctx.catalog.wheels.values() if row.windows_pythons]
    name = AUTO["native"] if settings.version == "auto" else settings.version
    fitting = (row for row in offered if starts_with(row.pins[0].partition("==")[2], settings.torch_version or ""))
    if (wheels := next((row for row in fitting if numbers(name) and starts_with(row.rocm, name)), None)) is None:
        evidence = f"There are {listed(row.pins[0] for row in offered)}."
        remedy = "Leave rocm_version and rocm_torch_version out."
        raise Blocked(
            blocker("wheels_unavailable", "No such build is known for Windows.", evidence=evidence, remedy=remedy)
        )
    if (
        (build := ctx.facts["wsl"] and ctx.facts["wsl"]["windows_build"])
        and isinstance(build, int)
        and build < WINDOWS_11
    ):
        summary, remedy = "AMD's PyTorch for Windows needs Windows 11.", "Upgrade, or try rocm_windows_route=zluda."
        ctx.find(blocker("windows_too_old", summary, evidence=f"Windows build {build}", remedy=remedy))
    release = ctx.catalog.releases.get(wheels.rocm)
    # Cards before the RX 7000 have lower numbers for the same Adrenalin.
    versions = [
        gpu["driver_version"] for gpu in gpus if gpu["gfx"] in targets and not str(gpu["gfx"]).startswith("gfx10")
    ]
    if release and (old := [each for each in versions if each and numbers(each) < numbers(release.windows_driver)]):
        summary, remedy = (
            f"The driver is older than ROCm {release.name} expects.",
            f"Install {release.windows_driver_name}.",
        )
        ctx.find(warning("windows_driver_old", summary, evidence=f"It is {old[0]}.", remedy=remedy))
    if windows["hip_sdks"]:
        summary, remedy = "AMD asks that the HIP SDK be removed for these wheels.", "Remove it if validation fails."
        ctx.find(warning("hip_sdk_in_the_way", summary, evidence=windows["hip_sdks"][0]["path"], remedy=remedy))
    return {
        "rocm": wheels.rocm,
        "index_url": wheels.url,
        "requirements": requirements_of(ctx, wheels, targets, ""),
        "pythons": wheels.windows_pythons,
        "download_gb": wheels.download_gb,
        "disk_gb": wheels.disk_gb,
    }


def _devices(ctx: Context) -> dict[str, str | None]:
    """Windows' order of GPUs cannot be seen from here, so an integrated one is not hidden for the user."""
    chosen = ctx.settings.visible_devices
    if not chosen and len({gpu["integrated"] for gpu in gpu_choice.detected(ctx)}) > 1:
        summary = "An integrated GPU lies beside the card, and PyTorch may take it first."
        remedy = "If validation fails on it, add rocm_visible_devices with the card's number from the results."
        ctx.find(
            warning(
                "windows_igpu_visible",
                summary,
                evidence=listed(map(gpu_choice.label, ctx.facts["gpus"])),
                remedy=remedy,
            )
        )
    return {"HIP_VISIBLE_DEVICES": ",".join(map(str, chosen))} if chosen else {}


def _check_room(ctx: Context, windows: WindowsFacts, path: str) -> None:
    free = ctx.facts["wsl"]["windows_free_gb"] if ctx.facts["wsl"] else None
    on_c = (windows_path(path, windows["drives"]) or "").startswith("C")
    needed = sum(action.download_gb + action.disk_gb * on_c for action in ctx.actions)
    if free is not None and needed > free:
        finding = (blocker if ctx.settings.check_disk else warning)(
            "disk_too_small",
            "There is too little room on C:.",
            evidence=f"About {needed:.1f} GB are needed while installing; {free:g} GB are free.",
            remedy="Free some space or move rocm_windows_env_path. To try anyway, add -e rocm_check_disk=false.",
        )
        ctx.find(finding)
