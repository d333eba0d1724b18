"""Try settings in an environment, each in a fresh process. It changes nothing there."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.errors import UserError
from .._base.findings import blockers, describe, some
from .._base.progress import say
from .._probe.speed import figures, measure, tune
from .._probe.speed.timing_program import is_due
from .validation import runner_for, validate_environment

_OWN_TIME = re.compile(r"^gfxlab-seconds:[ \t]*([0-9]*\.?[0-9]+(?:e-?[0-9]+)?)\s*$", re.MULTILINE)
_PATIENCE, _GRACE = 3, 120  # a run may take so many times the longest so far, and these seconds more


@dataclass
class Trials:
    python: str
    command: Sequence[str]
    chdir: str | None
    deadline: float
    caller: int | None  # the process that waits for the result, if it is on this machine
    longest: dict[str, float] = field(default_factory=dict)  # by the workload
    sizes: dict[str, int] = field(default_factory=dict)  # that each device has chosen in its first run
    failing: set[str] = field(default_factory=set)  # the checks that do not pass without any change

    def begin(self) -> None:
        """Refuse an environment that fails validation as it is."""
        result = self._validate({})
        if blockers(result["findings"]):
            raise UserError(
                f"Nothing was tried, since validation fails as it is. {describe(blockers(result['findings']))}"
            )
        self.failing = _failing(result)

    def fault(self, variables: Mapping[str, str]) -> str:
        result = self._validate(variables)
        causes = [each["summary"] for each in blockers(result["findings"])]
        return next(iter(causes), some(sorted(_failing(result) - self.failing), 3))

    def trial(self, variables: Mapping[str, str], names: Sequence[str]) -> dict[str, float]:
        """Return the seconds of each part of the workload. Its first run only fills the caches."""
        workload = "" if self.command else " ".join(names)
        if workload not in self.longest:
            self._timed(workload, variables, names)
        return self._timed(workload, variables, names)

    def _timed(self, workload: str, variables: Mapping[str, str], names: Sequence[str]) -> dict[str, float]:
        say(f"timing with {' '.join(map('='.join, variables.items())) or 'no change'}")
        started, left, longest = time.monotonic(), self._left(), self.longest.get(workload)
        limit = left if longest is None else min(left, _PATIENCE * longest + _GRACE)
        try:
            found = self._users(variables, limit) if self.command else self._ours(variables, names, limit)
        except UserError:
            self._left()
            raise
        self.longest[workload] = max(longest or 0, time.monotonic() - started)
        return found

    def _left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0 or self._is_alone():
            raise tune.OutOfTime
        return left

    def _is_alone(self) -> bool:
        return self.caller is not None and not os.path.exists(f"/proc/{self.caller}")

    def _validate(self, variables: Mapping[str, str]) -> dict[str, Any]:
        say("validating")
        result = validate_environment(self.python, (), "gpu", variables, self._left(), check_mode=True)
        if result["failed"]:
            self._left()
        return result

    def _ours(self, variables: Mapping[str, str], names: Sequence[str], limit: float) -> dict[str, float]:
        events, outcome = runner_for(self.python, "gpu", variables).run(*measure.PROGRAM, list(names), limit)
        found, devices = {}, measure.Recording(events).value("devices") or []
        for device in devices:
            timings, place = figures.timings(events, device["device"]), f" on {device['device']}" * (len(devices) > 1)
            size = timings.get("choose_sizes")
            if size and self.sizes.setdefault(device["device"], size) != size:
                raise UserError(
                    f"The speed of {device['device']} has changed so much that the times cannot be compared.",
                    "Tune with your own program: gfxlab tune -- python bench.py",
                )
            for name in (name for name in names if is_due(name, device)):
                if name not in timings:
                    errors = (each["error"] for each in events if "error" in each)
                    raise UserError(next(errors, f"Our measurement {name} {outcome.ending}."))
                found[name + place] = statistics.median(timings[name]["seconds"])
                if name == "convolution":
                    found[f"first convolution{place}"] = timings[name]["first"]
        if not found:
            raise UserError(f"PyTorch has measured nothing. {outcome.tail(3)}")
        return found

    def _users(self, variables: Mapping[str, str], limit: float) -> dict[str, float]:
        env, folder = runner_for(self.python, "gpu", variables).env, os.path.dirname(self.python)
        env["PATH"] = f"{folder}:{env.get('PATH', os.defpath)}"
        own = self.python.endswith(".exe") and shutil.which(f"{self.command[0]}.exe", path=f"{folder}:{folder}/Scripts")
        argv, started = [own or self.command[0], *self.command[1:]], time.monotonic()
        outcome = processes.run(argv, timeout=limit, env=env, cwd=self.chdir or Path.home(), give_up=self._is_alone)
        seconds = time.monotonic() - started
        processes.require(outcome, shlex.join(self.command), "Make it work with gfxlab run first.")
        return {"your program": float([seconds, *_OWN_TIME.findall(outcome.stdout)][-1])}


def _failing(result: Mapping[str, Any]) -> set[str]:
    failed = (each for each in result["checks"] if not (each["passed"] or each["skipped"]))
    ending = [result["status"].replace("_", " ")] if result["status"].endswith("_at_exit") else []
    return {*(f"{each['name']} in {each['dtype']}" for each in failed), *ending}


def tune_environment(
    python: str,
    candidates: Sequence[Mapping[str, Any]],
    command: Sequence[str],
    chdir: str | None,
    timeout: float,
    caller: int | None,
    *,
    check_mode: bool,
) -> dict[str, Any]:
    """Return the variables that are worth keeping, and what became of each candidate."""
    if check_mode:
        lines = [f"{'Would try':13}{each['variable']}={each['value']}" for each in candidates]
        return {"changed": False, "variables": {}, "trials": [], "lines": lines}
    trials = Trials(python, command, chdir, time.monotonic() + timeout, caller)
    try:
        trials.begin()
    except tune.OutOfTime:
        raise UserError("The time limit was reached before anything was tried.", "Raise rocm_tune_timeout.") from None
    variables, rows = tune.Tuner(trials.trial, trials.fault).choose(candidates)
    if rows and all(each["outcome"] == "not_tried" for each in rows):
        remedy = (
            f"Raise rocm_tune_timeout, or shorten the workload: it runs up to {2 * tune.ROUNDS} times for a setting."
        )
        raise UserError("The time limit was reached before one setting was judged.", remedy)
    ending = "gfxlab rollback undoes this." if variables else "Nothing was changed."
    return {"changed": False, "variables": variables, "trials": rows, "lines": [*tune.lines(rows), ending]}
