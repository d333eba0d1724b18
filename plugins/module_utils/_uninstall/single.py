"""Remove one thing, for a module with state: absent. What has to stay makes the task fail, with the reason."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from .._base import processes
from .._base.errors import UserError
from .._base.findings import listed
from .._base.owned import rule
from .._base.resource import Difference, Resource
from .._base.workspace import workspace
from .._env import pack_marks, removal
from .._env.installers.base import Source
from .._env.installers.choose import wheel_installer
from .._env.packages import PipPackages, names_in
from .._formats import parts, record_file
from .._formats.conda_spec import Spec
from .._observe.env import versions
from .._observe.env.build import Build
from .._observe.env.contents import is_made_by_another, is_unfinished, read_text
from .._observe.env.listing import REQUESTED
from .._system.images import Image
from .._system.packages.choose import package_manager
from .._system.packages.ensure import SystemPackages
from .._tools.user_files import UserFile
from .undo import Undo, undo_part
from .user import undo_conda

Result = dict[str, Any]


@dataclass(frozen=True)
class UnwantedPackages(PipPackages):
    def differences(self) -> list[Difference]:
        build, ours = Build(self.prefix), read_text(self.prefix / REQUESTED).split()
        named = [name for name in names_in(self.requirements) if name in build.known]
        needed = build.may_need((name, "") for name in build.known if name not in named)
        for name in named:
            reasons = {
                "it belongs to the build of PyTorch": parts.is_part(name),
                "another package needs it": name in needed,
                "somebody else has installed it": name not in ours
                or not pack_marks.is_marked(build.known[name].folder),
            }
            if reason := next((text for text, holds in reasons.items() if holds), None):
                raise UserError(f"No package was removed, since {name} has to stay: {reason}.", "Leave it out.")
        return [Difference("remove_packages", " ".join(named), f"remove {listed(named)}", True)] if named else []

    def apply(self, found: Sequence[Difference]) -> None:
        with workspace() as scratch:
            wheel_installer(self.python, scratch, self.timeout, Source()).uninstall(found[0].subject.split())
        removal.drop_requested(self.prefix, found[0].subject.split())


class UnwantedImage(Image):
    def differences(self) -> list[Difference]:
        if super().differences():
            return []
        if not self._entries():
            cause = f"{self.name} was not pulled by this collection, so it stays."
            raise UserError(cause, f"To remove it anyway: {self.engine} image rm {self.name}")
        return [Difference("image", self.name, f"remove {self.name}", True)]

    def apply(self, found: Sequence[Difference]) -> None:
        outcome = processes.run([self.engine, "image", "rm", "--", self.name], timeout=self.timeout)
        processes.require(outcome, f"{self.engine} image rm {self.name}", "Remove the containers that need it first.")
        with record_file.editing(record_file.location(system=False)) as record:
            record_file.take_out(record, {"images": self._entries()})

    def _entries(self) -> list[list[str]]:
        pulled = record_file.read(record_file.location(system=False))["images"]
        return [each for each in pulled if (Path(each[0]).name, each[1]) == (Path(self.engine).name, self.name)]


def system_packages(names: Sequence[str], timeout: float, check_mode: bool) -> Result:
    manager, path = package_manager(timeout), record_file.location(system=True)
    if not (there := sorted(set(names) & manager.installed().keys())):
        return {"changed": False, "installed": [], "removed": []}
    if theirs := [name for name in there if name not in record_file.read(path)["packages"]]:
        cause = f"No package was removed, since this collection has not installed {listed(theirs)}."
        raise UserError(cause, "Leave that out, or use ansible.builtin.package.")
    if needed := sorted(set(there) - set(manager.unneeded(there))):
        raise UserError(f"No package was removed, since other packages need {listed(needed)}.", "Leave that out.")
    result = SystemPackages([], there, None, None, [], None, timeout).ensure(check_mode=check_mode)
    if not check_mode:  # so that one which somebody installs later is theirs
        with record_file.editing(path) as record:
            record_file.take_out(record, {"packages": there})
    return result


def environment(path: str, packages: Sequence[str], check_mode: bool) -> Result:
    if not ((prefix := Path(path).absolute()) / "conda-meta").is_dir():
        return {"changed": False}
    added = set() if is_unfinished(prefix) else removal.added_packages(prefix)
    added -= {Spec.parse(text).name for text in packages}
    reasons = {
        "the roles keep its versions; use the role rocm_uninstall": versions.current(prefix),
        "this module has not made it": is_made_by_another(prefix),
        f"it has {listed(sorted(added))}; name what may go in packages": added,
        "a program is running in it": removal.is_in_use(prefix),
    }
    if reason := next((text for text, holds in reasons.items() if holds), None):
        raise UserError(f"{prefix} was not removed: {reason}.")
    if left := removal.remove_environment(prefix, check_mode=check_mode):
        rule.notices.append(f"Kept your files in {prefix}: {rule.named(left, prefix)}.")
    return {"changed": True, "diff": {"before": f"{prefix}\n", "after": ""}}


def conda(path: str, check_mode: bool) -> Result:
    if not ((prefix := Path(path).absolute()) / "conda-meta").is_dir():
        return {"changed": False}
    run = Undo({**record_file.empty(), "condas_with_receipts": [str(prefix)]}, check_mode)
    undo_conda(run, prefix, [])
    if not run.undone:
        raise UserError(f"Nothing was removed. This stays: {listed(run.kept)}.")
    return {"changed": True, "diff": {"before": f"{prefix}\n", "after": ""}}


def user_file(thing: Resource, check_mode: bool) -> Result:
    """Put back what a file held before the module wrote it. One that is not in the record is not ours, and stays."""
    names = [str(path := cast(UserFile, thing).file())]
    is_recorded = names[0] in record_file.read(record_file.location(system=False))["files"]
    if path.name == "kernel.json" and path.exists() and not is_recorded:
        raise UserError(f"{path} was not written by this module, so it stays.", "Remove it by hand.")
    if undo_part(names, system=False, check_mode=True)["kept"]:
        raise UserError(f"{path} was edited after this module wrote it, so it stays.", "Change it by hand.")
    result = undo_part(names, system=False, check_mode=check_mode)
    return {"changed": bool(result["undone"]), "diff": result.get("diff")}
