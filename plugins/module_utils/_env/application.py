"""An application's own files in an environment: its unpacked archive, and the commands that start it."""

from __future__ import annotations

import inspect
import json
import os
import shlex
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.download import download
from .._base.errors import UserError
from .._base.owned import receipts, rule
from .._base.owned.receipts import Receipts
from .._base.workspace import downloads, workspace
from .._observe.env.contents import prefix_of, read_text, site_packages
from .._probe.workloads.base import STARTER
from . import finetune_program, overrides, start_program

SCHEMA = 1
_START = inspect.getsource(start_program)  # read on import: after a change of user, the module's files are out of reach
_PROGRAMS = {"finetune.py": inspect.getsource(finetune_program)}  # a command names one as {apps}/NAME
_SECONDS_TO_UNPACK = 3600


@dataclass(frozen=True)
class Application:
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
    timeout: float

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    @property
    def files(self) -> Path:
        return (self.prefix / STARTER).with_name(self.name)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        if site_packages(self.prefix) is None and not check_mode:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        is_due = bool(self.url) and not self._is_unpacked()
        if is_due and not check_mode:
            self._unpack()
        if self.overrides:
            is_due |= overrides.ensure(self.python, self.overrides, self.index_url, self.timeout, check_mode=check_mode)
        result = receipts.ensure_texts(self.prefix, self._texts(), check_mode=check_mode)
        diff = [each for each in result["diff"] if not each["after_header"].endswith(".py")]
        return {"changed": is_due or result["changed"], "diff": diff}

    def _release(self) -> str:
        """Without the server, so that another mirror is no reason to download."""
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

    def _is_unpacked(self) -> bool:
        """A file that the user has edited stays as it is until another release comes. One that is gone comes back."""
        try:
            release = json.loads(self.files.with_suffix(".json").read_bytes())["release"]
        except (OSError, ValueError, LookupError, TypeError):
            return False
        own = Receipts(self.prefix).within(self.files)
        return release == self._release() and bool(own) and all(map(os.path.lexists, own))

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


def remove_all(prefix: Path, *, check_mode: bool) -> bool:
    """For an environment that stays. Returns whether there were any. Edited and added files stay too."""
    own, folder = Receipts(prefix), (prefix / STARTER).parent
    scripts = (*own.within(prefix / "bin"), *own.within(prefix / "Scripts"))
    commands = [path for path in scripts if "start.py" in read_text(path)]
    paths = [path for path in (*commands, *own.within(folder)) if rule.holds(path, own.proof)]
    if paths and not check_mode:
        own.write(dict.fromkeys(paths))
        for compiled in folder.glob("**/__pycache__/*.pyc"):
            rule.remove(compiled, rule.is_bytecode)
        rule.remove_if_empty(folder.glob("**/"))
    return bool(paths)


def _extract(archive: Path, folder: Path) -> Path:
    """Returns the folder that holds everything. Both tools keep an archive from writing outside it."""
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
