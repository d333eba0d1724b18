"""Which builds of the applications fit this host, and which builds of PyTorch suit them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ....module_utils._base.findings import listed
from ....module_utils._base.versions import numbers, series
from ....module_utils._catalog.rows import App, WheelSet
from ..context import Context, ReleaseUnfit
from ..specifiers import accepts
from . import triton

PLACES = {
    "linux": "on native Linux",
    "wsl": "in WSL",
    "windows": "on Windows",
    "zluda": "through ZLUDA",
    "cpu": "on the CPU build",
}


def platform(ctx: Context) -> str:
    if ctx.request.side == "windows":
        return "zluda" if ctx.settings.windows_route == "zluda" else "windows"
    return "cpu" if ctx.settings.torch_build == "cpu" else "wsl" if ctx.in_wsl else "linux"


def host_obstacle(ctx: Context, row: App, targets: Sequence[str]) -> str:
    if platform(ctx) not in row.platforms:
        return f"{row.label} works only {listed(PLACES[each] for each in row.platforms)}."
    if lacking := [target for target in targets if row.targets and target not in row.targets]:
        return f"{row.label} has no kernels for {listed(lacking)}; it has them for {listed(row.targets)}."
    if row.glibc and ctx.facts["machine"] != "x86_64":
        return f"{row.label} is built for x86_64."
    if row.glibc and numbers(ctx.facts["glibc"]) < numbers(row.glibc):
        return f"{row.label} needs glibc {row.glibc}, and this machine has {ctx.facts['glibc'] or 'none'}."
    return ""


def for_host(ctx: Context, name: str, targets: Sequence[str]) -> list[App]:
    return [row for row in ctx.catalog.builds_of(name) if not host_obstacle(ctx, row, targets)]


def allows(bounds: str, version: str) -> bool:
    """Tell whether the version is within the bounds. A nightly build has no version, and always is."""
    return not version or accepts(bounds, version.partition("+")[0])


def suits(row: App, wheels: WheelSet | None) -> bool:
    """Tell whether the application accepts this build's torch, ROCm and source. True if there is no build."""
    return wheels is None or (
        allows(row.torch, wheels.pins[0].partition("==")[2])
        and allows(row.rocm, wheels.rocm)
        and wheels.origin in (row.origins or [wheels.origin])
    )


def needs(row: App) -> str:
    """Return a sentence that says what the application needs, or "" if it needs nothing special."""
    parts = (
        row.torch and f"torch{row.torch}",
        row.rocm and f"ROCm{row.rocm}",
        row.needs_compiler and "Triton",
        row.pythons and f"Python {listed(row.pythons, 'or')}",
        row.origins and f"wheels from the source {listed(row.origins, 'or')}",
    )
    return f"{row.name} needs {listed(part for part in parts if part)}." if any(parts) else ""


def narrow(ctx: Context, sets: Sequence[WheelSet], targets: Sequence[str], python: str | None = None) -> list[WheelSet]:
    """Return the builds and Pythons that suit all applications. Ignore one that this host cannot have at all."""
    wanted = list(filter(None, (for_host(ctx, name, targets) for name in ctx.settings.apps)))
    fitting, without_triton = [], ""
    for wheels in sets:
        rows = [row for builds in wanted for row in [each for each in builds if suits(each, wheels)][:1]]
        pythons, on_windows = (
            tuple(each for each in offered if all(each in (row.pythons or offered) for row in rows))
            for offered in (wheels.pythons, wheels.windows_pythons)
        )
        usable = on_windows if ctx.request.side == "windows" else pythons
        is_used = ctx.settings.framework != "none" or any(row.rocm for row in rows)
        if any(row.needs_compiler for row in rows) and (lacking := triton.lacking(ctx, wheels, targets)):
            without_triton = f"Its Triton ({wheels.triton}) cannot compile for {listed(lacking)}."
        elif len(rows) == len(wanted) and is_used and usable and (python is None or series(python) in usable):
            fitting.append(replace(wheels, pythons=pythons, windows_pythons=on_windows))
    if fitting or not wanted:
        return fitting or list(sets)
    torches = dict.fromkeys(series(each.pins[0].partition("==")[2]) or "nightly" for each in sets)
    offer = f"ROCm {sets[0].rocm} offers torch {listed(torches)} here" + (f", and Python is {python}" if python else "")
    raise ReleaseUnfit(
        "app_versions_conflict",
        f"No build for ROCm {sets[0].rocm} suits {listed(builds[0].app for builds in wanted)}.",
        " ".join(filter(None, (*(needs(builds[0]) for builds in wanted), f"{offer}.", without_triton))),
    )
