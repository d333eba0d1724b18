"""The variables that decide which GPUs PyTorch sees, and as what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ....module_utils._base.findings import listed
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import Release, WheelSet
from ....module_utils._formats.facts import GpuFacts
from ..context import Context, ReleaseUnfit, runs_as

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_PER_NODE_SINCE = (6, 3)  # the runtime of 6.1.2 ignores the variable, and that of 6.3.3 obeys it


def variables(
    ctx: Context, release: Release, wheels: WheelSet, gpus: Sequence[GpuFacts], targets: Sequence[str]
) -> dict[str, str]:
    if ctx.in_wsl:
        return {"HSA_ENABLE_DXG_DETECTION": "1"} if release.wsl_needs_dxg_variable else {}
    # The runtime numbers GPUs in KFD's order, which is not that of lspci.
    driven = [gpu for gpu in ctx.facts["gpus"] if gpu["node"] is not None]
    target_at = {gpu["node"]: gpu["gfx"] for gpu in gpus}
    used = {index: target_at[gpu["node"]] for index, gpu in enumerate(driven) if gpu["node"] in target_at}
    found = {"ROCR_VISIBLE_DEVICES": ",".join(map(str, used))} if 0 < len(used) < len(driven) else {}

    acts_as = {target: runs_as(ctx, wheels, target) or target for target in targets}
    overridden = {target: other for target, other in acts_as.items() if other != target}
    if not overridden:
        return found
    alike = len({*targets, *(gpu["gfx"] for gpu in driven)}) == 1
    if not alike and ctx.facts["driver"] and used and numbers(wheels.rocm) >= _PER_NODE_SINCE:
        first = ctx.facts["driver"]["cpu_nodes"]
        nodes = {first + index: overridden[target] for index, target in used.items() if target in overridden}
        return {**found, **{f"{OVERRIDE}_{node}": version_of(other) for node, other in nodes.items()}}
    if len(set(acts_as.values())) > 1:
        raise ReleaseUnfit(
            "override_impossible",
            f"{listed(overridden)} would need {OVERRIDE}, and the other GPUs must not get it.",
            "An override for one GPU needs wheels for ROCm 6.3 or later, and a GPU that the driver lists.",
            "Name one kind of GPU in rocm_gfx_targets, or use AMD's wheels, which need no override.",
        )
    return {**found, OVERRIDE: version_of(next(iter(overridden.values())))}


def with_count(variables: Mapping[str, str]) -> dict[str, str]:
    """Add HIP_VISIBLE_DEVICES if ROCR_VISIBLE_DEVICES names one card, since Ray refuses the latter alone.

    With several cards it would override a user's CUDA_VISIBLE_DEVICES, so startup_variables.py sets it for Ray only.
    """
    is_one = variables.get("ROCR_VISIBLE_DEVICES", "").isdecimal()
    return {**variables, **({"HIP_VISIBLE_DEVICES": "0"} if is_one else {})}


def version_of(target: str) -> str:
    """Turn a target into a version: gfx1030 is 10.3.0, gfx90a is 9.0.10. Any other form breaks GPU discovery."""
    return f"{int(target[3:-2])}.{int(target[-2], 16)}.{int(target[-1], 16)}"
