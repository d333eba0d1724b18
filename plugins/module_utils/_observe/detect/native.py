"""GPUs on native Linux, from sysfs. HSA_OVERRIDE_GFX_VERSION has no effect on what it says."""

from __future__ import annotations

import re

from ..._base.host import Host
from ..._catalog.card_names import card_name
from ..._catalog.catalog import Catalog
from ..._formats.facts import GpuFacts
from .identify import AMD, identify, other_adapter
from .kfd import PCI, gfx_name, nodes, pci_address

_GPU_CLASSES = (0x0300, 0x0302, 0x0380)
_ACCELERATOR_CLASS = 0x1200  # MI300 and later


def find_gpus(host: Host, catalog: Catalog, *, in_container: bool) -> tuple[list[GpuFacts], list[str]]:
    """Return the AMD GPUs (KFD's in its order, then those that it does not drive), and other vendors' adapters.

    A container sees the whole PCI tree of its host, so there only a GPU with a device file counts.
    """
    gpus = _from_kfd(host, catalog)
    cards, others = _from_pci(host, catalog)
    if in_container:
        return [gpu for gpu in gpus if host.exists(f"/dev/dri/renderD{gpu['render_minor']}")], others
    driven = {(gpu["pci_address"] or "").rpartition(".")[0] for gpu in gpus}
    return gpus + [card for card in cards if (card["pci_address"] or "").rpartition(".")[0] not in driven], others


def cpu_nodes(host: Host) -> int:
    return sum(properties.get("simd_count") == 0 for properties in nodes(host).values())


def _from_kfd(host: Host, catalog: Catalog) -> list[GpuFacts]:
    gpus = []
    for node, properties in nodes(host).items():
        if not properties.get("simd_count"):  # a CPU, or a GPU that a device cgroup hides
            continue
        address, target = pci_address(properties), properties.get("gfx_target_version")
        device = properties.get("device_id")
        name = _product_name(host, address, device)
        gpu = identify(catalog, "kfd", device=device, name=name, gfx=gfx_name(target) if target else None)
        gpu["node"], gpu["render_minor"] = node, properties.get("drm_render_minor")
        gpu["pci_address"], gpu["kernel_driver"] = address, "amdgpu"
        gpus.append(gpu)
    return gpus


def _from_pci(host: Host, catalog: Catalog) -> tuple[list[GpuFacts], list[str]]:
    cards, others = [], []
    for address in host.list(PCI):
        kind = _hex(host, f"{PCI}/{address}/class") >> 8
        if kind not in (*_GPU_CLASSES, _ACCELERATOR_CLASS):
            continue
        vendor, device = _hex(host, f"{PCI}/{address}/vendor"), _hex(host, f"{PCI}/{address}/device")
        if vendor == AMD:
            card = identify(catalog, "pci", device=device, name=_product_name(host, address, device))
            card["pci_address"], card["kernel_driver"] = address, host.link_name(f"{PCI}/{address}/driver")
            cards.append(card)
        elif kind in _GPU_CLASSES:
            others.append(other_adapter(vendor, device))
    return cards, others


def _product_name(host: Host, address: str, device: int | None) -> str:
    """Return a card's name from sysfs, libdrm or the catalog. Cards that share a device id differ by revision."""
    if name := host.read(f"{PCI}/{address}/product_name").strip():
        return name
    if not host.exists(f"{PCI}/{address}/revision"):
        return card_name(device, None)
    revision = _hex(host, f"{PCI}/{address}/revision")
    row = rf"^{device or 0:04X},\s*{revision:02X},\s*(.+)$"
    listed = re.search(row, host.read("/usr/share/libdrm/amdgpu.ids"), re.MULTILINE)
    return listed[1].strip() if listed else card_name(device, revision)


def _hex(host: Host, name: str) -> int:
    try:
        return int(host.read(name), 16)
    except ValueError:
        return 0
