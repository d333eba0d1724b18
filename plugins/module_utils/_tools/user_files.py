"""Edit a file of the user's: recorded for uninstall, backed up and replaced whole."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError
from .._record.files import require_small
from .._record.note import note


def read(path: Path) -> str:
    require_small(path)
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""


def edit(path: Path, change: Callable[[str], str], *, check_mode: bool, block: bool = False) -> dict[str, Any]:
    """``block`` says that the change is a marked block, which can be taken out after other edits too."""
    old = read(path)
    try:
        text = change(old)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return write(path, text, check_mode=check_mode, block=block)


def write(path: Path, text: str, *, check_mode: bool, block: bool = False) -> dict[str, Any]:
    old, data = read(path), text.encode("utf-8", "surrogateescape")
    result: dict[str, Any] = {"changed": text != old, "diff": fileio.diff(path, old, text)}
    if text != old and not check_mode:
        note([{"kind": "file", "path": str(path), "content": text, "block": block}], system=False, check_mode=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            result["backup_file"] = str(fileio.back_up(path))
        fileio.replace(path, data)
    return result
