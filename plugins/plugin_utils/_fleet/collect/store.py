"""A bundle's folder on the controller, while it is being filled."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ....module_utils._base import fileio
from ....module_utils._base.download import sha256_of
from ....module_utils._base.errors import UserError
from ....module_utils._base.owned import rule
from ....module_utils._base.workspace import USER_CACHE
from ....module_utils._formats.bundle import MANIFEST, SCHEMA, read_manifest

_OURS = re.compile(r"[0-9a-f]{64}  (apps|conda|debs|installers|rpms|wheels)/.+")


def short(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Store:
    def __init__(self, folder: Path, work: Path, run: str) -> None:
        self.folder, self.work, self._run = folder, work, run
        self.damaged: list[str] = []
        empty: dict[str, Any] = {"schema": SCHEMA, "files": {}, "sets": {}}
        self.manifest = read_manifest(folder / MANIFEST) if (folder / MANIFEST).exists() else empty

    @contextlib.contextmanager
    def once(self, *what: object) -> Iterator[bool]:
        """Yield True if this run of Ansible has not yet done this work for any host. Then mark the work as done."""
        stamp = self.work / f"done-{short(self.folder, *what)}"
        yield not (stamp.exists() and stamp.read_text() == self._run)
        stamp.write_text(self._run)

    def check_files(self) -> None:
        with self.once("check") as is_due:
            if is_due:
                self.drop_damaged()

    def drop_damaged(self) -> None:
        for name, known in list(self.manifest["files"].items()):
            path = self.folder / name
            if not path.is_file() or sha256_of(path) != known["sha256"]:
                rule.make_room(path, self.folder)  # it may be damaged, or replaced on purpose
                self.damaged.append(name)
                del self.manifest["files"][name]
        sets = self.manifest["sets"].items()
        self.manifest["sets"] = {name: files for name, files in sets if not set(files.values()) & set(self.damaged)}
        for name in self.manifest.get("packages", {}).keys() - self.manifest["sets"].keys():
            del self.manifest["packages"][name]
        self.save()

    def add(self, name: str, files: Mapping[str, Path], packages: Iterable[str] = ()) -> None:
        """Add files to a set and save the manifest. A set only grows, as similar hosts may lack different packages."""
        stored = {staged: str(path.relative_to(self.folder)) for staged, path in files.items()}
        for each in set(stored.values()) - set(self.manifest["files"]):
            path = self.folder / each
            path.chmod(0o644)
            self.manifest["files"][each] = {"sha256": sha256_of(path), "size": path.stat().st_size}
        self.manifest["sets"].setdefault(name, {}).update(stored)
        if packages:  # a file's name does not tell which names its package provides
            asked = self.manifest.setdefault("packages", {})
            asked[name] = sorted({*asked.get(name, ()), *packages})
        self.save()

    def save(self) -> None:
        sums = "".join(f"{each['sha256']}  {name}\n" for name, each in sorted(self.manifest["files"].items()))
        fileio.replace(self.folder / "SHA256SUMS", sums.encode())
        fileio.replace(self.folder / MANIFEST, json.dumps(self.manifest, indent=1, sort_keys=True).encode() + b"\n")


def _lists_a_bundle(sums: Path) -> bool:
    """Tell whether a SHA256SUMS file lists only a bundle's files. A user's own folder may have such a file too."""
    return rule.holds(sums, lambda path: all(map(_OURS.fullmatch, path.read_text().splitlines())))


@contextlib.contextmanager
def opened(folder: Path, run: str) -> Iterator[Store]:
    """Lock the bundle's folder, check its files and yield its Store. Hosts take turns, so they share downloads."""
    work = Path.home() / USER_CACHE / "collect"
    work.mkdir(parents=True, exist_ok=True)
    with open(work / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        is_bundle = (folder / MANIFEST).exists() or _lists_a_bundle(folder / "SHA256SUMS")
        if folder.is_dir() and any(folder.iterdir()) and not is_bundle:
            raise UserError(f"{folder} holds other files. Choose an empty or a new rocm_bundle_dir.")
        folder.mkdir(parents=True, exist_ok=True)
        store = Store(folder, work, run)
        store.check_files()
        yield store
