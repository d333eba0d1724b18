"""For gfxlab without an inventory: find the environment that the settings mean, and that one's saved settings."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base import interop
from ...module_utils._base.errors import UserError
from ...module_utils._base.host import Host
from ...module_utils._formats import saved_file
from ...module_utils._formats.paths import for_owner
from ...module_utils._observe.detect import access
from ...module_utils._observe.detect.windows import DEFAULT_ENVS, to_linux
from ...module_utils._observe.env import known
from . import environments, files, saved
from .request import PER_ENV, EnvRequest, parse
from .saved import Values
from .values import MAPPING

# Without a name, uninstall means every environment. forget must work though the file is broken.
_WITHOUT = ("uninstall", "bootstrap", "forget")
_FOR_EXISTING = ("freeze", "tune", "doctor", "repair", "rollback", "forget")
_NO_FILES = ("freeze", "rollback")  # these must work though a requirements file has gone
_ONLY_GIVEN = ("rocm_proxy", "rocm_envs", "rocm_guard_as_root", "rocm_replay")  # they are read before any file is
# Each of the two groups decides the build. So what is given of one takes the place of what is saved of the other.
_BY_VERSION = tuple(f"rocm_{name}" for name in "version torch_version torch_source torch_build python_version".split())
_BY_LOCK = ("rocm_lock", "rocm_env_clone")


@dataclass(frozen=True)
class Recalled:
    variables: Values = field(default_factory=dict)  # to be used in place of those that were not given
    rows: list[tuple[str, list[str]]] = field(default_factory=list)  # for the plan: a label and its lines
    option: str = ""  # the --name that another command about this environment needs


def recall(given: Mapping[str, Any], command: str) -> Recalled:
    """Return the saved settings that apply to the command, and text for the plan. ``given`` comes from -e."""
    if command in _WITHOUT:
        return Recalled()
    if given.get("rocm_envs") and command != "windows":
        return _of_several(given)
    path = locate(given, command)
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
                    *(
                        line
                        for name, each in others.items()
                        for line in (each, f"  for that one, add --name {shlex.quote(name)}")
                    ),
                    f"This plan is for a new environment, {path}.",
                ],
            )
        )
    return Recalled(taken, rows, environments.option_for(path) if path and old else "")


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


def locate(given: Mapping[str, Any], command: str) -> str | None:
    """Return the path of the environment that the settings mean."""
    if command == "windows" or (command in _FOR_EXISTING and given.get("rocm_windows_env_path")):
        return _on_windows(given)
    asked = _request(given)
    if known.exists(path := _path(asked)) or asked.settings.env_path:
        return path
    return namesakes[0] if len(namesakes := list(_namesakes(given, asked))) == 1 else path


def naming(path: str, given: Mapping[str, Any], *, is_whole: bool = False) -> Values:
    """Return the fewest variables that make a playbook take this environment, beside the given ones.

    ``is_whole`` is for uninstall, which reads no saved settings, and takes every environment unless one is named.
    """
    if environments.is_on_windows(path):
        return {"rocm_windows_env_path": path}
    file = saved_file.read(saved_file.path_for(path))
    is_venv, is_container = (os.path.exists(f"{path}/{name}") for name in ("pyvenv.cfg", "compose.yaml"))
    kind = {"rocm_env_type": "venv" if is_venv else "container"} if is_venv or is_container else {}
    by_path = {**(saved.identity_in(file) if file.path.exists() else kind), "rocm_env_path": path}
    shorter: list[Values] = [] if is_whole else [{}, {"rocm_env_name": os.path.basename(path)}]
    return next((each for each in shorter if locate({**given, **each}, "setup") == path), by_path)


def _namesakes(given: Mapping[str, Any], asked: EnvRequest) -> Iterator[str]:
    """Yield the paths of saved environments with this name, so that a name alone finds one in another folder."""
    name = os.path.basename(asked.path)
    for file in saved_file.every():
        if file.is_windows or not known.exists(path := str(file.env)):
            continue
        if name == os.path.basename(path) or re.search(
            f"^rocm_env_name: .?{re.escape(name)}.?$", file.body, re.MULTILINE
        ):
            merged = _request(under(_readable_values(file), given))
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
        path = locate(given[name], "setup")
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
    yield f"(in {saved_file.path_for(path)}. To leave one out: gfxlab forget SETTING{environments.option_for(path)})"


def _perhaps_meant(path: str, given: Mapping[str, Any]) -> dict[str, str]:
    """Return the environments that the user may mean: those with a similar name, or all if none was named."""
    others = environments.by_name()
    if not (given.get("rocm_env_name") or given.get("rocm_env_path")):
        return others
    return {name: others[name] for name in difflib.get_close_matches(os.path.basename(path), others, cutoff=0.7)}


def _readable_values(file: saved_file.SavedFile) -> Values:
    with contextlib.suppress(UserError):
        return saved.load(file)
    return saved.identity_in(file)
