"""The notes on what a user's wheel cache holds. docs/reference/formats.md gives the format."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from .._base.workspace import USER_CACHE

SCHEMA = 1
FOLDER = f"{USER_CACHE}/wheels"
NOTES = "notes.json"
SHORT = 16  # digits of a checksum, where it only tells files apart


class File(TypedDict):
    url: str
    sha256: str
    size: int
    mtime_ns: int
    for_tools: bool  # uv, or something that a build needs, and so in no environment


class Unpacked(TypedDict):
    name: str
    version: str
    size: int
    stamp: str  # of its files' sizes, times, modes and owners


class Request(TypedDict):
    files: dict[str, int]  # sizes by path, also of those that have not arrived yet
    at: float  # when the index was asked


class Notes(TypedDict):
    schema: int
    files: dict[str, File]  # by their paths in the cache
    unpacked: dict[str, Unpacked]
    requests: dict[str, Request]  # by request_key
    conda: dict[str, list[str]]  # by request_key: the folders in conda's own cache that met it
    environments: list[str]


class RequestSizes(TypedDict):
    """The sizes of a request's files, in bytes."""

    missing: int
    unpacked: int  # 0 unless all of it is


class CacheFacts(TypedDict):
    downloads: int
    unpacked: int
    requests: dict[str, RequestSizes]
    checksums: str  # the starts of those of its files, with spaces between


NO_CACHE = CacheFacts(downloads=0, unpacked=0, requests={}, checksums="")


def read(folder: Path) -> Notes:
    """Return the cache's notes, or empty ones if they are missing, damaged or in another format."""
    empty = Notes(schema=SCHEMA, files={}, unpacked={}, requests={}, conda={}, environments=[])
    try:
        notes: Notes = json.loads((folder / NOTES).read_bytes())
        return notes if notes["schema"] == SCHEMA and set(empty) <= set(notes) else empty
    except (OSError, ValueError, LookupError, TypeError):
        return empty


def request_key(lines: Sequence[str], *where: str | None) -> str:
    """Return a request's key, shared by plan and modules. ``where`` is the index and Python, or conda's channels."""
    return hashlib.sha256(json.dumps([sorted(lines), [each or "" for each in where]]).encode()).hexdigest()[:SHORT]


def is_intact(path: Path, file: File) -> bool:
    """Tell whether a file still has its noted size and time. It is not read: the wheels of one build are 4 GB."""
    try:
        status = path.lstat()
    except OSError:
        return False
    return (status.st_size, status.st_mtime_ns) == (file["size"], file["mtime_ns"])
