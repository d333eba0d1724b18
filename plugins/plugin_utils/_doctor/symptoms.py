"""Messages that have several causes, and words that tell where a log comes from.

The collection's own errors are known by their ``[id]``, never by their words. Release 0.1.0 printed some without one.
"""

from __future__ import annotations

NO_GPU = (
    "No HIP GPUs are available",
    "hipErrorNoDevice",
    "no ROCm-capable device",
    "hsa_init Failed",
    "HSA_STATUS_ERROR_OUT_OF_RESOURCES",
    "torch.cuda.is_available() is False",
    "Torch is not able to use GPU",
    "[gpu_not_visible]",
)
NO_KERNELS = (
    "invalid device function",
    "hipErrorInvalidDeviceFunction",
    "hipErrorNoBinaryForGpu",
    "hipErrorInvalidImage",
    "no kernel image is available",
    "device kernel image is invalid",
    "HSA_STATUS_ERROR_INVALID_ISA",
    "TensileLibrary*for GPU arch",
    "Cannot read*TensileLibrary",
)
# Shells translate this one.
CRASH = (
    "Segmentation fault",
    "SIGSEGV",
    "Speicherzugriffsfehler",
    "Erreur de segmentation",
    "Violación de segmento",
    "Falha de segmentação",
    "Ошибка сегментирования",
    "段错误",
    "[probe_crashed]",
)
GPU_FAULT = ("Memory access fault by GPU", "HW Exception by GPU", "MES failed to respond")
KILLED = ("^Killed$", "line * Killed *python", "^Getötet$", "^Processus arrêté$", "^已杀死$")
NO_SPACE = (
    "[Errno 28]",
    "(os error 28)",
    "No space left on device",
    "[Errno 122]",
    "Disk quota exceeded",
    "libmamba Write failed",
    "[disk_full]",
    "could not save its result",  # in logs of 0.1.0
)
NO_KFD = ("Unable to open /dev/kfd read-write",)
NO_MODULE = ("could not insert 'amdgpu'",)
REFUSED_IN_WSL = ("ROCR: unsupported GPU",)
DKMS_FAILED = ("amdgpu dkms failed", "Bad return status for module build", "error processing package amdgpu-dkms")

PLATFORMS = {
    "wsl": ("microsoft-standard", "WSL environment", "WSL2", "/mnt/c/", "/usr/lib/wsl/", "/dev/dxg", "librocdxg"),
    "native": ("ROCk module is loaded", "ROCk module version", "-generic (x86_64)"),
}
