"""PyTorch builds. Within a release and an origin, the first set that fits is the default."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .._base.versions import numbers, series
from .rows import WheelSet


def gfx_names(names: str) -> tuple[str, ...]:
    return tuple(f"gfx{name}" for name in names.split())


def python_range(first: int, last: int) -> tuple[str, ...]:
    return tuple(f"3.{minor}" for minor in range(first, last + 1))


def trio_pins(tag: str, versions: str) -> tuple[str, ...]:
    names = ("torch", "torchvision", "torchaudio")
    return tuple(f"{name}=={version}+{tag}" for name, version in zip(names, versions.split(), strict=True))


CORE_SDK_TARGETS = gfx_names(
    "908 90a 942 950 1250 1010 1011 1012 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 "
    "1150 1151 1152 1153 1200 1201"
)
_NEXT = "https://stable.repo.amd.com/rocm/whl-next/"
_MULTI_ARCH = "https://repo.amd.com/rocm/whl-multi-arch/"


# By the series of torch. Before 2.4, PyPI's Triton has no compiler for AMD that could be asked.
_USUAL_TRITONS = {"2.4": "3.0", "2.5": "3.1", "2.6": "3.2", "2.7": "3.3", "2.8": "3.4", "2.9": "3.5", "2.10": "3.6"}
_USUAL_TRITONS |= {"2.11": "3.6", "2.12": "3.7", "2.13": "3.7", "2.14": "3.8", "2.15": "3.9"}
_AMDS_TRITONS = {"10.0.0": "3.8", "10.1.0": "3.8", "10.2.0": "3.9"}


def triton_for(torch: str, amds_rocm: str = "") -> str:
    """Return the series of Triton that a torch requires. From ROCm 10, AMD's builds take that of their release."""
    return _AMDS_TRITONS.get(amds_rocm) or _USUAL_TRITONS.get(series(torch), "")


def _amd(rocm: str, url: str, versions: str, pythons: tuple[str, ...], confidence: str, **fields: Any) -> WheelSet:
    return WheelSet(
        name=f"amd-{rocm}-torch{versions.split()[0]}",
        rocm=rocm,
        url=url,
        pins=trio_pins(f"rocm{rocm}", versions),
        pythons=pythons,
        targets=CORE_SDK_TARGETS,
        device_packs=True,
        triton=triton_for(versions, rocm),
        download_gb=2.5,
        disk_gb=6.8,
        source="amd-pytorch",
        confidence=confidence,
        **fields,
    )


def _supported_by(rocm: str) -> tuple[str, ...]:
    since = {"6.0": "908 90a 942 1030 1100", "6.4.1": "1101 1200 1201", "7.0": "950", "7.2": "1150 1151"}
    return gfx_names(" ".join(names for first, names in since.items() if numbers(rocm) >= numbers(first)))


def _preview(family: str, targets: str) -> WheelSet:
    """Return the wheel set of a ROCm preview for one family of GPUs. Each family has its own index."""
    trio = _amd("7.13.0", f"https://repo.amd.com/rocm/whl/{family}/", "2.11.0 0.26.0 2.11.0", ("3.12",), "secondary")
    return replace(trio, name=f"amd-7.13.0-{family}", targets=gfx_names(targets), device_packs=False)


def _image(rocm: str, tag: str, targets: tuple[str, ...], *, is_legacy: bool = False) -> WheelSet:
    python, torch = tag.partition("_py")[2].split("_pytorch_release_")
    return WheelSet(
        name=f"image-{rocm}",
        origin="image",
        rocm=rocm,
        url=f"docker.io/rocm/pytorch:{tag}",
        pins=(f"torch=={torch}",),
        pythons=(python,),
        targets=targets,
        targets_confirmed=not is_legacy,
        triton=triton_for(torch, rocm),
        download_gb=10.0,
        disk_gb=30.0,
        source="amd-pytorch",
    )


