"""What a long task is doing. A module adds lines to a file, and the controller shows the last one."""

from __future__ import annotations

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from .owned.rule import remove_scratch

PROGRESS_OPTION = {"type": "path"}
_PAUSE, _WINDOW = 0.5, 10  # seconds between lines, and those over which the speed is taken
_streams: list[IO[bytes]] = []


@contextlib.contextmanager
def reporting(path: str | None) -> Iterator[None]:
    """Send progress lines to a new file during the block; go on if it cannot be made. Call it before leaving root."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            if path:
                _streams.append(stack.enter_context(open(path, "xb", buffering=0)))
                stack.callback(_streams.clear)
                stack.callback(remove_scratch, Path(path))
        yield


def say(text: str) -> None:
    for stream in _streams:
        with contextlib.suppress(OSError):
            stream.write(f"{text}\n".encode())


def amount(size: float) -> str:
    return f"{size / 1e9:.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB" if size >= 1e5 else f"{size / 1e3:.0f} kB"


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


@contextlib.contextmanager
def watching(sizes: Callable[[], Mapping[Path, int]], then: str) -> Iterator[None]:
    """Report the progress of files that another program downloads, first into the folder "partial" as apt does."""
    files, meter, ended = sizes() if _streams else {}, Meter(), threading.Event()
    seen = dict.fromkeys(files, 0)

    def watch() -> None:
        while seen != files and not ended.wait(_PAUSE):
            for path, size in files.items():
                for each in (path.parent / "partial" / path.name, path):
                    with contextlib.suppress(OSError):
                        before, seen[path] = seen[path], min(each.stat().st_size, size)
                        meter.update(path.name, seen[path], size, max(seen[path] - before, 0))
        say(then)

    for path, size in files.items():
        meter.update(path.name, 0, size)
    (watcher := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


class Meter:
    """The progress of one task's downloads, which may run in parallel."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[int, int]] = {}
        self._received = 0  # in this run. What an earlier one has left is no part of the speed
        self._samples = deque([(0.0, 0)], maxlen=int(_WINDOW / _PAUSE))
        self._lock = threading.Lock()

    def update(self, name: str, done: int, size: int, received: int = 0) -> None:
        with self._lock:
            self._files[name] = (done, max(done, size))
            self._received += received
            if received and (now := time.monotonic()) - self._samples[-1][0] >= _PAUSE:
                if not self._samples[0][0]:
                    self._samples.clear()
                self._samples.append((now, self._received))
                say(self._line())

    def _line(self) -> str:
        """Return the progress line. It ends with the file that has most left, so a narrow terminal cuts only that."""
        done, total = map(sum, zip(*self._files.values(), strict=True))
        name = max(self._files, key=lambda each: self._files[each][1] - self._files[each][0])
        (began, before), (now, after) = self._samples[0], self._samples[-1]
        speed = (after - before) / (now - began) if now > began else 0
        pace = f"{amount(speed)}/s, {clock((total - done) / speed)} left, " if speed else ""
        return f"{amount(done)} of {amount(total)}, {pace}{name}"
