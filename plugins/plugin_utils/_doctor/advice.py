"""Remedies that depend on the GPU, the platform or the kernel in a log."""

from __future__ import annotations

from ...module_utils._catalog.rows import Gpu
from . import values
from .scene import Scene

_FOR_ZLUDA = (
    "Under ZLUDA the kernels are those of the HIP SDK's rocBLAS, which needs a library folder for this GPU and this "
    "SDK: see docs/guide/windows.md. For RX 5000 and later, AMD's own PyTorch needs none; gfxlab windows installs it."
)


def boot_with(parameter: str) -> str:
    return f"add {parameter} to GRUB_CMDLINE_LINUX_DEFAULT in /etc/default/grub, run sudo update-grub, and reboot"


def as_override(target: str) -> str:
    return f"{target[3:-2]}.{int(target[-2], 16)}.{int(target[-1], 16)}"


def no_build_for(scene: Scene, gpu: Gpu) -> bool:
    """Tell whether none of AMD's current builds supports this GPU."""
    return not any(gpu.name in each.targets for each in scene.case.catalog.wheels.values() if each.device_packs)


def torch_for_gpu(scene: Scene) -> str:
    """Return advice on which PyTorch has kernels for the log's GPU. It is empty if no GPU is known."""
    if scene.place(values.ZLUDA):
        return _FOR_ZLUDA
    if (gpu := scene.gpu) is None:
        return ""
    if scene.platform == "windows":
        if gpu.windows_wheels:
            return (
                f"Install AMD's current build with the kernels of {gpu.name}: gfxlab windows does, as "
                f"torch[device-{gpu.name}]. HSA_OVERRIDE_GFX_VERSION does nothing on Windows."
            )
        way = "ZLUDA, which gfxlab windows sets up" if gpu.hip_sdks else "a program with a Vulkan build"
        return f"AMD's PyTorch for Windows has no kernels for {gpu.name}. Use {way}."
    if not any(gpu.name in each.targets for each in scene.case.catalog.wheels.values()):
        vega = " A build with gfx900 has run on it with HSA_OVERRIDE_GFX_VERSION=9.0.0." if gpu.name == "gfx90c" else ""
        return f"No current PyTorch has kernels for {gpu.name}.{vega} llama.cpp and ollama run on it through Vulkan."
    if gpu.runs_as and scene.platform != "wsl":
        override = f"HSA_OVERRIDE_GFX_VERSION={as_override(gpu.runs_as)}"
        return f"Run setup or repair, for a build with {gpu.name}. With this build, start the program with {override}."
    return f"Run setup or repair, which install a build with {gpu.name}. Remove any HSA_OVERRIDE_GFX_VERSION."
