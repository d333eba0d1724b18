"""Which of AMD's builds for Windows to install."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.versions import numbers, starts_with
from ....module_utils._catalog.releases import AUTO
from ....module_utils._catalog.rows import WheelSet
from ....module_utils._catalog.windows import WINDOWS_11
from ....module_utils._formats.facts import GpuFacts, WindowsFacts
from ..context import Context, ReleaseUnfit
from ..gpu import app_fit, ways
from ..model import Blocked, Planning
from ..windows_step import WindowsBuild
from . import (
    locked,
)
from .pytorch import requirements_of
from .zluda import Offer


def plan(ctx: Context, windows: WindowsFacts, cards: Sequence[GpuFacts], targets: list[str]) -> Planning[Offer]:
    rows = ctx.catalog.gpus
    if lacking := [target for target in targets if not rows[target].windows_wheels]:
        summary = f"AMD's PyTorch for Windows has no kernels for {listed(lacking)}."
        reason = ways.best(ctx, rows[lacking[0]])["reason"]
        raise Blocked(
            blocker("wheels_lack_target", summary, evidence="It supports the RX 5000 and later cards.", remedy=reason)
        )
    wheels = choose(ctx, targets)
    if (
        (build := ctx.facts["wsl"] and ctx.facts["wsl"]["windows_build"])
        and isinstance(build, int)
        and build < WINDOWS_11
    ):
        summary, remedy = "AMD's PyTorch for Windows needs Windows 11.", "Upgrade, or try rocm_windows_route=zluda."
        yield blocker("windows_too_old", summary, evidence=f"Windows build {build}", remedy=remedy)
    release = ctx.catalog.releases.get(wheels.rocm)
    # Cards before the RX 7000 have lower numbers for the same Adrenalin.
    versions = [
        gpu["driver_version"] for gpu in cards if gpu["gfx"] in targets and not str(gpu["gfx"]).startswith("gfx10")
    ]
    if release and (old := [each for each in versions if each and numbers(each) < numbers(release.windows_driver)]):
        summary, remedy = (
            f"The driver is older than ROCm {release.name} expects.",
            f"Install {release.windows_driver_name}.",
        )
        yield warning("windows_driver_old", summary, evidence=f"It is {old[0]}.", remedy=remedy)
    if windows["hip_sdks"]:
        summary, remedy = (
            "AMD says to remove the HIP SDK before you use these wheels.",
            "Remove it if validation fails.",
        )
        yield warning("hip_sdk_in_the_way", summary, evidence=windows["hip_sdks"][0]["path"], remedy=remedy)
    plain = WindowsBuild(
        index_url=wheels.url, requirements=[*requirements_of(ctx, wheels, targets, ""), *locked.sdk_pins(ctx, wheels)]
    )
    return Offer(wheels.rocm, wheels.windows_pythons, wheels.download_gb, wheels.disk_gb, plain, wheels)


def choose(ctx: Context, targets: Sequence[str]) -> WheelSet:
    """Return the Windows build to install. If the usual one does not suit the apps, auto takes one that does."""
    settings, offered = ctx.settings, [row for row in ctx.catalog.wheels.values() if row.windows_pythons]
    name = AUTO["native"] if settings.version == "auto" else settings.version
    fitting = [row for row in offered if starts_with(row.pins[0].partition("==")[2], settings.torch_version or "")]
    if not (named := [row for row in fitting if numbers(name) and starts_with(row.rocm, name)]):
        evidence = f"There are {listed(row.pins[0] for row in offered)}."
        remedy = "Give one of those in rocm_version and rocm_torch_version, or leave both out."
        raise Blocked(
            blocker("wheels_unavailable", "No such build is known for Windows.", evidence=evidence, remedy=remedy)
        )
    try:
        return app_fit.narrow(ctx, [*named, *fitting * (settings.version == "auto")], targets, settings.python_version)[
            0
        ]
    except ReleaseUnfit as unfit:
        remedy = "Leave out rocm_version and rocm_python_version, or give an application its own rocm_windows_env_path."
        raise Blocked(blocker(unfit.id, unfit.summary, evidence=unfit.evidence, remedy=remedy)) from None


def versions_of(ctx: Context) -> tuple[str, str] | None:
    """Return the ROCm and torch versions that the settings lead to, or None if no build fits."""
    try:
        wheels = choose(ctx, ())
    except Blocked:
        return None
    return wheels.rocm, wheels.pins[0].partition("==")[2]
