"""The best way to PyTorch for each card: WSL, native Windows, ZLUDA or native Linux."""

from __future__ import annotations

from typing import Any

from ....module_utils._catalog.rows import Gpu
from ..context import Context
from .gpus import detected

_WINDOWS = "AMD's PyTorch for native Windows has kernels for it: use gfxlab windows."
_ZLUDA = "On Windows, users run it through ZLUDA: use gfxlab windows -e rocm_windows_route=zluda."
_DIRECTML = "The only other choice is torch-directml on Windows, which ends at torch 2.4.1 and is not set up here."


def of_cards(ctx: Context) -> list[dict[str, Any]]:
    rows = ctx.catalog.gpus
    return [
        {"gpu": gpu["name"], "gfx": gpu["gfx"], **best(ctx, rows[gpu["gfx"]], gpu["device_id"])}
        for gpu in detected(ctx)
        if gpu["gfx"] and gpu["gfx"] in rows
    ]


def best(ctx: Context, gpu: Gpu, device_id: str | None = None) -> dict[str, str]:
    """Return the best way to run PyTorch on this GPU, and why. Prefer the system that the machine already has."""
    on_linux = any(gpu.name in wheels.targets for wheels in ctx.catalog.wheels.values())
    also = " It also works on native Linux, where setup handles it." if on_linux else ""
    if ctx.in_wsl and gpu.wsl_since and device_id not in gpu.wsl_refused_ids:
        return {"way": "wsl", "reason": "AMD supports it in WSL."}
    if on_linux and not ctx.in_wsl:
        return {"way": "linux", "reason": "PyTorch for Linux has kernels for it."}
    if gpu.windows_wheels:
        return {"way": "windows", "reason": _WINDOWS + also}
    if gpu.hip_sdks:
        return {"way": "zluda", "reason": f"No current PyTorch from AMD has kernels for it. {_ZLUDA}{also}"}
    if on_linux:
        return {"way": "linux", "reason": "It works only on native Linux, where setup handles it."}
    return {"way": "directml", "reason": f"No current ROCm PyTorch has kernels for it. {_DIRECTML}"}
