"""Read the files on the controller that settings name, so that the planner sees only values."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UserError, redact
from ...module_utils._formats.pins import logical_lines
from ...module_utils._formats.requirement_lines import CONSTRAINT, local_path_in, source_in
from . import other_lists
from .path_values import FILE_NAMES
from .settings import CONTROLLER_INPUTS, CONTROLLER_PATHS

SIZE_LIMIT = 4 * 2**20
_INCLUDE = re.compile(r"(-r|--requirement|-c|--constraint)[ =]*(.+)")
_DEPTH = 10


def _lock(value: Any, folders: Sequence[str]) -> Any:
    if (path := on_controller(str(value), folders)).suffix == ".toml":
        raise UserError("pylock.toml is for other installers. Name a JSON file that freeze has written.")
    try:
        return json.loads(text_of(path)) or {"schema": None}
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is not JSON ({error}). Name a file that freeze has written.") from None


def _requirements(value: Any, folders: Sequence[str]) -> dict[str, list[str]]:
    return {"lines": [line for name in FILE_NAMES.read(value) for line in _lines(on_controller(name, folders), 0)]}


def _input(value: Any, folders: Sequence[str]) -> Any:
    return str(on_controller(value, folders)) if isinstance(value, str) else value


def _tasks(value: Any, folders: Sequence[str]) -> str:
    """Return a task file's full path. Read it first, so that a missing file is found before a node is drained."""
    text_of(path := on_controller(str(value), folders))
    return str(path)


def _ca_file(value: Any, folders: Sequence[str]) -> str:
    certificates(path := on_controller(str(value), folders))
    return str(path)


def certificates(path: Path) -> str:
    """Return the PEM certificates in a file, without anything else that it holds."""
    found = re.findall(r"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", text_of(path), re.DOTALL)
    if not found:
        raise UserError(f"{path} holds no PEM certificate. Convert it with openssl x509 -inform der.")
    return "".join(f"{each}\n" for each in found)


def _lines(path: Path, depth: int) -> Iterator[str]:
    if depth > _DEPTH:
        raise UserError(f"{path} includes itself. Remove that -r line.")
    lines = logical_lines(text_of(path))
    if damaged := next((line for line in lines if "\ufffd" in line or "\0" in line), None):
        raise UserError(f"{path} has unreadable characters in the line {redact(damaged)[:80]!r}. Save it as UTF-8.")
    other_lists.refuse(path, lines)
    for line in lines:
        if (include := _INCLUDE.fullmatch(line)) and "://" not in line:
            inner = _lines(path.parent / include[2].strip("'\""), depth + 1)
            is_limit = include[1] in ("-c", "--constraint")
            yield from (f"{CONSTRAINT}{each}" for each in inner if each[0] != "-") if is_limit else inner
        else:
            yield _from_folder(line, path.parent)


def _from_folder(line: str, folder: Path) -> str:
    """Return a line with its relative path made absolute. A URL stays one word, whatever the folder's name."""
    local, source = local_path_in(line), source_in(line) or "://"
    name = local[0] if local else source
    if "://" in name or name.startswith(("/", "$", "~")):
        return line
    place = Path(os.path.normpath(folder / name))
    written = str(place) if re.fullmatch(r"[\w/.+-]+", str(place)) else place.as_uri()
    return (
        f"--find-links {written}"
        if not local
        else re.sub(f"(file:)?{re.escape(name)}", lambda _match: written, line, count=1)
    )


def text_of(path: Path) -> str:
    """Read a text file of limited size, also in UTF-16 as PowerShell writes it. Bad bytes become U+FFFD."""
    try:
        with path.open("rb") as stream:
            data = stream.read(SIZE_LIMIT + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise UserError(f"{redact(str(path))}: {reason}. Name a file on the machine that runs Ansible.") from None
    if len(data) > SIZE_LIMIT:
        raise UserError(f"{path} is larger than {SIZE_LIMIT >> 20} MiB. Check that it is the right file.")
    return data.decode(json.detect_encoding(data), "replace")


def on_controller(name: str, folders: Sequence[str] = ()) -> Path:
    """Return the absolute path, with ~ and $NAME expanded. Search the current folder first, then ``folders``."""
    path = name if os.path.lexists(name) else os.path.expanduser(os.path.expandvars(name))
    if (left := re.search(r"^~[^/]*|\$\w+|\$\{[^}]*\}", path)) and not os.path.lexists(path):
        raise UserError(f"The path {name} has {left[0]}, which is not known here. Write the path out in full.")
    places = (os.path.join(folder, path) for folder in ("", *folders))
    return Path(os.path.abspath(next(filter(os.path.lexists, places), path)))


# What takes the place of each setting that names a file or a folder on the controller.
LOADERS: dict[str, Callable[[Any, Sequence[str]], Any]] = {
    "rocm_lock": _lock,
    "rocm_pip_requirements": _requirements,
    **dict.fromkeys(CONTROLLER_PATHS, lambda path, _folders: _input(path, ())),  # those that are written
    **dict.fromkeys(CONTROLLER_INPUTS, _input),
    **dict.fromkeys(("rocm_tasks_before", "rocm_tasks_after"), _tasks),
    "rocm_ca_file": _ca_file,
}
