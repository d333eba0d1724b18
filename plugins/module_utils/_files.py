"""Replace a user's file safely, also on a Windows drive."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
import time
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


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
        draft.unlink(missing_ok=True)


def ensure_texts(wanted: Mapping[Path, str], *, check_mode: bool) -> dict[str, Any]:
    """Files that are ours alone. An empty text removes one, and one that begins with ``#!`` is made a program."""
    diffs = []
    for path, text in wanted.items():
        old = path.read_text("utf-8", "replace") if path.exists() else ""
        if text == old:
            continue
        diffs.append({"before_header": str(path), "after_header": str(path), "before": old, "after": text})
        if check_mode:
            continue
        if text:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace(path, text.encode(), 0o777 if text.startswith("#!") else 0o666)
        else:
            path.unlink()
    return {"changed": bool(diffs), "diff": diffs}


def back_up(path: Path) -> Path:
    """Copy a file to a new name beside it. The name has no colon, which Windows forbids."""
    stem = f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}{f'-{n}' if n else ''}.bak") for n in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    _create(backup, path.read_bytes(), like=path)
    return backup


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):  # the innermost first
        with contextlib.suppress(OSError):
            folder.rmdir()


def _create(path: Path, content: bytes, *, like: Path, mode: int = 0o666) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        with contextlib.suppress(OSError):  # there is no old file, or the file system has no modes and owners
            old = like.stat()
            os.fchmod(stream.fileno(), stat.S_IMODE(old.st_mode))
            os.fchown(stream.fileno(), old.st_uid, old.st_gid)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
