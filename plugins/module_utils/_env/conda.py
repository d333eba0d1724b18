"""Create a conda environment or complete it, with conda, mamba or micromamba."""

from __future__ import annotations

import contextlib
import errno
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base import interop, processes
from .._base.errors import UserError
from .._base.findings import some
from .._base.resource import Difference, Resource, replacements
from .._base.workspace import downloads, workspace
from .._formats.bundle import Bundle
from .._formats.conda_spec import Spec
from .._formats.facts import Listing
from .._observe.env import listing
from .._observe.env.contents import conda_packages, is_unfinished
from . import guard, removal, unfinished
from .cache import conda_notes
from .edits import installing
from .separate import separate


@dataclass(frozen=True)
class CondaEnv(Resource):
    path: Path
    executable: str
    packages: Sequence[str]
    absent: Sequence[str] = ()
    channels: Sequence[str] = ()
    accept_terms: bool = False
    timeout: float = 0
    bundle: Bundle | None = None
    extra: bool = False
    checksums: Mapping[str, str] = field(default_factory=dict)

    def compare(self, seen: Listing) -> list[Difference]:
        there, specs = listing.versions(seen["conda"]), list(map(Spec.parse, self.packages))
        unmet = [spec for spec in specs if not (_met(spec, there) or _note(spec, there) in _accepted(seen))]
        found = replacements(
            {each.name: (there[each.name].split("=")[0], each.text) for each in unmet if each.name in there}
        )
        groups = {
            ("packages", "install {}"): [spec.text for spec in unmet if spec.name not in there],
            ("damaged", "restore the missing files of {}"): [
                spec.name for spec in specs if spec not in unmet and spec.name in seen.get("conda_damaged", "").split()
            ],
            ("remove_packages", "remove conda's {}"): [name for name in self.absent if name in there],
        }
        return found + [
            Difference(kind, " ".join(names), text.format(some(names)), kind != "packages")
            for (kind, text), names in groups.items()
            if names
        ]

    def differences(self) -> list[Difference]:
        if is_unfinished(self.path):
            return self.compare(Listing(pip="", conda="", wanted=""))
        if not (self.path / "conda-meta").is_dir() and self.path.exists() and os.listdir(self.path):
            raise UserError(f"{self.path} is not empty and is not a conda environment. Choose another path.")
        return self.compare(listing.observe(self.path))

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        result = super().ensure(check_mode=check_mode)
        if not check_mode:
            conda_notes.require_locked(self.path, self.checksums)
        return {**result, "python": str(self.path / "bin" / "python")}

    def apply(self, found: Sequence[Difference]) -> None:
        # One that somebody else has asked conda for stays theirs.
        theirs = set() if is_unfinished(self.path) else listing.asked_of_conda(self.path) & self.listing().keys()
        if self.extra and (self.path / "conda-meta").is_dir() and not is_unfinished(self.path):
            self._note_as_ours(theirs)  # first, for a run that is killed
        with guard.following(self.path):
            self.install()
        if self.extra:
            self._note_as_ours(theirs)

    def _note_as_ours(self, theirs: set[str]) -> None:
        removal.add_lines(self.path, listing.REQUESTED, {Spec.parse(text).name for text in self.packages} - theirs)

    def listing(self) -> dict[str, str]:
        return conda_packages(self.path)

    def install(self) -> None:
        """Install and remove the packages, without recording them as ours."""
        with workspace() as scratch:
            self._apply(scratch)

    def _apply(self, scratch: Path) -> None:
        if self.bundle or not self.packages or interop.is_windows(self.executable):
            return self._change(scratch)
        if conda_notes.may_suffice(self.packages, self.channels):
            with contextlib.suppress(UserError):
                self._change(scratch, "--offline")
        if self.differences():
            self._change(scratch)
        return conda_notes.note(self.path, self.packages, self.channels)

    def _change(self, scratch: Path, *options: str) -> None:
        found = self.differences()  # again, now that no other run can change it
        names = {each.kind: each.subject.split() for each in found}
        unwanted, damaged = names.pop("remove_packages", []), names.pop("damaged", [])
        is_new = is_unfinished(self.path) or not (self.path / "conda-meta").is_dir()
        with unfinished.building(self.path) if is_new else installing(self.path):
            if unwanted:
                # --force leaves the packages that depend on these; pip is about to give them their torch back.
                self._conda(scratch, "remove", "--force", *unwanted)
            if names or damaged:
                staged = self.bundle and [self.bundle.stage(scratch / "bundle", downloads(scratch)).as_uri()]
                common = ["--override-channels", *options, *(f"--channel={each}" for each in staged or self.channels)]
                # A bundle is the only channel, whichever one its packages came from.
                specs = [
                    each.name + each.conditions if staged else each.text for each in map(Spec.parse, self.packages)
                ]
                there = listing.versions(listing.observe(self.path)["conda"])
                if names:
                    self._conda(scratch, "create" if is_new else "install", *common, *specs)
                if damaged:
                    same = (f"{name}={there[name]}" for name in damaged)
                    self._conda(scratch, "install", *common, "--force-reinstall", "--no-deps", *same)
                self._require_free_space()
        if is_new:
            separate(self.path)
        if names or damaged:  # so that the next run needs neither conda nor the network
            self._note_accepted()

    def _note_accepted(self) -> None:
        """Note the builds that conda has taken for specs that only it can judge, and the files that a package lacks."""
        there, losses = listing.versions(listing.observe(self.path)["conda"]), listing.conda_losses(self.path)
        specs = list(map(Spec.parse, self.packages))
        lines = [_note(spec, there) for spec in specs if _met(spec, there) is None]
        lines += [losses[spec.name] for spec in specs if spec.name in losses]  # some list files that they do not have
        removal.add_lines(self.path, listing.CONDA_SPECS, lines)

    def _require_free_space(self) -> None:
        """Raise if a test write finds the disk or quota full. micromamba can then write empty files and succeed."""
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
        argv += ["--no-shortcuts"] if interop.is_windows(self.executable) and action != "remove" else []
        outcome = interop.run(argv, timeout=self.timeout, env=env, cwd=scratch)
        processes.require_download(outcome, f"{self.executable} {action}")


def _met(spec: Spec, there: Mapping[str, str]) -> bool | None:
    version, _sign, build = there.get(spec.name, "").partition("=")
    return spec.met_by({spec.name: version}, {spec.name: build}) if spec.name in there else False


def _note(spec: Spec, there: Mapping[str, str]) -> str:
    """Return the line which says that conda has accepted the installed build for a spec."""
    return "\t".join([spec.text, *there.get(spec.name, "").split("=")])


def _accepted(seen: Listing) -> list[str]:
    return seen.get("conda_accepted", "").splitlines()
