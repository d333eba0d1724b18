"""The load test: refuse a busy GPU, watch each card while it works, and judge what has happened."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..._base.errors import UserError
from ..._base.findings import Finding, blocker, blockers, info, ranked
from ..._base.host import Host
from ..._base.processes import Outcome
from ..._observe.inspect import card, kernel
from ..runner import Runner
from . import causes, machine, measure

STALL, FIRST_STALL = 120.0, 600.0  # seconds without a report; the first round may compile kernels
_TESTED, _ROOM, _IN_USE = 0.9, 3 * 2**28, 0.25  # of the free memory; bytes for the products; of a card's memory
_ON_CPU, _POINTS = 2**28, 20
_HARDWARE = "Take back any overclocking, check the power cables and the cooling, and try the card in another machine."


@dataclass
class Watched:
    """One device during the test."""

    device: Mapping[str, Any]
    address: str | None
    counts: dict[str, int] = field(default_factory=dict)
    course: list[dict[str, Any]] = field(default_factory=list)
    heard: float = 0.0  # when it last reported, in seconds since the start
    is_done: bool = False
    error: str = ""
    stalled: bool = False
    too_hot: str = ""
    resets: int | None = None

    def hear(self, event: Mapping[str, Any], now: float) -> None:
        self.heard = now
        if event["event"] == "step":
            self.is_done, self.error = True, event.get("error", "")
        for name in ("products", "wrong_elements", "wrong_words"):
            if name in event:
                self.counts[name] = self.counts.get(name, 0) + event[name]
        if "bytes" in event:
            self.counts.update(tested_bytes=event["bytes"], memory_passes=self.counts.get("memory_passes", 0) + 1)

    def look(self, state: card.State | None, now: float, every: float) -> bool:
        """Note the card's state, and return whether the test has to stop."""
        sensors = state["temperatures"] if state else []
        for each in sensors:
            if each["critical"] and each["celsius"] >= each["critical"]:
                self.too_hot = f"Its {each['sensor']} sensor reached {each['celsius']:.0f} °C after {now:.0f} s."
        if state and (self.too_hot or now >= len(self.course) * every):
            celsius = max((each["celsius"] for each in sensors), default=None)
            self.course.append({"seconds": round(now), "celsius": celsius, "mhz": state["mhz"]})
        self.stalled = not self.is_done and now - self.heard > (STALL if self.counts else FIRST_STALL)
        return bool(self.stalled or self.too_hot or self.error)


def stress(
    runner: Runner, host: Host, seconds: float, show: Callable[[str], object] = lambda text: None
) -> dict[str, Any]:
    """Load all devices for so long, and return the result. Raise UserError if one is in use."""
    before = measure.record(runner, host, ())
    if findings := list(measure.without_devices(before)):
        return {"status": "failed", "torch": before.value("import"), "devices": [], "findings": findings, "seconds": 0}
    watched = {each["device"]: _free(each, before) for each in before.value("devices")}
    sizes = {name: _to_test(each.device, host) for name, each in watched.items()}
    log, started, read = kernel.log(host), time.monotonic(), [0]

    def watch(events: Sequence[Mapping[str, Any]]) -> bool:
        now = time.monotonic() - started
        for event in events[read[0] :]:
            if event.get("device") in watched:
                watched[event["device"]].hear(event, now)
        read[0] = len(events)
        states = {name: card.state(host, each.address) if each.address else None for name, each in watched.items()}
        reasons = [each.look(states[name], now, seconds / _POINTS) for name, each in watched.items()]
        show(f"the load test: {min(now, seconds) // 60:.0f} of {seconds / 60:g} minutes")
        return any(reasons)

    order = {"seconds": seconds, "memory_bytes": sizes}
    events, outcome = runner.run("speed.stress_program", "Stress", order, seconds + 3 * FIRST_STALL, watch=watch)
    watch(events)
    old, new = set(log), kernel.log(host)
    for each in watched.values():
        if new and each.address:  # the log is a ring, so its old lines may be gone
            fresh = kernel.resets(new, each.address) - kernel.resets(log, each.address)
            each.resets = max(fresh, kernel.resets([line for line in new if line not in old], each.address))
    result = judge(list(watched.values()), outcome)
    return {**result, "torch": before.value("import"), "seconds": round(time.monotonic() - started, 1)}


