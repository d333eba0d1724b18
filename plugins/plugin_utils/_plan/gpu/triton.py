"""What a build's Triton can do for the cards, and the variables that keep PyTorch from what it cannot."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import Triton, WheelSet
from ..context import Context, runs_as

SWITCH = "TORCH_DISABLE_NATIVE_JIT"
_SINCE = (2, 13)  # torch/_native/ops/bmm_outer_product is in 2.13.0


def serves_eager_mode(wheels: WheelSet) -> bool:
    """Tell whether this torch calls Triton in ordinary models, unless the switch is set. A nightly has no number."""
    return (numbers(wheels.pins[0].partition("==")[2]) or _SINCE) >= _SINCE


def lacking(ctx: Context, wheels: WheelSet, targets: Sequence[str]) -> list[str]:
    """Return the targets for which the build's Triton compiles nothing."""
    row = _row(ctx, wheels)
    return [target for target in targets if row and runs_as(ctx, wheels, target) in row.lacks]


def variables(ctx: Context, wheels: WheelSet, targets: Sequence[str]) -> dict[str, str]:
    """Return the variables for these targets. torch's own kernel multiplies in bf16 too, and has no fallback."""
    if (row := _row(ctx, wheels)) is None:
        return {}
    own = (each.partition("=") for target in targets for each in ctx.catalog.gpus[target].triton_variables)
    can_fail = any(runs_as(ctx, wheels, target) in (*row.lacks, *row.fails_in_bf16) for target in targets)
    switch = {SWITCH: "1"} if can_fail and serves_eager_mode(wheels) else {}
    return {**{name: value for name, _sign, value in own}, **switch}


def _row(ctx: Context, wheels: WheelSet) -> Triton | None:
    """Only PyTorch for Linux comes with Triton."""
    has_triton = ctx.settings.framework == "pytorch" and ctx.request.side == "linux"
    return ctx.catalog.tritons.get(wheels.triton) if has_triton else None
