"""Things that are slow to make are made once, under a name that changes with their recipe."""

import fcntl
import functools
import inspect
import os
import shutil
import subprocess
import time
from pathlib import Path

from tools.launcher.workspace import CACHE, digest, say

HERE = Path(__file__).parent
STANDINS = HERE / "standins"
FOLDER = CACHE / "lab"


def sh(*argv, **options):
    """Run a command and return what it printed; on failure, raise with that."""
    done = subprocess.run([str(part) for part in argv], capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, argv))} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def write(path, content, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    path.chmod(mode)
    return path


def _was_used_today(folder):
    mark = folder / ".complete"
    return mark.exists() and time.time() - mark.stat().st_mtime < 24 * 3600


def cached(inputs=lambda: ()):
    """Turn ``build(folder, *arguments)`` into a function that returns the built folder."""

    def decorate(build):
        @functools.cache
        def folder_for(*arguments):
            stem = "-".join([build.__name__, *arguments]).replace("=", "-")  # env would take the path for a variable
            folder = FOLDER / f"{stem}.{digest(inspect.getsource(build), inputs())}"
            FOLDER.mkdir(parents=True, exist_ok=True)
            with open(FOLDER / f"{stem}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not (folder / ".complete").exists():
                    say(f"lab: preparing {stem}")
                    for other in FOLDER.glob(f"{stem}.{'?' * 12}"):
                        if not _was_used_today(other):  # another checkout may be running on it
                            shutil.rmtree(other)
                    umask = os.umask(0o022)
                    try:
                        folder.mkdir()
                        build(folder, *arguments)
                    finally:
                        os.umask(umask)
                (folder / ".complete").touch()
            return folder

        return folder_for

    return decorate
