"""Undo the system's record: packages, files and groups."""

from __future__ import annotations

import contextlib
import grp
import os
import pwd
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.owned import rule
from .._base.workspace import SYSTEM_CACHE, workspace
from .._formats import record_file
from .._observe.detect.apt import AT_WORK
from .._record import files
from .._system.packages.base import PackageManager
from .._system.packages.choose import package_manager
from . import undo
from .undo import Undo

_SECONDS = 3600


def undo_system(leaving: str | None, *, check_mode: bool) -> dict[str, Any]:
    """``leaving`` is the user whose own record has just been undone, or would have been."""
    path = record_file.location(system=True)
    if not path.exists():
        return undo.nothing()
    users = (user for user in pwd.getpwall() if user.pw_name != leaving)
    if others := [user.pw_name for user in users if os.path.exists(f"{user.pw_dir}/{record_file.USER_RECORD}")]:
        return undo.nothing(f"all changes to the system, until uninstall has run with rocm_user={others[0]} too")

    run = Undo(record_file.read(path), check_mode)
    manager = package_manager(_SECONDS)
    _packages(run, manager)
    _groups(run)
    run.restore_files()
    if missing := [name for name in run.record["removed"] if name not in manager.installed()]:
        run.kept.append(f"the removal of {', '.join(missing)}: install them again if you want them")
    if not check_mode:
        rule.remove(Path(AT_WORK), rule.is_blank)
        processes.run(["ldconfig"], timeout=_SECONDS)
        _reload(run)
    return run.finish(path, SYSTEM_CACHE)


def undo_files(names: Sequence[str], *, check_mode: bool) -> dict[str, Any]:
    """Take back these files of the system's record alone."""
    path = record_file.location(system=True)
    entries = {name: entry for name, entry in record_file.read(path)["files"].items() if name in names}
    if not entries:
        return undo.nothing()
    run = Undo({**record_file.empty(), "files": entries}, check_mode)
    run.restore_files()
    if not check_mode:
        _reload(run)
    return run.finish_part(path)


def _reload(run: Undo) -> None:
    if any("/udev/" in name for name in run.record["files"]) and shutil.which("udevadm"):
        processes.run(["udevadm", "control", "--reload-rules"], timeout=_SECONDS)
        processes.run(["udevadm", "trigger", "--subsystem-match=kfd", "--subsystem-match=drm"], timeout=_SECONDS)
    if any("/systemd/" in name for name in run.record["files"]) and os.path.isdir("/run/systemd/system"):
        processes.run(["systemctl", "daemon-reload"], timeout=_SECONDS)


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


def _groups(run: Undo) -> None:
    for user, group in run.record["members"]:
        if user in (_members(group) or []):
            run.undone.append(f"{user} in the group {group}")
            _command(run, "gpasswd", "--delete", user, group)
    for group in run.record["groups"]:
        members = _members(group)
        if members is not None and all([user, group] in run.record["members"] for user in members):
            run.undone.append(f"the group {group}")
            _command(run, "groupdel", group)


def _members(group: str) -> list[str] | None:
    with contextlib.suppress(KeyError):
        return grp.getgrnam(group).gr_mem
    return None


def _command(run: Undo, *argv: str) -> None:
    if not run.check_mode:
        processes.require(processes.run(argv, timeout=_SECONDS), argv[0])
