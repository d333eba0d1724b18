"""Make an environment or a conda in a folder, also after an attempt that failed or was killed.

A mark beside the folder says that we began there. It does not say that all in the folder is ours: since then, the
user may have saved files in it, or finished the work by hand.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from .._base.owned import rule
from .._base.owned.proofs import is_start_of
from .._base.owned.rule import Proven
from .._observe.env.contents import mark_of
from . import proven


def holder_of(prefix: Path) -> Path:
    return Path(f"{prefix}.{rule.SAVED}")


@contextlib.contextmanager
def building(prefix: Path) -> Iterator[None]:
    """Mark the folder as unfinished, and move its contents aside while the block runs: conda needs it to itself."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    mark_of(prefix).touch()
    was_there = prefix.is_dir()
    if was_there:
        aside = rule.place_for(prefix, prefix, holder_of(prefix))
        for path in list(prefix.iterdir()):
            rule.move_aside(path, aside / path.name)
        rule.remove_if_empty([prefix])  # micromamba refuses even an empty folder
    try:
        yield
        rule.remove(mark_of(prefix), rule.is_blank)
    finally:
        if was_there:
            prefix.mkdir(exist_ok=True)
        _put_back(prefix)


def of_attempt(folder: Path) -> Iterator[Proven]:
    """Yield each path, with its proof, that an unfinished attempt had already listed in the folder."""
    yield from proven.of_conda(folder)
    yield from proven.of_package_cache(folder / "pkgs")
    yield from proven.of_venv(folder)


def _put_back(prefix: Path) -> None:
    """Move back what was set aside, but not into existing folders such as lib: half a package could break things."""
    holder = holder_of(prefix)
    for aside in sorted(filter(Path.is_dir, holder.glob("*"))):
        shared = (
            path
            for top in aside.iterdir()
            if (prefix / top.name).exists()
            for path in (top, top / "-", *top.glob("**/*"))
        )
        copies = [(path, is_start_of(prefix / path.relative_to(aside))) for path in shared]
        rule.survey(aside, [*of_attempt(aside), *copies]).delete()
        for path in list(aside.glob("*")):
            rule.move(path, prefix / path.name)
        rule.remove_if_empty([aside, holder])
    if left := sorted(path for path in holder.glob("**/*") if not path.is_dir()):
        rule.notices.append(
            f"An earlier attempt at {prefix} did not finish. Files from there that may be yours are now in {holder}: "
            f"{rule.named(left, holder)}. Copy what you need, and delete the rest."
        )
