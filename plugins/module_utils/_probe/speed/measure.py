"""Measure each device's speed while watching its card, and judge the result."""

from __future__ import annotations

import platform
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._base.findings import Finding, blocker, blockers, info, listed, ranked, warning
from ..._base.host import Host
from ..._base.processes import Outcome
from ..._observe.inspect import card
from ..runner import Runner
from . import causes, figures, kept, machine
from .timing_program import MEASURED, is_due

PROGRAM = ("speed.timing_program", "Timings")
_SECONDS, _TO_START = 50, 900  # for each device; and for importing torch
_SLOW_FIRST_CALL = 20_000  # milliseconds
_OF_SPEED = re.compile("(TORCH|PYTORCH|MIOPEN|ROCBLAS|HIPBLASLT|HSA|OMP|MKL)_")
_CHECK = "Run rocm-check, which finds what is broken."


@dataclass
class Recording:
    """All that the judge reads."""

    events: Sequence[Mapping[str, Any]] = ()
    outcome: Outcome = field(default_factory=lambda: Outcome(0))
    cards: Sequence[machine.Card] = ()
    states: dict[str, dict[str, list[card.State]]] = field(default_factory=dict)  # by PCI address and measurement
    circumstances: Mapping[str, str] = field(default_factory=dict)

    def value(self, name: str) -> Any:
        return next(
            (each.get("value") for each in self.events if each["event"] == "step" and each["name"] == name), None
        )


def measure(
    runner: Runner,
    prefix: Path | None,
    host: Host,
    *,
    timeout: float | None = None,
    keeps: bool = True,
    show: Callable[[str], object] = lambda step: None,
) -> dict[str, Any]:
    """Return each device's figures, and the findings. Compare them with those kept in ``prefix``, and add them."""
    started = time.monotonic()
    result = judge(record(runner, host, MEASURED, timeout, show), kept.read(prefix) if prefix else ())
    entries = result.pop("entries")
    if prefix and keeps:
        kept.add(prefix, entries)
    return {**result, "seconds": round(time.monotonic() - started, 1)}


def record(
    runner: Runner,
    host: Host,
    names: Sequence[str],
    timeout: float | None = None,
    show: Callable[[str], object] = lambda step: None,
) -> Recording:
    """Run these measurements, and read the cards meanwhile. Without a ``timeout``, each device gets 50 seconds."""
    variables = " ".join(f"{name}={text}" for name, text in sorted(runner.env.items()) if _OF_SPEED.match(name))
    found = Recording(cards=machine.cards(host), circumstances={"driver": machine.driver(host), "variables": variables})
    ends: list[float] = []

    def watch(events: Sequence[Mapping[str, Any]]) -> bool:
        found.events, now = events, time.monotonic()
        devices, step = found.value("devices") or [], events[-1] if events else {}
        for each in found.cards:
            is_timed = any(
                one["device"] == step.get("device") and machine.card_of(one, found.cards) == each for one in devices
            )
            if is_timed or not devices:
                states = found.states.setdefault(each["address"], {})
                states.setdefault(step["name"] if is_timed else "idle", []).append(card.state(host, each["address"]))
        if devices and not (ends or timeout):
            ends.append(now + _SECONDS * len(devices))
        return bool(ends) and now > ends[0]

    found.events, found.outcome = runner.run(*PROGRAM, list(names), timeout or 2 * _TO_START, show=show, watch=watch)
    return found


def judge(recording: Recording, earlier: Sequence[Mapping[str, Any]] = ()) -> dict[str, Any]:
    """Return the result, with the ``entries`` that are worth keeping. A figure that is missing makes it fail."""
    devices, build = recording.value("devices") or [], recording.value("import")
    findings, rows, entries = list(without_devices(recording)), [], []
    for device in devices:
        timings, own = figures.timings(recording.events, device["device"]), machine.card_of(device, recording.cards)
        found = figures.of(timings, machine.peak_tflops(device, own))
        states = recording.states.get(own["address"], {}) if own else {}
        slow = list(causes.of_device(causes.Seen(device, found, timings, own, states, build["version"])))
        gpu = f"{device['name']} at {device.get('address') or device['device']} in {platform.node()}"
        entry = {"time": time.time(), "gpu": gpu, "device": device["device"], "torch": build["version"]}
        entry.update(recording.circumstances, figures=found)
        if kept.is_disturbed(device["device"], timings) or causes.busy_percent(states.get("idle", ())):
            summary, remedy = (
                "Other programs were running, so this result is not kept.",
                "Stop them, and measure again.",
            )
            findings.append(info("speed_disturbed", summary, evidence=device["device"], remedy=remedy))
        else:
            slow += kept.slower(entry, timings, earlier)
            entries.append(entry)
        findings += [*slow, *_gaps(recording, device, timings, found)]
        rows.append(
            {**{key: device[key] for key in ("device", "name", "gfx")}, **found, "address": own and own["address"]}
        )
    if devices:
        findings += causes.of_order(devices, machine.card_of(devices[0], recording.cards), recording.cards)
    is_slow = any(each["severity"] == "warning" for each in findings)
    status = "failed" if blockers(findings) else "slow" if is_slow else "measured"
    return {"status": status, "torch": build, "devices": rows, "findings": ranked(findings), "entries": entries}


def without_devices(recording: Recording) -> Iterator[Finding]:
    if not recording.value("devices"):
        errors = [each["error"] for each in recording.events if "error" in each]
        is_other = (build := recording.value("import")) and not build["hip"]
        evidence = " ".join(errors) or ("This is no ROCm build." if is_other else recording.outcome.tail(3))
        yield blocker("nothing_measured", "PyTorch sees no GPU here.", evidence=evidence or "No GPU.", remedy=_CHECK)


def _gaps(
    recording: Recording, device: dict[str, Any], timings: Mapping[str, Any], found: Mapping[str, Any]
) -> Iterator[Finding]:
    missing, name = [each for each in MEASURED if is_due(each, device) and each not in timings], device["device"]
    errors = [
        each["error"].splitlines()[0] for each in recording.events if "error" in each and each.get("device") == name
    ]
    is_cut_off = missing == ["convolution"] and recording.outcome.timed_out and not errors
    if is_cut_off or (found["first_convolution_ms"] or 0) > _SLOW_FIRST_CALL:
        took = "did not end in time" if is_cut_off else f"took {found['first_convolution_ms'] / 1000:.0f} s"
        yield warning(
            "slow_first_convolution",
            "The first convolution of each shape is slow, while MIOpen searches for a kernel.",
            evidence=f"{name}: it {took}. {causes.FEW_REPORTS}",
            remedy="MIOpen keeps what it has found. Run rocm-check --speed --timeout 900 once, or try gfxlab tune.",
        )
    if missing and not is_cut_off:
        cause = " ".join(dict.fromkeys(errors)) or f"The program {recording.outcome.ending}."
        evidence = f"{name} has none for {listed(missing)}. {cause}"
        yield blocker("speed_incomplete", "Some figures could not be measured.", evidence=evidence, remedy=_CHECK)
