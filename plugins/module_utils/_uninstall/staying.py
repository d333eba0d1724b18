"""What setup has made beside the environments, so that an uninstall of a part can name the rest."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._base.errors import UserError
from .._formats import record_file, wish_file
from .._formats.cache import FOLDER
from .._observe.env.contents import read_text
from .._observe.homes import Home


def observe(homes: Sequence[Home]) -> dict[str, Any]:
    """Return the things of the ``system``, and those of the ``users`` by their names."""
    return {"system": _of_system(), "users": {home.owner: _of_user(home) for home in homes if home.records}}


def _of_system() -> list[str]:
    path = record_file.location(system=True)
    try:
        record = record_file.read(path)
    except (UserError, OSError):  # only root may read it
        things = (wish["thing"] for wish in wish_file.parse(read_text(Path(wish_file.PATH))) if wish["is_ours"])
        return [*things, "the system packages and sources that setup has added (--become names them)"]
    return [
        *([f"the packages {', '.join(sorted(record['packages']))}"] if record["packages"] else []),
        *(f"{user} in {group}" for user, group in record["members"]),
        *(f"the group {group}" for group in record["groups"]),
        *filter(os.path.lexists, record["files"]),
    ]


def _of_user(home: Home) -> list[str]:
    found = [f"the wheel cache in {home.path / FOLDER}"] if os.path.isdir(home.path / FOLDER) else []
    with contextlib.suppress(UserError, OSError, AttributeError, TypeError):
        found += filter(os.path.isdir, record_file.read(home.records[0])["condas"])
    return found
