"""Where ZLUDA lies in an environment, and whether torch has its libraries."""

from __future__ import annotations

import filecmp
from pathlib import Path

FOLDER = "share/gfxlab-rocm/zluda"
TORCH_LIBRARIES = "Lib/site-packages/torch/lib"
# ZLUDA's name, and torch's.
SWAPS = {
    "cublas.dll": "cublas64_11.dll",
    "cusparse.dll": "cusparse64_11.dll",
    "cufft.dll": "cufft64_10.dll",
    "cufftw.dll": "cufftw64_10.dll",
    "nvrtc.dll": "nvrtc64_112_0.dll",
}


def backup_of(prefix: Path, name: str) -> Path:
    """Return the backup path of a library that ZLUDA replaces. That of nvrtc is a .dll, since ZLUDA loads it."""
    return prefix / TORCH_LIBRARIES / ("nvrtc_cuda.dll" if name == "nvrtc.dll" else f"{SWAPS[name]}.gfxlab-rocm.bak")


def is_swapped(prefix: Path, name: str) -> bool:
    try:
        return filecmp.cmp(prefix / FOLDER / name, prefix / TORCH_LIBRARIES / SWAPS[name])
    except OSError:
        return False


def state(prefix: Path) -> str:
    """Return ZLUDA's state: "absent", "swapped", or "undone" (for example after pip has installed torch again)."""
    if not (prefix / FOLDER).is_dir():
        return "absent"
    return "swapped" if all(is_swapped(prefix, name) for name in SWAPS) else "undone"
