"""Turn what a source says about a GPU into one record."""

from __future__ import annotations

from ..._catalog.catalog import Catalog
from ..._formats.facts import GpuFacts

AMD = 0x1002
_VENDORS = {0x10DE: "NVIDIA", 0x8086: "Intel"}


def identify(
    catalog: Catalog, source: str, *, device: int | None, name: str = "", gfx: str | None = None, apu: bool = False
) -> GpuFacts:
    """Return the facts of one GPU. Use ``gfx`` if given, or else look the GPU up by device id, then by name."""
    device_id = None if device is None else f"0x{device:04x}"
    row = catalog.gpus.get(gfx) if gfx else catalog.gpu_by_id(device_id) or catalog.gpu_by_name(name)
    family = f"AMD {' / '.join(row.products)}" if row and row.products else "AMD GPU"
    return GpuFacts(
        gfx=gfx or (row.name if row else None),
        name=name or family,
        device_id=device_id,
        integrated=row.integrated if row else apu,
        source=source,
        node=None,
        render_minor=None,
        pci_address=None,
        kernel_driver=None,
        driver_version=None,
    )


def other_adapter(vendor: int, device: int) -> str:
    return f"{_VENDORS.get(vendor, 'Display adapter')} [{vendor:04x}:{device:04x}]"
