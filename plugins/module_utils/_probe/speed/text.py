"""The results of rocm-check --speed and --stress, for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .figures import FIGURES, shown


def of_speed(device: Mapping[str, Any]) -> Iterator[str]:
    peak = device["peak_tflops"]
    for name, figure in FIGURES.items():
        if device[name] is not None:
            yield f"  {figure.title:20}{shown(device[name]):>8} {figure.unit:8}{_remark(device, name)}".rstrip()
    if device["is_small"]:
        yield "  Measured on small sizes, which suit a slow device."
    if not peak and device["device"] != "cpu":
        yield "  Its peak is unknown, so the products are only compared with earlier results."


def _remark(device: Mapping[str, Any], name: str) -> str:
    if name in ("fp16_tflops", "bf16_tflops") and (peak := device["peak_tflops"]):
        return f"{device[name] / peak:.0%} of the peak, {shown(peak)}"
    if name == "attention_ms":
        size = device["attention_peak_bytes"]
        return f"{device['attention_kernel']} kernel" + (f", {size / 2**20:.0f} MiB" if size else "")
    return f"the first call {shown(device['first_convolution_ms'])} ms" if name == "convolution_ms" else ""


def of_stress(device: Mapping[str, Any]) -> Iterator[str]:
    total = f" of {device['total_bytes'] / 2**30:.1f}" if device["total_bytes"] else ""
    tested = f"{device['tested_bytes'] / 2**30:.1f}{total} GiB in {device['memory_passes']} passes"
    yield f"  Products  {device['products']}, with {device['wrong_elements']} wrong elements"
    yield f"  Memory    {tested}, with {device['wrong_words']} wrong words"
    if device["resets"] is not None:
        yield f"  Resets    {device['resets']}"
    if device["course"]:
        yield f"  {'Time':>8}{'°C':>8}{'MHz':>8}"
    for point in device["course"]:
        cells = ("-" if point[key] is None else f"{point[key]:.0f}" for key in ("celsius", "mhz"))
        yield f"  {point['seconds'] // 60:5}:{point['seconds'] % 60:02}" + "".join(f"{cell:>8}" for cell in cells)
