"""Choose the GPUs, the release, the route and the wheels; or say why there are none, and what would work."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.releases import AUTO, AUTO_FOR
from ....module_utils._catalog.rows import Release
from ....module_utils._formats.facts import GpuFacts
from ..._request.settings import Settings
from ..context import Context, ReleaseUnfit, Stack
from ..model import Blocked, Notes, Planning
from . import gpus as gpu_choice
from . import native_gpu, routes, triton, visibility, wheel_choice, wsl_gpu

_SHOWN = 8


def choose_stack(ctx: Context) -> Planning[Stack | None]:
    """Choose the GPUs, release, route and wheels, and check them. Return None if the host has no AMD GPU."""
    wsl_gpu.require_wsl2(ctx)
    if (yield from gpu_choice.is_absent(ctx)):
        return None
    if ctx.facts["machine"] != "x86_64":
        summary = "AMD builds ROCm for x86_64 only."
        remedy = "Use an x86_64 machine."
        raise Blocked(blocker("architecture_unsupported", summary, evidence=ctx.facts["machine"], remedy=remedy))
    yield from wsl_gpu.check_host(ctx)
    side = wsl_gpu if ctx.in_wsl else native_gpu
    gpus, targets = yield from side.supported(ctx, *(yield from gpu_choice.candidates(ctx)))
    try:
        stack = _first_fit(ctx, gpus, targets)
    except ReleaseUnfit as unfit:
        remedy = " ".join(filter(None, (unfit.advice, _alternatives(ctx, gpus, targets))))
        raise Blocked(blocker(unfit.id, unfit.summary, evidence=unfit.evidence, remedy=remedy)) from None
    yield from wheel_choice.check_listed(ctx, stack.wheels, stack.targets)
    yield from wsl_gpu.check_stack(ctx, stack) if ctx.in_wsl else native_gpu.check_stack(ctx, stack, gpus)
    yield from _check_triton(ctx, stack)
    return stack


def _automatic(ctx: Context) -> str:
    chosen = [ctx.settings.torch_source, *([] if ctx.in_wsl else [ctx.settings.native_route])]
    limits = [AUTO_FOR[choice] for choice in chosen if choice in AUTO_FOR]
    return min([AUTO["wsl" if ctx.in_wsl else "native"], *limits], key=numbers)


def _release(ctx: Context) -> Release:
    asked, releases = ctx.settings.version, ctx.catalog.releases
    name = _automatic(ctx) if asked == "auto" else asked
    if re.fullmatch(r"[0-9]+\.[0-9]+", name):  # AMD's folders drop a final .0
        name += ".0"
    if name not in releases:
        advice = "A newer release can be added in rocm_catalog_extra."
        raise ReleaseUnfit(
            "release_unknown", f"gfxlab.rocm knows no ROCm {asked}.", f"rocm_version is {asked!r}", advice
        )
    release = releases[name]
    return releases[release.wsl_instead] if ctx.in_wsl and release.wsl_instead else release


def _first_fit(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> Stack:
    """Return the usual release's stack. If the applications or Triton do not fit it, auto takes another."""
    usual, is_free = _release(ctx), ctx.settings.version == "auto"
    try:
        stack = _fit(ctx, usual, gpus, targets)
    except ReleaseUnfit as unfit:
        if not (is_free and unfit.id == "app_versions_conflict" and (others := _fitting(ctx, gpus, targets))):
            raise
        return _nearest(usual, others)
    better = _with_triton(ctx, stack) if is_free and triton.lacking(ctx, stack.wheels, stack.targets) else []
    return _nearest(usual, better) if better else stack


def _nearest(usual: Release, stacks: list[Stack]) -> Stack:
    """Return the newest stack that is older than the usual release, or else the oldest stack."""
    return next((each for each in stacks if numbers(each.release.name) < numbers(usual.name)), stacks[-1])


def _with_triton(ctx: Context, stack: Stack) -> list[Stack]:
    """Return the stacks that serve the same cards, with a Triton that can compile for them all."""
    same = (each for each in _fitting(ctx, stack.gpus, stack.targets) if each.targets == stack.targets)
    return [each for each in same if not triton.lacking(ctx, each.wheels, each.targets)]


