"""What gfxlab tune tries. None is a default, since what helps changes with each card and release.

TunableOp is left out: its search can take an hour, does not keep to its time limits, and has made a training slower.
"""

from __future__ import annotations

from .rows import Tuning
from .speeds import FUSED_ATTENTION

ALLOCATOR = "PYTORCH_CUDA_ALLOC_CONF"  # of the three names for it, the one that every torch reads, and reads first
MEASUREMENTS = ("fp16", "bf16", "thin", "fp32", "memory", "copy", "attention", "convolution", "allocation")
OTHER_ALLOCATORS = ("PYTORCH_HIP_ALLOC_CONF", "PYTORCH_ALLOC_CONF")


def _row(name: str, assignment: str, measurements: str, source: str, *, native_only: bool = False) -> Tuning:
    variable, _sign, value = assignment.partition("=")
    timed = tuple(measurements.split())
    return Tuning(name=name, variable=variable, value=value, measurements=timed, native_only=native_only, source=source)


TUNINGS = (
    _row("hipblaslt", "TORCH_BLAS_PREFER_HIPBLASLT=1", "fp16 bf16 thin fp32", "amd-pytorch"),
    _row("rocblas", "TORCH_BLAS_PREFER_HIPBLASLT=0", "fp16 bf16 thin fp32", "amd-pytorch"),
    _row("fused_attention", f"{FUSED_ATTENTION}=1", "attention", "reports"),
    _row("math_attention", f"{FUSED_ATTENTION}=0", "attention", "reports"),
    _row("miopen_fast", "MIOPEN_FIND_MODE=FAST", "convolution", "reports"),
    _row("expandable_segments", f"{ALLOCATOR}=expandable_segments:True", "allocation", "reports", native_only=True),
)
