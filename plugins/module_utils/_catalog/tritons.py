"""What each series of Triton can compile. tests/integration/test_real_triton.py asks the real compilers."""

from __future__ import annotations

from .rows import Triton
from .wheels import gfx_names

_RDNA1, _RDNA2 = gfx_names("1010 1011 1012"), gfx_names("1030 1031 1032 1033 1034 1035 1036")
_VEGA = gfx_names("900 906")


def _series(name: str, lacks: tuple[str, ...], fails_in_bf16: tuple[str, ...] = ()) -> Triton:
    return Triton(name=name, lacks=lacks, fails_in_bf16=fails_in_bf16, source="triton", confidence="primary")


TRITONS = (
    *(_series(f"3.{minor}", _VEGA) for minor in range(6)),
    _series("3.6", _VEGA, (*_RDNA1, *_RDNA2)),
    _series("3.7", _VEGA, (*_RDNA1, *_RDNA2)),
    _series("3.8", ("gfx900",), (*_RDNA1, *_RDNA2)),
    _series("3.9", ("gfx900", *_RDNA1, *_RDNA2)),
    # For the nightly builds. It is read from the source, since no wheel of it can be had.
    _series("main", (*_VEGA, "gfx908", *_RDNA1, *_RDNA2)),
)
