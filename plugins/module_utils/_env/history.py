"""Keep what a run replaces in an environment, so that rollback.py can bring it back without a download.

Before the run, each package's files get a second name, a hard link. pip, uv and conda replace files and do not write
into them, so the old ones live on there. After the run, only those of the packages that it has replaced are kept.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from .._base.owned import rule
from .._base.owned.proofs import is_start_of
from .._base.workspace import workspace
from .._formats import parts, undo
from .._observe.env import listing, versions
from .._observe.env.contents import read_text
from .change_words import kit_in_words
from .package_files import Package, own_files, packages
from .separate import is_same_file, separate

CONDA_HISTORY = "conda-meta/history"
_KEPT_STEPS = 5


def begin(prefix: Path, run: str, *, with_build: bool) -> str | None:
    """Start a history step or continue an open one; return its name. ``with_build`` also keeps torch and ROCm."""
    with workspace():  # an install may have outlived its run
        rule.remove_scratch(prefix / undo.REDO)
        note_runs(prefix, failed=None)
        if undo.is_open(prefix):
            before = undo.read((step := undo.steps(prefix)[-1]) / undo.BEGUN)
            if before.get("run") != run:
                undo.write(step / undo.BEGUN, {**before, "run": run, "resumed": True})
            return step.name
        last = max((int(step.name) for step in undo.steps(prefix)), default=0)
        step = prefix / undo.FOLDER / str(max(int(time.time()), last + 1))
        prune(prefix, undo.steps(prefix))
        separate(prefix)
        try:
            keep(prefix, step, run, with_build=with_build)
        except OSError as error:
            prune(prefix, undo.steps(prefix))
            rule.notices.append(
                f"This change of {prefix} cannot be rolled back, since its files were not kept: {error}"
            )
            return None
    return step.name


def finish(prefix: Path, *, is_late: bool = False) -> str | None:
    """Close the open step. If its run had stopped halfway, packages that the user has installed since are left out."""
    if not undo.is_open(prefix):
        return None
    step, requested = undo.steps(prefix)[-1], read_text(prefix / listing.REQUESTED).split()
    before = undo.read(step / undo.BEGUN)
    is_whole = not (is_late or before["resumed"])
    gone = _gone(before, packages(prefix))
    if any(old["files"] is None for old in gone.values()):  # the earlier steps need the earlier build too
        prune(prefix, ())
    elif close(prefix, step, lambda each: is_whole or each.name in requested):
        prune(prefix, undo.steps(prefix)[-_KEPT_STEPS:])
    else:
        prune(prefix, undo.steps(prefix)[:-1])
    separate(prefix)
    return step.name if step.exists() else None


def keep(prefix: Path, step: Path, run: str, *, with_build: bool) -> None:
    """Hard-link the installed files into a step's folder, and record what is installed."""
    now, own = packages(prefix), own_files(prefix)
    files = {key: each.files(prefix) for key, each in now.items() if with_build or not parts.is_part(each.name)}
    for name in {*own, *(name for names in files.values() for name in names)}:
        link(prefix / name, step / "files" / name)
    before = {key: {**each.noted(), "files": files.get(key)} for key, each in now.items()}
    state = {"packages": before, "own": own, "kit": kit_in_words(prefix), "history": read_text(prefix / CONDA_HISTORY)}
    undo.write(step / undo.BEGUN, {**state, "resumed": False, "run": run})


def close(prefix: Path, step: Path, is_its_work: Callable[[Package], bool]) -> bool:
    """Record what was added and removed since ``keep``, and delete the unneeded links. Return whether it changed."""
    before, now = undo.read(step / undo.BEGUN), packages(prefix)
    gone = _gone(before, now)
    same = before["packages"].keys() - gone.keys()
    came = {key: each.noted() for key, each in now.items() if key not in same and (key in gone or is_its_work(each))}
    own_is_kept = all(is_same_file(prefix / name, step / "files" / name) for name in before["own"])
    if not (gone or came) and before["own"] == own_files(prefix) and own_is_kept:
        return False
    after = {"gone": gone, "came": came, "history": read_text(prefix / CONDA_HISTORY), "had": list(now)}
    undo.write(step / undo.DONE, after)
    needed = {*before["own"], *(name for old in gone.values() for name in old["files"])}
    for name in {name for key in same for name in before["packages"][key]["files"] or ()} - needed:
        rule.remove_scratch(step / "files" / name)
    rule.remove_if_empty(Path(folder) for folder, _inner, _files in os.walk(step / "files"))
    undo.write(step / undo.BEGUN, {**before, "packages": {}})
    return True


def runs(prefix: Path) -> dict[str, str]:
    """Return the run that ``made`` this version current, and a later run that ``failed`` and left no step."""
    found = undo.read(prefix / undo.RUNS) if (prefix / undo.RUNS).exists() else {}
    return {name: str(found[name]) for name in ("made", "failed") if found.get(name)}


def note_runs(prefix: Path, **given: str | None) -> None:
    old = runs(prefix)
    if (new := {name: run for name, run in {**old, **given}.items() if run}) != old:
        undo.write(prefix / undo.RUNS, new)
        if not new:
            rule.remove_scratch(prefix / undo.RUNS)
            rule.remove_if_empty([prefix / undo.FOLDER])


def last_run(path: Path) -> str:
    """Return the last run that has changed the environment or has tried to; nothing if none is known."""
    prefix = Path(os.path.realpath(path))
    noted, steps = runs(prefix), undo.steps(prefix)
    of_version = noted.get("made", undo.UNNAMED_RUN if versions.previous(path) else "")
    own: str = undo.read(steps[-1] / undo.BEGUN).get("run", undo.UNNAMED_RUN) if steps else of_version
    return max(own, noted.get("failed", ""))


def forget(prefix: Path) -> None:
    for name in (undo.RUNS, undo.REDO, undo.ADDING, undo.DRAFT):
        rule.remove_scratch(prefix / name)
    prune(prefix, ())


def own_proven(prefix: Path) -> Iterator[rule.Proven]:
    """Yield each path in the history folder with its proof. The last copy of a user's file does not count as ours."""
    held = prefix / undo.HELD
    for folder, inner, files in os.walk(prefix / undo.FOLDER):
        for path in (Path(folder, name) for name in (*inner, *files, "-")):
            yield path, is_start_of(prefix / path.relative_to(held)) if held in path.parents else os.path.lexists


def link(path: Path, second: Path) -> None:
    try:
        os.link(path, second, follow_symlinks=False)
    except FileNotFoundError:
        second.parent.mkdir(parents=True, exist_ok=True)
        os.link(path, second, follow_symlinks=False)


def prune(prefix: Path, staying: Collection[Path]) -> None:
    for step in (prefix / undo.FOLDER).glob("[0-9]*"):
        if step not in staying:
            rule.remove_scratch(step / undo.BEGUN)  # from here on it is no step
            rule.remove_scratch(step)
    rule.remove_if_empty([prefix / undo.FOLDER])


def _gone(before: dict[str, Any], now: dict[str, Package]) -> dict[str, Any]:
    return {key: old for key, old in before["packages"].items() if not (key in now and now[key].is_as(old, "inode"))}
