"""Which settings are saved for an environment, and the reading and writing of them."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ...module_utils._base import fileio
from ...module_utils._base.errors import UserError, is_secret
from ...module_utils._formats import saved_file, undo
from ...module_utils._formats.saved_file import SavedFile
from ...module_utils._observe.env.contents import installed, python_version
from . import environments, files
from .path_values import FILE_NAMES
from .settings import NAMES

Values = dict[str, Any]  # by variable
# They say which environment is meant, so they cannot be forgotten.
IDENTITY = tuple(
    f"rocm_{name}" for name in "env_path env_name env_type env_shared framework user windows_env_path".split()
)
_OTHER_ROLES = set("audit bootstrap collect doctor freeze guard project prune report setup tune wsl".split())
_ONE_OFF = """
accept_gpus check_servers uninstall_packages uninstall_all_users
proxy no_proxy remove_conflicts check_disk driver_reboot validate_enabled validate_deep windows_hip_consent
windows_hip_installer
""".split()
_KEPT_STATES = 12


class _Loader(yaml.SafeLoader):
    """A YAML reader that refuses a name that is no text, or is there twice. YAML would keep only the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _value in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen or key.tag.endswith(":timestamp"):
                problem = f"{key.value} is there twice" if key.value in seen else f"{key.value} is a date, not a name"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """A YAML writer that marks text with template braces as !unsafe, so that Ansible does not expand it."""

    def represent_text(self, text: str) -> yaml.Node:
        if re.search(r"\{[{%#]", text):
            return self.represent_scalar("!unsafe", text)
        return self.represent_str(text)


_Loader.add_constructor("!unsafe", lambda loader, node: node.value)
_Dumper.add_representer(list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))
_Dumper.add_representer(str, _Dumper.represent_text)


def is_kept(name: str) -> bool:
    """Tell whether a setting is saved. Secrets, switches for one run and the host's WSL settings are not."""
    return name in NAMES and name[5:] not in _ONE_OFF and not set(NAMES[name].metadata["roles"]) <= _OTHER_ROLES


def to_keep(values: Mapping[str, Any]) -> Values:
    """Return the values in the form in which they are saved, without defaults, empty values and secrets."""
    kept = {}
    for name, value in values.items():
        if name not in NAMES:
            kept[name] = value  # the user has written it into the file
        elif value not in (None, "", []) and (plain := _plain(name, value)) != _as_json(
            NAMES[name].metadata["default"]
        ):
            kept |= {} if has_secret(name, plain) else {name: plain}
    return dict(_as_json(kept))  # Ansible marks its texts, names too, with types that YAML does not know


def _plain(name: str, value: Any) -> Any:
    """Return a setting's value as plain JSON data. Make file names absolute, so that they work from any folder."""
    kind = NAMES[name].metadata["kind"]
    if name not in files.LOADERS or isinstance(value, Mapping):
        return _as_json(value if name in files.LOADERS else kind.read(value))
    paths = [each if "://" in each else str(files.on_controller(each)) for each in FILE_NAMES.read(value)]
    return paths if kind.type == "list" else str(files.on_controller(str(value)))


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def has_secret(name: object, value: Any) -> bool:
    if isinstance(value, dict):
        return any(has_secret(key, item) for key, item in value.items())
    if isinstance(value, list):
        return any(has_secret("", item) for item in value)
    return isinstance(value, str) and is_secret(name, re.sub(r"ssh://\w+@", "", value))


def shown(name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    text = "****" if has_secret(name, value) else text
    return f"{name}={text if len(text) <= 80 else text[:77] + '...'}"


def load(file: SavedFile) -> Values:
    try:
        values = yaml.load(file.body, _Loader) or {}
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        problem = getattr(error, "problem", None) or "it is not YAML"
        if mark := getattr(error, "problem_mark", None):
            problem += f", in line {file.line_of(mark.line)}"
    else:
        if isinstance(values, dict):
            return {str(name): value for name, value in values.items()}
        problem = "it must hold lines such as rocm_version: '10.2'"
    option = environments.option_for(file.env or file.path.stem)
    remedy = f"Correct the file, or begin anew with gfxlab forget all{option}"
    raise UserError(f"The saved settings in {file.path} cannot be read: {problem}.", remedy)


def identity_in(file: SavedFile) -> Values:
    """Return the settings that say which environment a file is for. It reads line by line, so a broken file serves."""
    found: Values = {}
    for line in re.findall(rf"(?m)^(?:{'|'.join(IDENTITY)}):.*", file.body):
        with contextlib.suppress(UserError):
            found |= load(replace(file, body=line))
    return found


def write(env: str, values: Values, *, is_windows: bool) -> list[str]:
    """Save the settings, and return messages for the user. Back up an edited file first: it may hold comments."""
    file = saved_file.read(saved_file.path_for(env))
    backups = [f"Your edited file is kept as {fileio.back_up(file.path)}"] if file.is_edited else []
    body = yaml.dump(values, Dumper=_Dumper, allow_unicode=True, width=4096)
    file.path.parent.mkdir(parents=True, exist_ok=True)
    fileio.replace(file.path, saved_file.text_of(env, body, is_windows=is_windows).encode(), mode=0o600)
    return backups


def note_state(env: str, values: Values) -> None:
    """Store the settings under the environment's current state, so that a rollback to it can bring them back."""
    path, state = saved_file.earlier_of(saved_file.path_for(env)), _state(env)
    if state and (states := _states(path)).get(state) != _as_json(values):
        pairs = [*(pair for pair in states.items() if pair[0] != state), (state, values)][-_KEPT_STATES:]
        path.parent.mkdir(parents=True, exist_ok=True)
        content = {"schema": saved_file.SCHEMA, "states": dict(pairs)}
        fileio.replace(path, json.dumps(content, default=str).encode(), mode=0o600)


def of_state(env: str) -> Values | None:
    return _states(saved_file.earlier_of(saved_file.path_for(env))).get(_state(env))


def _states(path: Path) -> dict[str, Values]:
    try:
        content = json.loads(path.read_bytes())
        return dict(content["states"]) if content["schema"] == saved_file.SCHEMA else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _state(env: str) -> str:
    """Return a key for the environment's state, or "" if unreadable. On Windows, all versions share one path."""
    prefix = Path(os.path.realpath(env))
    torch, steps = installed(prefix).get("torch"), undo.steps(prefix)
    words = (str(prefix), python_version(prefix), torch and torch.version, steps and steps[-1].name)
    return " ".join(str(word) for word in words if word) if words[1] else ""
