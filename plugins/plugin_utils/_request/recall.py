"""For a command of ./run without an inventory: find the environment that it is about, and that one's saved settings."""

from __future__ import annotations

import contextlib
import difflib
import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...module_utils._base import interop
from ...module_utils._base.errors import UserError
from ...module_utils._base.host import Host
from ...module_utils._formats import saved_file
from ...module_utils._formats.paths import for_owner
from ...module_utils._observe.detect import access
from ...module_utils._observe.detect.windows import DEFAULT_ENVS, to_linux
from ...module_utils._observe.env import known
from ...module_utils._observe.env.contents import windows_python
from . import files, saved
from .request import PER_ENV, EnvRequest, parse
from .saved import Values
from .values import MAPPING

_WITHOUT = ("uninstall", "bootstrap")  # without a name, uninstall means every environment
_FOR_EXISTING = ("freeze", "doctor", "repair", "rollback", "forget")
_NO_FILES = ("freeze", "rollback", "forget")  # these must work though a requirements file has gone
_ONLY_GIVEN = ("rocm_proxy", "rocm_envs", "rocm_guard_as_root", "rocm_replay")  # they are read before any file is
# Each of the two groups decides the build. So what is given of one takes the place of what is saved of the other.
_BY_VERSION = tuple(f"rocm_{name}" for name in "version torch_version torch_source torch_build python_version".split())
_BY_LOCK = ("rocm_lock", "rocm_env_clone")


@dataclass(frozen=True)
class Recalled:
    variables: Values = field(default_factory=dict)  # to be used in place of those that were not given
    rows: list[tuple[str, list[str]]] = field(default_factory=list)  # for the plan: a label and its lines


def recall(given: Mapping[str, Any], command: str) -> Recalled:
    """Return the saved settings that apply to the command, and text for the plan. ``given`` comes from -e."""
    if command in _WITHOUT:
        return Recalled()
    if given.get("rocm_envs") and command != "windows":
        return _of_several(given)
    path, naming = locate(given, command)
    old = values_of(path)
    taken = {name: value for name, value in under(old, given).items() if name not in given}
    unused = (*_ONLY_GIVEN, *(files.LOADERS if command in _NO_FILES else ()))
    taken = {name: value for name, value in taken.items() if name not in unused}
    rows = [("Saved", list(_words(path, old, given)))] if path and old else []
    if path and not known.exists(path) and (others := _perhaps_meant(path, given)):
        rows.append(
            (
                "Existing",
                [
                    *(line for each in others for line in (each, f"  for that one, {_how_to_name(each)}")),
                    f"This plan is for a new environment, {path}.",
                ],
            )
        )
    return Recalled({**taken, **naming}, rows)


def values_of(path: str | None) -> Values:
    return saved.load(saved_file.read(saved_file.path_for(path))) if path else {}


def under(old: Values, given: Mapping[str, Any]) -> Values:
    """Merge the saved settings with the given ones that can be saved. Given ones replace those they clash with."""
    named = {name for name, value in given.items() if value not in (None, "", "auto")}
    groups = ((_BY_VERSION, _BY_LOCK), (_BY_LOCK, (*_BY_VERSION, *_BY_LOCK)))
    displaced = {name for one, other in groups if named & set(one) for name in other}
    return {
        **{name: value for name, value in old.items() if name not in displaced},
        **{name: value for name, value in given.items() if saved.is_kept(name)},
    }


def of_one(given: Mapping[str, Any], name: str) -> Values:
    """Return the settings for one of rocm_envs. Only the first gets the common shell files and VS Code folders."""
    envs = {str(each): own for each, own in MAPPING.read(given.get("rocm_envs") or {}).items()}
    if name not in envs:
        return dict(given)
    alone = () if name == next(iter(envs)) else ("rocm_tools_shell_files", "rocm_tools_vscode_folders")
    common = {key: value for key, value in given.items() if key not in ("rocm_envs", *alone)}
    return {**common, **MAPPING.read(envs[name] or {}), "rocm_env_name": name}


def locate(given: Mapping[str, Any], command: str) -> tuple[str | None, Values]:
    """Return the path of the environment that is meant, and any extra variables that are needed to select it."""
    if command == "windows" or (command in _FOR_EXISTING and given.get("rocm_windows_env_path")):
        return _on_windows(given), {}
    asked = _request(given)
    if known.exists(path := _path(asked)) or asked.settings.env_path:
        return path, {}
    if len(namesakes := list(_namesakes(given, asked))) == 1:
        return namesakes[0], {}
    is_bare = not any(given.get(name) for name in saved.IDENTITY)
    if is_bare and command in _FOR_EXISTING and len(others := known.paths()) == 1:
        prefix = Path(others[0])
        if windows_python(prefix):
            return others[0], {"rocm_windows_env_path": others[0]}
        kind = "venv" if (prefix / "pyvenv.cfg").exists() else "container" if (prefix / "run").exists() else "conda"
        has_file = saved_file.path_for(others[0]).exists()
        return others[0], {"rocm_env_path": others[0], **({} if has_file else {"rocm_env_type": kind})}
    return path, {}


