"""Disk space for one install. /tmp is often a RAM disk that is too small for a ROCm wheel."""

from __future__ import annotations

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from .owned import rule

USER_CACHE = ".cache/gfxlab-rocm"
SYSTEM_CACHE = Path("/var/cache/gfxlab-rocm")


@contextlib.contextmanager
def workspace(cache: Path | None = None) -> Iterator[Path]:
    """Yield an empty temporary folder, under a lock: a download goes on after Ctrl-C, and the next run must wait."""
    cache = cache or Path.home() / USER_CACHE
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        folder = cache / "tmp"
        rule.remove_scratch(folder)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            rule.remove_scratch(folder)
        rule.remove_scratch(downloads(folder))


def downloads(scratch: Path) -> Path:
    """Return the folder for downloads, beside a workspace. It stays after a failure, so the next run can resume."""
    return scratch.with_name("downloads")


def clear(cache: Path) -> None:
    """Delete a cache's temporary files, downloads and lock. Leave the rest: the launcher keeps its files there."""
    for name in ("tmp", "downloads"):
        rule.remove_scratch(cache / name)
    rule.remove(cache / "lock", rule.is_blank)
    rule.remove_if_empty([cache])
