"""Register an environment as a Jupyter kernel."""

from __future__ import annotations

import functools
import inspect
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import interop, processes
from .._base.errors import UserError
from .._base.host import Host
from .._base.resource import Difference
from . import kernel_program
from .user_files import UserFile

NAME = "[a-z0-9._-]+"
_RUN_CELL = inspect.getsource(kernel_program)  # read on import: after a change of user, our files are out of reach
_SECONDS = 600


@dataclass(frozen=True)
class JupyterKernel(UserFile):
    python: str
    name: str
    title: str | None
    cell: str
    for_all: bool

    def file(self) -> Path:
        if not re.fullmatch(NAME, self.name) or not self.name.strip("."):
            advice = "Use lowercase letters, digits, dots and dashes."
            raise UserError(f"{self.name!r} is not a valid kernel name.", advice)
        return _jupyter_folder(self.python, for_all=self.for_all) / "kernels" / self.name / "kernel.json"

    def changed(self, text: str) -> str:
        argv = [interop.path_for(self.python, Path(self.python)), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return (
            json.dumps({"argv": argv, "display_name": self.title or self.name, "language": "python"}, indent=1) + "\n"
        )

    def words(self) -> str:
        return f"register the Jupyter kernel {self.name}"

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        if check_mode and interop.is_windows(self.python) and not os.path.exists(self.python):
            return {"changed": True, "path": None, "output": None}  # that Python cannot be asked for the folder yet
        return {"output": None, **super().ensure(check_mode=check_mode), "path": str(self.file())}

    def apply(self, found: Sequence[Difference]) -> dict[str, Any]:
        """Run a cell in the kernel, and only then register it. So one that is there has worked."""
        return {"output": _try(self.python, self.changed(""), self.cell), **super().apply(found)}


@functools.cache
def _jupyter_folder(python: str, *, for_all: bool) -> Path:
    if not interop.is_windows(python):
        return (Path("/usr/local") if for_all else Path.home() / ".local") / "share/jupyter"
    code = f"import os; print(os.environ['{'PROGRAMDATA' if for_all else 'APPDATA'}'])"
    folder = processes.require(interop.run([python, "-B", "-c", code], timeout=_SECONDS), python).stdout.strip()
    if (found := interop.linux_path(folder, interop.drives(Host()))) is None:
        raise UserError(f"Jupyter's kernels belong in {folder}, which WSL cannot reach. Leave rocm_tools_jupyter out.")
    return Path(found, "jupyter")


def _try(python: str, text: str, cell: str) -> str:
    with interop.scratch_for(python) as folder:
        named = interop.path_for(python, folder)
        Path(folder, "trial").mkdir()
        Path(folder, "trial/kernel.json").write_text(text)
        env = {**os.environ, **dict.fromkeys(("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"), named)}
        outcome = interop.run([python, "-c", _RUN_CELL, named, "trial", cell], timeout=_SECONDS, env=env, cwd=folder)
    remedy = "It was not registered. Check that ipykernel is installed, and fix the error below."
    return processes.require(outcome, "The kernel's test cell", remedy).stdout.strip()
