"""Which GPUs of a native host can be used, and what is known to go wrong with them."""

from __future__ import annotations

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._base.versions import numbers
from ....module_utils._formats.facts import GpuFacts
from ..context import Context, Stack, runs_as
from ..model import Blocked, Notes, Planning
from .gpus import CPU_HINT, label, targets_of
from .visibility import OVERRIDE, with_count

_VULKAN_HINT = "It can run language models without PyTorch: use -e rocm_apps=llama_cpp."
_STRICT_GLIBC = (2, 41)
_SELECTORS = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")


def supported(ctx: Context, gpus: list[GpuFacts], targets: list[str]) -> Planning[tuple[list[GpuFacts], list[str]]]:
    """Leave out cards that belong to a virtual machine, and cards that no build serves."""
    lent = [gpu for gpu in gpus if gpu["kernel_driver"] == "vfio-pci"]
    gpus = yield from _without(
        ctx,
        gpus,
        lent,
        "gpu_bound_to_vfio",
        "This GPU is reserved for a virtual machine",
        "Set up that machine instead, or remove the card from the vfio-pci options and reboot.",
    )
    if ctx.settings.gfx_targets:
        return gpus, targets
    sets = ctx.catalog.wheels.values()
    unserved = [gpu for gpu in gpus if not any(runs_as(ctx, wheels, gpu["gfx"] or "") for wheels in sets)]
    remedy = f"It needs a newer card, or a PyTorch built from source. {_VULKAN_HINT} {CPU_HINT}"
    gpus = yield from _without(
        ctx, gpus, unserved, "gpu_unsupported", "No ROCm PyTorch has kernels for this GPU", remedy
    )
    return gpus, targets_of(gpus)


def _without(
    ctx: Context, gpus: list[GpuFacts], bad: list[GpuFacts], id: str, cause: str, remedy: str
) -> Planning[list[GpuFacts]]:
    kept = [gpu for gpu in gpus if gpu not in bad]
    if bad and not kept:
        raise Blocked(blocker(id, f"{cause}.", evidence=listed(map(label, bad)), remedy=remedy))
    if cards := [gpu for gpu in bad if not gpu["integrated"]]:
        yield warning(id, f"{cause}, so it is left out.", evidence=listed(map(label, cards)), remedy=remedy)
    return kept


def check_stack(ctx: Context, stack: Stack, offered: list[GpuFacts]) -> Notes:
    wheels, release = stack.wheels, stack.release
    if cards := [gpu for gpu in offered if gpu not in stack.gpus and not gpu["integrated"]]:
        summary = f"PyTorch for ROCm {release.name} has no kernels for one of the cards, so it is left out."
        remedy = "Give it an environment of its own, with rocm_gfx_targets and rocm_env_path."
        yield warning("gpu_left_out", summary, evidence=listed(map(label, cards)), remedy=remedy)
    if overrides := {name: value for name, value in stack.variables.items() if name.startswith(OVERRIDE)}:
        yield info(
            "override_needed",
            "These wheels lack this GPU's own kernels, so it runs those of a similar GPU.",
            evidence=", ".join(f"{name}={value}" for name, value in overrides.items()),
            remedy="Nothing needs to be done. If it crashes, use the default wheels, which have its own.",
        )
    if not wheels.targets_confirmed:
        summary = "AMD does not say which GPUs this build has kernels for; it supported this one at the time."
        yield info(
            "wheel_targets_unconfirmed", summary, evidence=wheels.url, remedy="Validation will show whether it works."
        )
    if set(stack.targets) & set(release.caveat_targets):
        summary = f"ROCm {release.name} has a known problem on this GPU."
        yield info("release_caveat", summary, evidence=release.caveat, remedy="Prefer the default release.")
    if numbers(wheels.rocm) < (6,) and wheels.origin != "image" and numbers(ctx.facts["glibc"]) >= _STRICT_GLIBC:
        yield warning(
            "wheels_too_old_for_glibc",
            "Wheels this old ask for an executable stack, which this glibc may refuse.",
            evidence=f"glibc {ctx.facts['glibc']}",
            remedy="Choose a later release, or run patchelf --clear-execstack on libamdhip64.so and libhiprtc.so.",
        )
    inherited = {name: ctx.facts["variables"][name] for name in _SELECTORS if name in ctx.facts["variables"]}
    if inherited and not inherited.items() <= with_count(stack.variables).items():
        yield warning(
            "visible_devices_set",
            "A variable that selects GPUs is already set, and may hide the one that was planned for.",
            evidence=", ".join(f"{name}={value}" for name, value in inherited.items()),
            remedy="Remove it from your shell's start-up files. The environment hides an integrated GPU by itself.",
        )