def _folder(rocm: str, pythons: tuple[str, ...], pins: str) -> WheelSet:
    """Return a wheel set from AMD's legacy folders. AMD lists no kernels, so use the GPUs that the release supports."""
    light = ".lw." in pins
    return WheelSet(
        name=f"amd_legacy-{rocm}-torch{pins.split('==')[1].split('+')[0]}",
        origin="amd_legacy",
        rocm=rocm,
        url=f"https://repo.radeon.com/rocm/manylinux/rocm-rel-{rocm.removesuffix('.0')}/",
        is_index=False,
        pins=tuple(pins.split()),
        pythons=pythons,
        targets=_supported_by(rocm),
        targets_confirmed=False,
        needs_system_rocm=light,
        triton=triton_for(pins.split("==")[1]),
        numpy="numpy==1.26.4" if numbers(rocm) < (7,) else "",
        download_gb=2.0 if light else 4.0,
        disk_gb=6.0 if light else 14.0,
        source="reports",
    )


WIDE_ATTENTION: dict[str, Any] = {
    "caveat": "Attention with head size 512, as in the VAE of diffusion models, fails or gives wrong numbers.",
    "caveat_targets": ("gfx1100", "gfx1151"),
}
_310_312 = ("3.10", "3.12")
_311_314 = python_range(11, 14)
_WINDOWS_TOO = {"windows_pythons": _311_314}
_FOR_INSTINCT = {"listed_targets": gfx_names("908 90a 942 950 1250")}

