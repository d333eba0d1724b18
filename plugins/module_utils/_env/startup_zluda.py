"""Load ZLUDA before torch, and turn off what ZLUDA cannot run.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import os
import sys

_HIP_LIBRARIES = ("rocblas.dll", "rocsolver.dll", "rocsparse.dll", "hipfft.dll")


class _Importer:
    """An import hook for torch alone."""

    def __init__(self, zluda: str, sdk: str) -> None:
        self.zluda, self.programs = zluda, os.path.join(sdk, "bin")

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "torch":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def between(module: object) -> None:
                self._load()
                execute(module)  # type: ignore[arg-type]
                _restrict()

            spec.loader.exec_module = between  # type: ignore[method-assign]
        return spec

    def _load(self) -> None:
        """Load ZLUDA's and HIP's DLLs. Windows reuses a loaded DLL by name, so torch gets these, not NVIDIA's."""
        import ctypes

        os.environ["PATH"] = os.pathsep.join((self.programs, os.environ.get("PATH", "")))
        for folder in (self.programs, self.zluda):
            os.add_dll_directory(folder)  # type: ignore[attr-defined]
        for name in ("nvcuda.dll", "nvml.dll"):
            ctypes.CDLL(os.path.join(self.zluda, name))
        for name in _HIP_LIBRARIES:
            ctypes.CDLL(os.path.join(self.programs, name))


def _restrict() -> None:
    import torch

    torch.backends.cudnn.enabled = False
    for kernel in ("flash", "mem_efficient", "cudnn"):
        getattr(torch.backends.cuda, f"enable_{kernel}_sdp", bool)(False)  # torch 2.2 lacks the last
    torch.backends.cuda.enable_math_sdp(True)


def apply(zluda: str, sdk: str, original_nvrtc: str) -> None:
    os.environ.update(HIP_PATH=sdk, DISABLE_ADDMM_CUDA_LT="1", ZLUDA_NVRTC_LIB=original_nvrtc)
    sys.meta_path.insert(0, _Importer(zluda, sdk))  # type: ignore[arg-type]
