"""Install and remove system packages, from the host's sources or from a bundle, and record which."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._base import processes
from ..._base.download import download
from ..._base.errors import UserError
from ..._base.findings import listed
from ..._base.resource import listing_diff
from ..._base.workspace import SYSTEM_CACHE, downloads, workspace
from ..._formats import record_file as records
from ..._formats.bundle import Bundle
from ..._record.files import save_edited
from .base import PackageManager, Transaction, file_name
from .choose import package_manager


@dataclass(frozen=True)
class SystemPackages:
    name: Sequence[str]
    absent: Sequence[str]
    deb: Mapping[str, str] | None  # a package file: its url and sha256
    exact: Mapping[str, Any] | None  # the name of packages that are to have the version of one source
    installer: Sequence[str]
    bundle: Bundle | None
    timeout: float
    only_download: bool = False

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        """Install and remove the packages. Check mode runs no package manager: a repository may not be added yet."""
        manager = package_manager(self.timeout)
        if self.only_download:
            if not check_mode:
                with workspace(SYSTEM_CACHE) as scratch:
                    self._download(manager, scratch)
            return {"changed": False}
        before, warnings, was_interrupted = manager.installed(), [], manager.was_interrupted()
        missing = [name for name in self.name if name not in before]
        missing += [name for name in self.name if self.exact and name in self.exact["name"] and name in before]
        unwanted = [name for name in self.absent if name in before]
        replaced = [*self.absent, *(self.exact["name"] if self.exact else ())]
        package, version = manager.package_in(file_name(self.deb["url"])) if self.deb else ("", "")
        needs_file = bool(self.deb) and (before.get(package) != version or bool(self.installer))
        if check_mode:
            after = {name: version for name, version in before.items() if name not in unwanted}
            after |= dict.fromkeys(missing, "") | ({package: version} if needs_file else {})
            after |= {"the installer's packages": ""} if self.installer else {}
        else:
            if missing or unwanted or needs_file or self.installer or was_interrupted:
                with workspace(SYSTEM_CACHE) as scratch, manager.resumable(replaced):
                    if unwanted:
                        _apply(manager, manager.remove(unwanted))
                    if missing or needs_file or self.installer:
                        self._install(manager, missing, needs_file, scratch)
            elif not (self.name or self.absent or self.deb or self.bundle):
                warnings = manager.refreshed().warnings.splitlines()
            after = manager.installed()
        different = {name for name in (*before, *after) if before.get(name) != after.get(name)}
        old, new = ({name: each[name] for name in different & set(each)} for each in (before, after))
        return {
            "changed": bool(different) or was_interrupted,
            "warnings": warnings,
            "installed": sorted(new),
            "removed": sorted(old.keys() - new.keys()),
            "diff": listing_diff(old, new),
        }

    def _download(self, manager: PackageManager, scratch: Path) -> None:
        """Fetch all that is known to be needed, so that nothing is removed for an install that cannot follow."""
        if self.bundle:
            self.bundle.stage(scratch / "bundle", downloads(scratch))
            return
        if self.name:
            manager.refreshed().fetch(self.name, [name for name in self.absent if name in manager.installed()])
        if self.deb:
            download(self.deb["url"], downloads(scratch) / file_name(self.deb["url"]), self.deb["sha256"])

    def _install(self, manager: PackageManager, missing: Sequence[str], needs_file: bool, scratch: Path) -> None:
        scratch.chmod(0o755)  # a package manager may read as a user of its own
        if self.bundle:
            manager = manager.only_from(self.bundle.stage(scratch / "bundle", downloads(scratch)))
        manager = manager.refreshed()
        if missing:
            _apply(manager, manager.install(self._versions(manager, missing)))
        # The bridge comes after ROCm, or it would make a folder of /opt/rocm, where ROCm wants its link.
        if self.deb and needs_file:
            name = file_name(self.deb["url"])
            url = (scratch / "bundle" / name).as_uri() if self.bundle else self.deb["url"]
            _apply(manager, manager.install_file(download(url, downloads(scratch) / name, self.deb["sha256"])))
            manager.run("ldconfig")
        if self.installer:  # what it installs is known only afterwards
            before = set(manager.installed())
            outcome, after = manager.run(*self.installer), set(manager.installed())
            _record(sorted(after - before), sorted(before - after))
            processes.require_download(outcome, self.installer[0])

    def _versions(self, manager: PackageManager, names: Sequence[str]) -> list[str]:
        """Return the names to install, with versions for ``exact``. Add the rest of ``exact`` that the source has."""
        if not self.exact:
            return list(names)
        offered = manager.offered(self.exact["source"], self.exact["name"])
        if lacking := [name for name in names if name in self.exact["name"] and name not in offered]:
            raise UserError(
                f"The source {self.exact['source']} does not offer {listed(lacking)}, so nothing was installed.",
                "Check the network, and that the vendor builds this version for this system.",
                output=manager.warnings,
            )
        return [*(name for name in names if name not in offered), *offered.values()]


def _apply(manager: PackageManager, transaction: Transaction) -> None:
    known = manager.installed()
    save_edited(records.read(records.location(system=True)), manager.edited_files(transaction.removes))
    _record([name for name in transaction.installs if name not in known], transaction.removes)
    transaction.apply()


def _record(added: Sequence[str], removed: Sequence[str]) -> None:
    with records.editing(records.location(system=True)) as record:
        records.add(record["removed"], *(name for name in removed if name not in record["packages"]))
        records.add(record["packages"], *(name for name in added if name not in record["removed"]))
