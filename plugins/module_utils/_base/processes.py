"""Run a child process under a time limit that holds even when the child cannot be killed.

On WSL, a process that has touched the GPU can stay in uninterruptible sleep, where SIGKILL does nothing.
``subprocess.run`` and ``AnsibleModule.run_command`` would wait for it, or for its pipes, for ever. So output goes to
files, and a child that survives being killed is left behind.
"""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import UserError, redact

OUTPUT_LIMIT = 4 * 1024 * 1024
_KILL_GRACE = 3.0
_CANNOT_START = 127
_AWAITS_LOCK = re.compile("Waiting for (cache lock|process with pid)")  # apt and dnf
FIX = "Fix the error below, then run the command again."


@dataclass(frozen=True)
class Outcome:
    returncode: int | None  # negative for a signal; None for a child that was left behind
    stdout: str = ""
    stderr: str = ""
    timed_out: bool = False

    @property
    def ok(self) -> bool:
        return self.returncode == 0

    @property
    def ending(self) -> str:
        if self.timed_out or self.returncode is None:
            return "did not finish in time"
        if self.returncode < 0:
            return f"was killed by signal {-self.returncode} ({signal.strsignal(-self.returncode)})"
        return f"exited with status {self.returncode}"

    def tail(self, lines: int = 15) -> str:
        """Return the last lines of the output, with passwords hidden."""
        text = f"{self.stdout}\n{self.stderr}"
        return redact("\n".join([line[:500] for line in text.splitlines() if line.strip()][-lines:]))


def run(
    argv: Sequence[str],
    *,
    timeout: float,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
    give_up: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Run a command until it ends, the time is up or ``give_up`` says so. Never raises."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            child = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=env, cwd=cwd, start_new_session=True
            )
        except OSError as error:
            return Outcome(_CANNOT_START, stderr=str(error))
        deadline = time.monotonic() + timeout
        try:
            while child.poll() is None and time.monotonic() < deadline and not give_up():
                _wait(child, 0.25)
        finally:
            timed_out = child.poll() is None
            if timed_out:
                with contextlib.suppress(OSError):
                    _kill(child)
                _wait(child, _KILL_GRACE)
        return Outcome(child.returncode, _read_end(stdout), _read_end(stderr), timed_out)


def require(outcome: Outcome, what: str, remedy: str = FIX) -> Outcome:
    """Return the outcome if the command succeeded. Otherwise raise an error with what it printed."""
    if not outcome.ok:
        raise UserError(f"{what} {outcome.ending}.", remedy, output=outcome.tail())
    return outcome


def require_download(outcome: Outcome, what: str, remedy: str = FIX) -> Outcome:
    """Return the outcome of a download, or raise as ``require`` does. After a timeout, name rocm_download_timeout."""
    if outcome.timed_out and _AWAITS_LOCK.search(outcome.tail(1)):
        remedy = "Wait until the other program has finished, and run the command again."
    elif outcome.timed_out:
        remedy = "Check the network, or raise rocm_download_timeout. Then run the command again."
        raise UserError(f"{what} {outcome.ending}.", remedy, id="download_stalled", output=outcome.tail())
    return require(outcome, what, remedy)


def _kill(child: subprocess.Popen[bytes]) -> None:
    if os.name == "nt":  # rocm-check runs there too
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        child.kill()
    else:
        os.killpg(child.pid, signal.SIGKILL)


def _wait(child: subprocess.Popen[bytes], seconds: float) -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)


def _read_end(stream: IO[bytes]) -> str:
    stream.seek(max(0, os.fstat(stream.fileno()).st_size - OUTPUT_LIMIT))
    return stream.read(OUTPUT_LIMIT).decode("utf-8", "replace")
