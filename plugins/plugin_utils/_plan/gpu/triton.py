"""What a build's Triton can do for the cards, and the variables that keep PyTorch from what it cannot."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import Triton, WheelSet
from ..context import Context, runs_as

SWITCH = "TORCH_DISABLE_NATIVE_JIT"
_SINCE = (2, 13)  # torch/_native/ops/bmm_outer_product is in 2.13.0


def serves_eager_mode(wheels: WheelSet) -> bool:
    """Tell whether this torch calls Triton in ordinary models, unless SWITCH is set. A nightly build does."""
    return (numbers(wheels.pins[0].partition("==")[2]) or _SINCE) >= _SINCE


def lacking(ctx: Context, wheels: WheelSet, targets: Sequence[str]) -> list[str]:
    """Return the targets for which the build's Triton compiles nothing."""
    row = _row(ctx, wheels)
    return [target for target in targets if row and runs_as(ctx, wheels, target) in row.lacks]


def variables(ctx: Context, wheels: WheelSet, targets: Sequence[str]) -> dict[str, str]:
    """Return Triton's variables for these targets. Turn off torch's own Triton kernel where it can fail."""
    if (row := _row(ctx, wheels)) is None:
        return {}
    own = (each.partition("=") for target in targets for each in ctx.catalog.gpus[target].triton_variables)
    can_fail = any(runs_as(ctx, wheels, target) in (*row.lacks, *row.fails_in_bf16) for target in targets)
    switch = {SWITCH: "1"} if can_fail and serves_eager_mode(wheels) else {}
    return {**{name: value for name, _sign, value in own}, **switch}


def _row(ctx: Context, wheels: WheelSet) -> Triton | None:
    """Return the catalog's row for the build's Triton, or None. Only PyTorch for Linux comes with Triton."""
    has_triton = ctx.settings.framework == "pytorch" and ctx.request.side == "linux"
    return ctx.catalog.tritons.get(wheels.triton) if has_triton else None
