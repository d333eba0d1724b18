"""Install more Python packages, without letting them replace the ROCm build."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._base import interop, processes
from .._base.errors import UserError, redact
from .._base.findings import some
from .._base.owned import rule
from .._base.resource import Difference, Resource, replacements
from .._base.workspace import workspace
from .._formats import parts, requirements, undo
from .._formats.bundle import Bundle
from .._formats.cache import request_key
from .._formats.pins import logical_lines
from .._formats.requirement_lines import is_option, package_in
from .._observe.env import listing
from .._observe.env.build import Build
from .._observe.env.contents import installed, prefix_of, read_text, site_packages, versions_in
from . import editables, guard, origins, pack_marks, removal, unmet_program
from .installers.base import INTERRUPTED, Installer, Source, forget_half_installed, was_interrupted
from .installers.choose import wheel_installer

_UNMET = inspect.getsource(unmet_program)  # read on import: after a change of user, the module's files are out of reach
_SECONDS_TO_LOOK = 120


@dataclass(frozen=True)
class PipPackages(Resource):
    python: Path
    requirements: Sequence[str]  # the lines of a requirements file
    constraints: Sequence[str] = ()
    index_url: str | None = None
    dependencies: bool = True
    isolated: bool = True
    keep_build: bool = True
    timeout: float = 0
    general_index_url: str | None = None
    bundle: Bundle | None = None
    checksums: Mapping[str, str] = field(default_factory=dict)

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    def differences(self) -> list[Difference]:
        (states, reached), versions = self._judged(), self.listing()
        names = {line: redact(asked.name if (asked := _requirement(line)) else line) for line in states}
        other = [line for line in states if states[line] in ("unmet", "other_origin") and names[line] in versions]
        found = replacements({names[line]: (versions[names[line]], redact(line)) for line in other})
        groups = {
            ("packages", "install {}"): [
                names[line] for line in states if line not in other and states[line] != "lacks"
            ],
            ("dependencies", "install what {} needs"): [names[line] for line in states if states[line] == "lacks"],
            ("damaged", "restore the missing files of {}"): self._damaged(reached),
        }
        found += [
            Difference(kind, " ".join(names), text.format(some(names)), kind != "packages")
            for (kind, text), names in groups.items()
            if names
        ]
        return [*found, INTERRUPTED] if was_interrupted(self.prefix) or (self.prefix / undo.ADDING).exists() else found

    def apply(self, found: Sequence[Difference]) -> None:
        if site_packages(self.prefix) is None:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        with workspace() as scratch, guard.following(self.prefix):
            forget_half_installed(self.prefix)
            before = Build(self.prefix)
            with self._noting(before.known):
                self._install(
                    self._installer(scratch), before, only_restores={each.kind for each in found} == {"damaged"}
                )

    def listing(self) -> dict[str, str]:
        return versions_in(self.prefix)

    def result(self) -> dict[str, object]:
        versions = self.listing()
        return {"versions": {name: versions[name] for name in names_in(self.requirements) if name in versions}}

    @contextlib.contextmanager
    def _noting(self, before: Collection[str]) -> Iterator[None]:
        """Record the packages that the block installs as ours, and also the needed ones that a killed run left."""
        mark = self.prefix / undo.ADDING
        earlier = undo.read(mark)["packages"] if mark.exists() else list(before)
        undo.write(mark, {"packages": earlier})
        ours = {name for name, each in installed(self.prefix).items() if pack_marks.is_marked(each.folder)}
        try:
            yield
        finally:
            build, asked = Build(self.prefix), list(filter(None, map(_requirement, self._lines())))
            needs = [*asked, *build.needs((each.name, extra) for each in asked for extra in ("", *each.extras))]
            left = {each.name for each in needs if each.name in build.known} - set(earlier)
            removal.add_lines(self.prefix, listing.REQUESTED, came := (build.known.keys() - set(before)) | left)
            # Another version has lost the mark.
            for name in (name for name in came | (ours & build.known.keys()) if not parts.is_part(name)):
                pack_marks.mark_requested(build.known[name].folder)
            rule.remove_scratch(mark)
            rule.remove_if_empty([mark.parent])

    def _judged(self) -> tuple[dict[str, str], list[str]]:
        """Ask the environment's own pip. Return why each unmet line is so, and the packages that the others reach."""
        given = (line for line in self._lines() if re.match("[^-]|-[re]|--(req|edit)", line))
        lines = list(dict.fromkeys(re.sub(r"\s--.*", "", line) for line in given))
        versions = self.listing()
        if not lines or "pip" not in versions:
            return dict.fromkeys(lines, "unmet"), []
        # In a file, since a command line holds far less than a requirements file may.
        with interop.scratch_for(self.python) as folder:
            (folder / "lines").write_text("\n".join(lines), "utf-8")
            arguments = ("deep" if self.dependencies else "shallow", interop.path_for(self.python, folder / "lines"))
            outcome = interop.run([str(self.python), "-I", "-B", "-c", _UNMET, *arguments], timeout=_SECONDS_TO_LOOK)
        states, reached = json.loads(
            processes.require(outcome, str(self.python), "Run repair.").stdout.splitlines()[-1]
        )
        notes = map(str.split, read_text(self.prefix / listing.ACCEPTED_LINES).splitlines())
        accepted = {note[0] for note in notes if note and versions.keys() >= set(note[1:])}
        unmet = {
            line: state
            for line, state in zip(lines, states, strict=True)
            if state != "met" and not (state == "unknown" and _checksum(line) in accepted)
        }
        return unmet, list(map(parts.normalise, reached))

    def _damaged(self, reached: Collection[str]) -> list[str]:
        """Return the packages that lack files, of those that a line names or has brought."""
        build, named = Build(self.prefix), {each.name for each in map(_requirement, self._lines()) if each}
        ours = {*named, *read_text(self.prefix / listing.REQUESTED).split()} & set(reached) & build.known.keys()
        return sorted(name for name in ours if not parts.is_part(name) and build.lost(name))

    def _lines(self) -> list[str]:
        return editables.without_met(self.prefix, logical_lines("\n".join(self.requirements)))

    def _install(self, installer: Installer, before: Build, *, only_restores: bool) -> None:
        held = [*(guard.constraints(self.prefix) if self.keep_build else ()), *self.constraints]
        if not only_restores:
            installer.install_lines(self._lines(), held, dependencies=self.dependencies)
        (states, reached), build = self._judged(), Build(self.prefix)
        came = [name for name, each in build.known.items() if each != before.known.get(name)]
        pack_marks.forget_absent(build, came)
        # No installer replaces a package by the same version unless it is told to.
        again = [line for line in states if states[line] == "other_origin"]
        by_url = {each.name: line for line in self._lines() if "/" in line and (each := _requirement(line))}
        damaged = self._damaged(reached)
        if again := list(dict.fromkeys([*again, *(by_url.get(n, f"{n}=={build.versions[n]}") for n in damaged)])):
            marked = [name for name, each in build.known.items() if pack_marks.is_marked(each.folder)]
            options = [line for line in self._lines() if is_option(line) and not line.startswith(("-r", "--req"))]
            installer.install_lines([*options, *again], (), dependencies=False, reinstall=True)
            pack_marks.forget_absent(build := Build(self.prefix), damaged)
            for name in (name for name in marked if name in build.known):
                pack_marks.mark_requested(build.known[name].folder)
        notes = (" ".join([_checksum(line), *came]) for line in states if states[line] == "unknown")
        removal.add_lines(self.prefix, listing.ACCEPTED_LINES, notes)
        origins.hide_tokens(self.prefix)

    def _installer(self, scratch: Path) -> Installer:
        source = Source(
            self.index_url,
            with_user_indexes=not self.index_url,
            bundle=self.bundle,
            general_index_url=self.general_index_url or (self.index_url if self.keep_build else None),
            locked=self.checksums,
            isolated=self.isolated,
            checkouts=editables.new_checkouts(self.prefix, self._lines()),
        )
        return wheel_installer(self.python, scratch, self.timeout, source)


def names_in(lines: Sequence[str]) -> list[str]:
    return [each.name for each in map(_requirement, logical_lines("\n".join(lines))) if each]


def _checksum(line: str) -> str:
    """Return a checksum of a line that only an install can judge, with the local file or project that it names."""
    path = Path(re.sub(r"^(-\w|--\w+)[ =]*|^file://|\[[\w,-]*\]$", "", line))
    files = filter(os.path.isfile, (path, *(path / name for name in ("pyproject.toml", "setup.py", "setup.cfg"))))
    return request_key([line, *(f"{each.stat().st_size} {each.stat().st_mtime_ns}" for each in files)])


def _requirement(line: str) -> requirements.Requirement | None:
    """Return the requirement in a line. For a wheel's URL or path, take the package's name from the file name."""
    found = None if is_option(line) else package_in(line)
    return found[0] if found and found[0].name else None
