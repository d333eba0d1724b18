"""Undo what a user's record holds about the Windows side, while its environments are still there to do it with."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from .._observe.env import zluda_files
from .._observe.env.contents import windows_python
from .._windows import hip_sdk, zluda
from .._windows.admin_program import BACKUP
from .undo import Undo


def undo_windows(run: Undo, prefixes: Iterable[Path]) -> None:
    pythons = {prefix: python for prefix in prefixes if (python := windows_python(prefix))}
    python = next(iter(pythons.values()), None)
    swapped = [Path(name) for name in run.record["windows_swaps"] if Path(name + BACKUP).exists()]
    variables = run.record["windows_variables"]
    texts = [*(f"our rocBLAS in {path}" for path in swapped), *(f"our change to Windows' {name}" for name in variables)]
    if python is None:
        run.kept += [f"{text}, because the Windows environment no longer exists" for text in texts]
        return
    run.undone += texts
    if swapped and not run.check_mode:
        hip_sdk.restore_pack(python, swapped, run.record["windows_files"])
    if variables and not run.check_mode:
        hip_sdk.restore_variables(python, variables)
    for prefix in (prefix for prefix in pythons if zluda_files.state(prefix) != "absent"):
        run.undone.append(f"ZLUDA in {prefix}")
        run.kept.append("the HIP SDK, which Windows' Settings can remove")
        if not run.check_mode:
            zluda.remove(prefix)
