"""The changes that AMD's wheels need after pip has installed them, and which of those are due."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..._catalog.locations import NEEDED_SYMBOL_VERSION, SYSTEM_HSA_RUNTIME
from .contents import site_packages

SYSTEM_LIBSTDCXX = Path("/usr/lib/x86_64-linux-gnu/libstdc++.so.6")
LIBSTDCXX, OLD_LIBSTDCXX = "lib/libstdc++.so.6", "lib/libstdc++.so.6.gfxlab-rocm.bak"


@dataclass(frozen=True)
class Change:
    path: Path
    link_to: Path | None = None  # None removes the path
    keep_as: Path | None = None
    needs: Path | None = None


def _bridge_link(prefix: Path, site: Path) -> list[Change]:
    """The wheel ships librocdxg.so.1. The runtime opens librocdxg.so, and would take the system's, of any age."""
    link = site / "_rocm_sdk_core/lib/librocdxg.so"
    return [Change(link, Path("librocdxg.so.1"))] if Path(f"{link}.1").exists() and not link.exists() else []


def _remove_hsa_runtime(prefix: Path, site: Path) -> list[Change]:
    """The wheel's own runtime looks for /dev/kfd, which WSL lacks."""
    return [Change(path, needs=SYSTEM_HSA_RUNTIME) for path in sorted(site.glob("torch/lib/libhsa-runtime64.so*"))]


def _link_hsa_runtime(prefix: Path, site: Path) -> list[Change]:
    """Wheels before ROCm 6.4.1 must also find the system's runtime where their own was."""
    link = site / "torch/lib/libhsa-runtime64.so"
    removals = [change for change in _remove_hsa_runtime(prefix, site) if change.path != link]
    if not link.parent.is_dir() or (link.is_symlink() and link.readlink() == SYSTEM_HSA_RUNTIME):
        return removals
    return [*removals, Change(link, SYSTEM_HSA_RUNTIME, needs=SYSTEM_HSA_RUNTIME)]


def _system_libstdcxx(prefix: Path, site: Path) -> list[Change]:
    """An old libstdc++ in a conda environment is loaded first, and is too old for the system's runtime."""
    own = prefix / LIBSTDCXX
    if not own.exists() or NEEDED_SYMBOL_VERSION in own.read_bytes():
        return []
    if not SYSTEM_LIBSTDCXX.exists() or NEEDED_SYMBOL_VERSION not in SYSTEM_LIBSTDCXX.read_bytes():
        return []
    return [Change(own, SYSTEM_LIBSTDCXX, keep_as=prefix / OLD_LIBSTDCXX)]


def _onnxruntime_link(prefix: Path, site: Path) -> list[Change]:
    """AMD's plugin asks for the library by a name that the wheel does not ship."""
    link, files = site / "onnxruntime/capi/libonnxruntime.so.1", site.glob("onnxruntime/capi/libonnxruntime.so.1.*")
    return [] if link.exists() else [Change(link, Path(file.name)) for file in sorted(files)[-1:]]


FIXUPS: dict[str, Callable[[Path, Path], list[Change]]] = {
    "bridge_link": _bridge_link,
    "remove_hsa_runtime": _remove_hsa_runtime,
    "link_hsa_runtime": _link_hsa_runtime,
    "system_libstdcxx": _system_libstdcxx,
    "onnxruntime_link": _onnxruntime_link,
}


def due(prefix: Path) -> list[str]:
    """Return the fix-ups that would change something, whether or not the plan asks for them."""
    site, found = site_packages(prefix), []
    for name, changes in FIXUPS.items():
        with contextlib.suppress(PermissionError):  # a folder that is closed to this user is validation's to find
            found += [name] if site and changes(prefix, site) else []
    return found
