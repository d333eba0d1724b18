"""A card's own name, for hosts whose libdrm is missing or older than the card. Checked against libdrm 2.4.129."""

from __future__ import annotations

import re

# Brand, then PCI device id, then revision.
_MODELS: dict[str, dict[int, dict[int, str]]] = {
    "Radeon RX": {
        0x731F: {0xC1: "5700 XT", 0xC4: "5700", 0xC5: "5700 XT", 0xCA: "5600 XT"},
        0x7340: {0xC5: "5500 XT", 0xC7: "5500", 0xCF: "5300"},
        0x73A5: {0xC0: "6950 XT"},
        0x73AF: {0xC0: "6900 XT"},
        0x73BF: {0xC0: "6900 XT", 0xC1: "6800 XT", 0xC3: "6800"},
        0x73DF: {0xC0: "6750 XT", 0xC1: "6700 XT", 0xC3: "6800M", 0xC5: "6700 XT", 0xDF: "6700", 0xFF: "6700"},
        0x73EF: {0xC0: "6800S", 0xC1: "6650 XT", 0xC2: "6700S"},
        0x73FF: {0xC1: "6600 XT", 0xC3: "6600M", 0xC7: "6600", 0xDF: "6750 GRE 10GB"},
        0x743F: {0xC1: "6500 XT", 0xC7: "6400", 0xD7: "6400"},
        0x744C: {0xC8: "7900 XTX", 0xCC: "7900 XT", 0xCE: "7900 GRE", 0xCF: "7900M"},
        0x747E: {0xC8: "7800 XT", 0xD8: "7800M", 0xDB: "7700", 0xFF: "7700 XT"},
        0x7480: {0xC0: "7600 XT", 0xC1: "7700S", 0xC2: "7650 GRE", 0xC3: "7600S", 0xC7: "7600M XT", 0xCF: "7600"},
        0x7550: {0xC0: "9070 XT", 0xC2: "9070 GRE", 0xC3: "9070"},
        0x7590: {0xC0: "9060 XT", 0xC7: "9060"},
    },
    "Radeon Pro": {
        0x73A1: {0x00: "V620"},
        0x73A3: {0x00: "W6800"},
        0x73E3: {0x00: "W6600"},
        0x7448: {0x00: "W7900"},
        0x7449: {0x00: "W7800 48GB"},
        0x744A: {0x00: "W7900 Dual Slot"},
        0x744B: {0x00: "W7900D"},
        0x745E: {0xCC: "W7800"},
        0x7460: {0x00: "V710"},
        0x7470: {0x00: "W7700"},
        0x7480: {0x00: "W7600"},
        0x7489: {0x00: "W7500"},
    },
    "Radeon": {
        0x1114: {0xC2: "860M Graphics", 0xC3: "840M Graphics", 0xD2: "860M Graphics", 0xD3: "840M Graphics"},
        0x1586: {0xC1: "8060S Graphics", 0xC2: "8050S Graphics", 0xD1: "8060S Graphics", 0xD2: "8050S Graphics"},
        0x66AF: {0xC1: "VII"},
        0x7551: {0xC0: "AI PRO R9700"},
    },
    "Instinct": {
        0x738C: {0x01: "MI100"},
        0x7408: {0x00: "MI250X"},
        0x740F: {0x02: "MI210"},
        0x74A0: {0x00: "MI300A"},
        0x74A1: {0x00: "MI300X"},
        0x74A2: {0x00: "MI308X"},
        0x74A5: {0x00: "MI325X"},
        0x75A0: {0xC0: "MI350X"},
        0x75A3: {0xC0: "MI355X"},
    },
}
NAMES = {
    (device, revision): f"AMD {brand} {model}"
    for brand, devices in _MODELS.items()
    for device, models in devices.items()
    for revision, model in models.items()
}


def card_name(device: int | None, revision: int | None) -> str:
    """Return a card's name. For an unknown revision, return the series that all cards with this id share, or ""."""
    if device and revision is not None and (device, revision) in NAMES:
        return NAMES[device, revision]
    names = [name for key, name in NAMES.items() if key[0] == device]
    series = {re.sub(r"(?<=[0-9])\D.*", "", name) for name in names}
    return f"{series.pop()} series" if len(series) == 1 < len(names) else ""
