"""Make a Python environment on the Windows side."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import _files, _process
from .._download import download
from .._env import hooks
from .._env.contents import INCOMPLETE_MARK, windows_python
from .._errors import UserError
from . import interop


@dataclass(frozen=True)
class WindowsEnv:
    path: Path
    python: str | None  # to make a venv from
    conda: str | None
    installer: Mapping[str, str] | None  # of that conda
    python_version: str
    channel: str
    variables: Mapping[str, str | None]
    timeout: float

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        is_new = windows_python(self.path) is None or _mark(self.path).exists()
        if is_new and not _mark(self.path).exists() and self.path.exists() and os.listdir(self.path):
            raise UserError(f"{self.path} holds files and is not a Windows environment. Choose another path.")
        if is_new and not check_mode:
            self._create()
        variables = {name: None if value is None else str(value) for name, value in sorted(self.variables.items())}
        arguments = (interop.for_windows(self.path), variables) if variables else ()
        result = _files.ensure_texts(hooks.files(self.path, "variables", *arguments), check_mode=check_mode)
        made = [{"before": "", "after": f"{self.path}\n"}] * is_new
        return {"changed": is_new or result["changed"], "diff": [*made, *result["diff"]]}

    def _create(self) -> None:
        target = interop.for_windows(self.path)
        if self.python:
            command = [self.python, "-I", "-Xutf8", "-m", "venv", target]
        elif self.conda:
            self._install_conda(Path(self.conda).parent.parent)
            command = [self.conda, "create", "--yes", "--prefix", target, "--override-channels"]
            command += [f"--channel={self.channel}", f"python={self.python_version}", "pip"]
        else:
            raise UserError(f"There is no environment at {self.path}. Give python or conda to make one with.")
        self._build(self.path, command, "python.exe" if self.conda and not self.python else "Scripts/python.exe")

    def _install_conda(self, prefix: Path) -> None:
        if self.installer is None or ((prefix / "Scripts/conda.exe").exists() and not _mark(prefix).exists()):
            return
        if prefix.exists() and not _mark(prefix).exists():
            raise UserError(
                f"{prefix} exists and holds no conda. Move it away, or name a Python in rocm_windows_python."
            )
        program = download(self.installer["url"], Path(f"{prefix}-installer.exe"), self.installer["sha256"])
        with contextlib.suppress(OSError):
            program.chmod(0o755)
        options = "/S /InstallationType=JustMe /RegisterPython=0 /AddToPath=0 /NoRegistry=1".split()
        self._build(prefix, [str(program), *options, f"/D={interop.for_windows(prefix)}"], "Scripts/conda.exe")
        program.unlink()

    def _build(self, prefix: Path, command: list[str], proof: str) -> None:
        """The mark tells an interrupted attempt of ours, which may be deleted, from a folder of the user's."""
        if _mark(prefix).exists() and prefix.exists():
            shutil.rmtree(prefix)
        prefix.parent.mkdir(parents=True, exist_ok=True)
        _mark(prefix).touch()
        outcome = _process.run(command, timeout=self.timeout, env=interop.crossing({}), cwd=prefix.parent)
        _process.require(outcome, Path(command[0]).name, "Mend what it reports below, then run again.")
        if not (prefix / proof).exists():
            raise UserError(
                f"{command[0]} reported success, but made no {prefix / proof}. Run again.\n{outcome.tail()}"
            )
        _mark(prefix).unlink()


def _mark(prefix: Path) -> Path:
    return Path(f"{prefix}{INCOMPLETE_MARK}")
