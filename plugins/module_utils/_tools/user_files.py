"""Edit a file of the user's: recorded for uninstall, backed up and replaced whole."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError
from .._base.resource import Difference, Resource
from .._record.files import require_small
from .._record.note import note


def read(path: Path) -> str:
    require_small(path)
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""


class UserFile(Resource):
    """A file of which we want some part, or all, to be a certain way."""

    is_block = False  # our part is a marked block, which can be taken out after other edits too

    @abstractmethod
    def file(self) -> Path: ...

    @abstractmethod
    def changed(self, text: str) -> str:
        """Return the file's text with our part in it."""

    @abstractmethod
    def words(self) -> str:
        """Say what writing it does, for the plan."""

    def differences(self) -> list[Difference]:
        path, old, new = self._texts()
        return [] if old == new else [Difference("file", str(path), self.words())]

    def diff(self) -> dict[str, str]:
        return fileio.diff(*self._texts())

    def apply(self, found: Sequence[Difference]) -> dict[str, Any]:
        path, _old, new = self._texts()
        return write(path, new, block=self.is_block)

    def _texts(self) -> tuple[Path, str, str]:
        old = read(path := self.file())
        try:
            return path, old, self.changed(old)
        except UserError as error:
            raise UserError(f"{path}: {error}") from None


def write(path: Path, text: str, *, block: bool = False) -> dict[str, Any]:
    """Write a file. Return the path of its backup, as a module's result has it."""
    note([{"kind": "file", "path": str(path), "content": text, "block": block}], system=False, check_mode=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    result = {"backup_file": str(fileio.back_up(path))} if path.exists() else {}
    fileio.replace(path, text.encode("utf-8", "surrogateescape"))
    return result
