"""Each card's memory, temperatures, resets and ECC errors, as amdgpu shows them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..._base.host import Host
from ..._formats.facts import GpuFacts
from ..._formats.inspection import Memory
from ..._formats.readings import Readings
from ..detect.kfd import PCI
from . import card, kernel


def readings(host: Host, gpus: Sequence[GpuFacts], kernel_log: Sequence[str]) -> dict[str, Readings]:
    """Return each card's readings by PCI address."""
    found = {}
    for address in filter(None, (gpu["pci_address"] for gpu in gpus)):
        folder = f"{PCI}/{address}"
        correctable, uncorrectable = _errors(host, f"{folder}/ras")
        found[address] = Readings(
            vram_bytes=card.number(host, f"{folder}/mem_info_vram_total"),
            temperatures=card.temperatures(host, folder),
            resets=kernel.resets(kernel_log, address) if kernel_log else None,
            correctable_errors=correctable,
            uncorrectable_errors=uncorrectable,
        )
    return found


def _errors(host: Host, folder: str) -> tuple[int | None, int | None]:
    """Return the counts of correctable and uncorrectable ECC errors. Both are None if unknown, as during a reset."""
    files = {re.sub("^aca_|_err_count$", "", name): name for name in host.list(folder) if _is_counter(name)}
    counts = [re.match(r"ue: ([0-9]+)\nce: ([0-9]+)", host.read(f"{folder}/{name}")) for name in files.values()]
    if not counts or not all(counts):
        return None, None
    return sum(int(each[2]) for each in counts if each), sum(int(each[1]) for each in counts if each)


def _is_counter(name: str) -> bool:
    return name.startswith("aca_") or name.endswith("_err_count")


def memory(host: Host) -> dict[str, Memory]:
    total = re.search(r"^MemTotal: *([0-9]+)", host.read("/proc/meminfo"), re.MULTILINE)
    found = {}
    for address in host.list(PCI):
        own, shared = (host.read(f"{PCI}/{address}/mem_info_{kind}_total").strip() for kind in ("vram", "gtt"))
        if total and own.isdecimal() and shared.isdecimal():
            found[address] = Memory(own=int(own) / 2**30, shared=int(shared) / 2**30, system=int(total[1]) / 2**20)
    return found
