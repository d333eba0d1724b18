"""A host's cards, each with its readings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils._base.findings import Finding, warning
from ...module_utils._formats.readings import Readings

COUNTERS = {
    "resets": "resets",
    "correctable_errors": "corrected ECC errors",
    "uncorrectable_errors": "uncorrected ECC errors",
}
_UNREAD = Readings(vram_bytes=None, temperatures=[], resets=None, correctable_errors=None, uncorrectable_errors=None)


class Card(Readings):
    place: str  # its PCI address; in WSL, its number
    name: str
    gfx: str


def cards(report: Mapping[str, Any]) -> list[Card]:
    read = ((report["diagnosis"] or {}).get("inspection") or {}).get("readings", {})
    found = []
    for number, gpu in enumerate(report["facts"]["gpus"] if report["facts"] else ()):
        readings: Readings = read.get(gpu["pci_address"], _UNREAD)
        place = gpu["pci_address"] or str(number)
        found.append(Card(place=place, name=gpu["name"], gfx=gpu["gfx"] or "unknown", **readings))
    return found


def gib(card: Card) -> str:
    size = (card["vram_bytes"] or 0) / 2**30
    return f"{round(size, 0 if size > 2 else 1):g}" if size else ""


def in_words(card: Card) -> Iterator[tuple[str, bool]]:
    """Yield each of the card's readings as text, and whether it is a bad one."""
    if size := gib(card):
        yield f"{size} GiB", False
    for number, each in enumerate(card["temperatures"]):
        if each["critical"] and each["celsius"] >= each["critical"]:
            yield f"{each['sensor']} {each['celsius']:.0f} °C", True
        elif number == 0:
            yield f"{each['celsius']:.0f} °C", False
    if (resets := card["resets"]) is not None:
        yield f"{resets} reset{'s' * (resets != 1)}", resets > 0
    corrected, uncorrected = card["correctable_errors"], card["uncorrectable_errors"]
    if corrected is not None:
        text = f"ECC: {corrected} corrected, {uncorrected} not" if corrected or uncorrected else "0 ECC errors"
        yield text, bool(uncorrected)


def troubles(found: Sequence[Card]) -> Iterator[Finding]:
    if damaged := [card for card in found if card["uncorrectable_errors"]]:
        yield warning(
            "gpu_uncorrected_errors",
            "A card has had errors that ECC could not correct.",
            evidence="; ".join(f"{c['name']} at {c['place']}: {c['uncorrectable_errors']}" for c in damaged),
            remedy="Repeat the jobs that ran on it, and reboot. If the errors come back, have the card replaced.",
        )