# fmt: off
WHEELS = (
    _amd("10.2.0", _NEXT, "2.15.0 0.29.2 2.11.1", _311_314, "secondary", **_WINDOWS_TOO),
    _amd("10.2.0", _NEXT, "2.14.0 0.29.0 2.11.0.3", _311_314, "primary", **_WINDOWS_TOO, **_FOR_INSTINCT),
    _amd("10.2.0", _NEXT, "2.13.0 0.28.0 2.11.0.2", _311_314, "primary", **_FOR_INSTINCT),
    _amd("10.1.0", _NEXT, "2.14.0 0.29.0a0 2.11.0.3", python_range(10, 14), "secondary", **_WINDOWS_TOO),
    _amd("10.1.0", _NEXT, "2.13.0 0.28.0 2.11.0.2", _311_314, "primary", **_WINDOWS_TOO, **_FOR_INSTINCT,
         **WIDE_ATTENTION),
    _amd("10.1.0", _NEXT, "2.12.0 0.27.0 2.11.0", _311_314, "primary", **_FOR_INSTINCT),
    _amd("10.0.0", _NEXT, "2.13.0 0.28.0 2.11.0.2", _311_314, "primary", **_WINDOWS_TOO),
    _amd("10.0.0", _NEXT, "2.12.0 0.27.0 2.11.0", _311_314, "primary"),
    _amd("10.0.0", _NEXT, "2.11.0 0.26.0 2.11.0", _311_314, "primary"),
    _amd("7.14.1", _MULTI_ARCH, "2.12.0 0.27.0 2.11.0", _311_314, "primary", **_WINDOWS_TOO),
    _amd("7.14.1", _MULTI_ARCH, "2.11.0 0.26.0 2.11.0", _311_314, "primary"),
    _amd("7.14.1", _MULTI_ARCH, "2.10.0 0.25.0 2.10.0", _311_314, "primary"),
    # On gfx90a every kernel fails with hipErrorInvalidImage: TheRock, issue 7081.
    _amd("7.14.0", _MULTI_ARCH, "2.12.0 0.27.0 2.11.0", _311_314, "secondary", **_WINDOWS_TOO,
         broken_targets=("gfx90a",)),
    _amd("7.14.0", _MULTI_ARCH, "2.11.0 0.26.0 2.11.0", _311_314, "primary"),
    _preview("gfx110X-all", "1100 1101 1102 1103"),
    _preview("gfx120X-all", "1200 1201"),
    _preview("gfx1151", "1151"),
    _preview("gfx94X-dcgpu", "942"),
    _preview("gfx950-dcgpu", "950"),

    _image("10.2.0", "rocm10.2.0_ubuntu24.04_py3.12_pytorch_release_2.15.0", CORE_SDK_TARGETS),
    _image("10.1.0", "rocm10.1.0_ubuntu24.04_py3.12_pytorch_release_2.14.0", CORE_SDK_TARGETS),
    _image("10.0.0", "rocm10.0_ubuntu26.04_py3.14_pytorch_release_2.13.0", CORE_SDK_TARGETS),
    _image("7.2.4", "rocm7.2.4_ubuntu24.04_py3.12_pytorch_release_2.10.0", _supported_by("7.2.4"), is_legacy=True),
    _image("7.2.0", "rocm7.2_ubuntu24.04_py3.13_pytorch_release_2.10.0", _supported_by("7.2.0"), is_legacy=True),

    _folder("7.2.4", python_range(10, 13),
            "torch==2.10.0+rocm7.2.4.lw.git3d3aa833 torchvision==0.25.0+rocm7.2.4.git82df5f59 "
            "torchaudio==2.10.0+rocm7.2.4.git5047768f triton==3.6.0+rocm7.2.4.git4ed88892"),
    _folder("7.2.4", python_range(10, 13),
            "torch==2.9.1+rocm7.2.4.lw.git39497456 torchvision==0.24.0+rocm7.2.4.gitb919bd0c "
            "torchaudio==2.9.0+rocm7.2.4.gite3c6ee2b triton==3.5.1+rocm7.2.4.gita272dfa8"),
    _folder("7.2.3", ("3.12",),
            "torch==2.9.1+rocm7.2.3.lw.gitebc02d69 torchvision==0.24.0+rocm7.2.3.gitb919bd0c "
            "torchaudio==2.9.0+rocm7.2.3.gite3c6ee2b triton==3.5.1+rocm7.2.3.gita272dfa8"),
    _folder("7.2.2", ("3.12",),
            "torch==2.10.0+rocm7.2.2.lw.git40d237bf torchvision==0.25.0+rocm7.2.2.git82df5f59 "
            "torchaudio==2.10.0+rocm7.2.2.git5047768f triton==3.6.0+rocm7.2.2.git4ed88892"),
    _folder("7.2.1", _310_312,
            "torch==2.9.1+rocm7.2.1.lw.gitff65f5bc torchvision==0.24.0+rocm7.2.1.gitb919bd0c "
            "torchaudio==2.9.0+rocm7.2.1.gite3c6ee2b triton==3.5.1+rocm7.2.1.gita272dfa8"),
    _folder("7.2.0", _310_312,
            "torch==2.9.1+rocm7.2.0.lw.git7e1940d4 torchvision==0.24.0+rocm7.2.0.gitb919bd0c "
            "torchaudio==2.9.0+rocm7.2.0.gite3c6ee2b triton==3.5.1+rocm7.2.0.gita272dfa8"),
    _folder("6.4.2", _310_312,
            "torch==2.6.0+rocm6.4.2.git76481f7c torchvision==0.21.0+rocm6.4.2.git4040d51f "
            "torchaudio==2.6.0+rocm6.4.2.gitd8831425 pytorch_triton_rocm==3.2.0+rocm6.4.2.git7e948ebf"),
    _folder("6.4.1", _310_312,
            "torch==2.6.0+rocm6.4.1.git1ded221d torchvision==0.21.0+rocm6.4.1.git4040d51f "
            "torchaudio==2.6.0+rocm6.4.1.gitd8831425 pytorch_triton_rocm==3.2.0+rocm6.4.1.git6da9e660"),
    _folder("6.3.4", _310_312,
            "torch==2.4.0+rocm6.3.4.git7cecbf6d torchvision==0.19.0+rocm6.3.4.gitfab84886 "
            "torchaudio==2.4.0+rocm6.3.4.git69d40773 pytorch_triton_rocm==3.0.0+rocm6.3.4.git75cc27c2"),
    _folder("6.2.3", ("3.10",),
            "torch==2.3.0+rocm6.2.3 torchvision==0.18.0+rocm6.2.3 pytorch_triton_rocm==2.3.0+rocm6.2.3.5a02332983"),
    _folder("6.1.3", ("3.10",),
            "torch==2.1.2+rocm6.1.3 torchvision==0.16.1+rocm6.1.3 pytorch_triton_rocm==2.1.0+rocm6.1.3.4d510c3a44"),
)
# fmt: on
