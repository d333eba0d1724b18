"""The command rocm-check. The collection copies it into an environment, with the probe, so it needs no Ansible."""

from __future__ import annotations

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from .._findings import blockers
from .runner import FRAMEWORKS, validate

_INTERRUPTED = 130


def main() -> int:
    parser = argparse.ArgumentParser("rocm-check", description="Compute on each GPU, and compare with the CPU in fp64.")
    parser.add_argument("--deep", action="store_true", help="also train a small network with mixed precision (PyTorch)")
    parser.add_argument("--json", action="store_true", help="print the whole result, for programs")
    parser.add_argument("--timeout", type=int, default=900, help="in seconds; 900 by default")
    parser.add_argument("--device", choices=("gpu", "cpu"), default="gpu")
    parser.add_argument("--framework", choices=list(FRAMEWORKS), default="pytorch")
    options = parser.parse_args()
    print("Checking. The first run after an update compiles kernels, which can take minutes.", file=sys.stderr)
    try:
        result = validate(
            [sys.executable], options.device, {}, options.timeout, framework=options.framework, deep=options.deep
        )
    except KeyboardInterrupt:
        return _INTERRUPTED
    print(json.dumps(result) if options.json else "\n".join(table(result, FRAMEWORKS[options.framework][0])))
    return 1 if blockers(result["findings"]) else 0


def table(result: Mapping[str, Any], title: str) -> Iterator[str]:
    if result["torch"]:
        yield f"{title} {result['torch']['version']}"
    speeds = {each["device"]: f", {each['gflops']:.0f} GFLOPS in fp32" for each in result["speed"]}
    for device in result["devices"]:
        checks = {
            (each["name"], each["dtype"]): each for each in result["checks"] if each["device"] == device["device"]
        }
        target = f" ({device['gfx']})" if device["gfx"] else ""
        yield f"\n{device['device']}: {device['name']}{target}{speeds.get(device['device'], '')}"
        yield _line("Check (error)", *device["dtypes"])
        for name in dict.fromkeys(name for name, _ in checks):
            yield _line(name, *(_cell(checks.get((name, dtype))) for dtype in device["dtypes"]))
    for finding in (each for each in result["findings"] if each["severity"] != "info"):
        yield f"\n{finding['severity'].upper()}: {finding['summary']} [{finding['id']}]"
        for label, text in (("Seen", finding["evidence"]), ("Next", finding["remedy"])):
            yield textwrap.fill(text, 100, initial_indent=f"  {label}: ", subsequent_indent=" " * 8)
    count = f"{sum(check['passed'] for check in result['checks'])} of {len(result['checks'])} checks"
    yield f"\n{result['status'].replace('_', ' ').upper()}: {count} in {result['seconds']:.0f} s"


def _line(name: str, *cells: str) -> str:
    return (f"{name:24}" + "".join(f"{cell:16}" for cell in cells)).rstrip()


def _cell(check: Mapping[str, Any] | None) -> str:
    if check is None:
        return "-"
    score = "error" if check["error"] else "NaN" if check["score"] is None else f"{check['score']:.1g}"
    return f"{'ok' if check['passed'] else 'FAILED'} ({score})"
