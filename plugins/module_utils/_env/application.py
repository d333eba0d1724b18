"""An application's own files in an environment: its unpacked archive, and the commands that start it."""

from __future__ import annotations

import inspect
import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from .._base.errors import UserError
from .._base.findings import listed
from .._base.owned import receipts, rule
from .._base.owned.receipts import Receipts
from .._base.resource import Difference, Resource
from .._base.workspace import downloads, workspace
from .._catalog.apps import ZSTANDARD
from .._formats.bundle import Bundle
from .._observe.env.contents import prefix_of, read_text, site_packages
from .._probe.workloads.base import STARTER
from . import app_archives, finetune_program, overrides, start_program
from .installers.base import Source
from .packages import PipPackages

SCHEMA = 1
_START = inspect.getsource(start_program)  # read on import: after a change of user, the module's files are out of reach
_PROGRAMS = {"finetune.py": inspect.getsource(finetune_program)}  # a command names one as {apps}/NAME


@dataclass(frozen=True)
class Application(Resource):
    python: Path
    name: str
    url: str
    sha256: str
    commands: Mapping[str, Sequence[str]]
    data: str
    folders: Sequence[str]
    libraries: Sequence[str]
    overrides: Sequence[str]
    index_url: str | None
    overlays: Sequence[str] = ()
    sha256_list: str = ""
    left_out: Sequence[str] = ()
    models: str = ""
    for_owner: bool = False
    general_index_url: str | None = None
    timeout: float = 0
    bundle: Bundle | None = None

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    @property
    def files(self) -> Path:
        return (self.prefix / STARTER).with_name(self.name)

    def differences(self) -> list[Difference]:
        found = (
            [Difference("archive", self.name, f"unpack the files of {self.name}", True)] if self._lacks_files() else []
        )
        if overrides.is_due(self.prefix, self.overrides):
            found.append(Difference("override", self.name, f"install {listed(self.overrides)}, for {self.name}", True))
        if receipts.ensure_texts(self.prefix, self._texts(), check_mode=True)["changed"]:
            found.append(Difference("commands", self.name, f"write the start commands of {self.name}"))
        if self._lacking_folders():
            found.append(Difference("folders", self.name, f"create the folders of {self.name} in {self.data}"))
        return found

    def apply(self, found: Sequence[Difference]) -> None:
        if site_packages(self.prefix) is None:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        if self._lacks_files():
            self._unpack()
        if overrides.is_due(self.prefix, self.overrides):
            overrides.install(self.python, self.overrides, Source(self.index_url, bundle=self.bundle), self.timeout)
        receipts.ensure_texts(self.prefix, self._texts(), check_mode=False)
        for folder in self._lacking_folders():
            folder.mkdir(parents=True, exist_ok=True)

    def _lacking_folders(self) -> list[Path]:
        """Return the data folders to make now. On Windows and in a shared environment, each user's first start does."""
        is_for_owner = self.python.suffix != ".exe" and self.for_owner
        folders = (Path(self.data, name).expanduser() for name in self.folders if is_for_owner)
        return [folder for folder in folders if not folder.is_dir()]

    def diff(self) -> list[dict[str, str]]:
        diffs = receipts.ensure_texts(self.prefix, self._texts(), check_mode=True)["diff"]
        return [each for each in diffs if not each["after_header"].endswith(".py")]

    def _release(self) -> str:
        """Return the archive's name and checksum. Leave out the server, so a change of mirror causes no download."""
        return " ".join(filter(None, (self.url.rpartition("/")[2], self.sha256, *self.overlays)))

    def _texts(self) -> dict[Path, str]:
        fields = {name: getattr(self, name) for name in ("commands", "data", "folders", "libraries")}
        known = json.dumps({"schema": SCHEMA, "release": self._release(), **fields}, indent=1)
        texts = {self.prefix / STARTER: _START, self.files.with_suffix(".json"): f"{known}\n"}
        named = {word.removeprefix("{apps}/") for words in self.commands.values() for word in words}
        texts |= {self.files.with_name(name): text for name, text in _PROGRAMS.items() if name in named}
        texts[self.files.with_suffix(".models")] = self.models
        for command in self.commands:
            if self.python.suffix == ".exe":  # relative paths, since cmd.exe does not read UTF-8
                folder = self.prefix / "Scripts"
                paths = (os.path.relpath(each, folder) for each in (self.python, self.prefix / STARTER))
                call = " ".join('"%~dp0{}"'.format(each.replace("/", "\\")) for each in paths)
                texts[folder / f"{command}.cmd"] = f"@{call} {self.name} {command} %*\n"
            else:
                call = shlex.join([str(self.python), str(self.prefix / STARTER), self.name, command])
                header = "#!/bin/sh\n# Written by gfxlab.rocm. Changes are overwritten."
                texts[self.prefix / "bin" / command] = f'{header}\nexec {call} "$@"\n'
        return texts

    def _lacks_files(self) -> bool:
        """Tell whether the archive must be unpacked. A file that the user has edited stays until the next release."""
        try:
            release = json.loads(self.files.with_suffix(".json").read_bytes())["release"]
        except (OSError, ValueError, LookupError, TypeError):
            return bool(self.url)
        own = Receipts(self.prefix).within(self.files)
        return bool(self.url) and not (release == self._release() and own and all(map(os.path.lexists, own)))

    def _unpack(self) -> None:
        if self.url.endswith(".zst"):
            way: dict[str, Any] = {"index_url": self.general_index_url, "timeout": self.timeout, "bundle": self.bundle}
            PipPackages(self.python, [ZSTANDARD], **way).ensure(check_mode=False)
        with workspace() as scratch:
            if self.bundle:
                archives = app_archives.from_bundle(self.bundle, self.name, self.url, self.overlays, scratch)
            else:
                checksums = (self.sha256, self.overlays, self.sha256_list)
                archives = app_archives.fetch(self.url, *checksums, scratch, downloads(scratch))
            root = app_archives.unpack(archives, scratch / "files", self.python)
            found = (path.relative_to(root) for path in root.rglob("*") if path.is_symlink() or path.is_file())
            needed = (path for path in found if not any(fnmatchcase(str(path), each) for each in self.left_out))
            moves = {self.files / path: root / path for path in needed}
            own = Receipts(self.prefix)
            own.write({self.files.with_suffix(".json"): None})  # it says that the work is complete, so it comes last
            own.write(dict.fromkeys(own.within(self.files)))
            rule.remove_if_empty(self.files.glob("**/"))
            own.move_in(moves)


def remove(prefix: Path, name: str | None, *, check_mode: bool) -> bool:
    """Remove one application's files, or those of all. Return whether there were any. Edited and added files stay."""
    own, folder = Receipts(prefix), (prefix / STARTER).parent
    scripts = (*own.within(prefix / "bin"), *own.within(prefix / "Scripts"))
    call = rf"start\.py['\"]? {re.escape(name) if name else '.*'} "
    commands = [path for path in scripts if re.search(call, read_text(path))]
    paths = [path for path in (*commands, *own.within(folder / (name or ""))) if rule.holds(path, own.proof)]
    paths += [path for path in own.within(folder) if name and path.name == f"{name}.models"]
    paths += [folder / f"{name}.json"] if name else []  # it says that the application is there, so it always goes
    if paths and not check_mode:
        own.write(dict.fromkeys(paths))
        for compiled in folder.glob("**/__pycache__/*.pyc"):
            rule.remove(compiled, rule.is_bytecode)
        rule.remove_if_empty(folder.glob("**/"))
    return bool(paths)
