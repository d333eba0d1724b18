"""Install more Python packages, without letting them replace the ROCm build."""

from __future__ import annotations

import contextlib
import inspect
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base import interop, processes
from .._base.errors import UserError, redact
from .._base.module import listing_diff
from .._base.owned import rule
from .._base.workspace import workspace
from .._formats import requirements, undo
from .._formats.bundle import Bundle
from .._formats.pins import logical_lines
from .._observe.env.build import Build
from .._observe.env.contents import installed, prefix_of, site_packages
from . import editables, guard, origins, removal, unmet_program
from .installers.base import Source, was_interrupted
from .installers.choose import wheel_installer

_UNMET = inspect.getsource(unmet_program)  # read on import: after a change of user, the module's files are out of reach
_SECONDS_TO_LOOK = 120


@dataclass(frozen=True)
class PipPackages:
    python: Path
    requirements: Sequence[str]  # the lines of a requirements file
    constraints: Sequence[str]
    index_url: str | None
    dependencies: bool
    keep_build: bool
    timeout: float
    general_index_url: str | None = None
    bundle: Bundle | None = None
    checksums: Mapping[str, str] = field(default_factory=dict)

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        if site_packages(self.prefix) is None and not check_mode:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        before, lines, unmet = self._versions(), self._lines(), self._unmet()
        if (unmet or was_interrupted(self.prefix) or (self.prefix / undo.ADDING).exists()) and not check_mode:
            with workspace() as scratch, self._noting(before):
                self._install(scratch)
        diff = listing_diff(str(self.prefix), before, self._versions())
        diff["after"] += "".join(f"{redact(line)}\n" for line in unmet if check_mode)
        has_changed = self._versions() != before or len(self._lines()) != len(lines)
        return {"changed": bool(unmet) if check_mode else has_changed, "diff": diff}

    @contextlib.contextmanager
    def _noting(self, before: Collection[str]) -> Iterator[None]:
        """Note the packages that come as ours. After a run that was killed, so are those that the lines need."""
        mark = self.prefix / undo.ADDING
        earlier = undo.read(mark)["packages"] if mark.exists() else list(before)
        undo.write(mark, {"packages": earlier})
        try:
            yield
        finally:
            build, asked = Build(self.prefix), list(filter(None, map(_requirement, self._lines())))
            needs = [*asked, *build.needs((each.name, extra) for each in asked for extra in ("", *each.extras))]
            left = {each.name for each in needs if each.name in build.known} - set(earlier)
            removal.add_lines(self.prefix, removal.REQUESTED, (build.known.keys() - set(before)) | left)
            rule.remove_scratch(mark)
            rule.remove_if_empty([mark.parent])

    def _versions(self) -> dict[str, str]:
        return {name: each.version for name, each in installed(self.prefix).items()}

    def _unmet(self) -> list[str]:
        """A line that names another file or a folder is never known to be met."""
        given = (line for line in self._lines() if re.match("[^-]|-[re]|--(req|edit)", line))
        lines = list(dict.fromkeys(re.sub(r"\s--.*", "", line) for line in given))
        if not lines or "pip" not in installed(self.prefix):
            return lines
        # In a file, since a command line holds far less than a requirements file may.
        with interop.scratch_for(self.python) as folder:
            (folder / "lines").write_text("\n".join(lines), "utf-8")
            arguments = ("deep" if self.dependencies else "shallow", interop.path_for(self.python, folder / "lines"))
            outcome = interop.run([str(self.python), "-I", "-B", "-c", _UNMET, *arguments], timeout=_SECONDS_TO_LOOK)
        answers = processes.require(outcome, str(self.python), "Run repair.").stdout.splitlines()[-1]
        return [line for line, answer in zip(lines, answers, strict=True) if answer == "0"]

    def _lines(self) -> list[str]:
        return editables.without_met(self.prefix, logical_lines("\n".join(self.requirements)))

    def _install(self, scratch: Path) -> None:
        held, lines = guard.constraints(self.prefix) if self.keep_build else [], self._lines()
        source = Source(
            self.index_url,
            with_user_indexes=not self.index_url,
            bundle=self.bundle,
            general_index_url=self.general_index_url or (self.index_url if self.keep_build else None),
            locked=self.checksums,
            checkouts=editables.new_checkouts(self.prefix, lines),
        )
        installer = wheel_installer(self.python, scratch, self.timeout, source)
        installer.install_lines(lines, [*held, *self.constraints], dependencies=self.dependencies)
        origins.hide_tokens(self.prefix)


def _requirement(line: str) -> requirements.Requirement | None:
    """Return what a line asks for. A wheel's URL or path names its package too."""
    wheel = re.search(r"([\w.]+)-[^/]+\.whl", line)
    return requirements.parse(wheel[1] if wheel else line.partition(" --")[0])
