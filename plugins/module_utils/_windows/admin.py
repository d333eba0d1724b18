"""Call admin_program.py with a Windows Python."""

from __future__ import annotations

import contextlib
import inspect
import json
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from .._base import interop, processes
from .._observe.env.contents import prefix_of
from . import admin_program

_SOURCE = inspect.getsource(admin_program)
_SECONDS = 1800


@contextlib.contextmanager
def scratch_beside(python: Path) -> Iterator[Path]:
    """Yield a temporary folder in the Python's environment, where both WSL and Windows can see it."""
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-", dir=prefix_of(python)) as folder:
        yield Path(folder)


def variables(python: Path, wanted: Mapping[str, str | None]) -> dict[str, str | None]:
    """Set the Windows user's variables, and return HIP_PATH and Path as they were before."""
    command = [str(python), "-I", "-B", "-c", _SOURCE, "variables", json.dumps(wanted).encode().hex()]
    outcome = interop.run(command, timeout=_SECONDS)
    return dict(json.loads(processes.require(outcome, "Setting Windows' variables", "Run the command again.").stdout))


def change_files(python: Path, action: str, *paths: Path | None) -> None:
    """Swap or restore files from Windows. Ask for an administrator's consent only if the folder needs it."""
    with scratch_beside(python) as folder:
        (folder / "admin.py").write_text(_SOURCE, "utf-8")
        arguments = ["-I", interop.for_windows(folder / "admin.py"), action]
        arguments += [interop.for_windows(path) if path else "-" for path in paths]
        outcome = interop.run([str(python), *arguments], timeout=_SECONDS)
        if outcome.returncode == admin_program.NOT_PERMITTED:
            command = interop.elevated(interop.for_windows(python), *arguments)
            outcome = processes.run(command, timeout=_SECONDS, cwd=python.parent)
    remedy = "Close programs that use the GPU, run again, and click Yes when Windows asks for permission."
    processes.require(outcome, "Changing the HIP SDK's rocBLAS", remedy)
