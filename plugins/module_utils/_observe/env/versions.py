"""An environment as a link to one of its versions. A conda environment cannot be moved, but a link can be switched.

``<path>`` leads to ``<path>.versions/<number>``, and ``<path>.versions/previous`` to the one before.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

SUFFIX = ".versions"


def store(link: Path) -> Path:
    return Path(f"{link}{SUFFIX}")


def numbers(link: Path) -> list[str]:
    names = os.listdir(store(link)) if os.access(store(link), os.R_OK) else []
    return sorted((name for name in names if name.isdecimal()), key=int)


def current(link: Path) -> str | None:
    """Return the number of the version that the link points to, even if that version is deleted, or None."""
    target = Path(os.readlink(link)) if os.path.islink(link) else Path()
    return target.name if target.parent == Path(store(link).name) else None


def previous(link: Path) -> str | None:
    mark = store(link) / "previous"
    name = os.readlink(mark) if os.path.islink(mark) else None
    return name if name in numbers(link) and name != current(link) else None


def link_of(prefix: str) -> str:
    """Return the path of the link for a folder that is one of its versions. Return any other path as it is."""
    folder, number = os.path.split(prefix)
    return folder.removesuffix(SUFFIX) if folder.endswith(SUFFIX) and number.isdecimal() else prefix


def too_old(older: Sequence[str], keep: int) -> list[str]:
    """Return the versions to delete so that ``keep`` remain. ``older`` has all but the new and the previous one."""
    newest_first = sorted(older, key=lambda name: -int(os.path.basename(name)))
    return newest_first[max(keep - 2, 0) :][::-1]
