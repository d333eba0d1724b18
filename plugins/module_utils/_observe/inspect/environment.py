"""Which environment to look at, and the torch in it. Nothing is imported or run, since that may hang or crash."""

from __future__ import annotations

import filecmp
import re

from ..._base.host import Host
from ..._catalog.locations import NEEDED_SYMBOL_VERSION, SYSTEM_HSA_RUNTIME
from ..._formats.inspection import Torch
from ..env.contents import distributions, site_packages
from ..env.versions import SUFFIX
from . import elf

_USUAL_PLACES = (
    ".conda/envs/* .venvs/* .virtualenvs/* micromamba/envs/* miniforge3/envs/* miniconda3/envs/* anaconda3/envs/* "
    "venv .venv */venv */.venv *env .local"
)


def with_torch(host: Host, home: str, default: str) -> list[str]:
    """List the user's environments that have torch: the active one, then ours, then the most recently changed."""
    active = [host.environ.get(name, "") for name in ("VIRTUAL_ENV", "CONDA_PREFIX")]
    recorded = host.read(f"{home}/.conda/environments.txt").splitlines()
    recorded = [prefix.rpartition(f"{SUFFIX}/")[0] or prefix for prefix in recorded]  # a version stands for its link
    usual = [path for pattern in _USUAL_PLACES.split() for path in host.glob(home, pattern)]
    changed = {}
    for prefix in (*active, default, *recorded, *usual):
        site = site_packages(host.path(prefix)) if prefix.startswith("/") else None
        if site and (found := distributions(site).get("torch")):
            changed[prefix] = found.folder.lstat().st_mtime
    return sorted(changed, key=lambda prefix: (prefix not in active, prefix != default, -changed[prefix]))


def torch(host: Host, prefix: str) -> Torch | None:
    site = site_packages(host.path(prefix))
    found = distributions(site).get("torch") if site else None
    if site is None or found is None:
        return None
    folder = "/" + str(site.relative_to(host.root))
    blas = " ".join(host.list(f"{folder}/torch/lib/rocblas/library"))
    bridge = f"{folder}/_rocm_sdk_core/lib/librocdxg.so"
    libraries = [site / "torch/lib" / name for name in ("libamdhip64.so", "libhiprtc.so")]
    return Torch(
        version=found.version,
        build=_build(found.version, host.read(f"{folder}/torch/version.py")),
        blas_targets=sorted(set(re.findall(r"gfx[0-9a-f]{3,4}(?![0-9a-z])", blas))),
        own_hsa_runtime=any(
            not _is_systems(host, path) for path in host.glob(folder, "torch/lib/libhsa-runtime64.so*")
        ),
        bridge="linked" if host.exists(bridge) else "unlinked" if host.exists(f"{bridge}.1") else "absent",
        has_profiler=bool(host.glob(folder, "torch/lib/librocprofiler-sdk.so*")),
        executable_stack=[path.name for path in libraries if elf.wants_executable_stack(path)],
    )


def _build(version: str, module: str) -> str:
    """Return "rocm", "cuda" or "cpu", from torch/version.py or else the version's tag. No tag means CUDA on Linux."""
    values = dict(re.findall(r"^(hip|cuda)\b[^=\n]*= *(\S+)", module, re.MULTILINE))
    if values:
        return next(
            (build for key, build in (("hip", "rocm"), ("cuda", "cuda")) if values.get(key, "None") != "None"), "cpu"
        )
    return "rocm" if "+rocm" in version else "cpu" if "+cpu" in version else "cuda"


def _is_systems(host: Host, path: str) -> bool:
    """Tell whether the file equals the system's HSA runtime. AMD's older guides copy that here; we link to it."""
    try:
        return filecmp.cmp(host.path(path), host.path(str(SYSTEM_HSA_RUNTIME)), shallow=False)
    except OSError:
        return False


def user_torch(host: Host, home: str, prefix: str, python: str | None) -> str | None:
    """Return the path of a torch in ~/.local that hides a conda environment's own, or None. A venv ignores it."""
    path = f"{home}/.local/lib/python{python}/site-packages/torch"
    return path if host.exists(f"{prefix}/conda-meta") and host.exists(f"{path}/__init__.py") else None


def old_libstdcxx(host: Host, prefix: str) -> str | None:
    path = f"{prefix}/lib/libstdc++.so.6"
    content = host.read_bytes(path)
    return path if content and NEEDED_SYMBOL_VERSION not in content else None
