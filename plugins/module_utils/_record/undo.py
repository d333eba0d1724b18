"""What undoing a user's record and the system's have in common."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import _files, _workspace
from . import file, files
from .file import Record


@dataclass
class Undo:
    record: Record
    check_mode: bool
    undone: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def restore_files(self) -> None:
        for name, entry in self.record["files"].items():
            changed, is_edited = files.restore(Path(name), entry, check_mode=self.check_mode)
            if changed:
                self.undone.append(f"our changes to {name}" if entry["original"] or entry["keys"] else name)
            if is_edited:
                self.kept.append(f"{name}, which has been edited since")

    def finish(self, path: Path, cache: Path) -> dict[str, Any]:
        """The record goes last, so that an interrupted uninstall can be run again."""
        if not self.check_mode:
            _workspace.clear(cache)
            path.unlink()
            _files.remove_if_empty(map(Path, self.record["folders"]))
        diff = {"before": "".join(f"{each}\n" for each in self.undone), "after": ""}
        return {"changed": True, "undone": self.undone, "kept": self.kept, "diff": diff}


def nothing(*kept: str) -> dict[str, Any]:
    return {"changed": False, "undone": [], "kept": list(kept)}


def begin(path: Path, *, check_mode: bool) -> Undo:
    return Undo(file.read(path), check_mode)
