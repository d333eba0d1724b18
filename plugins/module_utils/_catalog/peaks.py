"""How many fp16 operations one SIMD does in a clock cycle. rocm-check carries this file.

The rates of cards with matrix units are from AMD's matrix instruction calculator; the others are worked out from
published peaks. Tables that list a card's "fp16" often give half: the rate without the matrix units.
"""

from __future__ import annotations

# By the start of the target's name.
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
