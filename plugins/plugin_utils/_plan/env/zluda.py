"""The HIP SDK, the ZLUDA that fits it, and the torch that fits ZLUDA."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....module_utils._base.findings import blocker, info, listed
from ....module_utils._base.interop import windows_path
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import HipSdk, WheelSet
from ....module_utils._formats.facts import WindowsFacts
from ....module_utils._observe.detect.windows import SDK_FOLDER, system_drive, to_linux
from ..._request.problems import invalid
from ..context import Context
from ..gpu import ways
from ..model import Action, Blocked, Planning, as_root
from ..windows_step import SdkInstaller, WindowsBuild, ZludaFiles

_IN_EVERY_SDK = ("gfx1030", "gfx1100", "gfx1101", "gfx1102")


class Offer(NamedTuple):
    """What a route on Windows installs."""

    rocm: str | None
    pythons: Sequence[str]
    download_gb: float
    disk_gb: float
    build: WindowsBuild
    row: WheelSet | None = None  # of AMD's wheels


def plan(ctx: Context, windows: WindowsFacts, targets: list[str]) -> Planning[Offer]:
    gpus = [ctx.catalog.gpus[target] for target in targets]
    usable = {
        name: row
        for name, row in ctx.catalog.hip_sdks.items()
        if row.zluda and all(name in gpu.hip_sdks for gpu in gpus)
    }
    if not usable:
        summary, remedy = f"ZLUDA is not known to work with {listed(targets)}.", ways.best(ctx, gpus[0])["reason"]
        raise Blocked(blocker("zluda_unsupported", summary, evidence="No HIP SDK is known for it.", remedy=remedy))
    present = sorted(
        (each for each in windows["hip_sdks"] if each["version"] in usable), key=lambda each: numbers(each["version"])
    )
    sdk, installer = (
        (usable[present[-1]["version"]], None) if present else (yield from _installer(ctx, windows, usable))
    )
    path = installer.path if installer else present[-1]["path"]
    pack = yield from _pack(ctx, windows, sdk, targets, present[-1]["targets"] if present else None)
    row = ctx.catalog.zludas[sdk.zluda]
    summary = "ZLUDA compiles kernels on their first use. The first run can take up to an hour, with no output."
    yield info("zluda_first_run", summary, evidence=f"HIP SDK {sdk.name}", remedy="Let it run. Later runs are quick.")
    needs_tool = pack and not pack["path"].lower().endswith(".zip") and ctx.package_manager
    if tools := ctx.missing("archiver") if needs_tool else []:
        yield as_root("system_packages", " ".join(tools), f"install {listed(tools)} in WSL, to unpack the pack")
    build = WindowsBuild(
        index_url=row.index_url,
        requirements=row.pins,
        system_packages=tools,
        sdk_installer=installer,
        zluda=ZludaFiles(sdk=path, url=row.url, sha256=row.sha256, pack=pack),
    )
    return Offer(sdk.name, row.pythons, row.download_gb, row.disk_gb, build)


def _installer(ctx: Context, windows: WindowsFacts, usable: dict[str, HipSdk]) -> Planning[tuple[HipSdk, SdkInstaller]]:
    given, drives = ctx.settings.windows_hip_installer, windows["drives"]
    file = to_linux(given or "", drives, windows["profile"])
    sdk = next((row for row in usable.values() if given and row.tag.lower() in os.path.basename(file).lower()), None)
    if sdk is None:
        seen = [f"HIP SDK {each['version']} is installed." for each in windows["hip_sdks"]]
        raise Blocked(
            blocker(
                "hip_sdk_missing",
                f"ZLUDA needs HIP SDK {listed(usable, 'or')} for this card.",
                evidence=" ".join([*seen, f"The installer is {given}." if given else "No installer was given."]),
                remedy=f"Download the installer with {listed((row.tag for row in usable.values()), 'or')} in its name "
                "from AMD's HIP SDK page, and give its path in rocm_windows_hip_installer.",
            )
        )
    if not windows_path(file, drives):
        raise Blocked(
            invalid("rocm_windows_hip_installer", file, "Move it to a Windows drive, such as into Downloads.")
        )
    if not ctx.settings.windows_hip_consent:
        summary = (
            "The HIP SDK's installer also replaces the display driver, and has a licence that only you can accept."
        )
        remedy = "Set rocm_windows_hip_consent=true, or install the SDK by hand, where you can leave the driver out."
        yield blocker("hip_sdk_not_agreed", summary, evidence=file, remedy=remedy)
    text = f"install HIP SDK {sdk.name}, whose display driver replaces yours; Windows will ask first"
    yield Action("hip_sdk", sdk.name, text, "home", disk_gb=4.0)
    path = f"{system_drive(drives, windows['profile'])}/{SDK_FOLDER}/{sdk.name}"
    return sdk, SdkInstaller(path=path, installer=file, sha256=sdk.sha256)


def _pack(
    ctx: Context, windows: WindowsFacts, sdk: HipSdk, targets: list[str], has: list[str] | None
) -> Planning[dict[str, Any] | None]:
    """Return the user's rocBLAS pack, or block if one is needed. ``has`` lists an installed SDK's targets."""
    path, sha256 = ctx.settings.windows_rocblas_pack, ctx.settings.windows_rocblas_sha256
    lacking = [target for target in targets if target not in (_IN_EVERY_SDK if has is None else has)]
    if path and sha256:
        return {"path": to_linux(path, windows["drives"], windows["profile"]), "sha256": sha256, "targets": targets}
    if path or lacking:
        yield blocker(
            "rocblas_pack_needed",
            "The pack needs its checksum."
            if path
            else f"HIP SDK {sdk.name} is not known to have kernels for {listed(lacking)}.",
            evidence=path or f"It has {listed(has or _IN_EVERY_SDK)}.",
            remedy=f"Get a rocBLAS pack for this card and SDK {sdk.name} (see docs/guide/windows.md), and give "
            "rocm_windows_rocblas_pack and rocm_windows_rocblas_sha256.",
        )
    return None