def _namesakes(given: Mapping[str, Any], asked: EnvRequest) -> Iterator[str]:
    """Yield the paths of saved environments with this name, so that a name alone finds one in another folder."""
    name = os.path.basename(asked.path)
    for file in saved_file.every():
        if file.is_windows or not known.exists(path := str(file.env)):
            continue
        if name == os.path.basename(path) or re.search(
            f"^rocm_env_name: .?{re.escape(name)}.?$", file.body, re.MULTILINE
        ):
            merged = _request(under(saved.load(file), given))
            if _path(merged) == path and merged.settings.user == asked.settings.user:
                yield path


def _on_windows(given: Mapping[str, Any]) -> str | None:
    """Return the path of the saved Windows environment that is meant. Guess the profile from the saved paths."""
    route, drives = str(given.get("rocm_windows_route", "auto")), interop.drives(Host())
    defaults = [DEFAULT_ENVS[route]] if route in DEFAULT_ENVS else list(DEFAULT_ENVS.values())
    paths = [str(file.env) for file in saved_file.every() if file.is_windows]
    for name in [str(given["rocm_windows_env_path"])] if given.get("rocm_windows_env_path") else defaults:
        for path in paths:
            profile = re.match(".*/Users/[^/]+", path)
            if to_linux(name, drives, profile[0] if profile else os.path.dirname(path)).casefold() == path.casefold():
                return path
    return None


def _of_several(given: Mapping[str, Any]) -> Recalled:
    """Return rocm_envs with each environment's saved settings added, if they can be set per environment."""
    try:
        envs = {str(name): MAPPING.read(own or {}) for name, own in MAPPING.read(given["rocm_envs"]).items()}
        given = {name: of_one(given, name) for name in envs}
    except UserError:  # a wrong rocm_envs is for the parser to explain
        return Recalled()
    merged = {}
    lines: list[str] = []
    for name, own in envs.items():
        path = locate(given[name], "setup")[0]
        old = {key: value for key, value in values_of(path).items() if key.removeprefix("rocm_") in PER_ENV}
        merged[name] = {**{key: each for key, each in under(old, given[name]).items() if key not in given[name]}, **own}
        lines += _words(path, old, given[name]) if path and old else ()
    return Recalled({"rocm_envs": merged}, [("Saved", lines)])


def _request(values: Mapping[str, Any]) -> EnvRequest:
    """Parse the values into the request for one environment. Read no file but a lock, which affects the folder."""
    without = {name: value for name, value in values.items() if name == "rocm_lock" or name not in files.LOADERS}
    return parse({name: value for name, value in without.items() if saved.is_kept(name)}, read_files=True).envs[0]


def path_of(values: Mapping[str, Any]) -> str:
    return _path(_request(values))


def _path(env: EnvRequest) -> str:
    owner = env.settings.user or ("root" if env.settings.env_shared else None)
    return for_owner(env.path, access.user(Host(), owner))


def _words(path: str, old: Values, given: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"{name} is not read from this file. Give it with -e." for name in old if name in _ONLY_GIVEN)
    old = {name: value for name, value in old.items() if name not in _ONLY_GIVEN}
    new = under(old, given)
    with contextlib.suppress(UserError):  # the plan names the setting that cannot be used
        old, new = saved.to_keep(old), saved.to_keep(new)
    if same := [saved.shown(name, value) for name, value in old.items() if new.get(name) == value]:
        yield ", ".join(same)
    for name in (name for name in old if new.get(name) != old[name]):
        was = saved.shown(name, old[name])
        yield f"replace {was} by {saved.shown(name, new[name])}" if name in new else f"forget {was}"
    yield f"(in {saved_file.path_for(path)}. To leave one out: ./run forget <name>)"


def _perhaps_meant(path: str, given: Mapping[str, Any]) -> list[str]:
    """Return the environments that the user may mean: those with a similar name, or all if none was named."""
    others = known.paths()
    if not (given.get("rocm_env_name") or given.get("rocm_env_path")):
        return others
    close = difflib.get_close_matches(os.path.basename(path), map(os.path.basename, others), cutoff=0.8)
    return [other for other in others if os.path.basename(other) in close]


def _how_to_name(path: str) -> str:
    if windows_python(Path(path)):
        return "use ./run windows"
    values = _readable_values(path)
    name = values.get("rocm_env_name") if not values.get("rocm_user") else None
    return f"add -e rocm_env_name={_quoted(name)}" if name else f"add -e rocm_env_path={_quoted(path)}"


def _readable_values(path: str) -> Values:
    with contextlib.suppress(UserError):
        return values_of(path)
    return {}


def _quoted(text: object) -> str:
    """Quote the text for -e if needed. It is quoted twice: the shell removes one pair, and Ansible the other."""
    return str(text) if re.fullmatch(r"[\w./+-]+", str(text)) else shlex.quote(json.dumps(text, ensure_ascii=False))
