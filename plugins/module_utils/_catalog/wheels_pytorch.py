"""The ROCm builds at download.pytorch.org. They bring their own ROCm, and have kernels for fewer GPUs than AMD's."""

from __future__ import annotations

from .._base.versions import numbers
from .rows import WheelSet
from .wheels import WIDE_ATTENTION, gfx_names, python_range, trio_pins, triton_for

_URL = "https://download.pytorch.org/whl/"
# The torch release from which each target is built.
_SINCE_TORCH = {
    "2.0": "900 906 908 90a 1030",
    "2.1": "942 1100",
    "2.6": "1101",
    "2.7": "1102 1200 1201",
    "2.10": "950 1150 1151",
    "2.13": "1103",
}
# Targets that are absent from an index, or built and known to fail: from the first ROCm up to, not including, the last.
_WORKS_BETWEEN = {
    "gfx900": ("0", "7.14"),
    "gfx906": ("0", "6.4"),
    "gfx942": ("6.0", "99"),
    "gfx1151": ("7.2", "99"),
    "gfx1200": ("6.4", "99"),
    "gfx1201": ("6.4", "99"),
}


def _targets(torch: str, rocm: str) -> tuple[str, ...]:
    built = gfx_names(" ".join(names for first, names in _SINCE_TORCH.items() if numbers(torch) >= numbers(first)))
    spans = {target: _WORKS_BETWEEN.get(target, ("0", "99")) for target in built}
    return tuple(target for target, (first, end) in spans.items() if numbers(first) <= numbers(rocm) < numbers(end))


def _stable(versions: str, indexes: str, pythons: tuple[str, ...]) -> list[WheelSet]:
    torch = versions.split()[0]
    return [
        WheelSet(
            name=f"pytorch-{rocm}-torch{torch}",
            origin="pytorch",
            rocm=rocm,
            url=f"{_URL}rocm{rocm}",
            pins=trio_pins(f"rocm{rocm}", versions),
            pythons=pythons,
            targets=_targets(torch, rocm),
            triton=triton_for(torch),
            numpy="numpy<2" if numbers(torch) < (2, 3) else "",
            download_gb=9.0 if numbers(rocm) >= (7, 14) else 4.0,
            disk_gb=17.7 if numbers(rocm) >= (7, 14) else 14.0,
            source="pytorch-ci",
            # The matrix names torch alone. Only some of its companions were seen in lock files.
            confidence="secondary" if torch.startswith(("2.10", "2.11", "2.14", "2.15")) else "inferred",
            **(WIDE_ATTENTION if rocm == "7.2" and numbers(torch) >= (2, 13) else {}),
        )
        for rocm in indexes.split()
    ]


PYTORCH_WHEELS = (
    *_stable("2.15.0 0.29.2 2.11.1", "10.0 7.14", python_range(11, 15)),
    *_stable("2.14.1 0.29.1 2.11.0", "7.14 7.2", python_range(10, 14)),
    *_stable("2.13.0 0.28.0 2.11.0", "7.2 7.1", python_range(10, 14)),
    *_stable("2.12.1 0.27.1 2.11.0", "7.2 7.1", python_range(10, 14)),
    *_stable("2.11.0 0.26.0 2.11.0", "7.2 7.1", python_range(10, 14)),
    *_stable("2.10.0 0.25.0 2.10.0", "7.1 7.0", python_range(10, 14)),
    *_stable("2.9.1 0.24.1 2.9.1", "6.4 6.3", python_range(10, 14)),
    *_stable("2.8.0 0.23.0 2.8.0", "6.4 6.3", python_range(9, 13)),
    *_stable("2.7.1 0.22.1 2.7.1", "6.3 6.2.4", python_range(9, 13)),
    *_stable("2.6.0 0.21.0 2.6.0", "6.2.4 6.1", python_range(9, 13)),
    *_stable("2.5.1 0.20.1 2.5.1", "6.2 6.1", python_range(9, 12)),
    *_stable("2.4.1 0.19.1 2.4.1", "6.1 6.0", python_range(8, 12)),
    *_stable("2.3.1 0.18.1 2.3.1", "6.0 5.7", python_range(8, 12)),
    *_stable("2.2.2 0.17.2 2.2.2", "5.7 5.6", python_range(8, 12)),
    *_stable("2.1.2 0.16.2 2.1.2", "5.6 5.5", python_range(8, 11)),
    *_stable("2.0.1 0.15.2 2.0.2", "5.4.2", python_range(8, 11)),
    WheelSet(
        name="pytorch_nightly-10.0",
        origin="pytorch_nightly",
        rocm="10.0",
        url=f"{_URL}nightly/rocm10.0",
        pins=("torch", "torchvision", "torchaudio"),
        nightly_tag="rocm10.0",
        triton="main",
        pythons=python_range(11, 14),
        targets=(*_targets("2.15", "10.0"), "gfx1250"),
        download_gb=9.0,
        disk_gb=17.7,
        source="reports",
    ),
)
