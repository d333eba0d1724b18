"""Undo the system's record: packages, files and groups."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.findings import some
from .._base.owned import rule
from .._base.workspace import SYSTEM_CACHE, workspace
from .._formats import record_file, wish_file
from .._observe import homes
from .._observe.detect.apt import AT_WORK
from .._record import files
from .._system.packages.base import PackageManager
from .._system.packages.choose import package_manager
from . import undo
from .undo import Undo

_SECONDS = 3600


def undo_system(leaving: Collection[str], *, check_mode: bool) -> dict[str, Any]:
    """Undo our system changes, unless a user still has a record. Those who are ``leaving`` do not count."""
    path = record_file.location(system=True)
    if not path.exists():
        return undo.nothing()
    users = (home for home in homes.every() if home.has_account and home.owner not in leaving)
    if others := [home.owner for home in users if os.path.exists(home.path / record_file.USER_RECORD)]:
        return undo.nothing(f"all changes to the system, until uninstall has run for {some(others)} too")

    run = Undo(record_file.read(path), check_mode)
    manager = package_manager(_SECONDS)
    _packages(run, manager)
    run.leave_groups()
    run.restore_files()
    if missing := [name for name in run.record["removed"] if name not in manager.installed()]:
        run.kept.append(f"the removal of {', '.join(missing)}: install them again if you want them")
    if not check_mode:
        rule.remove(Path(AT_WORK), rule.is_blank)
        rule.remove(Path(wish_file.PATH), Path.is_file)
        processes.run(["ldconfig"], timeout=_SECONDS)
        run.reload()
    return {**run.finish(path, SYSTEM_CACHE), "is_whole": True}


def _packages(run: Undo, manager: PackageManager) -> None:
    if not (ours := [name for name in run.record["packages"] if name in manager.installed()]):
        return
    unneeded = manager.unneeded(ours)
    if unneeded:
        run.undone.append(f"the packages {', '.join(unneeded)}")
    if unneeded and not run.check_mode:
        with workspace(SYSTEM_CACHE):
            files.save_edited(run.record, manager.edited_files(unneeded))
            manager.remove(unneeded).apply()
    if needed := [name for name in ours if name not in unneeded]:
        run.kept.append(f"{', '.join(needed)}, which other packages need")
