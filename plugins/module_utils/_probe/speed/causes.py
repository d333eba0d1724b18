"""Find the figures that are far below those of healthy cards, and name the likely cause of each."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..._base.findings import Finding, warning
from ..._base.versions import numbers
from ..._catalog.speeds import CURRENT_ROCM, SLOW_IN_BF16, WITH_THAT_VARIABLE
from ..._observe.inspect.card import State
from .figures import shown
from .machine import Card

# docs/guide/speed.md gives the reports behind these limits.
LIMITS = {"share_of_peak": 0.25, "fp32_of_peak": 0.02, "thin_of_memory": 0.15, "memory_gb_s": 60, "copy_gb_s": 5}
FEW_REPORTS = "The limit rests on few reports."
BUSY_PERCENT = 30
_NEAR_CRITICAL, _LOW_CAP, _LOW_CLOCK, _SPILLED = 5, 0.8, 0.5, 2**28
_NARROW_LINK = 64  # lanes times GT/s: x8 of PCIe 3.0, or x4 of 4.0
_FORCED_LOW = ("low", "manual", "profile_min_sclk", "profile_min_mclk")
_TUNE = "Run gfxlab tune, which tries the other library. If that does not help, try another rocm_version."


@dataclass(frozen=True)
class Seen:
    """One device: its figures, and what the machine showed before and during each measurement."""

    device: Mapping[str, Any]
    figures: Mapping[str, Any]
    timings: Mapping[str, Any]
    card: Card | None
    states: Mapping[str, Sequence[State]]  # by the measurement; "idle" is from before the first
    torch: str

    def during(self, name: str, key: str) -> list[Any]:
        return [each[key] for each in self.states.get(name, ()) if each[key] is not None]  # type: ignore[literal-required]

    def finding(self, id: str, summary: str, evidence: str, remedy: str) -> Finding:
        return warning(id, summary, evidence=f"{self.device['device']}: {evidence}", remedy=remedy)


def of_device(seen: Seen) -> Iterator[Finding]:
    """Yield one finding for each cause. A slow card is slow in several figures, and those give only one."""
    if seen.device["device"] == "cpu":
        return
    figures, peak = seen.figures, seen.figures["peak_tflops"]
    is_card = not seen.device["integrated"]
    if is_card and _is_below(figures["memory_gb_s"], "memory_gb_s"):
        text = (
            f"Its memory moves {shown(figures['memory_gb_s'])} GB/s; a card reaches more than {LIMITS['memory_gb_s']}."
        )
        yield _explained(seen, "memory", text)
    elif _is_below(figures["share_of_peak"], "share_of_peak"):
        text = f"{shown(figures['fp16_tflops'])} TFLOPS in fp16 are {figures['share_of_peak']:.0%} of its peak"
        yield _explained(seen, "fp16", f"{text}; healthy cards reach about half.")
    elif slow := list(_slow_products(seen, peak)):
        text = f"{' '.join(slow)} {FEW_REPORTS}"
        summary = "The matrix library is slow for some products, though the card itself is fast."
        yield _old_release(seen, text) or seen.finding("slow_library", summary, text, _TUNE)
    if is_card and _is_below(figures["copy_gb_s"], "copy_gb_s"):
        yield _slow_copy(seen)
    if figures["attention_kernel"] == "math" and (seen.device["gfx"] or "").startswith(WITH_THAT_VARIABLE):
        text = f"It takes {shown(figures['attention_ms'])} ms and {figures['attention_peak_bytes'] / 2**20:.0f} MiB."
        remedy = "Run setup, without rocm_experimental_flash_attention=false. If it stays, rocm-check says why."
        yield seen.finding("slow_attention", "Attention runs on the slow math kernel.", text, remedy)


def of_order(devices: Sequence[Mapping[str, Any]], own: Card | None, cards: Sequence[Card]) -> Iterator[Finding]:
    """Yield a finding if programs get an integrated GPU, since it is first, though the machine has a larger one."""
    if not devices[0].get("integrated"):
        return
    others = [f"{each['device']} ({each['name']})" for each in devices if not each["integrated"]]
    hidden = [f"a hidden {each['gfx']}" for each in cards if own and each["simds"] > own["simds"]]
    if larger := others or hidden:
        yield warning(
            "slow_integrated_gpu",
            "Programs use the integrated GPU, though there is a card.",
            evidence=f"{devices[0]['device']} is {devices[0]['name']}. The card is {larger[0]}.",
            remedy="Give setup the card's number in rocm_visible_devices, and set no *_VISIBLE_DEVICES yourself.",
        )


def _is_below(figure: float | None, limit: str) -> bool:
    return figure is not None and figure < LIMITS[limit]


def _slow_products(seen: Seen, peak: float | None) -> Iterator[str]:
    figures = seen.figures
    has_bf16 = not (seen.device["gfx"] or "").startswith(SLOW_IN_BF16)
    if peak and has_bf16 and figures["bf16_tflops"] and _is_below(figures["bf16_tflops"] / peak, "share_of_peak"):
        yield f"bf16 reaches {shown(figures['bf16_tflops'])} TFLOPS of {shown(peak)}."
    if peak and figures["fp32_tflops"] and _is_below(figures["fp32_tflops"] / peak, "fp32_of_peak"):
        yield f"fp32 reaches {shown(figures['fp32_tflops'])} TFLOPS."
    if (thin := seen.timings.get("thin")) and figures["memory_gb_s"]:
        speed = thin["bytes"] / statistics.median(thin["seconds"]) / 1e9
        if _is_below(speed / figures["memory_gb_s"], "thin_of_memory"):
            yield f"A thin product reads {shown(speed)} GB/s of {shown(figures['memory_gb_s'])}."


def _explained(seen: Seen, name: str, text: str) -> Finding:
    """Return the first cause that the machine shows. Heat and a power limit come before the clock that they lower."""
    text, finding = f"{text} {FEW_REPORTS}", seen.finding
    if busy := busy_percent(seen.states.get("idle", ())):
        summary, remedy = "Another program is using the GPU.", "Stop it, and measure again."
        return finding("slow_gpu_busy", summary, f"It was {busy:.0f}% busy before the start. {text}", remedy)
    for each in (each for sensors in seen.during(name, "temperatures") for each in sensors):
        if each["critical"] and each["celsius"] >= each["critical"] - _NEAR_CRITICAL:
            cause = (
                f"Its {each['sensor']} sensor shows {each['celsius']:.0f} °C, and the limit is {each['critical']:.0f}."
            )
            remedy = "Check its fans, the dust in it, and the air flow of the case."
            return finding("slow_heat", "The card is slow, probably from heat.", f"{cause} {text}", remedy)
    cap, usual = (max(seen.during(name, key), default=0) / 1e6 for key in ("power_cap", "usual_power_cap"))
    if 0 < cap < _LOW_CAP * usual:
        cause = f"It may draw {cap:.0f} W of the usual {usual:.0f}."
        remedy = "Reset the power limit in the tool that has set it, such as LACT or CoreCtrl."
        return finding(
            "slow_power_limit", "The card is slow, probably from its power limit.", f"{cause} {text}", remedy
        )
    if cause := _spilling(seen, name):
        summary = "The card is slow, probably because its data lies in the machine's memory."
        return finding("slow_memory_spill", summary, f"{cause} {text}", "Close the programs that hold its memory.")
    if cause := _low_clock(seen, name):
        remedy = "Plug the machine in, leave any power-saving mode, and reset the tool that sets the card's clocks."
        return finding("slow_clock", "The card is slow, probably from a low clock.", f"{cause} {text}", remedy)
    summary, remedy = "The GPU is slow, and the machine shows no cause.", f"Stop other programs on it. {_TUNE}"
    return (name == "fp16" and _old_release(seen, text)) or finding("slow_unexplained", summary, text, remedy)


def busy_percent(idle: Sequence[State]) -> float:
    """Return how busy a card was before our program used it, or 0 if a desktop explains that."""
    usual = statistics.median([each["busy_percent"] or 0 for each in idle] or [0])
    return usual if usual >= BUSY_PERCENT else 0


def _spilling(seen: Seen, name: str) -> str:
    before, meanwhile = (max(seen.during(each, "system_bytes"), default=0) for each in ("idle", name))
    if seen.device["integrated"]:
        return ""
    if meanwhile - before >= _SPILLED:
        return f"It took {(meanwhile - before) / 2**20:.0f} MiB of the machine's memory."
    free = seen.device["free_bytes"]
    return f"Only {free / 2**20:.0f} MiB of its own were free." if free < 4 * _SPILLED else ""


def _low_clock(seen: Seen, name: str) -> str:
    if forced := [level for level in seen.during(name, "level") if level in _FORCED_LOW]:
        return f"Its power_dpm_force_performance_level is {forced[0]}."
    top = seen.card["mhz"] if seen.card else 0
    reached = max(seen.during(name, "mhz"), default=top)
    return f"It ran at {reached:.0f} of {top} MHz." if reached < _LOW_CLOCK * top else ""


def _old_release(seen: Seen, text: str) -> Finding | None:
    release = seen.torch.partition("+rocm")[2]
    if not numbers(release) or numbers(release) >= CURRENT_ROCM:
        return None
    summary, cause = (
        "The GPU is slow, probably from an old ROCm.",
        f"This is ROCm {'.'.join(map(str, numbers(release)))}.",
    )
    return seen.finding("slow_old_release", summary, f"{cause} {text}", "Run gfxlab update rocm. rollback undoes it.")


def _slow_copy(seen: Seen) -> Finding:
    text = f"The copy to it reaches {shown(seen.figures['copy_gb_s'])} GB/s; a full slot gives over 10. {FEW_REPORTS}"
    # An idle link is slowed down to save power, so only its best state counts.
    link = max(seen.during("copy", "link"), key=lambda each: each["lanes"] * each["gigatransfers"], default=None)
    if link and link["lanes"] * link["gigatransfers"] < _NARROW_LINK:
        cause = f"Its PCIe link is x{link['lanes']} at {link['gigatransfers']:g} GT/s."
        remedy = (
            "Put the card into the slot nearest to the CPU, without a riser, and check the slot's mode in the BIOS."
        )
        return seen.finding("slow_link", "Data is slow to load, over a narrow PCIe link.", f"{cause} {text}", remedy)
    remedy = "Check the card's slot. This slows down loading a model, and hardly the work on it."
    return seen.finding("slow_copy", "Data is slow to load, and the machine shows no cause.", text, remedy)
