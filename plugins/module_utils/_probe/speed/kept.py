"""The earlier speed results of an environment, and what has become slower since.

docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import contextlib
import json
import os
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..._base.findings import Finding, listed, warning
from ..._formats.last_validation import OF_USERS, SAFELY
from .figures import FIGURES, shown, value

SCHEMA = 1
FILE = "share/gfxlab-rocm/speed.jsonl"
_SLOWER, _COMPARED, _UNDISTURBED = 0.75, 5, 0.9
_CIRCUMSTANCES = {"driver": "the driver update", "torch": "the PyTorch update", "variables": "the change of variables"}


def _own_file(prefix: Path) -> Path:
    is_owner = os.name == "nt" or os.access((prefix / FILE).parent, os.W_OK)
    return prefix / FILE if is_owner else prefix / OF_USERS / f"{os.geteuid()}.jsonl"


def read(prefix: Path) -> list[dict[str, Any]]:
    """Return the results, oldest first, with those of the environment's other versions. Skip what is unreadable."""
    versions = prefix.parent.glob(f"[0-9]*/{FILE}") if prefix.name.isdecimal() else ()
    found = {}
    for path in {prefix / FILE, _own_file(prefix), *versions}:
        with contextlib.suppress(OSError), open(os.open(path, os.O_RDONLY | SAFELY), "rb") as stream:
            for line in stream:
                with contextlib.suppress(ValueError, LookupError, TypeError, ArithmeticError, OSError):
                    entry = json.loads(line)
                    time.gmtime(entry["time"])  # refuses what is no time
                    if entry["schema"] == SCHEMA and {"gpu", *_CIRCUMSTANCES} <= set(entry):
                        found[entry["time"], entry["gpu"]] = {**entry, "figures": dict(entry["figures"])}
    return [found[key] for key in sorted(found)]


def add(prefix: Path, entries: Sequence[Mapping[str, Any]]) -> None:
    """Append results in an environment of ours. Those of its other versions come along, since these get removed."""
    path, flags = _own_file(prefix), os.O_RDWR | os.O_CREAT | os.O_APPEND | SAFELY
    if not (entries and (prefix / FILE).with_name("check").is_dir()):
        return
    older = [] if path.exists() else read(prefix)
    with contextlib.suppress(OSError), open(os.open(path, flags, 0o644), "a", encoding="utf-8") as stream:
        stream.write("".join(f"\n{json.dumps({**each, 'schema': SCHEMA})}" for each in (*older, *entries)) + "\n")


def is_disturbed(device: str, timings: Mapping[str, Any]) -> bool:
    """Tell whether other programs have taken the CPU from a measurement on it."""
    shares = [timings[each.measurement]["cpu_share"] for each in FIGURES.values() if each.measurement in timings]
    return device == "cpu" and statistics.median(shares or [0]) < _UNDISTURBED


def slower(
    entry: Mapping[str, Any], timings: Mapping[str, Any], earlier: Sequence[Mapping[str, Any]]
) -> Iterator[Finding]:
    """Yield a finding if even today's best sample is a quarter slower than this GPU has been.

    Results are grouped by driver, PyTorch and variables. The fastest group counts, so a loss does not become normal.
    """
    groups: dict[str, list[Mapping[str, Any]]] = {}
    for each in earlier:
        if each["gpu"] == entry["gpu"] and each["figures"].get("is_small") == entry["figures"]["is_small"]:
            groups.setdefault(repr([each[name] for name in _CIRCUMSTANCES]), []).append(each)
    losses = [loss for group in groups.values() for loss in _losses(timings, group[:_COMPARED], group[-1])]
    if not losses:
        return
    share, _text, last = min(losses, key=lambda loss: loss[0])
    changed = [name for name in _CIRCUMSTANCES if last[name] != entry[name]]
    day = time.strftime("%Y-%m-%d", time.localtime(last["time"]))
    since = f"since {listed(_CIRCUMSTANCES[name] for name in changed)}" if changed else "than it has been"
    changes = [f"Until {day}: {last[name] or 'none'}. Now: {entry[name] or 'none'}." for name in changed]
    yield warning(
        "slower_than_before",
        f"{entry['device']} is {1 - share:.0%} slower {since}.",
        evidence=" ".join([*(text for _share, text, each in losses if each is last), *changes]),
        remedy="Stop other programs, and measure again. If it stays, go back: gfxlab rollback undoes our own changes.",
    )


def _losses(
    timings: Mapping[str, Any], group: Sequence[Mapping[str, Any]], last: Mapping[str, Any]
) -> Iterator[tuple[float, str, Mapping[str, Any]]]:
    for name, figure in FIGURES.items():
        values = [each["figures"][name] for each in group if isinstance(each["figures"].get(name), float)]
        if figure.measurement in timings and values and (usual := statistics.median_low(values)) > 0:
            now, best = value(figure, timings[figure.measurement]), value(figure, timings[figure.measurement], min)
            if (best / usual if figure.divisor else usual / best) < _SLOWER:
                text = f"{figure.title}: {shown(now)} {figure.unit}, and {shown(usual)} before."
                yield (now / usual if figure.divisor else usual / now), text, last
