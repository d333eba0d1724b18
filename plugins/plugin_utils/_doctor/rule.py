"""The form of a rule: one cause, how it shows, and what to do about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...module_utils._base.findings import Severity
from .case import Case
from .repairs import Repair


@dataclass(frozen=True)
class Trace:
    """What a cause has left on the host."""

    evidence: str
    repairs: Iterable[Repair] = ()
    weak: bool = False  # healthy hosts have it too, so it counts only beside a message that fits


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Where the planner has a finding of the same id, that is a trace too, and its remedy is the one shown."""

    id: str
    severity: Severity = "blocker"
    where: str = ""  # wsl or native, if it concerns only one
    summary: str
    remedy: str
    confirm: str
    traces: Callable[[Case], Iterable[Trace]] = lambda case: ()
    needs_gpu: bool = True  # false if the traces matter on any machine
    signs: tuple[str, ...] = ()  # messages that point to this cause; see signs.py
    symptoms: tuple[str, ...] = ()  # messages that it shares with other causes
    beside: str = ""  # the signs count only in a log that has this one as well
