"""Save the user's files in an environment before pip, uv or conda overwrites them, which they do without looking."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from .._base import fileio
from .._base.owned import rule
from .._base.owned.proofs import is_start_of
from .._formats import undo
from .._observe.env.contents import installed
from . import proven
from .package_files import own_proven, real
from .separate import separate

_FOR_PACKAGES = ("bin", "etc", "include", "lib", "share", "Lib", "Library", "Scripts")
_OVERWRITTEN = "overwritten"  # in a step: the user's files that its packages have replaced
_LARGE = 2**24  # such a file gets a second name, and no copy


@contextlib.contextmanager
def installing(prefix: Path, names: Collection[str] | None = None) -> Iterator[None]:
    """Save the user's files that an install in this block overwrites. ``names`` are its packages; None means any."""
    prefix = Path(os.path.realpath(prefix))
    _settle(prefix)  # after a run that was killed
    for path in _of_user(prefix, names):
        copy = prefix / undo.HELD / path.relative_to(prefix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.stat().st_size > _LARGE:
            with contextlib.suppress(OSError):
                os.link(path, copy)
        if not copy.exists():
            fileio.copy(path, copy, prefix / undo.DRAFT)
    try:
        yield
    finally:
        _settle(prefix)
        separate(prefix)


def bring_back(prefix: Path, step: Path) -> None:
    """Copy the user's overwritten files back to their places, where a rollback has left those empty."""
    for copy in _files(step / _OVERWRITTEN):
        if not os.path.lexists(path := prefix / copy.relative_to(step / _OVERWRITTEN)):
            fileio.copy(copy, path, prefix / undo.DRAFT)


def _of_user(prefix: Path, names: Collection[str] | None) -> list[Path]:
    """Return the edited files of those packages, and the files of no package that lie where packages go."""
    known = installed(prefix)
    proofs: dict[str, list[rule.Proof]] = defaultdict(list)
    for path, proof in (*proven.of_conda(prefix), *proven.of_pip(known.values())):
        proofs[real(path)].append(proof)
    chosen = (real(path) for path, _proof in proven.of_pip(known[name] for name in names or () if name in known))
    edited = (
        path
        for path in map(Path, proofs if names is None else chosen)
        if path.suffix != ".pyc" and not rule.holds(path, *proofs[str(path)])
    )
    listed = {*proofs, *(real(path) for path, _proof in own_proven(prefix))}
    added = (path for name in _FOR_PACKAGES for path in _files(prefix / name) if str(path) not in listed)
    return [
        path
        for path in dict.fromkeys((*edited, *(path for path in added if not _is_made_by_python(path))))
        if path.is_file() and not path.is_symlink() and prefix in path.parents and os.access(path, os.R_OK)
    ]


def _is_made_by_python(path: Path) -> bool:
    return path.parent.name == "__pycache__" or path.parent.suffix in (".dist-info", ".egg-info")


def _settle(prefix: Path) -> None:
    """Delete our copies of the user's files that are unchanged. Save the other copies, and tell the user where."""
    held = prefix / undo.HELD
    for copy in _files(held):
        path = prefix / copy.relative_to(held)
        if rule.remove(copy, is_start_of(path)):
            continue
        if undo.is_open(prefix):
            fileio.copy(copy, undo.steps(prefix)[-1] / _OVERWRITTEN / copy.relative_to(held), prefix / undo.DRAFT)
        rule.move_aside(copy, saved := rule.place_for(path, prefix, prefix / rule.SAVED))
        rule.notices.append(
            f"{path} was edited or added, and a package has replaced it. Your version is saved as {saved}."
        )
    rule.remove_if_empty([*(Path(folder) for folder, _inner, _names in os.walk(held)), held.parent])


def _files(folder: Path) -> list[Path]:
    return [Path(inner, name) for inner, _folders, names in os.walk(folder) for name in names]
