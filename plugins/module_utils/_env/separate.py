"""Give an environment its own copy of each file that a person may edit.

uv and conda install a file as a hard link into their cache. An edit would then reach every environment that has it.
"""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from .._base import fileio
from .._base.owned import rule
from .._formats import undo

_LARGE = 2**20  # text beyond this is generated, such as ROCm's tables of kernels
_NOT_ITS_OWN = (undo.FOLDER, rule.SAVED, "conda-meta", "pkgs", "envs")  # the last two are those of a base environment


def separate(prefix: Path) -> None:
    """Replace hard-linked text files with copies. Keep a link to the open step: it shows the file is unchanged."""
    prefix = Path(os.path.realpath(prefix))
    if (prefix / "Scripts/python.exe").exists():  # a venv on Windows, where only pip installs; its drive is slow
        return
    kept = undo.steps(prefix)[-1] / "files" if undo.is_open(prefix) else None
    for path in _candidates(prefix):
        with contextlib.suppress(PermissionError, FileNotFoundError):
            status = os.lstat(path)
            if status.st_nlink == 1 or not stat.S_ISREG(status.st_mode) or not _is_text(path, status.st_size):
                continue
            if not (kept and status.st_nlink == 2 and is_same_file(path, kept / os.path.relpath(path, prefix))):
                fileio.copy(Path(path), Path(path), prefix / undo.DRAFT)
    rule.remove_if_empty([prefix / undo.FOLDER])


def is_same_file(one: str | Path, other: Path) -> bool:
    try:
        return os.path.samestat(os.lstat(one), os.lstat(other))
    except OSError:
        return False


def _candidates(prefix: Path) -> Iterator[str]:
    """Yield the files that a person may edit. Skip bytecode, and the lists by which a step knows its packages."""
    for folder, inner, names in os.walk(prefix):
        skipped = _NOT_ITS_OWN if folder == str(prefix) else ("__pycache__",)
        inner[:] = [name for name in inner if name not in skipped]
        yield from (f"{folder}/{name}" for name in names if name != "RECORD")


def _is_text(path: str, size: int) -> bool:
    if path.endswith(".py") or size > _LARGE:
        return path.endswith(".py")
    with open(path, "rb") as stream:
        return b"\0" not in stream.read(1024)
