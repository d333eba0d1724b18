"""Whether this WSL, this Windows and this card can run ROCm."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.releases import AUTO
from ....module_utils._catalog.rows import Gpu, Release
from ....module_utils._catalog.windows import WINDOWS_11, WINDOWS_11_22H2
from ....module_utils._formats.facts import GpuFacts
from ..context import GPU_ROLES, Context, Stack
from ..model import Blocked, Notes, Planning, Stop
from . import ways
from .gpus import CPU_HINT, detected, label, targets_of


def require_wsl2(ctx: Context) -> None:
    if ctx.facts["platform"] == "wsl1":
        raise Blocked(
            blocker(
                "wsl1",
                "This distro runs in WSL1, which cannot use the GPU.",
                evidence=f"Kernel {ctx.facts['kernel']}",
                remedy="In Windows, run wsl --list to see its name, then wsl --set-version <name> 2.",
            )
        )


def check_host(ctx: Context) -> Notes:
    wsl = ctx.facts["wsl"]
    if not wsl or ctx.facts["platform"] == "container":
        return
    if wsl["windows_build"] and wsl["windows_build"] < WINDOWS_11:
        finding = blocker(
            "windows_too_old",
            "ROCm in WSL needs Windows 11. On Windows 10 it starts, and then hangs on any real work.",
            evidence=f"Windows build {wsl['windows_build']}",
            remedy="Upgrade to Windows 11 22H2 or later, or use native Linux.",
        )
        yield Stop(finding, GPU_ROLES)
    if not (ctx.has_device("/dev/dxg") and wsl["dxcore"]):
        finding = blocker(
            "wsl_no_dxg",
            "WSL gives this distro no access to the GPU.",
            evidence=f"{'libdxcore.so' if ctx.has_device('/dev/dxg') else '/dev/dxg'} is missing.",
            remedy="Remove gpuSupport=false and safeMode=true from .wslconfig, and [gpu] enabled=false from "
            "/etc/wsl.conf. Then run wsl --update and wsl --shutdown in Windows.",
        )
        yield Stop(finding, GPU_ROLES)
    if wsl["interop_error"]:
        yield info(
            "wsl_interop_unavailable",
            "Windows could not be asked, so its version and its driver are not checked.",
            evidence=wsl["interop_error"],
            remedy="Make sure yourself that this is Windows 11 with a current AMD driver.",
        )


def supported(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> Planning[tuple[list[GpuFacts], list[str]]]:
    """Leave out the GPUs that WSL's runtime refuses. It checks the PCI id, so an override does not help."""
    rows = ctx.catalog.gpus
    refused_ids = {device for row in rows.values() for device in row.wsl_refused_ids}
    refused = [
        gpu for gpu in gpus if gpu["device_id"] in refused_ids or (gpu["gfx"] and not rows[gpu["gfx"]].wsl_since)
    ]
    kept = [gpu for gpu in gpus if gpu not in refused]
    if ctx.settings.gfx_targets:
        unusable = [target for target in targets if not rows[target].wsl_since]
        blocked, evidence = bool(unusable), listed(unusable)
    else:
        cards = [gpu for gpu in refused if not gpu["integrated"]] or ([] if kept else refused)
        unusable, targets = targets_of(cards), targets_of(kept)
        blocked, evidence = not kept, listed(map(label, cards))
    if unusable:
        finding = (blocker if blocked else warning)(
            "wsl_gpu_unsupported",
            "ROCm in WSL does not support this GPU" + ("." if blocked else ", so it is left out."),
            evidence=evidence,
            remedy=_what_works(ctx, rows[unusable[0]]),
        )
        if blocked:
            raise Blocked(finding)
        yield finding
    return kept, targets


def _what_works(ctx: Context, gpu: Gpu) -> str:
    way = ways.best(ctx, replace(gpu, wsl_since=""))
    return f"{way['reason']} HSA_OVERRIDE_GFX_VERSION does not help in WSL. {CPU_HINT}"


def drives(release: Release, gpu: Gpu) -> bool:
    return numbers(release.name) >= numbers(gpu.wsl_since)


def check_stack(ctx: Context, stack: Stack) -> Notes:
    release, wsl = stack.release, ctx.facts["wsl"]
    build = wsl["windows_build"] if wsl else None
    if build and WINDOWS_11 <= build < WINDOWS_11_22H2 and stack.route != "amdgpu_install":
        finding = blocker(
            "windows_too_old",
            f"ROCm {release.name} in WSL needs Windows 11 22H2 or later.",
            evidence=f"Windows build {build}",
            remedy="Run Windows Update.",
        )
        yield Stop(finding, GPU_ROLES)
    if release.wsl_caveat:
        summary = f"ROCm {release.name} has a known problem in WSL."
        remedy = f"For the recommended release, add -e rocm_version={AUTO['wsl']}."
        if ctx.settings.version == "auto" and ctx.settings.apps:
            remedy = "The applications need this release. If validation fails, use native Linux."
        yield warning("wsl_release_caveat", summary, evidence=release.wsl_caveat, remedy=remedy)
    for target in stack.targets:
        if caveat := ctx.catalog.gpus[target].wsl_caveat:
            remedy = "Validation will show whether it works. If it fails, use native Linux."
            yield warning("wsl_gpu_unlisted", f"{target} may not work in WSL.", evidence=caveat, remedy=remedy)
    if len(stack.gpus) > 1:
        yield warning(
            "wsl_several_gpus",
            "AMD does not support several GPUs in WSL. Each gets its kernels and is validated.",
            evidence=listed(map(label, stack.gpus)),
            remedy="If validation fails on one, disable it in Windows' Device Manager.",
        )
    unused = [gpu for gpu in detected(ctx) if gpu["integrated"] and gpu not in stack.gpus]
    if unused and any(not gpu["integrated"] for gpu in stack.gpus):
        yield info(
            "wsl_igpu_beside_card",
            "An integrated GPU beside the card can keep ROCm in WSL from finding the card.",
            evidence=listed(map(label, unused)),
            remedy="If validation finds no GPU, disable the integrated one in Windows' Device Manager or in the BIOS.",
        )
    if "amdgpu-dkms" in ctx.installed:
        summary = "A Linux kernel driver is installed, which WSL cannot use and which can make apt fail."
        evidence = f"amdgpu-dkms {ctx.installed['amdgpu-dkms']}"
        yield warning("wsl_dkms_installed", summary, evidence=evidence, remedy="Run sudo apt purge amdgpu-dkms.")
    yield from _check_driver(ctx, stack)


def _check_driver(ctx: Context, stack: Stack) -> Notes:
    """Warn if the Windows driver does not fit the release. Never block: AMD publishes no true minimum."""
    release = stack.release
    found = next((gpu["driver_version"] for gpu in stack.gpus if gpu["driver_version"]), None)
    if not (found and release.windows_driver):
        return
    evidence = f"The driver is {found}; {release.windows_driver_name} is known to work (from {release.windows_driver})."
    if numbers(found) < numbers(release.windows_driver):
        summary = f"The Windows driver is older than ROCm {release.name} expects."
        remedy = f"Install {release.windows_driver_name} in Windows and restart it."
        yield warning("windows_driver_old", summary, evidence=evidence, remedy=remedy)
    elif stack.route == "amdgpu_install" and found != release.windows_driver:
        summary = f"ROCm {release.name} is tied to one Windows driver, and a newer one may hide the GPU."
        remedy = f"Use rocm_version={AUTO['wsl']}, or install {release.windows_driver_name} if validation fails."
        yield warning("windows_driver_mismatch", summary, evidence=evidence, remedy=remedy)
