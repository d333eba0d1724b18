"""Causes in the variables that control the runtime."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ....module_utils._formats.facts import GpuFacts
from ....module_utils._formats.inspection import Assignment
from ..._plan.gpu.gpus import label
from ..._plan.gpu.visibility import OVERRIDE
from .. import repairs
from ..case import Case, is_literal, origin
from ..rule import Rule, Trace
from ..symptoms import CRASH, GPU_FAULT, NO_GPU, NO_KERNELS

_RUNTIME_SELECTOR, _HIP_SELECTORS = "ROCR_VISIBLE_DEVICES", ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")
_REMOVE = "Remove that line and open a new terminal, or run repair."
_WITHOUT = f"The program works after unset {OVERRIDE}."


def _target(value: str | None) -> str | None:
    match = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{1,2})", value or "")
    return f"gfx{int(match[1])}{int(match[2]):x}{int(match[3]):x}" if match else None


def acts_as(case: Case, target: str) -> str | None:
    """The relative whose kernels an override in force gives to this target."""
    named = (_target(each["value"]) for name, each in case.variables.items() if name.startswith(OVERRIDE))
    return next((other for other in named if other and other[:-1] == target[:-1]), None)


def _judge(case: Case, assignment: Assignment) -> tuple[str, str, bool]:
    """The verdict, the reason, and whether other programs could rightly need this override."""
    named, kernels = _target(assignment["value"]), case.kernels
    if named is None:
        return "malformed", "", False
    if case.facts["wsl_kernel"]:
        return "harmful", "WSL's runtime has no use for any override.", False
    if assignment["name"] != OVERRIDE or not case.gpus:
        return "", "", False
    if strangers := [gpu for gpu in case.gpus if (gpu["gfx"] or "")[:-1] != named[:-1]]:
        return "harmful", f"That is {named}, which is of another family than {label(strangers[0])}.", False
    targets = {gpu["gfx"] for gpu in case.gpus}
    if targets == {named}:
        return "stale", f"The GPU is a {named} anyway.", False
    if kernels is None or not targets <= kernels or case.variables.get(OVERRIDE) != assignment:
        return "", "", True
    if named in kernels:
        return "stale", "This torch has the GPU's own kernels.", True
    return "harmful", f"This torch has the GPU's own kernels, and none for {named}.", True


def _overrides(wanted: str, case: Case) -> Iterator[Trace]:
    for each in case.seen["assignments"]:
        if each["name"].startswith(OVERRIDE) and each["value"] is not None and is_literal(each):
            verdict, reason, useful = _judge(case, each)
            if verdict == wanted:
                yield Trace(f"{origin(each)} {reason}".strip(), repairs.drop(case, each, others_may_need_it=useful))


def _selectors(case: Case) -> list[Assignment]:
    """In the order in which they narrow the list. HIP's own variable displaces CUDA's."""
    hip = [case.variables[name] for name in _HIP_SELECTORS if name in case.variables]
    return [*([case.variables[_RUNTIME_SELECTOR]] if _RUNTIME_SELECTOR in case.variables else []), *hip[:1]]


def _visible(case: Case) -> list[GpuFacts] | None:
    """None where a selector names a GPU by its UUID, or is computed."""
    gpus = case.gpus if case.facts["wsl_kernel"] else [gpu for gpu in case.facts["gpus"] if gpu["node"] is not None]
    for selector in _selectors(case) if gpus else []:
        if not re.fullmatch(r"[-0-9, ]*", selector["value"] or ""):
            return None
        indexes = [int(word) for word in re.findall("-?[0-9]{1,9}", selector["value"] or "")]
        valid = next((place for place, index in enumerate(indexes) if not 0 <= index < len(gpus)), len(indexes))
        gpus = [gpus[index] for index in indexes[:valid]]
    return gpus


def _reselect(case: Case) -> list[repairs.Repair]:
    dropped = [repair for each in _selectors(case) for repair in repairs.drop(case, each, others_may_need_it=True)]
    planned = case.plan.variables.get(_RUNTIME_SELECTOR)
    return [*dropped, *repairs.variables(case, {_RUNTIME_SELECTOR: planned} if planned else {})]


def _hidden(case: Case) -> Iterator[Trace]:
    visible, driven = _visible(case), case.facts["wsl_kernel"] or any(gpu["node"] is not None for gpu in case.gpus)
    if visible is not None and driven and case.gpus and not any(gpu in case.gpus for gpu in visible):
        yield Trace(f"{' '.join(map(origin, _selectors(case)))} That hides {label(case.gpus[0])}.", _reselect(case))


def _integrated(case: Case) -> Iterator[Trace]:
    visible = _visible(case) or []
    unwanted = [gpu for gpu in visible if gpu["integrated"] and gpu not in case.gpus]
    if unwanted and case.rocm_torch and any(gpu in case.gpus for gpu in visible):
        planned = case.plan.variables.get(_RUNTIME_SELECTOR)
        right = f" {_RUNTIME_SELECTOR}={planned} hides it." if planned else ""
        yield Trace(f"{label(unwanted[0])} is device {visible.index(unwanted[0])}.{right}", _reselect(case))


RULES = (
    Rule(
        id="override_malformed",
        summary=f"{OVERRIDE} is not three numbers with dots, so the runtime finds no GPU.",
        remedy=_REMOVE,
        confirm=_WITHOUT,
        traces=partial(_overrides, "malformed"),
        signs=(f"{OVERRIDE}*is invalid",),
        symptoms=NO_GPU,
    ),
    Rule(
        id="override_harmful",
        summary=f"{OVERRIDE} names another GPU, whose kernels this GPU cannot run.",
        remedy=f"{_REMOVE} If an installer chose a wheel while it was set, replace that too.",
        confirm=_WITHOUT,
        traces=partial(_overrides, "harmful"),
        symptoms=(*CRASH, *NO_KERNELS, *GPU_FAULT, *NO_GPU, "[result_wrong]", "[result_not_finite]"),
    ),
    Rule(
        id="override_stale",
        severity="warning",
        summary=f"{OVERRIDE} is set and not needed. It can cause errors with the next card or wheel.",
        remedy=_REMOVE,
        confirm=_WITHOUT,
        traces=partial(_overrides, "stale"),
    ),
    Rule(
        id="gpu_hidden",
        summary="A variable that selects devices hides the GPU.",
        remedy=f"{_REMOVE} The numbers are those of rocminfo's GPUs, from 0, and an invalid one ends the list.",
        confirm="The program works after unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES.",
        traces=_hidden,
        symptoms=(*NO_GPU, "invalid device ordinal"),
    ),
    Rule(
        id="igpu_visible",
        severity="warning",
        where="native",
        summary="The processor's small integrated GPU is visible as well as the card, and programs crash on it.",
        remedy=f"Run repair, or list the cards in {_RUNTIME_SELECTOR}.",
        confirm='python -c "import torch; print(torch.cuda.device_count())" counts one GPU too many.',
        traces=_integrated,
        symptoms=(*CRASH, *NO_KERNELS, *GPU_FAULT),
    ),
)
