"""Which GPUs to plan for."""

from __future__ import annotations

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._formats.facts import GpuFacts
from ..context import Context
from ..model import Blocked, Planning

CPU_HINT = "For the same environment with CPU PyTorch, add -e rocm_torch_build=cpu."


def detected(ctx: Context) -> list[GpuFacts]:
    """Return the host's AMD GPUs, matched to the catalog again: detection does not see rocm_catalog_extra."""
    gpus = []
    for gpu in ctx.facts["gpus"]:
        by_id = ctx.catalog.gpu_by_id(gpu["device_id"])
        row = ctx.catalog.gpus.get(gpu["gfx"] or "") if gpu["source"] == "kfd" and gpu["gfx"] else by_id
        gpus.append(gpu if row is None else {**gpu, "gfx": row.name, "integrated": row.integrated})
    return gpus


def label(gpu: GpuFacts) -> str:
    return f"{gpu['name']} ({', '.join(filter(None, (gpu['gfx'], gpu['device_id'])))})"


def targets_of(gpus: list[GpuFacts]) -> list[str]:
    return list(dict.fromkeys(gpu["gfx"] for gpu in gpus if gpu["gfx"]))


def is_absent(ctx: Context) -> Planning[bool]:
    """Tell whether the host surely has no AMD GPU, and report it. In WSL, no adapter means detection failed."""
    facts = ctx.facts
    unsure = ctx.in_wsl and facts["platform"] != "container" and not facts["other_adapters"]
    if facts["gpus"] or ctx.settings.gfx_targets or unsure:
        return False
    seen = f"Other adapters: {listed(facts['other_adapters'])}." if facts["other_adapters"] else "No adapter was found."
    unseen = "pass its device files in, or set" if facts["platform"] == "container" else "set"
    remedy = (
        f"{CPU_HINT} To watch a set-up on a simulated workstation, use ./run demo in a clone. "
        f"If there is an AMD GPU, {unseen} rocm_gfx_targets."
    )
    yield info("no_amd_gpu", "This machine has no AMD GPU, so it is skipped.", evidence=seen, remedy=remedy)
    return True


def candidates(ctx: Context) -> Planning[tuple[list[GpuFacts], list[str]]]:
    """Return the GPUs that the catalog knows and their targets, or those that rocm_gfx_targets names."""
    gpus = detected(ctx)
    if ctx.settings.gfx_targets:
        return (yield from _named(ctx, gpus))
    if not gpus:
        wsl = ctx.facts["wsl"]
        raise Blocked(
            blocker(
                "gpu_undetected",
                "Neither Windows nor libdxcore reported which GPU this machine has.",
                evidence=(wsl and wsl["interop_error"]) or "Windows lists no adapter.",
                remedy="Install AMD's Windows driver, run wsl --update and wsl --shutdown, and try again. "
                "Or name the card's target, as in -e rocm_gfx_targets=gfx1100.",
            )
        )
    known = [gpu for gpu in gpus if gpu["gfx"] in ctx.catalog.gpus]
    unknown = [gpu for gpu in gpus if gpu not in known]
    if unknown:
        # Beside only an integrated GPU, the unknown one is most likely the card that the user wants.
        usable = any(not gpu["integrated"] for gpu in known)
        finding = (warning if usable else blocker)(
            "gpu_unknown",
            "gfxlab.rocm does not know this GPU" + (", so it is left out." if usable else "."),
            evidence=listed(map(label, unknown)),
            remedy="Update the collection, name the target in rocm_gfx_targets, or add the card in rocm_catalog_extra.",
        )
        if not usable:
            raise Blocked(finding)
        yield finding
    return known, targets_of(known)


def _named(ctx: Context, gpus: list[GpuFacts]) -> Planning[tuple[list[GpuFacts], list[str]]]:
    targets = list(ctx.settings.gfx_targets)
    if unknown := [target for target in targets if target not in ctx.catalog.gpus]:
        raise Blocked(
            blocker(
                "gpu_unknown",
                f"gfxlab.rocm does not know {listed(unknown)}.",
                evidence=f"rocm_gfx_targets is {targets}",
                remedy="Correct it (see docs/reference/support.md), or add the card in rocm_catalog_extra.",
            )
        )
    matching = [gpu for gpu in gpus if gpu["gfx"] in (None, *targets)]
    if gpus and not matching:
        yield warning(
            "gfx_targets_mismatch",
            "rocm_gfx_targets names none of this machine's GPUs, so PyTorch will not run on them.",
            evidence=f"Asked for {listed(targets)}; found {listed(map(label, gpus))}.",
            remedy="Leave rocm_gfx_targets out, unless the environment is meant for another machine.",
        )
    return matching, targets
