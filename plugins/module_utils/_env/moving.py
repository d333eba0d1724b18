"""Versions of an environment on Windows, which cannot follow a link that WSL has made. So the folders trade places.

The current version is the folder itself, and the others are numbered as on Linux. Windows' Python runs from any folder.
Only the files that name their folder, such as pip's launchers, have to be rewritten, and only once: for the folder that
they will be used in.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from .._base import fileio
from .._base.errors import UserError
from .._base.owned import rule
from .._base.owned.receipts import Receipts
from .._observe.env import versions
from .._observe.env.contents import conda_records, installed, windows_python
from .._record.note import note


def applies_to(path: Path) -> bool:
    return any(map(windows_python, (path, *(versions.store(path) / name for name in versions.numbers(path)))))


def exchange(path: Path, new: Path, *, is_rollback: bool) -> Path | None:
    """Make ``new`` the current version. Return where the old one is; None if a killed run left no current one."""
    _rewrite(new)
    old = new.with_name(str(int(versions.numbers(path)[-1]) + 1)) if os.path.lexists(path) else None
    if old:
        note([{"kind": "environment", "path": str(old), "link": str(path)}], system=False, check_mode=False)
        _rename(path, old, path)
    mark, previous = new.with_name("previous"), versions.previous(path)
    try:
        if old and not is_rollback:
            rule.point(mark, old.name)
        _rename(new, path, path)
    except (UserError, OSError):
        if old:
            _rename(old, path, path)
        if previous:
            rule.point(mark, previous)
        raise
    return old


def _rename(folder: Path, target: Path, path: Path) -> None:
    try:
        rule.rename(folder, target)
    except PermissionError:
        raise UserError(
            f"Windows cannot move {folder} while it is in use, so the version of {path} was not changed.",
            "Close the programs, notebooks and terminals that use it, then run the command again.",
            id="env_in_use",
        ) from None


def _rewrite(version: Path) -> None:
    """Replace the version's numbered path with the environment's path in its files, in Linux, Windows and URL form."""
    ending = re.compile(rf"{re.escape(versions.SUFFIX)}(\\\\|\\|/){version.name}(?![0-9])".encode())
    own, lists = Receipts(version), [*version.glob("conda-meta/*.json")]
    lists += filter(Path.is_file, (each.folder / "RECORD" for each in installed(version).values()))
    for path in filter(Path.is_file, dict.fromkeys(_with_path(version))):
        if (after := ending.sub(b"", before := path.read_bytes())) == before:
            continue
        if own.has(path):
            own.write({path: after})
        else:
            relist(lists, before, after)
            fileio.replace(path, after)


def _with_path(version: Path) -> Iterator[Path]:
    yield from version.glob("Scripts/*")
    yield from version.glob("Lib/site-packages/_gfxlab_rocm_*.pth")
    for each in (each for record in conda_records(version) for each in record.get("paths_data", {}).get("paths", ())):
        if each.get("sha256_in_prefix") != each.get("sha256"):
            yield version / each["_path"]


def relist(lists: list[Path], before: bytes, after: bytes) -> None:
    """Update a changed file's checksum in its package's lists. Keep their times, which are used to find later edits."""
    for path in lists:
        old = new = path.read_bytes()
        for was, now in zip(_checksums(before), _checksums(after), strict=True):
            new = new.replace(was, now)
        if new != old:
            status = path.stat()
            fileio.replace(path, new)
            with contextlib.suppress(PermissionError):
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _checksums(data: bytes) -> tuple[bytes, bytes]:
    """Return the data's checksum in two forms: as pip writes it, with the size, and as conda writes it."""
    digest = hashlib.sha256(data)
    return base64.urlsafe_b64encode(digest.digest()).rstrip(b"=") + b",%d" % len(data), digest.hexdigest().encode()
