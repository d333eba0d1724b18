"""The form of a rule: one cause, how it shows, and what to do about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...module_utils._base.findings import Severity
from .case import Case
from .log import Excerpt
from .repairs import Repair
from .scene import Scene

LINUX = "wsl native"
Clue = tuple[Excerpt, str]  # a line of the log, and what its values mean


@dataclass(frozen=True)
class Trace:
    """Evidence of a cause that was found on the host."""

    evidence: str
    repairs: Iterable[Repair] = ()
    weak: bool = False  # healthy hosts have it too, so it counts only beside a message that fits
    remedy: str = ""  # in place of the rule's
    subject: str = ""  # the package that it is about; a log that blames another does not confirm it


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One cause that doctor knows. A planner's finding with the same id counts as a trace, and gives the remedy."""

    id: str
    severity: Severity = "blocker"
    where: str = ""  # some of wsl, native and windows, if it does not concern all
    summary: str
    remedy: str
    confirm: str
    on_windows: str = ""  # the remedy there, if it is another
    advice: Callable[[Scene], str] = lambda scene: ""  # a remedy for these very values, if there is one

    traces: Callable[[Case], Iterable[Trace]] = lambda case: ()
    needs_gpu: bool = True  # false if the traces matter on any machine
    ruled_out: Callable[[Case], str] = lambda case: ""  # the fact by which the host does not have this fault

    signs: tuple[str, ...] = ()  # messages that point to this cause; see signs.py
    symptoms: tuple[str, ...] = ()  # messages that it shares with other causes
    beside: str = ""  # the signs count only in a log that has this one as well
    given: Callable[[Scene], object] = lambda scene: True  # ... and only if this is true
    reads: Callable[[Scene], Iterable[Clue]] = lambda scene: ()  # values in a log that show this cause
    subject: Callable[[Scene], str] = lambda scene: ""  # the package that the log blames
    is_blinding: bool = False  # its trace makes a healthy host show others, so it is then the only cause
    is_vague: bool = False  # it only names a symptom, so any cause comes before it
    is_silent: bool = False  # the program may go on with its work, though not as it should
    odds: int = 1  # as a guess from a symptom alone: 2 if it is a usual cause, 0 if it is not worth one

    def holds_in(self, platform: str) -> bool:
        """Tell whether the rule applies on this platform. Every rule applies if the platform is unknown."""
        return not (self.where and platform) or platform in self.where.split()


def uses_torch(scene: Scene) -> bool:
    return not scene.program
