"""Replace a user's file safely, also on a Windows drive."""

from __future__ import annotations

import contextlib
import difflib
import itertools
import os
import shutil
import stat
import time
import uuid
from pathlib import Path

from .owned.rule import remove_scratch


def replace(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a file whole or not at all, keeping its mode and owner, and any link that leads to it.

    ``mode`` is for a new file, less the umask.

    ``AnsibleModule.atomic_move`` fails on drvfs, where chmod and chown are refused for most users.
    """
    path = Path(os.path.realpath(path))
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        _create(draft, content, like=path, mode=mode)
        try:
            os.replace(draft, path)
        except PermissionError:  # Windows refuses to rename over a file that an editor holds open
            path.write_bytes(content)
    finally:
        remove_scratch(draft)


def copy(source: Path, target: Path, draft: Path) -> None:
    """Copy a file whole or not at all, with its mode and time. Copying a file onto itself breaks its hard links."""
    for path in (draft, target):
        path.parent.mkdir(parents=True, exist_ok=True)
    remove_scratch(draft)
    shutil.copyfile(source, draft)
    with contextlib.suppress(PermissionError):  # a Windows drive
        shutil.copystat(source, draft)
    os.replace(draft, target)


def diff(path: Path, before: str, after: str) -> dict[str, str]:
    """Return a diff with only the changed lines. The lines around them are the user's, and may hold passwords."""
    old, new = (text.encode("utf-8", "replace").decode().splitlines(keepends=True) for text in (before, after))
    changes = [each for each in difflib.SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]
    return {
        "before_header": str(path),
        "after_header": str(path),
        "before": "".join(line for each in changes for line in old[each[1] : each[2]]),
        "after": "".join(line for each in changes for line in new[each[3] : each[4]]),
    }


def back_up(path: Path) -> Path:
    """Copy a file to a new name beside it. The name has no colon, which Windows forbids."""
    stem = f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}{f'-{n}' if n else ''}.bak") for n in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    _create(backup, path.read_bytes(), like=path)
    return backup


def _create(path: Path, content: bytes, *, like: Path, mode: int = 0o666) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        with contextlib.suppress(OSError):  # there is no old file, or the file system has no modes and owners
            old = like.stat()
            os.fchmod(stream.fileno(), stat.S_IMODE(old.st_mode))
            os.fchown(stream.fileno(), old.st_uid, old.st_gid)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