def _check_triton(ctx: Context, stack: Stack) -> Notes:
    if not (lacking := triton.lacking(ctx, stack.wheels, stack.targets)):
        return
    free = replace(ctx.settings, torch_version=None, torch_source="auto")
    remedy = "No release has a Triton for this GPU. Do without torch.compile."
    if others := _with_triton(replace(ctx, request=replace(ctx.request, settings=free)), stack):
        narrowing = [
            name for name in ("torch_version", "torch_source") if getattr(ctx.settings, name) != getattr(free, name)
        ]
        narrowing = [f"rocm_{name}" for name in narrowing if ctx.request.is_given(name)]
        remedy = f"To have them, run setup with -e rocm_version={_nearest(stack.release, others).release.name}"
        remedy += f", and without {listed(narrowing)}." if narrowing else "."
    switch = f" {triton.SWITCH}=1 keeps ordinary models from using it." if triton.SWITCH in stack.variables else ""
    yield (warning if others else info)(
        "triton_lacks_gpu",
        "With this build, torch.compile, fine-tuning and other programs that need Triton do not work on this GPU.",
        evidence=f"Its Triton ({stack.wheels.triton}) cannot compile for {listed(lacking)}.{switch}",
        remedy=remedy,
    )


def _fit(ctx: Context, release: Release, gpus: list[GpuFacts], targets: list[str]) -> Stack:
    """Return the stack for one release, or raise ReleaseUnfit. It yields nothing, so any release can be tried."""
    rows, named = ctx.catalog.gpus, bool(ctx.settings.gfx_targets)
    # An integrated GPU beside a card is dropped, unless WSL's runtime is going to offer it anyway.
    if not named and any(not rows[target].integrated for target in targets):
        targets = [t for t in targets if not rows[t].integrated or (ctx.in_wsl and wsl_gpu.drives(release, rows[t]))]
    if ctx.in_wsl:
        routes.check_wsl_release(ctx, release, targets)
    wheels, targets = wheel_choice.choose(ctx, release, targets, all_needed=named or ctx.in_wsl)
    route = routes.in_wsl(ctx, release) if ctx.in_wsl else routes.native(ctx, release, wheels)
    gpus = [gpu for gpu in gpus if gpu["gfx"] in (None, *targets)]
    variables = {**visibility.variables(ctx, release, wheels, gpus, targets), **triton.variables(ctx, wheels, targets)}
    return Stack(gpus, targets, release, route, wheels, variables)


def _fitting(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> list[Stack]:
    """Return a stack for each release that fits, the newest first."""
    stacks = []
    for release in sorted(ctx.catalog.releases.values(), key=lambda row: numbers(row.name), reverse=True):
        with contextlib.suppress(ReleaseUnfit):
            stacks.append(_fit(ctx, release, gpus, targets))
    return stacks


def _other_ways_for_apps(settings: Settings) -> dict[str, Settings]:
    if not settings.apps:
        return {}
    fewer = {
        f"With {name} in an environment of its own, these": replace(
            settings, apps=tuple(other for other in settings.apps if other != name)
        )
        for name in settings.apps * (len(settings.apps) > 1)
    }
    in_conda = {"With rocm_env_type=conda, these": replace(settings, env_type="conda")}
    free = {"Without rocm_python_version, these": replace(settings, python_version=None)}
    return {**free, **(in_conda if settings.env_type == "venv" else {}), **fewer}


def _alternatives(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> str:
    """Return advice on which releases fit this host. If none does, try again with one setting changed."""
    trials = {
        "These": ctx.settings,
        "Without rocm_torch_version, these": replace(ctx.settings, torch_version=None),
        "Without rocm_torch_source, these": replace(ctx.settings, torch_source="auto"),
        "Without rocm_native_route, these": replace(ctx.settings, native_route="auto"),
        **_other_ways_for_apps(ctx.settings),
    }
    for opening, settings in trials.items():
        trial = replace(ctx, request=replace(ctx.request, settings=settings))
        if stacks := _fitting(trial, gpus, targets):
            names, default = [each.release.name for each in stacks], _automatic(trial)
            default = "" if any(triton.lacking(trial, each.wheels, each.targets) for each in stacks[:1]) else default
            best = (
                f" Leave rocm_version out to get {default}." if default in names and settings.version != "auto" else ""
            )
            shown = ", ".join(names) if ctx.in_wsl or len(names) <= _SHOWN else f"{', '.join(names[:_SHOWN])} and older"
            return f"{opening} values of rocm_version fit this machine: {shown}.{best}"
    return f"No other release fits this machine as it is. {gpu_choice.CPU_HINT}"
