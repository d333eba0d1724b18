"""The packages of an environment, pip's and conda's alike, and the files that each has."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base.owned import receipts, rule
from .._observe.env.contents import Distribution, conda_builds, conda_packages, installed
from . import fixups, proven

_real_folder = functools.cache(os.path.realpath)


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    record: Path  # its list of files, which an installer writes anew whenever it installs the package

    def files(self, prefix: Path) -> list[str]:
        if self.record.suffix == ".json":
            paths = [prefix / name for name in json.loads(self.record.read_bytes()).get("files", ())]
        else:
            found = proven.of_pip([Distribution(self.version, self.record.parent)])
            paths = [*(path for path, _proof in found), *self.record.parent.rglob("*")]
        return _present(prefix, [*paths, self.record])

    def noted(self) -> dict[str, Any]:
        """Return the version, and the inode and time of the list of files. They tell this install from a later one."""
        status = self.record.stat()
        return {"version": self.version, "inode": status.st_ino, "written": status.st_mtime_ns}

    def is_as(self, noted: Mapping[str, Any], sign: str) -> bool:
        """Tell whether this is the noted install, by version and by ``sign``. A freed inode may be used again."""
        sign = sign if sign in noted else "inode"
        return bool(self.version == noted["version"] and self.noted()[sign] == noted[sign])


def packages(prefix: Path) -> dict[str, Package]:
    """Return the installed packages, by keys such as "pip numpy" and "conda numpy"."""
    builds = conda_builds(prefix)
    pip = {
        f"pip {name}": Package(name, each.version, each.folder / "RECORD") for name, each in installed(prefix).items()
    }
    conda = {
        f"conda {name}": Package(name, version, prefix / f"conda-meta/{name}-{version}-{builds[name]}.json")
        for name, version in conda_packages(prefix).items()
    }
    return {key: each for key, each in {**pip, **conda}.items() if each.record.is_file()}


def proofs_of(prefix: Path) -> dict[str, list[rule.Proof]]:
    """Map the real path of each file from conda, pip or us to the proofs that show it is unchanged."""
    proofs: dict[str, list[rule.Proof]] = {}
    for path, proof in (*proven.of_conda(prefix), *proven.of_pip(installed(prefix).values()), *own_proven(prefix)):
        proofs.setdefault(real(path), []).append(proof)
    return proofs


def own_proven(prefix: Path) -> list[rule.Proven]:
    return [*receipts.Receipts(prefix).proven(), *fixups.proven(prefix)]


def own_files(prefix: Path) -> list[str]:
    """Return our scripts, hooks and fix-ups. They are few, and are always kept together."""
    return _present(prefix, (path for path, proof in own_proven(prefix) if rule.holds(path, proof)))


def real(path: Path) -> str:
    """Return the path with the links in its folder resolved. conda lists some files through its link lib/python3.1."""
    folder, name = os.path.split(path)
    return f"{_real_folder(folder)}/{name}"


def _present(prefix: Path, paths: Iterable[Path]) -> list[str]:
    start = f"{prefix}/"
    names = {name for name in map(real, paths) if name.startswith(start)}
    return sorted(name[len(start) :] for name in names if os.path.isfile(name) or os.path.islink(name))
