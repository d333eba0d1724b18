"""MIOpen's caches of compiled kernels and tuning results."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..._base.host import Host
from ..._formats.inspection import Cache
from ..detect.observe import disk

_FOLDERS = {"MIOPEN_CUSTOM_CACHE_DIR": ".cache/miopen", "MIOPEN_USER_DB_PATH": ".config/miopen"}
_NETWORK = ("nfs", "nfs4", "cifs", "smb3", "lustre", "ceph", "beegfs", "gpfs")
_SECONDS_PER_DATABASE = 2


def problems(host: Host, home: str, variables: Mapping[str, str | None], *, as_owner: bool) -> Iterator[Cache]:
    for name, default in _FOLDERS.items():
        folder = variables.get(name) or f"{home}/{default}"
        if not host.exists(folder):
            continue
        paths = [folder, *host.glob(folder, "*"), *host.glob(folder, "*/*")]
        for path in paths:
            if path.endswith((".ukdb", ".udb")) and (error := _damage(host.path(path))):
                yield Cache(path=path, problem="damaged", detail=error)
        if as_owner and (locked := [path for path in paths if not os.access(host.path(path), os.W_OK)]):
            yield Cache(path=folder, problem="unwritable", detail=f"{locked[0]} cannot be written")
        if (kind := disk(host, folder)["type"]) in _NETWORK:
            yield Cache(path=folder, problem="shared", detail=f"on {kind}")


def _damage(database: Path) -> str | None:
    """Return what is wrong with a database, or None. Take no lock, make no file, and skip one that is being written."""
    if any(os.path.exists(f"{database}-{suffix}") for suffix in ("journal", "wal")):
        return None
    deadline = time.monotonic() + _SECONDS_PER_DATABASE
    try:
        with contextlib.closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:  # unreadable, or out of time
        return None
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if verdict == "ok" else "it fails SQLite's check"
