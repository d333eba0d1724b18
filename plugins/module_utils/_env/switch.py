"""Point an environment's link at another version, move the user's files there, and remove the versions before."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .._base.errors import UserError
from .._base.owned import rule
from .._base.owned.proofs import is_start_of
from .._base.owned.receipts import OWN_FOLDER
from .._observe.env import versions
from .._observe.env.contents import site_packages
from . import editables, history, moving, removal

# A file in these changes how Python starts or what it loads, so the version would no longer be the validated one.
_STAYING: tuple[str, ...] = ("lib", "lib64", "Lib", "DLLs", "conda-meta", "etc/conda", "pyvenv.cfg")
_STAYING += (OWN_FOLDER,)  # only the old version's receipts show that a file there was edited


def ensure_current(
    link: Path, version: str, *, replace: bool, check_mode: bool, keep: int = 2, run: str | None = None
) -> dict[str, Any]:
    """Make a version the current one: a number, or "previous".

    A ``keep`` of 0 removes no version. ``run`` is noted for a rollback.
    """
    if run and replace and not check_mode and link.is_dir():
        history.note_runs(link.resolve(), failed=None)  # an attempt at this upgrade, which a rollback is to pass over
    if moving.applies_to(link):
        result = _ensure_moved(link, version, keep, check_mode=check_mode)
    else:
        result = _ensure_linked(link, version, keep, replace=replace, check_mode=check_mode)
    if run and result["changed"] and not check_mode:
        history.forget(link.resolve())  # it may have been current before, and a rollback must now lead to the old one
        history.note_runs(link.resolve(), made=run)
    return result


def _ensure_linked(link: Path, version: str, keep: int, *, replace: bool, check_mode: bool) -> dict[str, Any]:
    old, store = versions.current(link), versions.store(link)
    is_rollback = version == "previous"
    new = (versions.previous(link) or old) if is_rollback else version
    if old is None and os.path.lexists(link) and not is_rollback:
        raise UserError(
            f"{link} is not a link to a version, so it was not changed. Move it away, or choose another path."
        )
    if not replace and old in versions.numbers(link):
        new = old
    result: dict[str, Any] = {"changed": new != old, "version": new, "left": old, "kept": [], "files": []}
    result["diff"] = {"before": f"{link} -> {old}\n", "after": f"{link} -> {new}\n"}
    if new is None or new == old or check_mode:
        return result
    if site_packages(store / new) is None:
        raise UserError(f"{store / new} has no Python, so {link} was not switched to it. Run setup.")

    result["files"] = _move_user_files(link, store / old, store / new) if old else []
    if old and not is_rollback:
        rule.point(store / "previous", old)
    rule.point(link, f"{store.name}/{new}")
    if is_rollback:  # so that a second rollback does not come forward again
        rule.remove(store / "previous", Path.is_symlink)
        return result
    older = versions.too_old([name for name in versions.numbers(link) if replace and name not in (old, new)], keep)
    return result | _tidy(store / new, [store / name for name in older if keep])


def _ensure_moved(path: Path, version: str, keep: int, *, check_mode: bool) -> dict[str, Any]:
    """Make a version the current one by moving its folder to ``path``, as Windows needs. It loses its number."""
    store, is_rollback = versions.store(path), version == "previous"
    number = versions.previous(path) if is_rollback else version
    is_due = number in versions.numbers(path) or (check_mode and not is_rollback)
    result: dict[str, Any] = {"changed": is_due, "version": number, "left": None, "kept": [], "files": []}
    result["diff"] = {"before": "", "after": f"{store / str(number)} becomes {path}\n" if is_due else ""}
    if check_mode or not is_due:
        return result
    if site_packages(new := store / str(number)) is None:
        raise UserError(f"{new} has no Python, so it was not moved to {path}. Run the set-up for Windows again.")
    old = moving.exchange(path, new, is_rollback=is_rollback)
    result["files"] = _move_user_files(path, old, path) if old else []
    result["left"] = old.name if old else None
    if is_rollback:
        rule.remove(store / "previous", Path.is_symlink)
        return result
    older = versions.too_old([name for name in versions.numbers(path) if old and name != old.name], keep)
    return result | _tidy(path, [store / name for name in older if keep])


def _tidy(new: Path, older: list[Path]) -> dict[str, list[str]]:
    return {"kept": [reason for prefix in older if (reason := _prune(prefix, new))]}


def _move_user_files(link: Path, old: Path, new: Path) -> list[str]:
    """Move the user's files to the new version, so their paths through the link still work. Return messages."""
    moved, staying, in_use = [], [], list(editables.folders(old))
    for path in removal.survey(old).others:
        name = path.relative_to(old)
        is_installed = any(f"{url}/".startswith(f"file://{path}/") for url in in_use)  # by this path
        may_move = not (is_installed or any(map(name.is_relative_to, _STAYING)))
        if may_move and rule.move(path, new / name):
            moved.append(new / name)
        elif not _has_come_along(path, old, new):
            staying.append(path)
    lines = [f"Your files keep their paths in {link}: {rule.named(moved, new)}"] if moved else []
    return lines + ([f"These files of yours are now only in {old}: {rule.named(staying, old)}"] if staying else [])


def _has_come_along(path: Path, old: Path, new: Path) -> bool:
    site, target = site_packages(old), site_packages(new)
    if not (site and target and site in path.parents):
        return False
    files = (each for each in (path, *path.rglob("*")) if each.is_file() and each.suffix != ".pyc")
    return all(rule.holds(each, is_start_of(target / each.relative_to(site))) for each in files)


def _prune(prefix: Path, new: Path) -> str | None:
    if removal.is_in_use(prefix):
        return f"{prefix}, which is in use"
    if reason := removal.why_it_stays(prefix, new):
        return f"{prefix}, {reason}"
    left = removal.remove_environment(prefix, check_mode=False)
    return f"your files in {prefix}: {rule.named(left, prefix)}" if left else None
