"""How much of the machine's memory an APU may use. The kernel reads the limit as it loads the driver."""

from __future__ import annotations

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._formats.facts import ApuMemoryFacts
from ....module_utils._formats.wish_file import APU_MEMORY
from ....module_utils._system.initramfs import DUE
from ..._request.problems import invalid
from .. import record
from ..context import HEADER, Context, Stack
from ..model import Notes, Planning, Stop, as_root
from ..steps import ApuMemoryStep, File
from . import dkms, wishes

_PAGES = 2**18  # in a GiB
_MOST, _ABOUT_HALF = 0.9, 0.55  # the first is also where AMD's amd-ttm calls it too much
_SETTING = "rocm_driver_apu_memory"


def plan(ctx: Context, stack: Stack | None, *, uses_gpu: bool) -> Planning[ApuMemoryStep | None]:
    state, asked = ctx.facts["driver"], ctx.settings.driver_apu_memory
    if not (
        state and (memory := state.get("apu_memory")) and memory["total_pages"] and ctx.facts["platform"] == "native"
    ):
        return None
    gpus = (stack.gpus if stack else ctx.facts["gpus"]) if uses_gpu else []
    apus, files = [gpu["name"] for gpu in gpus if gpu["integrated"]], []
    if asked and uses_gpu and not apus:
        remedy = "Leave it out, unless it is meant for another machine."
        yield info("setting_ignored", f"{_SETTING} has no effect here.", evidence="No APU is in use.", remedy=remedy)
    elif not asked and len(apus) == len(gpus):
        yield from _if_half(apus, memory)
    if is_wanted := bool(asked and apus):
        pages = yield from _pages(str(asked), memory)
        module = "amdttm" if state["dkms_version"] or dkms.PACKAGE in ctx.installed else "ttm"
        file = File(path=APU_MEMORY, content=f"{HEADER}options {module} pages_limit={pages}\n")
        if not ctx.has_file(file.path, file.content):
            files = [File(path=DUE, content=""), file]
            yield as_root("file", file.path, f"let the APU use {_gib(pages)} from the next reboot on", replaces=False)
        if memory["limit_pages"] != pages:
            summary, remedy = "The APU gets its memory only after a reboot.", "Reboot when it suits you."
            now = (
                f"It may use {_gib(memory['limit_pages'])} now."
                if memory["limit_pages"]
                else "The present limit is unknown."
            )
            yield warning("apu_memory_reboot", summary, evidence=f"{now} {_SETTING} is {asked}.", remedy=remedy)
    if is_due := DUE in ctx.facts["files"] and not files:
        yield as_root("file", DUE, "finish rebuilding the initramfs", replaces=False)
    unwanted = [APU_MEMORY] if not is_wanted and wishes.is_given_up(ctx, APU_MEMORY, "driver_apu_memory") else []
    noted = yield from wishes.plan(ctx, [APU_MEMORY] * is_wanted, unwanted, [each.path for each in files])
    step = ApuMemoryStep(files=files, rebuilds=bool(files or is_due), wishes=noted, record=record.of_files(*files[1:]))
    return step if step.rebuilds or noted else None


def _pages(asked: str, memory: ApuMemoryFacts) -> Planning[int]:
    """Return the limit in pages. A share is rounded down to whole GiB, since each kernel counts the total anew."""
    total = memory["total_pages"]
    gib = int(total * float(asked[:-1]) / 100 / _PAGES) if asked.endswith("%") else float(asked[:-2])
    if not 1 <= gib <= _MOST * total / _PAGES or (asked.endswith("%") and float(asked[:-1]) > 100 * _MOST):
        evidence = f"{_SETTING} is {asked}, and Linux has {_gib(total)}."
        remedy = (
            f"Give 1GB to {int(_MOST * total / _PAGES)}GB: with more than 90%, the system itself runs out of memory."
        )
        yield Stop(invalid(_SETTING, evidence, remedy), ("driver",))
    if memory["set_elsewhere"]:
        summary, remedy = "The APU's memory is already set in another place.", f"Remove that, or leave {_SETTING} out."
        finding = blocker("apu_memory_set_elsewhere", summary, evidence=listed(memory["set_elsewhere"]), remedy=remedy)
        yield Stop(finding, ("driver",))
    return int(gib * _PAGES)


def _if_half(apus: list[str], memory: ApuMemoryFacts) -> Notes:
    limit, total = memory["limit_pages"], memory["total_pages"]
    if apus and limit and limit <= _ABOUT_HALF * total and not memory["set_elsewhere"]:
        yield info(
            "apu_memory_half",
            "The APU may use only half of the machine's memory.",
            evidence=f"{apus[0]}: {_gib(limit)} of {_gib(total)}, besides what the BIOS has set aside for it.",
            remedy=f"For larger models, add -e {_SETTING}=75%",
        )


def _gib(pages: int) -> str:
    return f"{round(pages / _PAGES, 1):g} GB"
