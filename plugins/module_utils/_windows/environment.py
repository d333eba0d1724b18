"""Make a Python environment on the Windows side."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import interop, processes
from .._base.errors import UserError
from .._base.latest import download_release
from .._base.resource import Difference, Resource
from .._env import unfinished
from .._env.installer import keep_receipts
from .._env.variables import Variables
from .._observe.env.contents import is_unfinished, windows_python

_CREATE = Difference("create", "", "create the environment")


@dataclass(frozen=True)
class WindowsEnv(Resource):
    path: Path
    python: str | None  # to make a venv from
    conda: str | None
    installer: Mapping[str, str] | None  # of that conda
    python_version: str
    channel: str
    variables: Mapping[str, str | None]
    timeout: float

    def differences(self) -> list[Difference]:
        if windows_python(self.path) and not is_unfinished(self.path):
            return self._variables().differences()
        if not is_unfinished(self.path) and self.path.exists() and os.listdir(self.path):
            raise UserError(f"{self.path} is not empty and is not a Windows environment. Choose another path.")
        return [_CREATE]

    def apply(self, found: Sequence[Difference]) -> None:
        if _CREATE in found:
            self._create()
        self._variables().ensure(check_mode=False)

    def _variables(self) -> Variables:
        return Variables(
            self.path, {name: each if each is None else str(each) for name, each in self.variables.items()}
        )

    def _create(self) -> None:
        target = interop.for_windows(self.path)
        if self.python:
            command = [self.python, "-I", "-Xutf8", "-m", "venv", target]
        elif self.conda:
            self._install_conda(Path(self.conda).parent.parent)
            command = [self.conda, "create", "--yes", "--prefix", target, "--override-channels"]
            command += [f"--channel={self.channel}", "--no-shortcuts", f"python={self.python_version}", "pip"]
        else:
            raise UserError(f"There is no environment at {self.path}. Give python or conda to create one.")
        with unfinished.building(self.path):
            self._run(self.path, command, "python.exe" if self.conda and not self.python else "Scripts/python.exe")

    def _install_conda(self, prefix: Path) -> None:
        if self.installer is None or ((prefix / "Scripts/conda.exe").exists() and not is_unfinished(prefix)):
            return
        if prefix.exists() and not is_unfinished(prefix):
            raise UserError(f"{prefix} exists and has no conda. Move it away, or name a Python in rocm_windows_python.")
        options = "/S /InstallationType=JustMe /RegisterPython=0 /AddToPath=0 /NoRegistry=1 /NoShortcuts=1".split()
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-", dir=prefix.parent) as folder:
            program = download_release(self.installer["url"], Path(folder, "installer.exe"), self.installer["sha256"])
            with contextlib.suppress(OSError):
                program.chmod(0o755)
            with unfinished.building(prefix):
                self._run(prefix, [str(program), *options, f"/D={interop.for_windows(prefix)}"], "Scripts/conda.exe")
                keep_receipts(prefix)

    def _run(self, prefix: Path, command: list[str], proof: str) -> None:
        outcome = interop.run(command, timeout=self.timeout, cwd=prefix.parent)
        processes.require_download(outcome, Path(command[0]).name)
        if not (prefix / proof).exists():
            raise UserError(
                f"{command[0]} reported success, but did not create {prefix / proof}. Run again.\n{outcome.tail()}"
            )
