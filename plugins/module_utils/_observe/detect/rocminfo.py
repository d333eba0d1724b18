"""GPUs according to rocminfo: the last resort, since it needs a ROCm that already works."""

from __future__ import annotations

import re

from ..._base.host import Host
from ..._catalog.catalog import Catalog
from ..._formats.facts import GpuFacts
from .identify import identify

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_AGENT = re.compile(r"^ {0,4}Name:[ \t]+(.*?)\s*$", re.MULTILINE)  # an ISA's name is indented further
_MISLEADING = ("HSA_OVERRIDE_GFX_VERSION", "ROCR_VISIBLE_DEVICES")


def find_gpus(host: Host, catalog: Catalog) -> list[GpuFacts]:
    program = host.which("rocminfo", first=["/opt/rocm/bin"])
    if program is None:
        return []
    env = {name: value for name, value in host.environ.items() if not name.startswith(_MISLEADING)}
    # The exit status says nothing: it is 0 with GPUs missing, and on WSL a full listing can be followed by a hang.
    return parse(host.run([str(host.path(program))], {**env, "HSA_ENABLE_DXG_DETECTION": "1"}).stdout, catalog)


def parse(output: str, catalog: Catalog) -> list[GpuFacts]:
    parts = _AGENT.split(_COLOUR.sub("", output))
    gpus = []
    for target, body in zip(parts[1::2], parts[2::2], strict=True):
        if not re.fullmatch("gfx[0-9a-f]{3,4}", target):
            continue
        chip = re.match("[0-9]+", _field(body, "Chip ID"))
        device = int(chip[0]) if chip else None
        # Under an override that something else sets, only the chip id is true.
        row = catalog.gpu_by_id(f"0x{device or 0:04x}")
        name, apu = _field(body, "Marketing Name"), "APU" in _field(body, "Memory Properties")
        gpus.append(identify(catalog, "rocminfo", device=device, name=name, gfx=row.name if row else target, apu=apu))
    return gpus


def _field(body: str, label: str) -> str:
    match = re.search(rf"^\s*{label}:(.*)$", body, re.MULTILINE)
    return match[1].strip() if match else ""
