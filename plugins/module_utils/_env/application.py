"""An application's own files in an environment: its unpacked archive, and the commands that start it."""

from __future__ import annotations

import inspect
import json
import os
import re
import shlex
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import processes
from .._base.download import download
from .._base.errors import UserError
from .._base.findings import listed
from .._base.owned import receipts, rule
from .._base.owned.receipts import Receipts
from .._base.resource import Difference, Resource
from .._base.workspace import downloads, workspace
from .._observe.env.contents import prefix_of, read_text, site_packages
from .._probe.workloads.base import STARTER
from . import finetune_program, overrides, start_program

SCHEMA = 1
_START = inspect.getsource(start_program)  # read on import: after a change of user, the module's files are out of reach
_PROGRAMS = {"finetune.py": inspect.getsource(finetune_program)}  # a command names one as {apps}/NAME
_SECONDS_TO_UNPACK = 3600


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
    timeout: float = 0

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
        return found

    def apply(self, found: Sequence[Difference]) -> None:
        if site_packages(self.prefix) is None:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        if self._lacks_files():
            self._unpack()
        if overrides.is_due(self.prefix, self.overrides):
            overrides.install(self.python, self.overrides, self.index_url, self.timeout)
        receipts.ensure_texts(self.prefix, self._texts(), check_mode=False)

    def diff(self) -> list[dict[str, str]]:
        diffs = receipts.ensure_texts(self.prefix, self._texts(), check_mode=True)["diff"]
        return [each for each in diffs if not each["after_header"].endswith(".py")]

    def _release(self) -> str:
        """Return the archive's name and checksum. Leave out the server, so a change of mirror causes no download."""
        return f"{self.url.rpartition('/')[2]} {self.sha256}".strip()

    def _texts(self) -> dict[Path, str]:
        fields = {name: getattr(self, name) for name in ("commands", "data", "folders", "libraries")}
        known = json.dumps({"schema": SCHEMA, "release": self._release(), **fields}, indent=1)
        texts = {self.prefix / STARTER: _START, self.files.with_suffix(".json"): f"{known}\n"}
        named = {word.removeprefix("{apps}/") for words in self.commands.values() for word in words}
        texts |= {self.files.with_name(name): text for name, text in _PROGRAMS.items() if name in named}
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
        with workspace() as scratch:
            archive = download(self.url, downloads(scratch) / self.url.rpartition("/")[2], self.sha256)
            root = _extract(archive, scratch)
            found = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
            moves = {self.files / path.relative_to(root): path for path in found}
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
    paths += [folder / f"{name}.json"] if name else []  # it says that the application is there, so it always goes
    if paths and not check_mode:
        own.write(dict.fromkeys(paths))
        for compiled in folder.glob("**/__pycache__/*.pyc"):
            rule.remove(compiled, rule.is_bytecode)
        rule.remove_if_empty(folder.glob("**/"))
    return bool(paths)


def _extract(archive: Path, folder: Path) -> Path:
    """Unpack an archive and return the folder that holds it all. zipfile and tar write nothing outside ``folder``."""
    remedy = "Run the command again. If the error stays, check the server, the mirror and the proxy."
    if archive.suffix == ".zip":
        try:
            with zipfile.ZipFile(archive) as packed:
                for entry in packed.infolist():
                    path = Path(packed.extract(entry, folder))
                    if path.suffix in (".exe", ".dll") or entry.external_attr >> 16 & 0o100:
                        path.chmod(0o755)
        except zipfile.BadZipFile as error:
            raise UserError(f"{archive.name} cannot be unpacked: {error}.", remedy, id="download_damaged") from None
    else:
        argv = ["tar", "--no-same-owner", "--no-same-permissions", "-xf", str(archive), "-C", str(folder)]
        processes.require(processes.run(argv, timeout=_SECONDS_TO_UNPACK), f"Unpacking {archive.name}: tar", remedy)
    top = list(folder.iterdir())
    return top[0] if len(top) == 1 and top[0].is_dir() and not top[0].is_symlink() else folder
