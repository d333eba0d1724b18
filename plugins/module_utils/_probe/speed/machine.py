"""What the machine shows of its cards, and which of them is one of torch's devices."""

from __future__ import annotations

import platform
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from ..._base.host import Host
from ..._catalog.speeds import OPERATIONS
from ..._observe.detect import kfd

_SIMDS = 4  # in what torch calls a processor. On a Radeon that is two compute units, and on an Instinct one


class Card(TypedDict):
    address: str
    gfx: str
    simds: int
    mhz: int


def cards(host: Host) -> list[Card]:
    """Return the GPUs that the kernel's driver has. In WSL and on Windows there are none."""
    return [
        Card(
            address=kfd.pci_address(each),
            gfx=kfd.gfx_name(each.get("gfx_target_version", 0)),
            simds=each["simd_count"],
            mhz=each.get("max_engine_clk_fcompute", 0),
        )
        for each in kfd.nodes(host).values()
        if each.get("simd_count")
    ]


def card_of(device: Mapping[str, Any], among: Sequence[Card]) -> Card | None:
    """Return a device's card. If torch does not know its place, that must be the only one of its kind."""
    if device.get("address"):
        fitting = [each for each in among if each["address"].startswith(device["address"])]
    else:
        fitting = [each for each in among if device["gfx"] and (each["gfx"] == device["gfx"] or not among[1:])]
    return fitting[0] if fitting and (device.get("address") or not fitting[1:]) else None


def peak_tflops(device: Mapping[str, Any], card: Card | None) -> float | None:
    """Return a device's peak in dense fp16, from its SIMDs and its clock; None if one of them is unknown."""
    simds = card["simds"] if card else _SIMDS * device.get("processors", 0)
    mhz = (card and card["mhz"]) or (device.get("khz") or 0) / 1000
    rate = next((rate for start, rate in OPERATIONS.items() if (device["gfx"] or "").startswith(start)), 0)
    return simds * rate * mhz / 1e6 or None


def driver(host: Host) -> str:
    """Return the words for the kernel and its driver. Windows' driver cannot be seen from here."""
    own = host.read("/sys/module/amdgpu/version").strip()  # the kernel's own module has none
    kernel = host.read("/proc/sys/kernel/osrelease").strip() or platform.version()
    return f"amdgpu {own} on kernel {kernel}" if own else f"kernel {kernel}"
