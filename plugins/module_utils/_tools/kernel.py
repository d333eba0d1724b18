"""Register an environment as a Jupyter kernel."""

from __future__ import annotations

import inspect
import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.errors import UserError
from . import kernel_program, user_files

NAME = "[a-z0-9._-]+"
_RUN_CELL = inspect.getsource(kernel_program)  # read on import: after a change of user, our files are out of reach
_SECONDS = 600


def ensure_kernel(python: str, name: str, title: str, cell: str, *, for_all: bool, check_mode: bool) -> dict[str, Any]:
    """The kernel is tried before it is registered, so that one that is there has worked."""
    if not re.fullmatch(NAME, name) or not name.strip("."):
        raise UserError(f"{name!r} is not a valid kernel name. Use lowercase letters, digits, dots and dashes.")
    path = (Path("/usr/local") if for_all else Path.home() / ".local") / "share/jupyter/kernels" / name / "kernel.json"
    argv = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    text = json.dumps({"argv": argv, "display_name": title or name, "language": "python"}, indent=1) + "\n"
    output = _try(python, text, cell) if user_files.read(path) != text and not check_mode else None
    return {**user_files.write(path, text, check_mode=check_mode), "path": str(path), "output": output}


def _try(python: str, text: str, cell: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trial").mkdir()
        Path(folder, "trial/kernel.json").write_text(text)
        env = {**os.environ, **dict.fromkeys(("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"), folder)}
        outcome = processes.run([python, "-c", _RUN_CELL, folder, "trial", cell], timeout=_SECONDS, env=env, cwd=folder)
    remedy = "It was not registered. Check that ipykernel is installed, and fix the error below."
    return processes.require(outcome, "The kernel's test cell", remedy).stdout.strip()
