"""Change the saved settings: after setup, a rollback or uninstall, and on request."""

from __future__ import annotations

import difflib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import listed
from ...module_utils._formats import saved_file
from ...module_utils._observe.env import kit, known
from ...module_utils._observe.env.contents import python_version, windows_python
from . import environments, files, portable, recall, saved
from .saved import Values
from .settings import NAMES

_LINUX_IDENTITY = set(saved.IDENTITY) - {"rocm_windows_env_path"}
Outcome = tuple[bool, list[str]]  # whether a file has changed, and what to tell the user


def save(plan: Mapping[str, Any], given: Mapping[str, Any]) -> Outcome:
    env, is_windows = plan["env"]["path"], "windows_python" in plan["env"]
    old = recall.values_of(env)
    lock = files.LOADERS["rocm_lock"](name, ()) if isinstance(name := given.get("rocm_lock"), str) and name else {}
    given = {**portable.in_lock(lock), **given}
    wanted = recall.under(old, {name: value for name, value in given.items() if _is_for(name, is_windows=is_windows)})
    if not is_windows and (wanted.get("rocm_lock") or wanted.get("rocm_env_clone")):  # these stay if that is forgotten
        implied = {
            "env_type": plan["env"]["type"],
            "framework": plan["framework"],
            "torch_build": plan["torch"]["build"],
        }
        wanted = {**{f"rocm_{name}": value for name, value in implied.items()}, **wanted}
    if not is_windows and recall.path_of(wanted) != env:
        wanted["rocm_env_path"] = env
    new, path = saved.to_keep(wanted), saved_file.path_for(env)
    is_due = new != saved.to_keep(old) or not path.exists()
    lines = saved.write(env, new, is_windows=is_windows) if is_due else []
    saved.note_state(env, new)
    if secret := [name for name in wanted if name not in new and saved.has_secret(name, wanted[name])]:
        lines.append(f"Not saved, for a password in it: {listed(secret)}")
    return is_due, ([f"saved in {path}, and used from now on"] if is_due and bool(new or old) else []) + lines


def restore(env: str) -> Outcome:
    """After a rollback, bring back the settings that were saved for that state of the environment."""
    old, new = recall.values_of(env), saved.of_state(env)
    if new is None:
        return False, ["left as they are, so the next setup applies them again. See gfxlab forget"] if old else []
    if new == old:
        return False, []
    lines = [
        f"replace {saved.shown(name, old[name])} by {saved.shown(name, new[name])}"
        if name in old and name in new
        else f"forget {saved.shown(name, old[name])}"
        if name in old
        else f"bring back {saved.shown(name, new[name])}"
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]
    return True, lines + saved.write(env, new, is_windows=bool(windows_python(Path(env))))


def forget(given: Mapping[str, Any], names: Sequence[str], *, check_mode: bool) -> Outcome:
    """Remove the named settings from the saved ones. Without names, only list what is saved."""
    env = recall.locate(given, "forget")
    if env is None or not saved_file.path_for(env).exists():
        choice = " Name one with --name; gfxlab status lists them." if saved_file.every() else ""
        raise UserError(f"No settings are saved for {env or 'that environment'}.{choice}")
    file, option = saved_file.read(saved_file.path_for(env)), environments.option_for(env)
    try:
        old = recall.values_of(env)
    except UserError:
        if "all" not in names:
            raise
        lines = [] if check_mode else saved.write(env, saved.identity_in(file), is_windows=file.is_windows)
        return True, [f"{'would forget' if check_mode else 'forgot'} all of {file.path}", *lines]
    free = [name for name in old if name not in saved.IDENTITY or not known.exists(env)]
    if not names:
        advice = f"Name those to forget, or all: gfxlab forget all{option}" if free else "There is none to forget."
        return False, [f"for {env}:", *(saved.shown(name, value) for name, value in old.items()), advice]
    gone = free if "all" in names else [_saved_name(name, old, free) for name in dict.fromkeys(names)]
    if not gone:
        return False, [f"There is none to forget for {env}."]
    new = {name: value for name, value in old.items() if name not in gone}
    lines = [f"{'would forget' if check_mode else 'forgot'} {saved.shown(name, old[name])}" for name in gone]
    lines += [] if check_mode else saved.write(env, new, is_windows=file.is_windows)
    return True, [*lines, f"{env} stays as it is until the next setup. gfxlab plan{option} shows what that will do."]


def drop(env: str | None, name: str | None) -> Outcome:
    """After uninstall, delete the saved settings of its environments that are gone or no longer managed."""
    lines, is_changed = [], False
    for file in saved_file.every():
        path = str(file.env)
        is_meant = path == env or os.path.basename(path) == name or not (env or name)
        is_left = known.exists(path) and (kit.observe(Path(path))["check"] or python_version(Path(path)) is None)
        if is_meant and not is_left:
            is_changed |= (is_gone := saved_file.remove(file))
            lines.append(f"removed {file.path}" if is_gone else f"kept {file.path}, which you have edited")
    return is_changed, lines


def _is_for(name: str, *, is_windows: bool) -> bool:
    """Tell whether the name is a setting for this side, Windows or Linux. One variables file may serve both."""
    return name in NAMES and (name not in _LINUX_IDENTITY if is_windows else not name.startswith("rocm_windows_"))


def _saved_name(typed: str, old: Values, free: Sequence[str]) -> str:
    word = typed.lower().replace("-", "_")
    name = next((each for each in (typed, word, f"rocm_{word}") if each in old), None)
    if name is None:
        guess = "".join(
            f" Did you mean {each}?"
            for each in difflib.get_close_matches(f"rocm_{word.removeprefix('rocm_')}", free, n=1, cutoff=0.8)
        )
        raise UserError(
            f"{typed} is not saved, so nothing was forgotten.{guess} Saved are: {', '.join(old) or 'none'}."
        )
    if name not in free:
        raise UserError(f"{name} says which environment this is, and cannot be forgotten.", "Uninstall removes both.")
    return name
