"""The record of what the collection has changed on a host: one for the system, and one for each user.

It is written before each change, so that an interrupted run can be undone too.
docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import contextlib
import copy
import fcntl
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError

SCHEMA = 1
SYSTEM_RECORD = "/var/lib/gfxlab-rocm/record.json"
USER_RECORD = ".local/state/gfxlab-rocm/record.json"
KEPT = "kept.json"  # beside it, and in the same format: the environments that uninstall has left for their packages
Record = dict[str, Any]
_EMPTY: Record = {
    "schema": SCHEMA,
    **{name: {} for name in ("files", "shortcuts", "environments", "windows_variables", "windows_files", "gpus")},
    **{name: [] for name in ("folders", "links", "condas", "images", "members", "groups", "packages", "removed")},
    **{name: [] for name in ("windows_swaps", "condas_with_receipts")},
}


def empty() -> Record:
    return copy.deepcopy(_EMPTY)


def location(*, system: bool) -> Path:
    return Path(SYSTEM_RECORD) if system else Path.home() / USER_RECORD


def read(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else _EMPTY
        is_newer = stored["schema"] > SCHEMA
    except (ValueError, LookupError, TypeError):
        remedy = "Restore it from a backup. Or move it away: uninstall then cannot remove what it listed."
        raise UserError(f"{path} is damaged.", remedy) from None
    if is_newer:
        raise UserError(f"{path} was written by a newer release of the collection. Update the collection.")
    record = copy.deepcopy({**_EMPTY, **stored})
    record["environments"] = {_as_used(name): entry for name, entry in record["environments"].items()}
    record["files"] = {_as_used(name): entry for name, entry in record["files"].items()}
    return {**record, **{key: list(map(_as_used, record[key])) for key in ("links", "folders")}}


def _as_used(path: str) -> str:
    """Expand $USER and ~ in a recorded path, unless it exists as written. Release 0.1.0 recorded paths unexpanded."""
    return path if os.path.lexists(path) else os.path.expanduser(os.path.expandvars(path))


def of_user() -> Record:
    """Return the user's record, together with what an uninstall has left."""
    record = read(location(system=False))
    put_in(record, read(location(system=False).with_name(KEPT)))
    return record


def put_in(record: Record, part: Record) -> None:
    for key, items in part.items():
        if isinstance(items, dict):
            record[key] = {**record.get(key, {}), **items}
        elif isinstance(items, list):
            add(record.setdefault(key, []), *items)


def take_out(record: Record, part: Record) -> None:
    for key, items in record.items():
        if isinstance(items, dict):
            record[key] = {name: entry for name, entry in items.items() if name not in part.get(key, ())}
        elif isinstance(items, list):
            record[key] = [item for item in items if item not in part.get(key, ())]


def missing_folders(path: Path) -> list[str]:
    """Return the parent folders of a path that do not exist yet."""
    return [str(folder) for folder in path.parents if not os.path.lexists(folder)]


def add(items: list[Any], *more: Any) -> None:
    for item in more:
        if item not in items:
            items.append(item)


@contextlib.contextmanager
def editing(path: Path) -> Iterator[Record]:
    """Lock and yield the record, then save any change. Only its owner may read it: it holds old apt sources."""
    made = missing_folders(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        record = read(path)
        before = copy.deepcopy(record)
        add(record["folders"], *made)
        yield record
        if record != before:
            fileio.replace(path, json.dumps(record, indent=1).encode() + b"\n", mode=0o600)
    finally:
        os.close(lock)
