"""What undoing a user's record and undoing the system's have in common."""

from __future__ import annotations

import contextlib
import grp
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base import processes, workspace
from .._base.owned import rule
from .._env.cache import prune
from .._formats import record_file
from .._formats.cache import FOLDER
from .._formats.record_file import Record
from .._observe.cache import size
from .._record import files
from .._system import initramfs

_SECONDS = 3600


@dataclass
class Undo:
    record: Record
    check_mode: bool
    undone: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def restore_files(self) -> None:
        for name, entry in self.record["files"].items():
            changed, is_edited = files.restore(Path(name), entry, check_mode=self.check_mode)
            if changed:
                self.undone.append(f"our changes to {name}" if entry["original"] or entry["keys"] else name)
            if is_edited:
                self.kept.append(f"{name}, which was edited after setup")

    def leave_groups(self) -> None:
        for user, group in self.record["members"]:
            if user in (_members(group) or []):
                self.undone.append(f"{user} in the group {group}")
                self._command("gpasswd", "--delete", user, group)
        for group in self.record["groups"]:
            members = _members(group)
            if members is not None and all([user, group] in self.record["members"] for user in members):
                self.undone.append(f"the group {group}")
                self._command("groupdel", group)

    def reload(self) -> None:
        """Make udev, systemd, the loader and the initramfs read their files again, if those are among the record's."""
        names = " ".join(self.record["files"])
        if "/udev/" in names and shutil.which("udevadm"):
            processes.run(["udevadm", "control", "--reload-rules"], timeout=_SECONDS)
            processes.run(["udevadm", "trigger", "--subsystem-match=kfd", "--subsystem-match=drm"], timeout=_SECONDS)
        if "/systemd/" in names and os.path.isdir("/run/systemd/system"):
            processes.run(["systemctl", "daemon-reload"], timeout=_SECONDS)
        if "/ld.so.conf.d/" in names:
            processes.run(["ldconfig"], timeout=_SECONDS)
        if "/modprobe.d/" in names:
            initramfs.rebuild()

    def _command(self, *argv: str) -> None:
        if not self.check_mode:
            processes.require(processes.run(argv, timeout=_SECONDS), argv[0])

    def finish(self, path: Path, cache: Path) -> dict[str, Any]:
        """Delete the caches, then the record and our empty folders. Until then, a stopped uninstall can run again."""
        if cache != workspace.SYSTEM_CACHE and (wheels := Path.home() / FOLDER).is_dir():
            self.undone += ["the wheel cache"] if size(Path.home()) else []
            if left := prune.clear(check_mode=self.check_mode):
                self.kept.append(f"files in {wheels} that may be yours: {rule.named(left, wheels)}")
        if not self.check_mode:
            workspace.clear(cache)
            rule.remove(path, Path.is_file)
            rule.remove_if_empty(map(Path, self.record["folders"]))
        return self._result()

    def finish_part(self, path: Path) -> dict[str, Any]:
        """Delete our empty folders and take the undone part out of the record. Folders that stay remain in it."""
        if not self.check_mode:
            rule.remove_if_empty(map(Path, self.record["folders"]))
            self.record["folders"] = [folder for folder in self.record["folders"] if not os.path.lexists(folder)]
            with record_file.editing(path) as whole:
                record_file.take_out(whole, self.record)
        return self._result()

    def _result(self) -> dict[str, Any]:
        diff = {"before": "".join(f"{each}\n" for each in self.undone), "after": ""}
        return {"changed": True, "undone": self.undone, "kept": self.kept, "diff": diff}


def undo_part(things: Sequence[str], *, system: bool, check_mode: bool) -> dict[str, Any]:
    """Take back only these entries of a record. Each is the path of a file, or "USER in GROUP"."""
    path, part = record_file.location(system=system), record_file.empty()
    record = record_file.read(path)
    part["files"] = {name: entry for name, entry in record["files"].items() if name in things}
    part["members"] = [pair for pair in record["members"] if " in ".join(pair) in things]
    part["folders"] = [each for each in record["folders"] if any(name.startswith(f"{each}/") for name in part["files"])]
    if not (part["files"] or part["members"]):
        return nothing()
    run = Undo(part, check_mode)
    run.leave_groups()
    run.restore_files()
    if system and not check_mode:
        run.reload()
    return run.finish_part(path)


def _members(group: str) -> list[str] | None:
    with contextlib.suppress(KeyError):
        return grp.getgrnam(group).gr_mem
    return None


def nothing(*kept: str) -> dict[str, Any]:
    return {"changed": False, "undone": [], "kept": list(kept)}
