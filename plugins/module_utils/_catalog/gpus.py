"""Every AMD GPU target that the collection knows. Ids are listed one by one: AMD does not assign them in ranges."""

from __future__ import annotations

from typing import Any

from .rows import Gpu

_ZLUDA = ("5.7", "6.1", "6.2", "6.4")
# From AOTriton's source. ROCm 10 has 0.13. Which one an earlier build has is unknown, and the variable does no harm.
_ATTENTION_ON_REQUEST = {
    **dict.fromkeys("gfx1101 gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx1200".split(), ">=6"),
    **dict.fromkeys(("gfx1100", "gfx1151"), "<10"),
}


def _gpu(name: str, ids: str, products: str, **fields: Any) -> Gpu:
    return Gpu(
        lacks_bf16=name.startswith(("gfx101", "gfx103")) or name in ("gfx803", "gfx900", "gfx902", "gfx906", "gfx90c"),
        # Triton gives these the buffer descriptor of the Instinct cards, and its kernels then write nothing.
        triton_variables=("AMDGCN_USE_BUFFER_OPS=0",) if name.startswith("gfx101") else (),
        attention_on_request=_ATTENTION_ON_REQUEST.get(name, ""),
        name=name,
        device_ids=tuple(f"0x{device}" for device in ids.split()),
        products=tuple(products.split(", ")) if products else (),
        **{"source": "pci-ids", "hip_sdks": _ZLUDA if fields.get("windows_wheels") else (), **fields},
    )


# Overrides that tutorials suggest and that are left out on purpose: gfx1036 as gfx1030 gave wrong products without an
# error, gfx1103 as gfx1100 hangs, and gfx101x as gfx1030 has not worked since ROCm 5.2.
# fmt: off
GPUS = (
    _gpu("gfx803", "67df 6fdf 67ef 67ff 699f 67c0 67c4 67c7 67e0 67e3 6995 7300 694c 694e",
         "RX 460, RX 470, RX 480, RX 550, RX 560, RX 570, RX 580, RX 590", hip_sdks=("5.7",)),
    _gpu("gfx900", "6860 6861 6862 6863 6864 6867 6868 6869 686a 686b 686c 686d 686e 686f 687f",
         "Vega 56, Vega 64, MI25", hip_sdks=_ZLUDA),
    _gpu("gfx902", "15dd 15d8", "Raven, Picasso", integrated=True),
    _gpu("gfx906", "66a0 66a1 66a2 66a3 66a4 66a7 66af", "Radeon VII, MI50, MI60", hip_sdks=_ZLUDA),
    _gpu("gfx90c", "1636 1638 164c 15e7", "Renoir, Cezanne, Lucienne, Barcelo", integrated=True),
    _gpu("gfx908", "7388 738c 738e 7390", "MI100"),
    _gpu("gfx90a", "7408 740c 740f 7410", "MI210, MI250, MI250X"),
    _gpu("gfx942", "74a0 74a1 74a2 74a5 74a8 74a9 74b5 74b6 74b9 74bd", "MI300A, MI300X, MI308X, MI325X"),
    _gpu("gfx950", "75a0 75a3 75a8 75b0 75b3 75b8", "MI350X, MI350P, MI355X"),
    _gpu("gfx1010", "7310 7312 7318 7319 731a 731b 731e 731f", "RX 5600, RX 5700", windows_wheels=True),
    _gpu("gfx1011", "7360 7362", "PRO V520", windows_wheels=True),
    _gpu("gfx1012", "7340 7341 7347 734f", "RX 5300, RX 5500", windows_wheels=True),
    _gpu("gfx1030", "73a0 73a1 73a2 73a3 73a5 73a8 73a9 73ab 73ac 73ad 73ae 73af 73bf",
         "RX 6800, RX 6900, RX 6950, PRO W6800, PRO V620", windows_wheels=True),
    _gpu("gfx1031", "73c0 73c1 73c3 73da 73db 73dc 73dd 73de 73df",
         "RX 6700, RX 6750", runs_as="gfx1030", windows_wheels=True),
    _gpu("gfx1032", "73e0 73e1 73e2 73e3 73e8 73e9 73ea 73eb 73ec 73ed 73ef 73ff",
         "RX 6600, RX 6650, PRO W6600", runs_as="gfx1030", windows_wheels=True),
    _gpu("gfx1033", "163f", "Van Gogh", integrated=True, windows_wheels=True),
    _gpu("gfx1034", "7420 7421 7422 7423 7424 743f",
         "RX 6300, RX 6400, RX 6500", runs_as="gfx1030", windows_wheels=True),
    _gpu("gfx1035", "164d 1681", "660M, 680M", runs_as="gfx1030", integrated=True, windows_wheels=True),
    _gpu("gfx1036", "164e 1506 13c0", "610M, Raphael, Granite Ridge", integrated=True, windows_wheels=True),
    _gpu("gfx1100", "7448 7449 744a 744b 744c 745e", "RX 7900, PRO W7800, PRO W7900",
         wsl_since="6.1.3", windows_wheels=True),
    _gpu("gfx1101", "7470 747e 7460 7461", "RX 7700, RX 7800, PRO W7700, PRO V710", runs_as="gfx1100",
         wsl_since="6.4.1", wsl_refused_ids=("0x7460", "0x7461"), windows_wheels=True),
    _gpu("gfx1102", "7480 7481 7483 7489 7499 73f0", "RX 7600, PRO W7500, PRO W7600", runs_as="gfx1100",
         windows_wheels=True),
    _gpu("gfx1103", "15bf 15c8 1900 1901", "740M, 760M, 780M", integrated=True, windows_wheels=True),
    _gpu("gfx1150", "150e", "880M, 890M", integrated=True, wsl_since="7.2.1", windows_wheels=True),
    _gpu("gfx1151", "1586", "8050S, 8060S, 8065S", integrated=True, wsl_since="7.2.1", windows_wheels=True,
         kernels=("6.18.4", "6.17.0-19", "6.14.0-1018")),
    _gpu("gfx1152", "1114", "860M", integrated=True, wsl_since="7.13.0", windows_wheels=True),
    # AMD's sources disagree on the 820M and 840M. This is the WSL bridge's mapping; on native Linux, KFD decides.
    _gpu("gfx1153", "1902", "", integrated=True, wsl_since="7.14.0", windows_wheels=True,
         wsl_caveat="It is in the bridge's table of devices, but in none of AMD's support lists.", source="librocdxg"),
    _gpu("gfx1200", "7590", "RX 9050, RX 9060", wsl_since="6.4.1", windows_wheels=True),
    _gpu("gfx1201", "7550 7551", "RX 9070, AI PRO R9600D, AI PRO R9700", wsl_since="6.4.1", windows_wheels=True),
    _gpu("gfx1250", "", "", source="therock"),
)
# fmt: on
