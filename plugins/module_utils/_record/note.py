"""Write down how things are, before they are changed."""

from __future__ import annotations

import copy
import grp
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._base.workspace import USER_CACHE
from .._formats import record_file
from .._formats.record_file import Record, add, missing_folders
from .._observe.env import versions
from .._observe.env.contents import installed, is_unfinished
from . import files

Change = Mapping[str, Any]


def note(changes: Sequence[Change], *, system: bool, check_mode: bool) -> dict[str, Any]:
    path = record_file.location(system=system)
    before = record_file.read(path)
    planned = copy.deepcopy(before)
    for change in changes:
        KINDS[change["kind"]](planned, change)
    if planned != before and not check_mode:
        with record_file.editing(path) as record:
            for change in changes:
                KINDS[change["kind"]](record, change)
    return {"changed": planned != before}


def _environment(record: Record, change: Change) -> None:
    """Record an environment and its packages. A new one is ours; in any other, only what we add is ours."""
    prefix = Path(change["path"])
    known = {name: each.version for name, each in installed(prefix).items()}
    name, is_new = os.path.realpath(prefix), not (prefix.is_dir() and os.listdir(prefix))
    if name not in record["environments"] or not prefix.exists():
        record["environments"][name] = {"made": is_new, "before": known, "had_folder": prefix.is_dir()}
    _folders(record, prefix, prefix / "etc/conda/activate.d/-", prefix / "etc/conda/deactivate.d/-")
    if change.get("link"):
        add(record["links"], change["link"])
        add(record["folders"], str(versions.store(Path(change["link"]))))


def _conda(record: Record, change: Change) -> None:
    prefix = Path(change["path"])
    if not os.path.lexists(prefix) or is_unfinished(prefix):
        add(record["condas"], str(prefix))
        add(record["condas_with_receipts"], str(prefix))
        _folders(record, prefix)


def _folder(record: Record, change: Change) -> None:
    add(record["folders"], *missing_folders(Path(change["path"], "-")))


def _shortcut(record: Record, change: Change) -> None:
    add(record["folders"], *missing_folders(Path(change["path"])))
    record["shortcuts"][change["path"]] = change["target"]


def _image(record: Record, change: Change) -> None:
    _folders(record)
    add(record["images"], [change["engine"], change["name"]])


def _member(record: Record, change: Change) -> None:
    try:
        members = grp.getgrnam(change["group"]).gr_mem
    except KeyError:
        members = []
        add(record["groups"], change["group"])
    if change["user"] not in members:
        add(record["members"], [change["user"], change["group"]])


def _gpus(record: Record, change: Change) -> None:
    """Note an environment's GPUs under this host's name, since several hosts may share the home."""
    record["gpus"].setdefault(os.uname().nodename, {})[change["path"]] = change["gpus"]


def _folders(record: Record, *paths: Path) -> None:
    """Record the missing folders above these paths, and those that any install makes in the home."""
    for path in (*paths, Path.home() / USER_CACHE, Path.home() / ".conda/environments.txt"):
        add(record["folders"], *missing_folders(path))


KINDS: dict[str, Callable[[Record, Change], None]] = {
    "file": files.note,
    "environment": _environment,
    "conda": _conda,
    "folder": _folder,
    "shortcut": _shortcut,
    "image": _image,
    "member": _member,
    "gpus": _gpus,
}
