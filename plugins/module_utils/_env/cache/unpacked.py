"""The wheels that uv has unpacked in the cache. Environments link to their binaries, so a change there reaches them."""

from __future__ import annotations

import glob
import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from ..._base.owned import rule
from ..._formats import cache
from ..._observe.env.contents import distributions
from .store import Store

FOLDER = "unpacked"


def drop_changed(store: Store, names: Collection[str]) -> None:
    """Delete these packages' unpacked wheels if edited, so uv unpacks them again. Environments keep their edits."""
    for path, known in list(store.notes["unpacked"].items()):
        if known["name"] in names and _measure(store.folder / path)[1] != known["stamp"]:
            drop(store, path)


def drop(store: Store, path: str) -> None:
    """Delete an unpacked wheel, and the link and files that uv finds it by: uv does not check that it still exists."""
    for pattern in ("wheels-v*/*/*/*/*", "sdists-v*/*/*/*/*", "sdists-v*/*/*/*/*/*/*"):
        for link in list(filter(Path.is_symlink, store.folder.glob(f"{FOLDER}/{pattern}"))):
            if link.readlink().name == Path(path).name:
                for each in list(link.parent.glob(f"{glob.escape(link.name)}*")):
                    rule.remove(each, os.path.lexists)
    rule.remove_scratch(store.folder / path)
    del store.notes["unpacked"][path]


def note_new(store: Store) -> None:
    for folder in store.folder.glob(f"{FOLDER}/archive-v*/*"):
        if (path := str(folder.relative_to(store.folder))) not in store.notes["unpacked"]:
            for name, found in distributions(folder).items():
                size, stamp = _measure(folder)
                store.notes["unpacked"][path] = cache.Unpacked(name=name, version=found.version, size=size, stamp=stamp)


def _measure(folder: Path) -> tuple[int, str]:
    paths = sorted(os.path.join(inner, name) for inner, _folders, names in os.walk(folder) for name in names)
    rows = [(status.st_size, status.st_mtime_ns, status.st_mode, status.st_uid) for status in map(os.lstat, paths)]
    return sum(row[0] for row in rows), hashlib.sha256(repr(rows).encode()).hexdigest()[: cache.SHORT]
