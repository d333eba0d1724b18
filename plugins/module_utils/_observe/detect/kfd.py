"""The nodes of KFD, the kernel's compute driver. rocm-check carries this file, so it needs no catalog."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..._base.host import Host

NODES = "/sys/class/kfd/kfd/topology/nodes"
PCI = "/sys/bus/pci/devices"


def nodes(host: Host) -> dict[int, dict[str, int]]:
    """Return the properties of each node, by its number."""
    found = {}
    for node in sorted(int(name) for name in host.list(NODES) if name.isdigit()):
        pairs = re.findall(r"^(\w+) ([0-9]+)\s*$", host.read(f"{NODES}/{node}/properties"), re.MULTILINE)
        found[node] = {key: int(value) for key, value in pairs}
    return found


def pci_address(properties: Mapping[str, int]) -> str:
    location = properties.get("location_id", 0)
    return f"{properties.get('domain', 0):04x}:{location >> 8:02x}:{location >> 3 & 0x1F:02x}.{location & 7}"


def gfx_name(target_version: int) -> str:
    """Turn KFD's number into a target name, as 90010 into gfx90a. The minor and the stepping become hexadecimal."""
    return f"gfx{target_version // 10000}{target_version // 100 % 100:x}{target_version % 100:x}"
