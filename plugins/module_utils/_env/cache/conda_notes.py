"""Record which folders of conda's cache a request has used. While they exist, conda needs no network for it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..._base.download import checksum_error
from ..._formats.cache import request_key
from ..._observe.env.contents import conda_records
from .store import Store


def may_suffice(specs: Sequence[str], channels: Sequence[str]) -> bool:
    """Tell whether to try conda offline: the request's cached folders are all there, or it names exact builds."""
    folders = Store().notes["conda"].get(request_key(specs, *channels))
    is_lock = all(re.fullmatch(r"[\w.-]+=[\w.+!]+=[\w.+]+", spec) for spec in specs)
    return is_lock or bool(folders and all(map(os.path.isdir, folders)))


def note(prefix: Path, specs: Sequence[str], channels: Sequence[str]) -> None:
    """Record the cache folders that the environment uses, for this request and for the one that a clone would make."""
    records, store = [each for each in conda_records(prefix) if "build" in each], Store()
    folders = [(each.get("link") or {}).get("source") or "" for each in records]
    for request in (specs, [f"{each['name']}={each['version']}={each['build']}" for each in records]):
        store.notes["conda"][request_key(request, *channels)] = folders
    store.save()


def require_locked(prefix: Path, checksums: Mapping[str, str]) -> None:
    """Raise an error if a package's checksum differs from the lock's. conda checks only against the channel."""
    for record in conda_records(prefix) if checksums else ():
        if (wanted := checksums.get(record.get("fn", ""))) and record.get("sha256", wanted) != wanted:
            remedy = f"It is not the file that the lock was made with. Check the mirror, and remove {prefix}."
            raise checksum_error(record["fn"], record["sha256"], wanted, remedy)
