"""What amdgpu shows of a card at this moment. rocm-check carries this file, and reads it while the card works."""

from __future__ import annotations

import os
import re
from typing import TypedDict

from ..._base.host import Host
from ..._formats.readings import Temperature
from ..detect.kfd import PCI


class Link(TypedDict):
    lanes: int
    gigatransfers: float  # in a second, on each lane


class State(TypedDict):
    """None means that the driver does not say."""

    temperatures: list[Temperature]
    mhz: float | None
    level: str  # auto, unless somebody has forced the clocks
    power_cap: int | None  # in microwatts
    usual_power_cap: int | None
    busy_percent: int | None
    system_bytes: int | None  # of the machine's memory that the GPU is using
    link: Link | None


def state(host: Host, address: str) -> State:
    folder = f"{PCI}/{address}"
    monitor = next(iter(host.glob(folder, "hwmon/hwmon*")), f"{folder}/hwmon")
    hertz = number(host, f"{monitor}/freq1_input")
    return State(
        temperatures=temperatures(host, folder),
        mhz=hertz / 1e6 if hertz else None,
        level=host.read(f"{folder}/power_dpm_force_performance_level").strip(),
        power_cap=number(host, f"{monitor}/power1_cap"),
        usual_power_cap=number(host, f"{monitor}/power1_cap_default"),
        busy_percent=number(host, f"{folder}/gpu_busy_percent"),
        system_bytes=number(host, f"{folder}/mem_info_gtt_used"),
        link=_narrowest_link(host, folder),
    )


def temperatures(host: Host, folder: str) -> list[Temperature]:
    """Return the card's temperatures. A card that sleeps cannot be read, and gives none."""
    found = []
    for stem in (path.rpartition("_")[0] for path in host.glob(folder, "hwmon/hwmon*/temp*_input")):
        now, critical = number(host, f"{stem}_input"), number(host, f"{stem}_crit")
        if now is not None:
            sensor = host.read(f"{stem}_label").strip() or os.path.basename(stem)
            found.append(Temperature(sensor=sensor, celsius=now / 1000, critical=critical / 1000 if critical else None))
    return found


def number(host: Host, name: str) -> int | None:
    text = host.read(name).strip()
    return int(text) if re.fullmatch("-?[0-9]+", text) else None


def _narrowest_link(host: Host, folder: str) -> Link | None:
    """Return the slowest link on the way to the card. Its own tells little: newer cards have a switch on board."""
    links, path = [], host.resolve(folder)
    while re.fullmatch(r"[0-9a-f]+(:[0-9a-f]{2}){2}\.[0-7]", os.path.basename(path)):
        speed = re.match(r"[0-9]+(\.[0-9]+)?", host.read(f"{path}/current_link_speed"))
        if speed and (lanes := number(host, f"{path}/current_link_width")):
            links.append(Link(lanes=lanes, gigatransfers=float(speed[0])))
        path = os.path.dirname(path)
    return min(links, key=lambda link: link["lanes"] * link["gigatransfers"], default=None)
