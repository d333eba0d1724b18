"""Edit a file of the user's: recorded for uninstall, backed up and replaced whole."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import _files
from .._errors import UserError
from .._record.note import note


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""


def edit(path: Path, change: Callable[[str], str], *, check_mode: bool, block: bool = False) -> dict[str, Any]:
    """``block`` says that the change is a marked block, which can be taken out after other edits too."""
    try:
        text = change(read(path))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return write(path, text, check_mode=check_mode, block=block)


def write(path: Path, text: str, *, check_mode: bool, block: bool = False) -> dict[str, Any]:
    old, data = read(path), text.encode("utf-8", "surrogateescape")
    shown = [each.encode("utf-8", "replace").decode() for each in (old, text)]
    diff = {"before_header": str(path), "after_header": str(path), "before": shown[0], "after": shown[1]}
    result = {"changed": text != old, "diff": diff}
    if text != old and not check_mode:
        note([{"kind": "file", "path": str(path), "content": text, "block": block}], system=False, check_mode=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            result["backup_file"] = str(_files.back_up(path))
        _files.replace(path, data)
    return result
