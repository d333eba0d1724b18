"""What the Windows side needs: WSL itself, HIP SDKs and ZLUDA. None of it has been run on Windows."""

from __future__ import annotations

from .rows import HipSdk, Zluda
from .wheels import python_range

WINDOWS_11, WINDOWS_11_22H2 = 22000, 22621
WSL_DISTRO = "Ubuntu-24.04"  # the one that every route and every card has; plain "Ubuntu" is 26.04

HIP_SDKS = (
    HipSdk(
        name="5.7",
        tag="23.Q4",
        zluda="rocm5",
        source="reports",
        sha256="ec167eb267d3f331edd65ecfaedd292f407e7ea00163e7758a9c3c3711c1da77",
    ),
    HipSdk(name="6.1", tag="24.Q3", zluda="rocm6", source="reports"),
    HipSdk(name="6.2", tag="24.Q4", zluda="rocm6", source="reports"),
    HipSdk(
        name="6.4",
        tag="25.Q3",
        zluda="rocm6",
        source="reports",
        sha256="db474a0436edecbc2234a8d38402f1bae1cbf5a50c7e9b93eb6c0a7e0eb9c81a",
    ),
    HipSdk(name="7.1", tag="26.Q1", source="reports"),
    HipSdk(name="7.2", tag="26.Q3", source="reports"),
)

_RELEASE = (
    "https://github.com/lshqqytiger/ZLUDA/releases/download/rel.5e717459179dc272b7d7d23391f0fad66c7459cf"  # 3.9.5
)
_CU118 = "https://download.pytorch.org/whl/cu118"

ZLUDAS = (
    Zluda(
        name="rocm5",
        url=f"{_RELEASE}/ZLUDA-windows-rocm5-amd64.zip",
        index_url=_CU118,
        pins=("torch==2.2.1+cu118", "torchvision==0.17.1+cu118", "numpy<2"),
        pythons=python_range(10, 12),
        source="zluda",
    ),
    Zluda(
        name="rocm6",
        url=f"{_RELEASE}/ZLUDA-windows-rocm6-amd64.zip",
        index_url=_CU118,
        pins=("torch==2.7.1+cu118", "torchvision==0.22.1+cu118"),
        pythons=python_range(10, 13),
        source="zluda",
    ),
)
