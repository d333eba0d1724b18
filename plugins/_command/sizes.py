"""The disk space of an environment. Counting takes long, so the result is kept until the environment changes."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path

from ..module_utils._base import fileio
from ..module_utils._base.owned import rule
from ..module_utils._base.workspace import USER_CACHE
from ..module_utils._formats import undo
from ..module_utils._observe.census import count
from ..module_utils._observe.env import versions
from ..module_utils._observe.env.contents import read_text, site_packages
from ..module_utils._observe.env.listing import APPS


def of(path: str) -> int:
    """Return the bytes in an environment and its kept versions. A file with several names counts once."""
    prefix, store, file = Path(path).resolve(), versions.store(Path(path)), _file()
    marks = (
        store,
        prefix,
        site_packages(prefix) or prefix,
        *(prefix / name for name in ("conda-meta", APPS, undo.FOLDER)),
    )
    state, notes = [each.stat().st_mtime_ns for each in marks if os.path.exists(each)], {}
    with contextlib.suppress(ValueError, LookupError, TypeError):
        notes = dict(json.loads(read_text(file)))
        if notes[path]["state"] == state:
            return int(notes[path]["size"])
    size = count([prefix, store]) or 0
    notes = {
        **{name: note for name, note in notes.items() if os.path.exists(name)},
        path: {"state": state, "size": size},
    }
    with contextlib.suppress(OSError):
        fileio.replace(file, json.dumps(notes).encode())
    return size


def forget() -> None:
    """Delete the kept results, so that an uninstall leaves none."""
    rule.remove(_file(), lambda path: all("size" in note for note in json.loads(path.read_bytes()).values()))
    rule.remove_if_empty([_file().parent])


def _file() -> Path:
    return Path.home() / USER_CACHE / "sizes.json"
