"""Ways to show that a file is as we, or an installer that we ran, left it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from .rule import Proof

_CHUNK = 2**20


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as stream:
        while chunk := stream.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


def fingerprint(path: Path) -> str:
    """Return a link's target or a file's checksum. Return "" for anything else, such as a pipe or a socket."""
    return f"-> {os.readlink(path)}" if path.is_symlink() else sha256_of(path) if path.is_file() else ""


def has_fingerprint(known: Collection[str]) -> Proof:
    return lambda path: fingerprint(path) in known


def as_listed(listed_at: float, sha256: str | None = None) -> Proof:
    """Return a proof that a file has not changed since its package's list of files was written, at ``listed_at``.

    A file that nothing has touched since is not read: ROCm is 15 GB. Without a checksum, only its time is checked.
    """

    def proof(path: Path) -> bool:
        status = path.lstat()
        if sha256 is None:
            return status.st_mtime <= listed_at
        return max(status.st_ctime, status.st_mtime) < listed_at or fingerprint(path) == sha256

    return proof


def is_start_of(whole: Path) -> Proof:
    """Return a proof that a file is a copy of ``whole`` or of its first part, so that deleting it loses nothing."""

    def proof(path: Path) -> bool:
        if path.is_symlink() or whole.is_symlink():
            return os.readlink(path) == os.readlink(whole)
        if not (path.is_file() and whole.is_file()):
            return False
        with open(path, "rb") as part, open(whole, "rb") as other:
            return all(chunk == other.read(len(chunk)) for chunk in iter(lambda: part.read(_CHUNK), b""))

    return proof
