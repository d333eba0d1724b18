"""Decide which settings make an environment faster. The caller does the timing and the validation."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..._base.errors import UserError
from ..._base.findings import listed
from .figures import shown

# By chance, all five runs of one side beat all five of the other once in 252 times.
ROUNDS, GAIN = 5, 1.05


class OutOfTime(Exception):
    """The time limit leaves no room for another run."""


@dataclass(frozen=True)
class Tuner:
    # Runs the workload afresh with these variables. It returns the seconds of each part, or raises UserError.
    trial: Callable[[Mapping[str, str], Sequence[str]], Mapping[str, float]]
    # Validates with these variables, and returns what is worse than without them; nothing if all is well.
    fault: Callable[[Mapping[str, str]], str]

    def choose(self, candidates: Sequence[Mapping[str, Any]]) -> tuple[dict[str, str], list[dict[str, Any]]]:
        """Return the variables to keep, and a row for each candidate. Each is tried on top of those kept so far."""
        kept: dict[str, str] = {}
        rows = []
        for each in candidates:
            new = {**kept, each["variable"]: each["value"]}
            row = {"setting": f"{each['variable']}={each['value']}", "before": {}, "after": {}}
            try:
                row |= self._try(kept, new, each["measurements"])
            except OutOfTime:
                row |= {"outcome": "not_tried", "reason": "the time limit was reached"}
            rows.append(row)
            kept = new if row["outcome"] == "kept" else kept
        return kept, rows

    def _try(self, old: Mapping[str, str], new: Mapping[str, str], names: Sequence[str]) -> dict[str, Any]:
        before: list[Mapping[str, float]] = []
        after: list[Mapping[str, float]] = []
        for _round in range(ROUNDS):  # in turns, so that a card that warms up favours neither
            before.append(self.trial(old, names))
            try:
                after.append(self.trial(new, names))
            except UserError as error:
                return {"outcome": "broken", "reason": f"the workload fails: {str(error).splitlines()[0]}"}
            if len(after) > 1 and not any(max(_of(after, part)) < min(_of(before, part)) for part in before[0]):
                break
        times = {side: _medians(runs) for side, runs in (("before", before), ("after", after))}
        if not _faster(after, before):
            return {**times, "outcome": "not_faster", "reason": "it is not faster beyond the noise"}
        if losses := _faster(before, after):
            reason = f"it slows down {listed(losses)}; your own program can decide, after gfxlab tune --"
            return {**times, "outcome": "mixed", "reason": reason}
        if fault := self.fault(new):
            return {**times, "outcome": "wrong", "reason": f"it is faster, but validation fails: {fault}"}
        return {**times, "outcome": "kept", "reason": "it is faster, and validation passes"}


def _of(runs: Sequence[Mapping[str, float]], part: str) -> list[float]:
    return [run[part] for run in runs]


def _medians(runs: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {part: statistics.median(_of(runs, part)) for part in runs[0]}


def _faster(one: Sequence[Mapping[str, float]], other: Sequence[Mapping[str, float]]) -> list[str]:
    """Return the parts in which each run of one side beats each of the other, and the medians differ enough."""
    own, others = _medians(one), _medians(other)
    return [part for part in own if max(_of(one, part)) < min(_of(other, part)) and GAIN * own[part] <= others[part]]


def lines(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Yield what became of each candidate, with the times before and after."""
    for row in rows:
        label = {"kept": "Kept", "not_tried": "Not tried"}.get(row["outcome"], "Dropped")
        yield f"{label:13}{row['setting']}: {row['reason']}"
        for part, old in row["before"].items():
            yield f"{'':15}{part}: {_duration(old)} before, {_duration(row['after'][part])} after"


def _duration(seconds: float) -> str:
    return f"{shown(seconds)} s" if seconds >= 1 else f"{shown(1000 * seconds)} ms"
