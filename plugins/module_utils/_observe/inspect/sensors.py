"""Each card's memory, temperatures, resets and ECC errors, as amdgpu shows them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from ..._base.host import Host
from ..._formats.facts import GpuFacts
from ..._formats.readings import Readings, Temperature
from ..detect.native import PCI


def readings(host: Host, gpus: Sequence[GpuFacts], kernel_log: Sequence[str]) -> dict[str, Readings]:
    """Return each card's readings by PCI address. Resets are counted in the kernel log, as sysfs has no counter."""
    resets = [line for line in kernel_log if "GPU reset begin!" in line]
    found = {}
    for address in filter(None, (gpu["pci_address"] for gpu in gpus)):
        folder = f"{PCI}/{address}"
        correctable, uncorrectable = _errors(host, f"{folder}/ras")
        found[address] = Readings(
            vram_bytes=_number(host, f"{folder}/mem_info_vram_total"),
            temperatures=_temperatures(host, folder),
            resets=sum(address in line for line in resets) if kernel_log else None,
            correctable_errors=correctable,
            uncorrectable_errors=uncorrectable,
        )
    return found


def _temperatures(host: Host, folder: str) -> list[Temperature]:
    """Return the card's temperatures. A card that sleeps cannot be read, and gives none."""
    found = []
    for stem in (path.removesuffix("_input") for path in host.glob(folder, "hwmon/hwmon*/temp*_input")):
        now, critical = _number(host, f"{stem}_input"), _number(host, f"{stem}_crit")
        if now is not None:
            sensor = host.read(f"{stem}_label").strip() or os.path.basename(stem)
            found.append(Temperature(sensor=sensor, celsius=now / 1000, critical=critical / 1000 if critical else None))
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


def _number(host: Host, name: str) -> int | None:
    text = host.read(name).strip()
    return int(text) if re.fullmatch("-?[0-9]+", text) else None
