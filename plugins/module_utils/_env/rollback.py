"""Undo a change (a step) that history.py has saved, and redo it if the result fails validation."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.owned import receipts, rule
from .._base.owned.proofs import is_start_of
from .._base.workspace import workspace
from .._formats import undo
from .._observe.env import versions
from .._observe.env.contents import installed, read_text, site_packages
from . import activation, change_words, edits, history
from .history import CONDA_HISTORY
from .package_files import Package, own_files, packages, proofs_of
from .rollback_choice import choose
from .separate import is_same_file, separate

_BACK = "bring back"
STATES = ("begun", "finished", "failed", "seen", "undone", "settled", "redone")


def ensure(path: Path, state: str, run: str, *, with_build: bool, check_mode: bool) -> dict[str, Any]:
    """Begin, finish, undo or redo a change to an environment, as ``state`` says. Return env_history's result."""
    prefix = Path(os.path.realpath(path))
    result: dict[str, Any] = {"changed": False, "step": None, "lines": [], "previous": None}
    if state == "seen":
        return {**result, "exists": os.path.lexists(path), "run": history.last_run(path)}
    if state == "undone":
        result |= _roll_back(path, check_mode=check_mode)
        return {**result, "goes_back": bool(result["changed"] or result["previous"])}
    result["changed"] = state == "begun" and undo.is_open(prefix)  # it takes up an interrupted run's step
    if check_mode or not prefix.is_dir():
        return result
    if state == "begun":
        return {**result, "step": history.begin(prefix, run, with_build=with_build)}
    if state == "finished":
        return {**result, "step": history.finish(prefix)}
    with workspace():
        lines = _after_failure(path, run) if state == "failed" else []
        if state == "redone" and (prefix / undo.REDO / undo.DONE).exists():
            lines = _take_back(prefix, prefix / undo.REDO, check_mode=False)
            for step in (prefix / undo.REDO / "steps").glob("*"):
                rule.rename(step, prefix / undo.FOLDER / step.name)
        if lines or (prefix / undo.REDO).exists():
            rule.remove_scratch(prefix / undo.REDO)
            separate(prefix)
    return {**result, "changed": bool(lines), "lines": lines}


def _after_failure(path: Path, run: str) -> list[str]:
    """Undo a failed run's change and describe it. Record the failure, so a rollback does not undo the run before."""
    prefix, lines = Path(os.path.realpath(path)), []
    history.finish(prefix)
    if (steps := undo.steps(prefix)) and undo.read(steps[-1] / undo.BEGUN).get("run") == run:
        lines = [f"{path}: undo the setup of {_when(steps[-1])}", *_take_back(prefix, steps[-1], check_mode=False)]
        history.prune(prefix, steps[:-1])
    if history.last_run(path) not in ("", run):
        history.note_runs(prefix, failed=run)
    return lines


def _roll_back(path: Path, *, check_mode: bool) -> dict[str, Any]:
    """Undo the last run, or name the previous version to switch to. It is safe to repeat after an interruption."""
    prefix, last = Path(os.path.realpath(path)), history.last_run(path)
    if history.runs(prefix).get("failed") == last:
        if not check_mode:
            history.note_runs(prefix, failed=None)
        return {
            "lines": [f"{path}: its last setup failed, and has left nothing to undo. Run again to go further back."]
        }
    with workspace() if undo.steps(prefix) and not check_mode else contextlib.nullcontext():
        if not check_mode:
            rule.remove_scratch(prefix / undo.REDO)
            history.finish(prefix, is_late=True)
        if steps := undo.steps(prefix):
            lines = _undo(prefix, steps[-1], check_mode=check_mode)
            lines[0] = f"{path}: {lines[0]}"
            return {"changed": True, "lines": lines, "diff": {"before": "", "after": "\n".join([*lines, ""])}}
    if number := versions.previous(path):
        changes = change_words.between(prefix, versions.store(path) / number, _BACK)
        return {"lines": [f"{path}: go back to the previous version", *changes], "previous": number}
    if not check_mode:
        history.note_runs(prefix, made=None)
    return {"lines": [f"{path} has no previous version to go back to."]}


