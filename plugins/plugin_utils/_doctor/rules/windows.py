"""Causes in the environments on the Windows side."""

from __future__ import annotations

from collections.abc import Iterator

from ....module_utils._formats.facts import WindowsEnvFacts
from ..case import Case
from ..rule import Rule, Trace


def _envs(case: Case) -> list[WindowsEnvFacts]:
    """Of others than ours, the CUDA build may be just what is wanted."""
    windows = case.facts.get("windows")
    envs = windows["envs"] if windows else []
    return [env for env in envs if "torch" in env["packages"] and env["path"] in case.facts["record"]["prefixes"]]


def _swap_undone(case: Case) -> Iterator[Trace]:
    for env in _envs(case):
        if env["zluda"] == "undone":
            yield Trace(f"torch {env['packages']['torch']} in {env['path']} has NVIDIA's libraries.")


def _other_build(case: Case) -> Iterator[Trace]:
    for env in _envs(case):
        if ("+rocm" if env["zluda"] == "absent" else "+cu118") not in env["packages"]["torch"]:
            yield Trace(f"{env['path']} has torch {env['packages']['torch']}.")


RULES = (
    Rule(
        id="windows_torch_replaced",
        summary="Another build of PyTorch has replaced the one for this GPU, on the Windows side.",
        remedy="Run ./run windows, which installs it again.",
        confirm="pip list in that environment shows a torch without +rocm, or for ZLUDA without +cu118.",
        traces=_other_build,
    ),
    Rule(
        id="zluda_swap_undone",
        summary="pip has put NVIDIA's libraries back into torch, so ZLUDA is not used.",
        remedy="Run ./run windows, which replaces them again.",
        confirm="cublas64_11.dll in torch's folder lib is far larger than ZLUDA's cublas.dll.",
        traces=_swap_undone,
    ),
    Rule(
        id="zluda_cublas_lt",
        summary="Under ZLUDA, linear layers fail unless DISABLE_ADDMM_CUDA_LT is set.",
        remedy="Use the environment that ./run windows makes, or set DISABLE_ADDMM_CUDA_LT=1.",
        confirm="torch.mm works on the GPU, and torch.nn.functional.linear fails.",
        signs=("CUBLAS_STATUS_NOT_SUPPORTED when calling `cublasLt*",),
    ),
)
