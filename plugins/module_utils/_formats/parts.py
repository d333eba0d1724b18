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
    """Tell whether a version is a ROCm build, like torch's 2.14.0+rocm10.1.0 or Triton's 3.8.0+git669b.rocm10.1.0."""
    return "rocm" in version.partition("+")[2]


def is_sdk(name: str) -> bool:
    """Tell whether a package is ROCm itself, or a pack of GPU kernels."""
    return bool(re.match(r"rocm($|-sdk-|-profiler$)|amd-torch", name))


def is_part(name: str) -> bool:
    """Tell whether a package is part of the build. A part works only in the version that was built with the others."""
    return is_sdk(name) or name in (*TRIO, *TRITONS)


def pack_of(owner: str, extra: str) -> str:
    """Return the name of the kernel pack that belongs to an extra such as device-gfx1100."""
    return f"rocm-sdk-{extra}" if owner == "rocm" else f"amd-{owner}-{extra}"


def kernels_in(name: str) -> str | None:
    """Return the GPU target or family whose kernels a pack holds, or None if the package is not a pack."""
    return match[2] if (match := _PACK.fullmatch(name)) else None


def is_family_pack(name: str) -> bool:
    """Tell whether a pack is for a GPU family, such as gfx110x, gfx12-0 or gfx11. Those hold fused attention."""
    return not re.fullmatch("gfx[0-9]{1,2}[0-9a-f]{2}", kernels_in(name) or "gfx000")


def rocm_of(packages: Mapping[str, str]) -> str:
    """Return the ROCm release that an environment's packages are built for, or "" if they do not show it."""
    tag = re.search(r"\+rocm([0-9]+(\.[0-9]+)+)", packages.get("torch", ""))
    return tag[1] if tag else packages.get("rocm-sdk-core", "")
