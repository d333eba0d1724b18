"""What validation and rocm-check are to find: the option ``expected`` of hip_validate and env_kit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ....module_utils._formats.facts import GpuFacts
from ....module_utils._probe.expectation import affects_gpu
from ..context import Context, Stack
from ..model import Torch


def for_environment(ctx: Context, stack: Stack | None, torch: Torch | None) -> Mapping[str, Any]:
    if stack is None:
        planned = of_build(torch) if torch and torch.build == "cpu" else {}
        return {name: value for name, value in planned.items() if value is not None}
    settings = ctx.settings
    # ONNX Runtime lists providers, which need not be one for each GPU.
    gpus = [] if settings.framework == "onnxruntime" else stack.gpus
    found = of_gpus(ctx, gpus, stack.targets, stack.variables)
    if (
        torch is None
        or settings.framework != "pytorch"
        or (settings.env_type == "container" and settings.container_image)
    ):
        return found
    return {**found, **of_build(torch)}


def of_build(torch: Torch) -> Mapping[str, Any]:
    has_vision = any("torchvision" in line for line in torch.requirements)
    return {"build": torch.build, "version": torch.version, "torchvision": has_vision}


def of_gpus(
    ctx: Context, gpus: Sequence[GpuFacts], targets: Sequence[str], variables: Mapping[str, str | None]
) -> Mapping[str, Any]:
    if ctx.in_wsl:  # whether Windows offers an integrated GPU beside a card cannot be told
        gpus = [gpu for gpu in gpus if not gpu["integrated"]] or gpus
    nodes = [] if ctx.in_wsl else [gpu["node"] for gpu in ctx.facts["gpus"] if gpu["node"] is not None]
    rows = [
        {"gfx": gpu["gfx"], "name": gpu["name"], "index": nodes.index(gpu["node"]) if gpu["node"] in nodes else None}
        for gpu in gpus
    ]
    chosen = {name: value for name, value in variables.items() if affects_gpu(name) and value is not None}
    return {"gpus": rows, "targets": list(targets), "variables": chosen}


def for_validation(ctx: Context, expected: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return what validation should expect. Include the build's version only if the settings name it.

    The role also runs alone, on environments that others made. hip_validate takes the rest from what setup stored.
    """
    settings = ctx.settings
    if settings.env_type == "container":
        return expected
    is_named = settings.version != "auto" or settings.torch_version
    return {
        name: expected[name]
        for name in expected
        if name in ("gpus", "targets", "variables", "apps") or (is_named and name == "version")
    }