def _free(device: Mapping[str, Any], before: measure.Recording) -> Watched:
    own = machine.card_of(device, before.cards)
    busy = causes.busy_percent(before.states.get(own["address"], {}).get("idle", ())) if own else 0
    is_card = device["device"] != "cpu" and not device["integrated"]
    taken = device["total_bytes"] - device["free_bytes"] if is_card else 0
    if busy or taken > max(_IN_USE * device.get("total_bytes", 0), 2**31):  # a desktop takes up to about 2 GiB
        sign = f"it is {busy:.0f}% busy" if busy else f"{taken / 2**30:.1f} GiB of its memory are taken"
        cause = f"{device['device']} ({device['name']}) is in use: {sign}. Nothing was tested."
        raise UserError(cause, "Stop the programs on it, or choose other GPUs with HIP_VISIBLE_DEVICES.")
    return Watched(device, own["address"] if own else None)


def _to_test(device: Mapping[str, Any], host: Host) -> int:
    """Return the bytes for the pattern test. An APU takes them from the machine, which must keep enough."""
    if device["device"] == "cpu":
        return _ON_CPU
    free = int(device["free_bytes"] * _TESTED) - _ROOM
    if not device["integrated"]:
        return free
    available = re.search(r"^MemAvailable: *([0-9]+)", host.read("/proc/meminfo"), re.MULTILINE)
    return min(free, int(available[1]) * 1024 * 3 // 4) if available else free // 2


def judge(watched: Sequence[Watched], outcome: Outcome) -> dict[str, Any]:
    findings = [finding for each in watched for finding in _of_device(each)]
    if not blockers(findings) and not all(each.is_done and each.counts.get("memory_passes") for each in watched):
        evidence = f"It {outcome.ending}. {outcome.tail(3)}".strip()
        findings.append(blocker("stress_crashed", "The load test has crashed.", evidence=evidence, remedy=_HARDWARE))
    zeros = dict.fromkeys(("products", "wrong_elements", "wrong_words", "tested_bytes", "memory_passes"), 0)
    devices = [
        {
            **{key: each.device.get(key) for key in ("device", "name", "gfx", "total_bytes")},
            **{**zeros, **each.counts, "resets": each.resets, "course": each.course},
        }
        for each in watched
    ]
    return {"status": "failed" if blockers(findings) else "passed", "devices": devices, "findings": ranked(findings)}


def _of_device(each: Watched) -> Iterator[Finding]:
    name, counts = each.device["device"], each.counts
    faults = {
        "stress_wrong_results": (
            counts.get("wrong_elements"),
            "Products came out wrong under load.",
            f"{counts.get('wrong_elements')} elements in {counts.get('products')} products were wrong.",
        ),
        "stress_memory_errors": (
            counts.get("wrong_words"),
            "The memory did not keep what was written into it.",
            f"{counts.get('wrong_words')} words had changed.",
        ),
        "stress_reset": (
            each.resets,
            "The driver has reset the GPU.",
            f"The kernel's log has {each.resets} new resets.",
        ),
        "stress_stalled": (
            each.stalled,
            "The GPU has stopped working.",
            f"Its last result came after {each.heard:.0f} s.",
        ),
        "stress_error": (each.error, "An operation raised an error under load.", each.error[:300]),
    }
    for id, (holds, summary, evidence) in faults.items():
        if holds:
            yield blocker(id, summary, evidence=f"{name}: {evidence}", remedy=f"If rocm-check passes: {_HARDWARE}")
    if each.too_hot:
        summary, remedy = "The test was stopped at the card's temperature limit.", "Check its fans, dust and air flow."
        yield blocker("stress_too_hot", summary, evidence=f"{name}: {each.too_hot}", remedy=remedy)
    has_heat = any(point["celsius"] is not None for point in each.course)
    unseen = [what for what, is_seen in (("temperature", has_heat), ("resets", each.resets is not None)) if not is_seen]
    if unseen and name != "cpu":
        summary = f"The card's {' and '.join(unseen)} could not be watched."
        evidence = f"{name}: WSL and Windows show neither. On Linux, the resets are in a log that may need root."
        yield info("stress_unwatched", summary, evidence=evidence, remedy="Watch that in AMD's own tool, or in dmesg.")
