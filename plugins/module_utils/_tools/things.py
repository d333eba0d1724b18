"""A shell's block and VS Code's setting, which lead those tools to an environment."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .._formats.shell_block import with_block
from .user_files import UserFile
from .vscode import with_interpreter


@dataclass(frozen=True)
class ShellBlock(UserFile):
    path: Path
    script: str
    is_block = True

    def file(self) -> Path:
        return self.path

    def changed(self, text: str) -> str:
        return with_block(text, self.script)

    def words(self) -> str:
        return f"write the lines that activate the environment into {self.path}"


@dataclass(frozen=True)
class VscodeInterpreter(UserFile):
    folder: Path
    python: str

    def file(self) -> Path:
        return self.folder / ".vscode/settings.json"

    def changed(self, text: str) -> str:
        return with_interpreter(text, self.python)

    def words(self) -> str:
        return f"set VS Code's interpreter in {self.folder}"
