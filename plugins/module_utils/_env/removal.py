"""Take an environment, or our wheels in one, away by the lists of files that conda and pip keep."""

from __future__ import annotations

import csv
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .. import _files
from .._detect import jobs
from .._detect.host import Host
from .activation import OWN_SCRIPTS
from .contents import INCOMPLETE_MARK, OWN_FOLDER, Distribution, conda_files, installed, normalise, site_packages
from .hooks import OWN_HOOKS

_FAMILY = re.compile(r"torch(vision|audio)?$|(pytorch-)?triton(-rocm)?$|amd-torch|rocm($|-sdk|-bootstrap)")
_BASE = {"python", "pip", "setuptools", "wheel", "numpy", "pytorch-cpu", "torchvision"}
# What no list has: conda's and venv's own files, and our fix-ups.
_UNLISTED = f"conda-meta/* pyvenv.cfg .gitignore lib64 bin/[aA]ctivate* bin/python* bin/?thon {OWN_SCRIPTS}".split()
_UNLISTED += [
    *OWN_HOOKS,
    "Scripts/*ctivate*",
    "Scripts/python*.exe",
    f"{OWN_FOLDER}/**/*",
    "bin/rocm-check",
    f"pip{INCOMPLETE_MARK}",
    "lib/*/site-packages/onnxruntime/capi/*.so.1",
]
_REQUESTED = f"{OWN_FOLDER}/requested.txt"
_FIXUPS = ("_rocm_sdk_core/lib/librocdxg.so", "torch/lib/libhsa-runtime64.so", "../../libstdc++.so.6.gfxlab-rocm.bak")


def is_in_use(prefix: Path) -> bool:
    return any("env" in job["uses"] for job in jobs.observe(Host(), [str(prefix)]))


def added_packages(prefix: Path) -> set[str]:
    """What somebody else has installed into an environment that we made, without the dependencies."""
    history = _text(prefix / "conda-meta/history")
    asked = {name for line in re.findall(r"^# update specs: (.*)", history, re.MULTILINE) for name in _names(line)}
    known, from_conda = installed(prefix), conda_files(prefix)
    requested = set(_text(prefix / _REQUESTED).split())
    ours = _closure(known, filter(_FAMILY.match, known)) | requested
    theirs = {name for name, each in known.items() if name not in ours and each.folder / "METADATA" not in from_conda}
    needed = {name for each in theirs for name in _needs(known[each])}
    return (asked | (theirs - needed or theirs)) - _BASE - requested


def note_requested(prefix: Path, names: Iterable[str]) -> None:
    """Packages that the settings ask for are ours to remove with the environment."""
    known = {*_text(prefix / _REQUESTED).split(), *names}
    _files.ensure_texts({prefix / _REQUESTED: "".join(f"{name}\n" for name in sorted(known))}, check_mode=False)


def forget_requested(prefix: Path) -> None:
    (prefix / _REQUESTED).unlink(missing_ok=True)


def remove_environment(prefix: Path, *, check_mode: bool) -> list[Path]:
    """Returns the files that belong to no package. They stay."""
    site, mark = site_packages(prefix), Path(f"{prefix}{INCOMPLETE_MARK}")
    if mark.exists():  # conda was interrupted before it could list its files
        if not check_mode:
            shutil.rmtree(prefix)
            mark.unlink()
        return []
    ours = {*conda_files(prefix), *(path for each in installed(prefix).values() for path in _pip_files(each))}
    ours |= {path for pattern in _UNLISTED for path in prefix.glob(pattern)}
    ours |= {_normal(site / name) for name in _FIXUPS} if site else set()
    if not check_mode:
        forget(prefix)
    return _sweep(prefix, ours, check_mode=check_mode)


def our_wheels(prefix: Path, before: Mapping[str, str]) -> list[str]:
    """The ROCm build that has come since ``before``, with the dependencies that nothing else needs."""
    known = installed(prefix)
    if "torch" not in known or "+rocm" not in known["torch"].version:
        return []
    family = {name for name in known if _FAMILY.match(name) and known[name].version != before.get(name)}
    brought = _closure(known, family) - set(before) - {"pip"}
    others = {name: each for name, each in known.items() if name not in family}
    return sorted(family | (brought - _closure(others, set(others) - brought)))


def remove_wheels(prefix: Path, names: Iterable[str]) -> None:
    site, known = site_packages(prefix), installed(prefix)
    files = {path for name in names for path in _pip_files(known[name]) if prefix in path.parents}
    files |= {site / name for name in _FIXUPS[:2] if (site / name).is_symlink()} if site and files else set()
    for path in files:
        for each in (path, *path.parent.glob(f"__pycache__/{path.stem}.*.pyc")):
            each.unlink(missing_ok=True)
    folders = {folder for path in files for folder in path.parents if site in folder.parents}
    _files.remove_if_empty([*folders, *(folder / "__pycache__" for folder in folders)])


def _sweep(prefix: Path, ours: set[Path], *, check_mode: bool) -> list[Path]:
    """It goes by what is there, so no list can lead it out of the folder."""
    left, folders = [], []
    for folder, subfolders, names in os.walk(prefix):
        folders.append(Path(folder))
        for path in (Path(folder, name) for name in (*names, *subfolders)):
            if path.is_dir() and not path.is_symlink():
                continue
            if path not in ours and path.parent.name != "__pycache__":
                left.append(path)
            elif not check_mode:
                path.unlink()
    _files.remove_if_empty([] if check_mode else folders)
    return left


def forget(prefix: Path) -> None:
    """conda lists every environment that it has made."""
    listing = Path.home() / ".conda/environments.txt"
    lines = _text(listing).splitlines(keepends=True)
    if (kept := [line for line in lines if line.strip() != str(prefix)]) != lines:
        _files.replace(listing, "".join(kept).encode("utf-8", "surrogateescape"))


def _closure(known: Mapping[str, Distribution], names: Iterable[str]) -> set[str]:
    found, queue = set(), list(names)
    while queue:
        if (name := queue.pop()) not in found and name in known:
            found.add(name)
            queue += _needs(known[name])
    return found


def _needs(distribution: Distribution) -> list[str]:
    lines = (line for line in distribution.requirements() if not re.search(r"extra *==", line))
    return [normalise(re.split(r"[^\w.-]", line)[0]) for line in lines]


def _names(specs: str) -> list[str]:
    return re.findall(r"(?:^\[|, *)['\"](?:[^'\"]*::)?([\w.-]+)", specs)


def _pip_files(distribution: Distribution) -> Iterator[Path]:
    rows = csv.reader(_text(distribution.folder / "RECORD").splitlines())
    return (_normal(distribution.folder.parent / row[0]) for row in rows if row)


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _text(path: Path) -> str:
    return path.read_text("utf-8", "surrogateescape") if path.is_file() else ""
