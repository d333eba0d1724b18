"""The rule for deleting: delete only what we can show that we made, and that nobody has changed.

All else stays or is moved aside, and the user is told. A test checks that no other Python file deletes, except
admin_program.py, which runs alone on Windows and is told what is ours, and fileio.py, which replaces a file's text.
A *proof* is a function that tells whether one file is ours and unchanged. The type ``Proven`` is a path with its proof.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UserError
from ..findings import some

Proof = Callable[[Path], bool]
Proven = tuple[Path, Proof]

SAVED = "gfxlab-rocm-saved"
# What the user must be told. Modules show these as warnings, or with their error.
notices: list[str] = []
_SHOWN = 20


def holds(path: Path, *proofs: Proof) -> bool:
    """Tell whether any proof shows that the file is ours and unchanged. A folder or an unreadable file never is."""
    for proof in proofs:
        with contextlib.suppress(OSError, ValueError):
            if os.path.lexists(path) and not _is_folder(path) and proof(path):
                return True
    return False


def remove(path: Path, *proofs: Proof) -> bool:
    """Delete the path if we made it and nobody changed it. Return whether it is gone."""
    if holds(path, *proofs):
        path.unlink()
    return not os.path.lexists(path)


def make_room(path: Path, root: Path, *proofs: Proof) -> None:
    """Delete the path if it is ours and unchanged. Otherwise move it to the SAVED folder in ``root``, and say so."""
    if not remove(path, *proofs):
        saved = place_for(path, root, root / SAVED)
        move_aside(path, saved)
        notices.append(f"{path} was changed or added by somebody else. It was moved to {saved}.")


def place_for(path: Path, root: Path, holder: Path) -> Path:
    """Return an unused path in ``holder`` to save a file at: a folder named by the time, then its path in ``root``."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (holder / f"{stamp}{f'-{n}' if n else ''}" / path.relative_to(root) for n in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def move(path: Path, target: Path) -> bool:
    """Move a file or folder, unless something is in the way at the target. Return whether it was moved."""
    if os.path.lexists(target):
        return False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):  # a file has the name of one of its folders
        return False
    shutil.move(path, target)
    return True


def rename(folder: Path, target: Path) -> None:
    """Rename a folder in one step, or fail. If Windows refuses, ``move`` would copy it and delete half of it."""
    if os.path.lexists(target):
        raise UserError(f"{target} is in the way of {folder}. Move it yourself, then run again.")
    os.rename(folder, target)


def move_aside(path: Path, target: Path) -> None:
    """Move the path to the target, or raise an error if something is in the way there."""
    if not move(path, target):
        raise UserError(f"{path} is in the way and cannot be moved to {target}. Move it yourself, then run again.")


def point(link: Path, target: str) -> None:
    """Create a symbolic link of ours, or change its target, in one step."""
    draft = link.with_name(f"{link.name}.gfxlab-rocm-new")
    make_room(draft, link.parent, Path.is_symlink)
    if not link.is_symlink():
        make_room(link, link.parent)
    draft.symlink_to(target)
    os.replace(draft, link)


def remove_scratch(path: Path) -> None:
    """Delete a file or folder without a proof. Use it only for a run's own temporary files, under a name of ours."""
    if _is_folder(path):
        shutil.rmtree(path, ignore_errors=True)
    elif not path.is_dir():
        path.unlink(missing_ok=True)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):  # the innermost first
        with contextlib.suppress(OSError):
            folder.rmdir()


@dataclass
class Survey:
    """A folder's contents, sorted into ours and others. A folder with nothing of ours is one entry in ``others``."""

    ours: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)

    def delete(self) -> None:
        """Delete our files and the empty folders. Files that prove the rest go last, so a stopped run can be redone."""
        for path in sorted(self.ours, key=_is_evidence):
            path.unlink(missing_ok=True)
        remove_if_empty(self.folders)


def survey(root: Path, proven: Iterable[Proven]) -> Survey:
    """Sort a folder's contents into ours and others by their proofs. Follow no link, and never leave the folder."""
    proofs: dict[str, list[Proof]] = defaultdict(list)
    for path, proof in proven:
        proofs[str(path)].append(proof)
    holding = {str(folder) for name in set(map(os.path.dirname, proofs)) for folder in Path(name, "-").parents}
    found, queue = Survey(), [root] if root.is_dir() else []
    while queue:
        found.folders.append(folder := queue.pop())
        for path in folder.iterdir():
            if not _is_folder(path):
                (found.ours if holds(path, *proofs.get(str(path), ()), is_bytecode) else found.others).append(path)
            elif os.access(path, os.R_OK | os.X_OK) and (
                str(path) in holding or (folder != root and _has_only_bytecode(path))
            ):
                queue.append(path)
            else:
                found.others.append(path)
    found.others.sort()
    return found


def is_bytecode(path: Path) -> bool:
    """Tell whether the file is a .pyc file in __pycache__, which Python writes whenever it imports."""
    if path.parent.name != "__pycache__" or path.suffix != ".pyc":
        return False
    source = path.parent.with_name(f"{path.name.partition('.')[0]}.py")
    return source.exists() or path.read_bytes()[2:4] == b"\r\n"


def is_blank(path: Path) -> bool:
    """Tell whether the file is empty or has only white space, like our marker and lock files."""
    return path.is_file() and not path.read_bytes().strip()


def named(paths: Sequence[Path], root: Path) -> str:
    """Return the paths as text for a message, relative to ``root``. Cut a long list short."""
    names = [f"{path.relative_to(root)}{'/' if _is_folder(path) else ''}" for path in paths]
    return some(names, _SHOWN) if names[_SHOWN:] else ", ".join(names)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _has_only_bytecode(folder: Path) -> bool:
    """Tell whether a folder is __pycache__, or has no files but bytecode. Installers leave such folders behind."""
    entries = (Path(inner, name) for inner, folders, names in os.walk(folder) for name in (*names, *folders))
    return folder.name == "__pycache__" or all(_is_folder(each) or holds(each, is_bytecode) for each in entries)


def _is_evidence(path: Path) -> bool:
    is_python = path.name.startswith("python") and path.parent.name in ("bin", "Scripts")
    is_list = path.name in ("pyvenv.cfg", "receipts.json") or path.parent.name.endswith(("conda-meta", ".dist-info"))
    return is_python or is_list
