"""The packages that a ROCm build is made of, by name and version."""

from __future__ import annotations

import re
from collections.abc import Mapping

TRITONS = ("triton", "triton-rocm", "pytorch-triton", "pytorch-triton-rocm")  # all of them own the folder triton/
TRIO = ("torch", "torchvision", "torchaudio")
_PACK = re.compile(r"(amd-torch(?:vision)?|rocm-sdk)-device-(gfx.+)")


def normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_rocm_build(version: str) -> bool:
    """torch has 2.14.0+rocm10.1.0, and its Triton 3.8.0+git669b31ac.rocm10.1.0."""
    return "rocm" in version.partition("+")[2]


def is_sdk(name: str) -> bool:
    """ROCm itself, or kernels."""
    return bool(re.match(r"rocm($|-sdk-|-profiler$)|amd-torch", name))


def is_part(name: str) -> bool:
    """Only the very version that was built with the others works."""
    return is_sdk(name) or name in (*TRIO, *TRITONS)


def pack_of(owner: str, extra: str) -> str:
    """The pack that an extra such as device-gfx1100 is named for."""
    return f"rocm-sdk-{extra}" if owner == "rocm" else f"amd-{owner}-{extra}"


def kernels_in(name: str) -> str | None:
    """The target or the family whose kernels a pack holds; None for any other package."""
    return match[2] if (match := _PACK.fullmatch(name)) else None


def is_family_pack(name: str) -> bool:
    """It holds fused attention for several targets, and is named like gfx110x, gfx12-0 or gfx11."""
    return not re.fullmatch("gfx[0-9]{1,2}[0-9a-f]{2}", kernels_in(name) or "gfx000")


def rocm_of(packages: Mapping[str, str]) -> str:
    """Return the release of ROCm that an environment's packages are built for; nothing if they do not tell."""
    tag = re.search(r"\+rocm([0-9]+(\.[0-9]+)+)", packages.get("torch", ""))
    return tag[1] if tag else packages.get("rocm-sdk-core", "")
