"""Add files of ours to a package's metadata: the mark on the packs of kernels that we have installed, and others."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

from .._base import fileio
from .._formats import parts
from .._observe.env.build import Build
from .._observe.env.freeze import ORIGIN
from .._observe.env.packs import MARK, ours

_TEXT = b"gfxlab.rocm installed this pack, and removes it when no planned GPU needs it.\n"


def mark(build: Build, names: Iterable[str]) -> None:
    for name in filter(parts.kernels_in, set(names) - ours(build)):
        add_file(build.known[name].folder, MARK, _TEXT)


def mark_requested(folder: Path) -> None:
    """Mark a package that a line of the settings has brought. Installing it again by hand removes the mark."""
    if not is_marked(folder) and (folder / "RECORD").is_file():
        add_file(folder, MARK, b"gfxlab.rocm installed this package.\n")


def is_marked(folder: Path) -> bool:
    return (folder / MARK).is_file() or (folder / ORIGIN).is_file()


def forget_absent(build: Build, names: Iterable[str]) -> None:
    """Take the files that a fresh install lacks out of these packages' lists. Some wheels list more than they hold."""
    for name in names:
        if name in build.known and (gone := {f"{path},".encode() for path in build.lost(name)}):
            record = build.known[name].folder / "RECORD"
            rows = record.read_bytes().splitlines(keepends=True)
            fileio.replace(record, b"".join(row for row in rows if not row.startswith(tuple(gone))))


def add_file(folder: Path, name: str, content: bytes) -> None:
    """Add a file to a package's metadata and RECORD. Never write in place: a hard link may lead to the cache."""
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    start = f"{folder.name}/{name},".encode()
    rows = [row for row in (folder / "RECORD").read_bytes().splitlines() if row and not row.startswith(start)]
    rows.append(start + f"sha256={digest},{len(content)}".encode())
    fileio.replace(folder / "RECORD", b"".join(row + b"\r\n" for row in rows))
    fileio.replace(folder / name, content)
