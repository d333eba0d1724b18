"""Room on disk for one install. /tmp is often a RAM disk that a ROCm wheel overflows."""

from __future__ import annotations

import contextlib
import fcntl
import shutil
from collections.abc import Iterator
from pathlib import Path

USER_CACHE = ".cache/gfxlab-rocm"
SYSTEM_CACHE = Path("/var/cache/gfxlab-rocm")


@contextlib.contextmanager
def workspace(cache: Path | None = None) -> Iterator[Path]:
    """An empty folder, held by one run at a time: a download outlives Ctrl-C, and the next run waits for it."""
    cache = cache or Path.home() / USER_CACHE
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        folder = cache / "tmp"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(downloads(folder), ignore_errors=True)


def downloads(scratch: Path) -> Path:
    """Beside a workspace. It outlasts a failure, so that the next run can resume."""
    return scratch.with_name("downloads")


def clear(cache: Path) -> None:
    """The launcher keeps its own files in the user's cache."""
    for name in ("tmp", "downloads"):
        shutil.rmtree(cache / name, ignore_errors=True)
    (cache / "lock").unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        cache.rmdir()
