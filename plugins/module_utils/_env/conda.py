"""Create a conda environment or complete it, with conda, mamba or micromamba."""

from __future__ import annotations

import contextlib
import errno
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base import interop, processes
from .._base.errors import UserError
from .._base.module import listing_diff
from .._base.workspace import downloads, workspace
from .._formats.bundle import Bundle
from .._formats.conda_spec import Spec
from .._observe.env.contents import conda_builds, conda_packages, is_unfinished, read_text
from . import guard, removal, unfinished
from .cache import conda_notes
from .edits import installing
from .separate import separate


@dataclass(frozen=True)
class CondaEnv:
    path: Path
    executable: str
    packages: Sequence[str]
    absent: Sequence[str]
    channels: Sequence[str]
    accept_terms: bool
    timeout: float
    bundle: Bundle | None = None
    extra: bool = False
    checksums: Mapping[str, str] = field(default_factory=dict)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        before = conda_packages(self.path)
        missing, unwanted = self._differences()
        if check_mode:
            after = {name: version for name, version in before.items() if name not in unwanted}
            after.update({spec.name: spec.conditions for spec in missing})
        else:
            if missing or unwanted:
                self.install()
            conda_notes.require_locked(self.path, self.checksums)
            after = conda_packages(self.path)
            if self.extra:
                removal.add_lines(self.path, removal.REQUESTED, (Spec.parse(text).name for text in self.packages))
        return {
            "changed": bool(missing or unwanted),
            "python": str(self.path / "bin" / "python"),
            "diff": listing_diff(str(self.path), before, after),
        }

    def install(self) -> None:
        """Make the changes, without noting the packages as ours."""
        with workspace() as scratch:
            self._apply(scratch)

    def _differences(self) -> tuple[list[Spec], list[str]]:
        if is_unfinished(self.path):
            return list(map(Spec.parse, self.packages)), []
        if not (self.path / "conda-meta").is_dir() and self.path.exists() and os.listdir(self.path):
            raise UserError(f"{self.path} is not empty and is not a conda environment. Choose another path.")
        accepted = read_text(self.path / removal.CONDA_SPECS).splitlines()
        missing = [
            spec for spec, is_met, line in self._judged() if not (line in accepted if is_met is None else is_met)
        ]
        return missing, [name for name in self.absent if name in conda_packages(self.path)]

    def _judged(self) -> Iterator[tuple[Spec, bool | None, str]]:
        """Each spec, whether it is met, and the line that says that conda has accepted the installed build for it."""
        installed, builds = conda_packages(self.path), conda_builds(self.path)
        for spec in map(Spec.parse, self.packages):
            line = f"{spec.text}\t{installed.get(spec.name)}\t{builds.get(spec.name)}"
            yield spec, spec.met_by(installed, builds), line

    def _apply(self, scratch: Path) -> None:
        if self.bundle or not self.packages or interop.is_windows(self.executable):
            return self._change(scratch)
        if conda_notes.may_suffice(self.packages, self.channels):
            with contextlib.suppress(UserError):
                self._change(scratch, "--offline")
        if any(self._differences()):
            self._change(scratch)
        return conda_notes.note(self.path, self.packages, self.channels)

    def _change(self, scratch: Path, *options: str) -> None:
        missing, unwanted = self._differences()  # again, now that no other run can change it
        is_new = is_unfinished(self.path) or not (self.path / "conda-meta").is_dir()
        with unfinished.building(self.path) if is_new else installing(self.path):
            if unwanted:
                # --force leaves the packages that depend on these; pip is about to give them their torch back.
                self._conda(scratch, "remove", "--force", *unwanted)
            if missing:
                staged = self.bundle and [self.bundle.stage(scratch / "bundle", downloads(scratch)).as_uri()]
                channels = [f"--channel={channel}" for channel in staged or self.channels]
                # A bundle is the only channel, whichever one its packages came from.
                specs = [
                    each.name + each.conditions if staged else each.text for each in map(Spec.parse, self.packages)
                ]
                action = "create" if is_new else "install"
                self._conda(scratch, action, "--override-channels", *options, *channels, *specs)
                self._require_free_space()
        if is_new:
            separate(self.path)
        if missing:  # so that the next run needs neither conda nor the network
            accepted = [line for _spec, is_met, line in self._judged() if is_met is None]
            removal.add_lines(self.path, removal.CONDA_SPECS, accepted)
        missing, unwanted = self._differences()
        if left := [*(spec.text for spec in missing), *unwanted]:
            raise UserError(f"{self.executable} reported success, but did not change {', '.join(left)} in {self.path}.")

    def _require_free_space(self) -> None:
        """On a full disk, micromamba can write empty files and report success. A trial also finds a quota."""
        try:
            with tempfile.TemporaryFile(dir=self.path.parent) as trial:
                trial.write(bytes(2**20))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise UserError(f"{self.path} may be incomplete: {error}. Free some space, then run again.") from None

    def _conda(self, scratch: Path, action: str, *arguments: str) -> None:
        # With CI set, conda accepts Anaconda's terms by itself. That is for the user to do.
        env = {name: value for name, value in os.environ.items() if name != "CI"}
        env |= {"TMPDIR": str(scratch), "CONDA_NUMBER_CHANNEL_NOTICES": "0"}
        if self.extra and guard.constraints(self.path) and "pytorch" not in conda_packages(self.path):
            separator = "&" if self.executable.endswith(("conda", "conda.exe")) else ","
            env["CONDA_PINNED_PACKAGES"] = separator.join(f"{name}<0.0.1" for name in ("pytorch", "libtorch"))
        if self.accept_terms:
            env["CONDA_PLUGINS_AUTO_ACCEPT_TOS"] = "yes"
        # Not --quiet: with it, micromamba does not say why it failed.
        argv = [self.executable, action, "--yes", "--prefix", interop.path_for(self.executable, self.path), *arguments]
        argv += ["--no-shortcuts"] * (interop.is_windows(self.executable) and action != "remove")
        outcome = interop.run(argv, timeout=self.timeout, env=env, cwd=scratch)
        processes.require_download(outcome, f"{self.executable} {action}")
