"""A log that describes a machine, as python -m torch.utils.collect_env does."""

from __future__ import annotations

from collections.abc import Iterator

from .. import values
from ..rule import Clue, Rule
from ..scene import Scene


def _healthy(scene: Scene) -> Iterator[Clue]:
    """Yield a clue if the log shows a ROCm torch that sees its GPU. weigh.py drops it if a rule finds a fault."""
    line = scene.place(values.AVAILABLE)
    if line and scene.sees_gpu and scene.build == "rocm" and scene.place(values.BUILT_WITH) and not scene.error:
        yield line, f"torch {scene.torch or 'for ROCm'} sees {scene.gpu.name if scene.gpus and scene.gpu else 'a GPU'}."


RULES = (
    Rule(
        id="description_healthy",
        severity="info",
        summary="This describes a ROCm build of PyTorch that sees its GPU. Nothing in it is wrong.",
        remedy='ROCm calls its GPU "CUDA" too, and "Could not collect" is normal for NVIDIA\'s driver and libraries. '
        "If a program fails, give doctor that program's output.",
        confirm="rocm-check shows that it also computes correctly.",
        reads=_healthy,
    ),
)
