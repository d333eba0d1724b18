"""Choose the PyTorch build for a release."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import info, listed, warning
from ....module_utils._base.versions import series, starts_with
from ....module_utils._catalog.rows import Release, WheelSet
from ..context import Context, ReleaseUnfit, runs_as
from ..env.environment import fixed_python
from ..model import Notes
from . import app_fit, triton


def choose(ctx: Context, release: Release, targets: Sequence[str], *, all_needed: bool) -> tuple[WheelSet, list[str]]:
    """Return the best build and the targets that it serves. Unless all are needed, serving some is enough."""
    sets = _published(ctx, release)
    served = {wheels.name: [target for target in targets if runs_as(ctx, wheels, target)] for wheels in sets}
    most = max(map(len, served.values()))
    if most == 0 or (all_needed and most < len(targets)):
        lacking = [target for target in targets if target not in max(served.values(), key=len)]
        summary = f"PyTorch for ROCm {release.name} has no kernels for {listed(lacking)}."
        raise ReleaseUnfit("wheels_lack_target", summary, f"{sets[0].url} has {', '.join(sets[0].targets)}.")
    sets = [wheels for wheels in sets if len(served[wheels.name]) == most]
    working = [wheels for wheels in sets if not set(served[wheels.name]) & set(wheels.broken_targets)]
    if not working:
        summary = f"torch {_torch(sets[0])} for ROCm {release.name} does not work on {listed(sets[0].broken_targets)}."
        advice = "Choose another rocm_torch_version, or leave it out." if ctx.settings.torch_version else ""
        raise ReleaseUnfit("wheels_broken", summary, "Its kernels for this GPU are known to fail.", advice)
    sets = working

    python, origin = fixed_python(ctx)
    fitting = [wheels for wheels in sets if python is None or series(python) in wheels.pythons]
    if not fitting:
        summary = f"PyTorch for ROCm {release.name} is not built for Python {python}."
        raise ReleaseUnfit(
            "python_unsupported", summary, origin, f"Use Python {listed(sets[0].pythons, 'or')} with conda."
        )
    fitting = app_fit.narrow(ctx, fitting, targets, python)
    # A card's own kernels are better than an override, and then a Triton that knows it. Among equals, the first wins.
    best = max(
        fitting, key=lambda each: (len(set(targets) & set(each.targets)), not triton.lacking(ctx, each, targets))
    )
    return best, served[best.name]


def check_listed(ctx: Context, wheels: WheelSet, targets: Sequence[str]) -> Notes:
    if affected := [target for target in targets if target in wheels.caveat_targets]:
        summary = f"torch {_torch(wheels)} for ROCm {wheels.rocm} has a known problem on {listed(affected)}."
        remedy = "Validation will show whether it does here. If you need that, choose another build."
        yield warning("build_caveat", summary, evidence=wheels.caveat, remedy=remedy)
    others = [target for target in targets if wheels.listed_targets and target not in wheels.listed_targets]
    if others and (ctx.settings.torch_version or not ctx.settings.apps):  # an application's own guide may ask for it
        yield info(
            "torch_version_unlisted",
            f"AMD publishes torch {_torch(wheels)} for this GPU, but its guide offers only the newest torch for it.",
            evidence=f"{listed(others)} with ROCm {wheels.rocm}",
            remedy="Validation will show whether it works. If it fails, leave rocm_torch_version out.",
        )


def _origins(ctx: Context) -> tuple[str, ...]:
    source = ctx.settings.torch_source
    if ctx.settings.env_type == "container":
        return ("image",)
    if ctx.in_wsl and source.startswith("pytorch"):
        evidence = "They carry a runtime and a profiler that look for /dev/kfd, and some abort without it."
        raise ReleaseUnfit("wheel_source_not_for_wsl", "The wheels at pytorch.org are not made for WSL.", evidence)
    if source != "auto":
        return (source,)
    # Native hosts prefer builds that need no system ROCm.
    return ("amd", "amd_legacy") if ctx.in_wsl else ("amd", "pytorch", "amd_legacy")


def _published(ctx: Context, release: Release) -> list[WheelSet]:
    origins, wanted = _origins(ctx), ctx.settings.torch_version
    sets = [
        wheels
        for origin in origins
        for wheels in ctx.catalog.wheels.values()
        if wheels.origin == origin and starts_with(release.name, wheels.rocm)
    ]
    if not sets:
        what = "container image" if origins == ("image",) else "PyTorch build"
        where = "" if ctx.settings.torch_source == "auto" else f" from the source {ctx.settings.torch_source}"
        evidence = "gfxlab.rocm lists only builds whose names are confirmed."
        raise ReleaseUnfit("wheels_unavailable", f"No {what}{where} is known for ROCm {release.name}.", evidence)
    chosen = [wheels for wheels in sets if not wanted or starts_with(_torch(wheels), wanted)]
    if not chosen:
        evidence = f"It has {listed(dict.fromkeys(_torch(wheels) or 'a nightly' for wheels in sets))}."
        raise ReleaseUnfit("wheels_unavailable", f"ROCm {release.name} has no known build of torch {wanted}.", evidence)
    return chosen


def _torch(wheels: WheelSet) -> str:
    return wheels.pins[0].partition("==")[2].partition("+")[0]
