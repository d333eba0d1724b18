"""The fleet's rows in Prometheus' text format, for node exporter's textfile collector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from . import environments
from .cards import Card
from .row import STATUSES, Row

# All are gauges: a count that is read once a night, and that a reboot clears, is of no use to rate().
_HELP = {
    "fleet_audit_timestamp_seconds": "When the last audit ended.",
    "host_audit_timestamp_seconds": "When the host was last audited, whether or not it was reached.",
    "host_status": "1 for the status that the host has, 0 for the others.",
    "host_info": "What the host runs.",
    "host_drift_actions": "How many changes setup would make.",
    "host_validation_passed": "Whether validation passed. Absent if the audit did not validate.",
    "host_finding": "1 for each blocker and warning.",
    "environment_bytes": "The size of an environment, with its older versions.",
    "gpu_info": "The card's name and target.",
    "gpu_vram_bytes": "The size of the card's own memory.",
    "gpu_temperature_celsius": "The temperature at the time of the audit.",
    "gpu_temperature_critical_celsius": "The limit that the driver gives for that sensor.",
    "gpu_resets": "GPU resets in the kernel's log since boot.",
    "gpu_ecc_errors": "ECC errors since the driver was loaded.",
    "gpu_product_flops": "The speed of a matrix product, in operations a second. Absent if the audit did not validate.",
    "gpu_peak_flops": "The card's peak in fp16, from its SIMDs and its clock.",
    "gpu_bandwidth_bytes_per_second": "The speed of the card's memory, and of a copy from the host.",
    "gpu_call_seconds": "The time of one call of attention, and of a convolution.",
}
# A figure of rocm-check --speed: its metric, its label "kind", and the factor to the metric's unit.
_FIGURES = {
    **{f"{kind}_tflops": ("gpu_product_flops", kind, 1e12) for kind in ("fp16", "bf16", "thin", "fp32")},
    "peak_tflops": ("gpu_peak_flops", "fp16", 1e12),
    **{f"{kind}_gb_s": ("gpu_bandwidth_bytes_per_second", kind, 1e9) for kind in ("memory", "copy")},
    **{f"{kind}_ms": ("gpu_call_seconds", kind, 1e-3) for kind in ("attention", "convolution")},
}
Sample = tuple[str, Mapping[str, str], float | None]


def text(rows: Sequence[Row], time: str) -> bytes:
    """Return the rows as Prometheus text. Skip unmeasured values, and repeated labels, which the collector refuses."""
    samples: list[Sample] = [("fleet_audit_timestamp_seconds", {}, _seconds(time))]
    for row in rows:
        samples += [(name, {"host": row["host"], **labels}, value) for name, labels, value in _of_host(row)]
    series: dict[str, dict[str, float]] = {name: {} for name in _HELP}
    for name, labels, value in samples:
        if value is not None:
            series[name][_labels(labels)] = value
    lines = []
    for name, values in ((name, values) for name, values in series.items() if values):
        lines += [f"# HELP rocm_{name} {_HELP[name]}", f"# TYPE rocm_{name} gauge"]
        lines += [f"rocm_{name}{labels} {value}" for labels, value in values.items()]
    return "".join(f"{line}\n" for line in lines).encode("utf-8", "replace")


def _of_host(row: Row) -> Iterator[Sample]:
    yield "host_audit_timestamp_seconds", {}, _seconds(row["time"])
    yield from (("host_status", {"status": status}, int(status == row["status"])) for status in STATUSES)
    yield from (("host_finding", {"id": each["id"], "severity": each["severity"]}, 1) for each in row["findings"])
    if row["status"] == "unreachable":
        return
    software = {"platform": row["platform"], "driver": row["driver"], "rocm": row["rocm"], "torch": row["torch"]}
    yield "host_info", software, 1
    yield "host_drift_actions", {}, len(row["drift"])
    yield "host_validation_passed", {}, int(row["validation"] == "passed") if row["validation"] else None
    for found in environments.of_row(row):
        yield "environment_bytes", {"path": found["path"], "owner": found["owner"]}, found["bytes"]
    for card in row["cards"]:
        yield from ((name, {"gpu": card["place"], **labels}, value) for name, labels, value in _of_card(card))
    for each in row.get("figures", ()):
        for figure, (name, kind, factor) in _FIGURES.items():
            yield name, {"gpu": each["place"], "kind": kind}, each[figure] and float(f"{each[figure] * factor:.4g}")


def _of_card(card: Card) -> Iterator[Sample]:
    yield "gpu_info", {"name": card["name"], "gfx": card["gfx"]}, 1
    yield "gpu_vram_bytes", {}, card["vram_bytes"]
    for each in card["temperatures"]:
        yield "gpu_temperature_celsius", {"sensor": each["sensor"]}, each["celsius"]
        yield "gpu_temperature_critical_celsius", {"sensor": each["sensor"]}, each["critical"]
    yield "gpu_resets", {}, card["resets"]
    yield "gpu_ecc_errors", {"kind": "correctable"}, card["correctable_errors"]
    yield "gpu_ecc_errors", {"kind": "uncorrectable"}, card["uncorrectable_errors"]


def _labels(labels: Mapping[str, str]) -> str:
    escapes = {ord("\\"): r"\\", ord('"'): r"\"", ord("\n"): r"\n"}
    pairs = ",".join(f'{name}="{value.translate(escapes)}"' for name, value in labels.items())
    return f"{{{pairs}}}" if pairs else ""


def _seconds(time: str) -> int:
    return int(datetime.fromisoformat(time).timestamp())
