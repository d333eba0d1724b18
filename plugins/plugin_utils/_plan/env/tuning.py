"""The variables that make a build fast: fused attention by default, and what measuring has chosen since."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ....module_utils._base.findings import blocker, info, listed
from ....module_utils._catalog.speeds import FUSED_ATTENTION
from ....module_utils._catalog.tunings import ALLOCATOR, OTHER_ALLOCATORS
from ....module_utils._formats import tuned
from ....module_utils._formats.facts import DeviceFacts, EnvFacts, GpuFacts
from .. import record
from ..context import Context, Stack
from ..model import Planning, Torch, collect
from ..specifiers import accepts
from ..steps import Build, File, PytorchStep, Retreat, TuneStep, ValidateStep
from . import container

_OFF = {FUSED_ATTENTION: "0"}
_IN_IMAGE = "A check of attention has failed in this image"


class On(NamedTuple):
    """What a build runs on."""

    release: str
    targets: Sequence[str]
    gpus: Sequence[GpuFacts]


@dataclass(frozen=True)
class Speed:
    variables: Mapping[str, str] = field(default_factory=dict)
    retreat: Retreat | None = None
    tune: TuneStep | None = None  # None if the environment cannot be tuned
    expected: Mapping[str, str] = field(default_factory=dict)

    def in_build(self, build: Build) -> Build:
        return build if build.variables is None else replace(build, variables={**self.variables, **build.variables})

    def in_validation(self, step: ValidateStep) -> ValidateStep:
        """Return the step without these variables, which must show from the environment itself."""
        variables = {name: value for name, value in step.variables.items() if name not in self.variables}
        return replace(step, variables=variables, retreat=self.retreat, expected={**step.expected, **self.expected})

    def step(self, build: PytorchStep) -> TuneStep:
        if self.tune:
            return replace(self.tune, python=build.python)
        summary = "Only PyTorch for an AMD GPU can be tuned, in a conda environment or a venv."
        evidence, remedy = build.link or build.path, "gfxlab check --speed measures the CPU build too."
        return TuneStep(obstacle=blocker("tune_impossible", summary, evidence=evidence, remedy=remedy))


def plan(
    ctx: Context, path: str, current: EnvFacts, torch: Torch | None, on: On | None, taken: Collection[str]
) -> Planning[Speed]:
    """Plan for the build in ``path``. ``taken`` names the variables that the user, an application or the route sets."""
    settings = ctx.settings
    if not (on and torch and torch.build == "rocm" and settings.framework == "pytorch"):
        return Speed()
    cards = listed(sorted(gpu["name"] for gpu in on.gpus) or on.targets)
    subject, noted = f"{torch.image or f'torch {torch.version}'} on {cards}", ctx.facts["env"].get("tuned")
    chosen = noted["variables"] if noted and noted["subject"] == subject else {}
    old, in_force = current.get("tuned"), current["kit"]["variables"] if "kit" in current else {}
    if old and old["subject"] != subject and any(in_force.get(name) == each for name, each in old["variables"].items()):
        summary, remedy = "What was measured for another build or card is dropped.", "Run gfxlab tune afterwards."
        yield info("tuning_dropped", summary, evidence=f"It was for {old['subject']}.", remedy=remedy)

    ranges = (ctx.catalog.gpus[target].attention_on_request for target in on.targets)
    is_asked = any(each and accepts(each, on.release) for each in ranges)
    closed = {*taken, *([] if is_asked and settings.experimental_flash_attention is None else [FUSED_ATTENTION])}
    closed |= {ALLOCATOR} if closed & set(OTHER_ALLOCATORS) else set()
    variables = {name: value for name, value in {FUSED_ATTENTION: "1", **chosen}.items() if name not in closed}
    candidates: list[Mapping[str, Any]] = [
        {"variable": row.variable, "value": row.value, "measurements": row.measurements}
        for row in ctx.catalog.tunings.values()
        if row.variable not in closed and variables.get(row.variable) != row.value
        if not (row.native_only and ctx.in_wsl)
    ]
    command, seconds = settings.tune_command, settings.tune_timeout
    return Speed(
        variables,
        Retreat(path=path, subject=subject, variables=_OFF) if variables.get(FUSED_ATTENTION) == "1" else None,
        TuneStep(path=path, subject=subject, candidates=candidates, command=command, seconds=seconds),
    )


def for_container(ctx: Context, stack: Stack, devices: Sequence[DeviceFacts], own: Collection[str]) -> Planning[Speed]:
    """Plan fused attention for an image. Its variables are in the launcher, so the way back is another launcher."""
    env, on = ctx.facts["env"], On(stack.release.name, stack.targets, stack.gpus)
    torch = Torch("rocm", image=ctx.settings.container_image or stack.wheels.url)
    speed = yield from plan(ctx, env["path"], env, torch, on, {*stack.variables, *own})
    speed = replace(speed, tune=None, expected={"attention_failure": _IN_IMAGE} if speed.variables else {})
    if not speed.retreat:
        return speed
    step = collect(container.plan(ctx, replace(stack, variables={**_OFF, **stack.variables}), devices))[0][0]
    text = tuned.text(tuned.Tuned(subject=speed.retreat.subject, variables=_OFF, attention_failure=_IN_IMAGE))
    files = [File(path=f"{env['path']}/{tuned.BESIDE_LAUNCHER}", content=text), *step.files]
    step = replace(step, files=files, record=record.of_files(*files), pending=False, new_folder=False)
    return replace(speed, retreat=replace(speed.retreat, container=step))
