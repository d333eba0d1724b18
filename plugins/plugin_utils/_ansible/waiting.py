"""What the user sees during a long task: one line that changes on a terminal, and a line now and then in a log."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence

from ansible.utils.display import Display

from ...module_utils._base.progress import clock

_FIRST, _ON_TERMINAL, _IN_LOG = 1.0, 0.5, 15  # seconds before the first line, and between lines
_CLEAR = "\r\x1b[K"


class Waiting:
    def __init__(self, host: str, task: str, company: int) -> None:
        """Choose how to show progress. ``company`` counts the hosts: several print whole lines, and less often."""
        self._start, self._task = f"{host} | working: " if company > 1 else "working: ", task
        self._in_place = company == 1 and terminal_width() > 0
        self.pause = _ON_TERMINAL if self._in_place else _IN_LOG * company**0.5
        self._began, self._due = time.monotonic(), _FIRST

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def show(self, detail: Callable[[], str]) -> None:
        if self.elapsed < self._due:
            return
        self._due, said, display = self.elapsed + self.pause, detail(), Display()
        line = f"{self._start}{self._task} ({clock(self.elapsed)}){f': {said}' if said else ''}"
        if not self._in_place:
            display.display(line, stderr=True)
            return
        width = terminal_width() - 1
        if len(line) > width and said:  # the figures matter more than the task's name
            line = f"{self._task.partition(', ')[0] if self._task.startswith('step ') else 'working'}: {said}"
        display.display(_CLEAR + line[:width], stderr=True, screen_only=True, newline=False)

    def end(self) -> None:
        if self._in_place and self._due > _FIRST:
            Display().display(_CLEAR, stderr=True, screen_only=True, newline=False)


def step_of(own: Sequence[str], planned: Sequence[str]) -> str:
    """Return "step 2 of 5, " for a task of setup. ``own`` are the task's roles, ``planned`` all that setup runs."""
    role = next((name for name in own if name in planned), None)
    return f"step {planned.index(role) + 1} of {len(planned)}, " if role and "rocm_setup" in own else ""


def terminal_width() -> int:
    """Return the terminal width of ansible-playbook's stderr, or 0. A task's own process may have no terminal."""
    try:
        handle = os.open(f"/proc/{os.getppid()}/fd/2", os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
    except OSError:
        return 0
    try:
        return (os.get_terminal_size(handle).columns or 80) if os.environ.get("TERM") != "dumb" else 0
    except OSError:
        return 0
    finally:
        os.close(handle)
