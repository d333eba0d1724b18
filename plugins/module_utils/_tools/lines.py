"""Turn lines of a user's file into comments."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError

_MARK = b"# disabled by gfxlab.rocm: "


def disable(path: Path, numbers: Collection[int], containing: str, *, shell: bool, check_mode: bool) -> dict[str, Any]:
    """Turn these lines into comments, after a backup. In a shell script, add ``:`` so that no ``if`` is left empty."""
    before = path.read_bytes()
    lines = before.split(b"\n")
    chosen = {number: line for number, line in enumerate(lines, 1) if number in numbers}
    if len(chosen) < len(set(numbers)) or not any(containing.encode() in line for line in chosen.values()):
        raise UserError(f"{path} does not have {containing} in those lines, so it was not changed. Check the file.")
    for number, line in chosen.items():
        if _MARK not in line:
            text = line.lstrip(b" \t")
            lines[number - 1] = line[: len(line) - len(text)] * shell + b": " * shell + _MARK + text
    after = b"\n".join(lines)
    diff = fileio.diff(path, *(data.decode("utf-8", "replace") for data in (before, after)))
    result: dict[str, Any] = {"changed": after != before, "diff": diff}
    if after != before and not check_mode:
        result["backup_file"] = str(fileio.back_up(path))
        fileio.replace(path, after)
    return result
