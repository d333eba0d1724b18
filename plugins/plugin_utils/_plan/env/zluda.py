"""The HIP SDK, the ZLUDA that fits it, and the torch that fits ZLUDA."""

from __future__ import annotations

import os

from ....module_utils._base.findings import blocker, info, listed
from ....module_utils._base.interop import windows_path
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import HipSdk
from ....module_utils._formats.facts import WindowsFacts
from ....module_utils._observe.detect.windows import SDK_FOLDER, system_drive, to_linux
from ..._request.settings import invalid
from ..context import Action, Blocked, Context, Step
from ..gpu import ways

_IN_EVERY_SDK = ("gfx1030", "gfx1100", "gfx1101", "gfx1102")


def plan(ctx: Context, windows: WindowsFacts, targets: list[str]) -> Step:
    gpus = [ctx.catalog.gpus[target] for target in targets]
    usable = {
        name: row
        for name, row in ctx.catalog.hip_sdks.items()
        if row.zluda and all(name in gpu.hip_sdks for gpu in gpus)
    }
    if not usable:
        summary, remedy = f"ZLUDA is not known to drive {listed(targets)}.", ways.best(ctx, gpus[0])["reason"]
        raise Blocked(blocker("zluda_unsupported", summary, evidence="No HIP SDK is known for it.", remedy=remedy))
    present = sorted(
        (each for each in windows["hip_sdks"] if each["version"] in usable), key=lambda each: numbers(each["version"])
    )
    installer = None if present else _installer(ctx, windows, usable)
    sdk = usable[installer["version"] if installer else present[-1]["version"]]
    path = installer["path"] if installer else present[-1]["path"]
    pack = _pack(ctx, windows, sdk, targets, present[-1]["targets"] if present else None)
    build = ctx.catalog.zludas[sdk.zluda]
    summary = "ZLUDA compiles kernels as it first meets them. The first run can take up to an hour, with no output."
    ctx.find(
        info("zluda_first_run", summary, evidence=f"HIP SDK {sdk.name}", remedy="Let it run. Later runs are quick.")
    )
    needs_tool = pack and not pack["path"].lower().endswith(".zip") and ctx.facts["apt"]
    apt = ["libarchive-tools"] if needs_tool and "libarchive-tools" not in ctx.installed else []
    ctx.actions += [Action(f"install {name} in WSL, to unpack the pack", root=True) for name in apt]
    return {
        "rocm": sdk.name,
        **{name: getattr(build, name) for name in ("index_url", "pythons", "download_gb", "disk_gb")},
        "requirements": list(build.pins),
        "sdk_installer": installer,
        "apt": apt,
        "zluda": {"sdk": path, "url": build.url, "sha256": build.sha256, "pack": pack},
    }


def _installer(ctx: Context, windows: WindowsFacts, usable: dict[str, HipSdk]) -> Step:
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
        ctx.find(blocker("hip_sdk_not_agreed", summary, evidence=file, remedy=remedy))
    ctx.actions.append(
        Action(f"install HIP SDK {sdk.name} with its display driver; Windows will ask first", disk_gb=4.0)
    )
    path = f"{system_drive(drives, windows['profile'])}/{SDK_FOLDER}/{sdk.name}"
    return {"version": sdk.name, "path": path, "installer": file, "sha256": sdk.sha256}


def _pack(ctx: Context, windows: WindowsFacts, sdk: HipSdk, targets: list[str], has: list[str] | None) -> Step | None:
    """``has`` are the kernels of an SDK that is installed."""
    path, sha256 = ctx.settings.windows_rocblas_pack, ctx.settings.windows_rocblas_sha256
    lacking = [target for target in targets if target not in (_IN_EVERY_SDK if has is None else has)]
    if path and sha256:
        ctx.actions.append(Action(f"keep the rocBLAS pack in HIP SDK {sdk.name}, with a backup", certain=bool(lacking)))
        return {"path": to_linux(path, windows["drives"], windows["profile"]), "sha256": sha256, "targets": targets}
    if path or lacking:
        finding = blocker(
            "rocblas_pack_needed",
            "The pack needs its checksum."
            if path
            else f"HIP SDK {sdk.name} is not known to have kernels for {listed(lacking)}.",
            evidence=path or f"It has {listed(has or _IN_EVERY_SDK)}.",
            remedy=f"Get a rocBLAS pack for this card and SDK {sdk.name} (see docs/guide/windows.md), and give "
            "rocm_windows_rocblas_pack and rocm_windows_rocblas_sha256.",
        )
        ctx.find(finding)
    return None
