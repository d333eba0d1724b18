"""Choose the release, the route and the wheels; or say why there are none, and what would work."""

from __future__ import annotations

import re

from ...module_utils._catalog.releases import AUTO
from ...module_utils._catalog.rows import Release, WheelSet
from ...module_utils._detect.model import GpuFacts
from ...module_utils._findings import blocker
from ...module_utils._versions import numbers, series, starts_with
from . import gpus as gpu_choice
from . import wsl_gpu
from .context import Blocked, Context, Stack, listed
from .environment import fixed_python


class Misfit(Exception):
    """One release does not fit this host. Another may."""

    def __init__(self, id: str, summary: str, evidence: str, advice: str = "") -> None:
        super().__init__(summary)
        self.id, self.summary, self.evidence, self.advice = id, summary, evidence, advice


def choose(ctx: Context) -> Stack | None:
    """None for a host without an AMD GPU."""
    wsl_gpu.require_wsl2(ctx)
    if gpu_choice.is_absent(ctx):
        return None
    if ctx.facts["machine"] != "x86_64":
        summary = "AMD builds ROCm for x86_64 only."
        remedy = "Use an x86_64 machine."
        raise Blocked(blocker("architecture_unsupported", summary, evidence=ctx.facts["machine"], remedy=remedy))
    wsl_gpu.check_host(ctx)
    gpus, targets = gpu_choice.candidates(ctx)
    if ctx.in_wsl:
        gpus, targets = wsl_gpu.supported(ctx, gpus, targets)
    try:
        stack = _fit(ctx, _release(ctx), gpus, targets)
    except Misfit as misfit:
        remedy = " ".join(filter(None, (misfit.advice, _alternatives(ctx, gpus, targets))))
        raise Blocked(blocker(misfit.id, misfit.summary, evidence=misfit.evidence, remedy=remedy)) from None
    if ctx.in_wsl:
        wsl_gpu.check_stack(ctx, stack)
    return stack


def _release(ctx: Context) -> Release:
    asked, releases = ctx.settings.version, ctx.catalog.releases
    name = AUTO["wsl" if ctx.in_wsl else "native"] if asked == "auto" else asked
    if re.fullmatch(r"[0-9]+\.[0-9]+", name):  # AMD's folders drop a final .0
        name += ".0"
    if name not in releases:
        advice = "A newer release can be added in rocm_catalog_extra."
        raise Misfit("release_unknown", f"The catalog has no ROCm {asked}.", f"rocm_version is {asked!r}", advice)
    release = releases[name]
    return releases[release.wsl_instead] if ctx.in_wsl and release.wsl_instead else release


def _fit(ctx: Context, release: Release, gpus: list[GpuFacts], targets: list[str]) -> Stack:
    rows = ctx.catalog.gpus
    # An integrated GPU beside a card is dropped, unless WSL's runtime is going to offer it anyway.
    if not ctx.settings.gfx_targets and any(not rows[target].integrated for target in targets):
        targets = [t for t in targets if not rows[t].integrated or (ctx.in_wsl and wsl_gpu.drives(release, rows[t]))]
        gpus = [gpu for gpu in gpus if gpu["gfx"] in targets]
    route = _wsl_route(ctx, release, targets) if ctx.in_wsl else "wheels"
    return Stack(gpus, targets, release, route, _wheels(ctx, release, targets))


def _wsl_route(ctx: Context, release: Release, targets: list[str]) -> str:
    if not release.wsl_route:
        evidence = "Only some releases have a WSL runtime that can be installed."
        raise Misfit("release_not_for_wsl", f"ROCm {release.name} cannot be set up in WSL.", evidence)
    for gpu in (ctx.catalog.gpus[target] for target in targets):
        if not wsl_gpu.drives(release, gpu):
            evidence = f"WSL support for {gpu.name} began with ROCm {gpu.wsl_since}."
            raise Misfit("release_too_old_for_gpu", f"ROCm {release.name} does not know this GPU in WSL.", evidence)
    if not ctx.distribution or ctx.distribution.name not in release.wsl_distributions or not ctx.facts["apt"]:
        titles = listed((ctx.catalog.distributions[name].title for name in release.wsl_distributions), "or")
        summary = f"ROCm {release.name} in WSL needs {titles}."
        advice = "In Windows, wsl --install Ubuntu-24.04 adds a distro beside this one."
        raise Misfit("distribution_unsupported", summary, ctx.facts["distribution"]["name"], advice)
    return release.wsl_route


def _wheels(ctx: Context, release: Release, targets: list[str]) -> WheelSet:
    sets = [wheels for wheels in ctx.catalog.wheels.values() if starts_with(release.name, wheels.rocm)]
    if not sets:
        evidence = "The catalog lists only builds whose names are confirmed."
        raise Misfit("wheels_unavailable", f"No PyTorch build is known for ROCm {release.name}.", evidence)
    with_kernels = [wheels for wheels in sets if set(targets) <= set(wheels.targets)]
    if not with_kernels:
        lacking = listed(target for target in targets if target not in sets[0].targets)
        summary = f"PyTorch for ROCm {release.name} has no kernels for {lacking}."
        raise Misfit("wheels_lack_target", summary, f"It has {', '.join(sets[0].targets)}.")
    python, origin = fixed_python(ctx)
    fitting = [wheels for wheels in with_kernels if python is None or series(python) in wheels.pythons]
    if not fitting:
        summary = f"PyTorch for ROCm {release.name} is not built for Python {python}."
        advice = f"Use a conda environment with Python {listed(with_kernels[0].pythons, 'or')}."
        raise Misfit("python_unsupported", summary, origin, advice)
    return fitting[0]


def _alternatives(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> str:
    fitting = []
    for release in sorted(ctx.catalog.releases.values(), key=lambda row: numbers(row.name), reverse=True):
        try:
            _fit(ctx, release, gpus, targets)
        except Misfit:
            continue
        fitting.append(release.name)
    if not fitting:
        return f"No other release fits this host as it is. {gpu_choice.CPU_HINT}"
    default = AUTO["wsl" if ctx.in_wsl else "native"]
    best = f"Leave rocm_version out to get {default}. " if default in fitting else ""
    return f"{best}These values of rocm_version fit this host: {', '.join(fitting)}."
