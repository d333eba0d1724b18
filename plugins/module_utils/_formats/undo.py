"""Where an environment keeps what a rollback needs. docs/reference/formats.md gives the format."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError

SCHEMA = 1
FOLDER = ".gfxlab-rocm-undo"
BEGUN, DONE = "before.json", "after.json"
RUNS = f"{FOLDER}/runs.json"
REDO = f"{FOLDER}/redo"  # a step that leads forward again, until a rollback has passed validation
HELD = f"{FOLDER}/held"  # copies of the user's files, while an installer runs
ADDING = f"{FOLDER}/adding"  # the packages from before an install that has not finished
DRAFT = f"{FOLDER}/draft"  # a copy that is not complete yet
UNNAMED_RUN = "0"  # that of a step from before runs had names. It sorts before every other


def steps(prefix: Path) -> list[Path]:
    """Return the folders of the changes that can be undone, oldest first. Each is named for its start time."""
    names = os.listdir(prefix / FOLDER) if os.access(prefix / FOLDER, os.R_OK | os.X_OK) else []
    folders = (prefix / FOLDER / name for name in sorted(filter(str.isdecimal, names), key=int))
    return [folder for folder in folders if os.path.exists(folder / BEGUN)]


def is_open(prefix: Path) -> bool:
    """Tell whether a run has begun a change and not finished it."""
    return any(not (step / DONE).exists() for step in steps(prefix)[-1:])


def write(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    fileio.replace(path, json.dumps({**content, "schema": SCHEMA}).encode())


def read(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        if content["schema"] > SCHEMA:
            raise UserError(f"{path} was written by a newer release of the collection. Update the collection.")
    except (ValueError, LookupError, TypeError):
        folder = next(each for each in path.parents if each.name == FOLDER)
        raise UserError(f"{path} is damaged.", f"Delete {folder}, and run again.") from None
    return content
