"""Bring what the user has added to one version of an environment into another, before that becomes the current one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError
from .._base.findings import listed
from .._base.owned import rule
from .._base.workspace import workspace
from .._formats import parts, undo
from .._observe.env.build import Build
from .._observe.env.contents import (
    Distribution,
    conda_packages,
    conda_records,
    installed,
    python_version,
    read_text,
    site_packages,
    windows_python,
)
from .._observe.env.listing import REQUESTED
from . import guard, moving, proven, removal
from .conda import CondaEnv
from .installers.base import Source
from .installers.choose import wheel_installer
from .package_files import proofs_of


@dataclass(frozen=True)
class Carry:
    old: Path
    new: Path
    conda: str | None
    channels: Sequence[str]
    index_url: str | None
    timeout: float

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        """Bring the user's packages and other files to the new version. Report what cannot come, and why."""
        if not (site_packages(self.old) and site_packages(self.new)):
            return {"changed": False, "lines": []}
        names, files = self._lacking(), self._loose_files()
        reasons = {name: reason for name, reason in self._displaced() if name not in names}
        if not check_mode:
            for path, target in files.items():
                fileio.copy(path, target, self.new / undo.DRAFT)
            of_conda = conda_packages(self.old)
            for name in sorted(names, key=lambda name: name not in of_conda):
                try:
                    (self._from_conda if name in of_conda else self._from_pip)(name)
                except UserError as error:
                    reasons[name] = error.cause
            rule.remove_if_empty([self.new / undo.FOLDER])
        come = [name for name in names if name not in reasons]
        tops = sorted({self._top(path) for path in files})
        lines = [f"Your packages come along: {listed(come)}."] if come else []
        lines += [f"Your files in site-packages come along: {listed(tops)}."] if tops else []
        lines += [f"Your package {name} cannot come along. {reason}" for name, reason in reasons.items()]
        lines += [f"The version in {self.old} keeps what cannot come."] if reasons else []
        return {"changed": bool(come or files), "lines": lines}

    def _lacking(self) -> list[str]:
        """Return the packages to bring. An editable install also replaces the same version from an index."""
        old, new = installed(self.old), installed(self.new)
        editable = {
            name
            for name in old.keys() & new.keys()
            if _is_editable(old[name].folder) > _is_editable(new[name].folder)
            and old[name].version == new[name].version
        }
        names = removal.added_packages(self.old) - {*new, *conda_packages(self.new)} | editable
        return sorted(name for name in names if not parts.is_part(name))

    def _displaced(self) -> Iterator[tuple[str, str]]:
        """Yield the user's own builds whose names the new version has too, each with the reason why it stays."""
        old, both = installed(self.old), removal.missing_in(self.new, self.old) & installed(self.new).keys()
        for name in sorted(both & old.keys() - conda_packages(self.old).keys()):
            if origin := _origin(old[name].folder):
                yield name, f"It was built from {origin}, and another build is there."

    def _loose_files(self) -> dict[Path, Path]:
        """Return the files in site-packages that belong to no package, each with its new place."""
        site, target = (Path(str(site_packages(prefix))) for prefix in (self.old, self.new))
        owned = {path.removeprefix(f"{site}/").partition("/")[0] for path in proofs_of(self.old)}
        tops = (path for path in site.iterdir() if path.name not in owned and not path.name.endswith("-info"))
        tops = (path for path in tops if not path.name.startswith("_gfxlab_rocm_"))
        found = (each for top in tops for each in (top, *top.rglob("*")) if each.is_file() and each.suffix != ".pyc")
        return {path: place for path in found if not os.path.lexists(place := target / path.relative_to(site))}

    def _top(self, path: Path) -> str:
        return path.relative_to(str(site_packages(self.old))).parts[0]

    def _from_conda(self, name: str) -> None:
        if not (self.conda and (self.new / "conda-meta").is_dir()):
            raise UserError("It is a package of conda's, and the other version has no conda to install it.")
        url = next((each.get("url", "") for each in conda_records(self.old) if each.get("name") == name), "")
        channels = [*self.channels, *([url.rsplit("/", 2)[0]] if bool(url) and "/conda-forge/" not in url else [])]

        def install(spec: str) -> None:
            CondaEnv(self.new, str(self.conda), [spec], [], channels, False, self.timeout, extra=True).install()

        try:
            install(f"{name}={conda_packages(self.old)[name]}")
        except UserError:
            install(name)

    def _from_pip(self, name: str) -> None:
        """Copy a pip package and its dependencies to the new version where that works. Install the rest."""
        old, had = Build(self.old), set(installed(self.new))
        if not self._can_be_copied(old, name) and (origin := _origin(old.known[name].folder)):
            raise UserError(f"It was built from {origin} for another Python or PyTorch. Build it again.")
        if name in had:
            removal.remove_wheels(self.new, [name], check_mode=False)
        needs = [each.name for each in old.needs([(name, "")]) if each.name in old.known and each.name not in had]
        copied = [each for each in dict.fromkeys([*needs, name]) if self._can_be_copied(old, each)]
        copied = copied if name in copied else []
        for each in copied:
            self._copy(old.known[each].folder)
        new = Build(self.new)
        wanted = new.needs([(name, "")])
        if copied and all(each.name in new.known and each.accepts(new.versions[each.name]) for each in wanted):
            return
        try:
            with workspace() as scratch:
                source = Source(self.index_url, with_user_indexes=not self.index_url, general_index_url=self.index_url)
                python = windows_python(self.new) or self.new / "bin/python"
                lines = [f"{name}=={old.versions[name]}"]
                installer = wheel_installer(python, scratch, self.timeout, source)
                installer.install_lines(lines, [*guard.constraints(self.new), *self._held()], dependencies=True)
        except UserError:
            removal.remove_wheels(self.new, set(copied) & installed(self.new).keys(), check_mode=False)
            raise

    def _held(self) -> Iterator[str]:
        """Return pins for the packages that the settings asked for, so that a user's package cannot change them."""
        known = installed(self.new)
        requested = read_text(self.new / REQUESTED).split()
        return (f"{name}=={known[name].version}" for name in requested if name in known)

    def _can_be_copied(self, old: Build, name: str) -> bool:
        """Tell whether a copy would work. Compiled code needs the Python and the PyTorch that it was built for."""
        folder = old.known[name].folder
        if parts.is_part(name) or name in conda_packages(self.old) or not (folder / "RECORD").is_file():
            return False
        tags = re.findall(r"^Tag: *\S+?-(\S+?)-(\S+)", read_text(folder / "WHEEL"), re.MULTILINE)
        if all(platform == "any" for _abi, platform in tags):
            return True
        torch = installed(self.new).get("torch")
        fits_torch = "torch" not in old.asked_for_by([name]) or (torch and torch.version == old.versions.get("torch"))
        fits_python = python_version(self.old) == python_version(self.new) or all(abi == "none" for abi, _of in tags)
        return bool(fits_torch and fits_python)

    def _copy(self, folder: Path) -> None:
        """Copy a package's files. Its metadata comes last and whole, so that it never looks installed too early."""
        site, draft = Path(str(site_packages(self.new))), self.new / undo.DRAFT
        metadata = self.new / undo.FOLDER / folder.name
        rule.remove_scratch(metadata)
        for path in filter(Path.is_file, folder.rglob("*")):
            fileio.copy(path, metadata / path.relative_to(folder), draft)
        for path, _proof in proven.of_pip([Distribution("", folder)]):
            place = Path(os.path.normpath(site / os.path.relpath(path, folder.parent)))
            if folder in path.parents or path.suffix == ".pyc" or not path.is_file() or self.new not in place.parents:
                continue
            if not os.path.lexists(place):
                fileio.copy(path, place, draft)
            if place.parent.name == "bin":  # a script names its Python
                before = path.read_bytes()
                if before.startswith(b"#!") and place.read_bytes() == before:
                    after = before.replace(bytes(self.old / "bin"), bytes(self.new / "bin"))
                    moving.relist([metadata / "RECORD"], before, after)
                    fileio.replace(place, after)
        rule.rename(metadata, site / folder.name)


def _is_editable(folder: Path) -> bool:
    return bool(re.search(r'"editable": *true', read_text(folder / "direct_url.json")))


def _origin(folder: Path) -> str:
    """Return the file, folder or repository that a package came from; nothing for an index."""
    return "".join(re.findall(r'"url": *"(.*?)"', read_text(folder / "direct_url.json")))
