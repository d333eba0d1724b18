"""The environments that setup has made or equipped for the user who runs this."""

from __future__ import annotations

import os
from pathlib import Path

from ..._formats import record_file, saved_file
from . import versions
from .contents import is_unfinished, python_version


def paths() -> list[str]:
    """Return the paths of the user's environments that exist. Each is the path that stays the same across upgrades."""
    named = [*in_record(record_file.of_user()), *(str(each.env) for each in saved_file.every())]
    return sorted({os.path.realpath(path): path for path in named if exists(path)}.values())


def in_record(record: record_file.Record) -> list[str]:
    launchers = (os.path.dirname(name) for name in record["files"] if name.endswith("/run"))
    return [*map(versions.link_of, record["environments"]), *launchers, *record["links"]]


def exists(path: str) -> bool:
    """Tell whether the path holds a finished environment or a container. A path closed to this user counts as one."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    is_container = all(os.path.isfile(f"{path}/{name}") for name in ("run", "compose.yaml"))
    return is_container or bool(python_version(Path(path)) and not is_unfinished(Path(os.path.realpath(path))))