def _undo(prefix: Path, step: Path, *, check_mode: bool) -> list[str]:
    """Undo the last step, and return lines that describe this. Save all that is needed to redo it."""
    if undo.is_open(prefix):
        return [f"undo what the unfinished run of {_when(step)} has changed, if anything"]
    lines, redo = _take_back(prefix, step, check_mode=True), prefix / undo.REDO
    if not check_mode:
        history.keep(prefix, redo, "", with_build=True)
        _take_back(prefix, step, check_mode=False)
        history.close(prefix, redo, lambda _package: True)
        rule.move_aside(step, redo / "steps" / step.name)
    return [f"undo the setup of {_when(step)}", *lines]


def _take_back(prefix: Path, step: Path, *, check_mode: bool) -> list[str]:
    before, after, now = undo.read(step / undo.BEGUN), undo.read(step / undo.DONE), packages(prefix)
    choice, gone, came = choose(prefix, step, after, now), after["gone"], after["came"]
    leaving = {key: came[key]["version"] for key in choice.leaving}
    lines = change_words.of_packages(leaving, {key: gone[key]["version"] for key in choice.returning}, _BACK)
    lines += change_words.of_kit(change_words.kit_in_words(prefix), before["kit"], _BACK)
    for keys, reason in ((choice.theirs, "you have installed since"), (choice.needed, "a package of yours needs")):
        lines += dict.fromkeys(f"keep {now[key].name} {now[key].version}, which {reason}" for key in keys)
    if not check_mode:
        old = [*(name for key in choice.returning for name in gone[key]["files"]), *before["own"]]
        _exchange(prefix, step, now, choice.leaving, old)
        edits.bring_back(prefix, step)
        if read_text(prefix / CONDA_HISTORY) == after["history"] != before["history"]:
            fileio.replace(prefix / CONDA_HISTORY, before["history"].encode("utf-8", "surrogateescape"))
        receipts.ensure_texts(prefix, activation.with_hooks(prefix, {}), check_mode=False)
    return lines


def _exchange(prefix: Path, step: Path, now: dict[str, Package], leaving: Collection[str], old: list[str]) -> None:
    """Replace the new files with the saved old ones. Move an edited file aside, and keep those of other packages."""
    proofs = proofs_of(prefix)
    new = {*(name for key in leaving for name in now[key].files(prefix)), *own_files(prefix)}
    shared = {name for key, each in now.items() if key not in leaving for name in each.files(prefix)}
    records = {str(now[key].record.relative_to(prefix)) for key in leaving} | {receipts.RECEIPTS}
    # The lists go last, so that what is left can still be shown to be ours after an interruption.
    for name in sorted((new - shared) | set(old), key=lambda name: name in records):
        path, kept = prefix / name, step / "files" / name
        if name in new and path.suffix == ".py":
            for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                rule.remove(compiled, rule.is_bytecode)
        if not is_same_file(path, kept):
            is_metadata = [Path.is_file] if path.parent.name.endswith(".dist-info") else []
            rule.make_room(path, prefix, *proofs.get(str(path), ()), *is_metadata, rule.is_bytecode, is_start_of(kept))
    folders = {folder for name in new for folder in (prefix / name).parents if prefix in folder.parents}
    folders -= {site_packages(prefix)}
    metadata = (each.folder for each in installed(prefix).values())  # an empty one would look installed
    rule.remove_if_empty([*folders, *(folder / "__pycache__" for folder in folders), *metadata])
    for name in sorted(old, key=lambda name: name.endswith(("RECORD", ".json"))):
        if not os.path.lexists(prefix / name):
            history.link(step / "files" / name, prefix / name)


def _when(step: Path) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(int(step.name)))
