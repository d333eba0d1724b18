"""The variables that the user's settings ask for, under the names that torch reads."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import warning
from ....module_utils._catalog.speeds import FUSED_ATTENTION
from ....module_utils._catalog.tunings import ALLOCATOR, OTHER_ALLOCATORS
from ....module_utils._env.startup_variables import LOADER_PATH, SELECTORS
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.paths import for_owner
from ..._request.problems import invalid
from ..context import Context, Stack
from ..gpu.triton import SWITCH
from ..gpu.visibility import OVERRIDE, with_count
from ..model import Planning, Stop
from ..steps import Build, PytorchStep

_ROLES = ("pytorch", "container")


def wanted(ctx: Context, stack: Stack | None) -> Planning[dict[str, str | None]]:
    settings = ctx.settings
    variables: dict[str, str | None] = {**((yield from _devices(ctx, stack)) if stack else {}), **settings.variables}
    if settings.class_group and settings.tools_folders and variables.keys().isdisjoint(("HF_HOME", "HF_HUB_CACHE")):
        # Not HF_HOME, which would put each student's token there.
        variables["HF_HUB_CACHE"] = for_owner(settings.tools_folders[0], ctx.facts["user"])
    if settings.max_split_size_mb:
        own = next(filter(None, map(variables.get, (ALLOCATOR, *OTHER_ALLOCATORS))), None)
        variables[ALLOCATOR] = ",".join(filter(None, (own, f"max_split_size_mb:{settings.max_split_size_mb}")))
    if settings.experimental_flash_attention:
        variables[FUSED_ATTENTION] = "1"
    if "TORCH_ROCM_AOTRITON" in variables:
        remedy = "Leave it out: setup turns fused attention on by itself."
        yield warning("variable_unread", "Nothing reads this variable.", evidence="TORCH_ROCM_AOTRITON", remedy=remedy)
    if ctx.in_wsl and stack and variables.get(OVERRIDE):
        remedy = "Leave it out: in WSL it hides the GPU, and does not make an unsupported card work."
        yield Stop(invalid("rocm_variables", f"It sets {OVERRIDE}.", remedy), _ROLES)
    return variables


def with_those_of_others(ctx: Context, current: EnvFacts, build: Build) -> Build:
    """For a role that is used alone, keep the variables that other roles have set. Those of the GPU follow the plan."""
    if build.variables is None or not ctx.request.only_adds or "kit" not in current:
        return build
    tuned = current.get("tuned")
    planned = {*SELECTORS, LOADER_PATH, SWITCH, FUSED_ATTENTION, *(tuned["variables"] if tuned else ())}
    old = current["kit"]["variables"]
    kept = {name: old[name] for name in old if name not in planned and not name.startswith("HSA_")}
    return replace(build, variables={**kept, **build.variables})


def as_options(ctx: Context, step: PytorchStep, own: Build) -> PytorchStep:
    """Return the step with what env_variables gets. A role used alone merges on the host: the facts may be older."""
    wanted, found = step.build.variables, ctx.facts["env"]
    if wanted is None or not ctx.request.only_adds:
        return replace(step, variables=wanted)
    dropped = {name: None for name in (found["kit"]["variables"] if "kit" in found else ()) if name not in wanted}
    return replace(step, variables=wanted if step.is_upgrade else own.variables, adds_variables=True, dropped=dropped)


def _devices(ctx: Context, stack: Stack) -> Planning[dict[str, str]]:
    """Return the variables that choose the GPUs. Where the plan already hides a GPU, its list is narrowed."""
    chosen = ctx.settings.visible_devices
    if stack.gpus and any(index >= len(stack.gpus) for index in chosen):
        remedy = f"This machine has {len(stack.gpus)} to use, numbered from 0."
        yield Stop(invalid("rocm_visible_devices", f"rocm_visible_devices is {list(chosen)}", remedy), _ROLES)
        return {}
    if shown := stack.variables.get(SELECTORS[0]):
        narrowed = ",".join(each for index in chosen for each in shown.split(",")[index:][:1])
        hiding = {SELECTORS[0]: narrowed or shown}
        return with_count(hiding) if ctx.settings.variables.keys().isdisjoint(SELECTORS) else hiding
    return {"HIP_VISIBLE_DEVICES": ",".join(map(str, chosen))} if chosen else {}
