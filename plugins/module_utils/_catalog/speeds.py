"""What rocm-check knows of the cards' speed. It carries this file, and not the rest of the catalog.

A target is named by the start of its name.
"""

from __future__ import annotations

FUSED_ATTENTION = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"
WITH_THAT_VARIABLE = ("gfx11", "gfx12")  # it, or a later release, can give these fused attention
SLOW_IN_BF16 = ("gfx10", "gfx908")  # they emulate it, or have half the rate
CURRENT_ROCM = (10,)  # users report earlier releases to be slower

# The fp16 operations of one SIMD in a clock cycle. With matrix units, they are from AMD's matrix instruction
# calculator; the others are worked out from published peaks. Tables of "fp16" often give half: the rate without them.
OPERATIONS = {
    "gfx908": 256,
    "gfx90a": 256,
    "gfx942": 512,
    "gfx950": 1024,
    "gfx101": 128,
    "gfx103": 128,
    "gfx11": 256,
    "gfx120": 512,
}
