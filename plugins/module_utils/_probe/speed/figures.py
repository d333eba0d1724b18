"""Turn the timings of one device into its figures."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Figure(NamedTuple):
    measurement: str
    title: str
    unit: str
    divisor: float = 0  # of the work in a second. Without one, the figure is the time of a call, in milliseconds


FIGURES = {
    "fp16_tflops": Figure("fp16", "Product in fp16", "TFLOPS", 1e12),
    "bf16_tflops": Figure("bf16", "Product in bf16", "TFLOPS", 1e12),
    "thin_tflops": Figure("thin", "Thin product", "TFLOPS", 1e12),
    "fp32_tflops": Figure("fp32", "Product in fp32", "TFLOPS", 1e12),
    "memory_gb_s": Figure("memory", "Memory", "GB/s", 1e9),
    "copy_gb_s": Figure("copy", "Copy to the GPU", "GB/s", 1e9),
    "attention_ms": Figure("attention", "Attention", "ms"),
    "convolution_ms": Figure("convolution", "Convolution", "ms"),
}


def timings(events: Sequence[Mapping[str, Any]], device: str) -> dict[str, Any]:
    """Return what the program has measured on a device, by the name of the measurement."""
    return {each["name"]: each["value"] for each in events if "value" in each and each.get("device") == device}


def of(measured: Mapping[str, Any], peak: float | None) -> dict[str, Any]:
    """Return the figures, each from the median of its samples. One that was not measured is None."""
    found: dict[str, Any] = {
        name: value(each, measured[each.measurement]) if each.measurement in measured else None
        for name, each in FIGURES.items()
    }
    attention, convolution = measured.get("attention", {}), measured.get("convolution")
    return {
        **found,
        "peak_tflops": peak and _rounded(peak),
        "share_of_peak": _rounded(found["fp16_tflops"] / peak) if peak and found["fp16_tflops"] else None,
        "attention_kernel": attention.get("kernel"),
        "attention_peak_bytes": attention.get("peak_bytes"),
        "first_convolution_ms": _rounded(1000 * convolution["first"]) if convolution else None,
        "is_small": measured.get("choose_sizes") != 1,
    }


def value(figure: Figure, timing: Mapping[str, Any], pick: Any = statistics.median) -> float:
    seconds = pick(timing["seconds"])
    return _rounded(timing["amount"] / seconds / figure.divisor if figure.divisor else 1000 * seconds)


def shown(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


def _rounded(number: float) -> float:
    return float(f"{number:.4g}")
