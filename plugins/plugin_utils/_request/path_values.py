"""Kinds of setting that name a path on the host.

Ansible's modules expand ``~name`` and ``$NAME`` as whichever user runs them, which may be root. So a path reaches them
only with nothing left to expand.
"""

from __future__ import annotations

import re
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._formats.paths import OWNERS_VARIABLE
from .values import TEXT, TEXTS, Kind

_VARIABLE = re.compile(r"\$\w+|\$\{[^}]*\}|%[A-Za-z_]+%", re.ASCII)
_COMMAS = ",\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}"
_SECOND_PATH = re.compile(rf"[\s:]~/|[;\N{{FULLWIDTH SEMICOLON}}{_COMMAS}]\s*[~/]|\w /\w+/")


def _literal(value: Any) -> str:
    path: str = TEXT.read(value)
    if variable := _VARIABLE.search(path):
        raise UserError(f"{variable[0]} is not replaced in this path. Write the path out in full.")
    if re.match(r"~[^/\\]", path):
        raise UserError("Only ~/ can stand for a home folder. Write the path out in full.")
    if _SECOND_PATH.search(path):
        raise UserError("This looks like several paths. Give one; in a list, put a comma between them.")
    return path


def _in_linux(value: Any) -> str:
    path: str = TEXT.read(value)
    _literal(OWNERS_VARIABLE.sub("x", path))
    if re.match(r"([A-Za-z]:|~|\\)\\|[A-Za-z]:/", path):
        raise UserError(r"This is a Windows path. Give the Linux one: in WSL, D:\data is /mnt/d/data.")
    return path


def _absolute(value: Any) -> str:
    if not (path := _literal(value)).startswith("/"):
        raise UserError("Give an absolute path.")
    return path.rstrip("/") or "/"


def _items(value: Any, separator: str = f"[{_COMMAS}]") -> tuple[str, ...]:
    """Read a list of paths, also from the text ``a,b`` or ``[a,b]``. Only in a real list may one hold a comma."""
    if isinstance(value, str):
        text = TEXT.read(value)
        inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        value = [re.sub(r"""^(['"])(.*)\1$""", r"\2", item.strip()) for item in re.split(separator, inner)]
    return tuple(filter(None, TEXTS.read(value)))


def _name(value: Any) -> str:
    if not re.fullmatch(r"[^/.~][^/]*", name := TEXT.read(value)):
        raise UserError("Give a name without a slash. For a folder, use rocm_env_path.")
    return _literal(name)


PATH = Kind("str", _in_linux)
PATHS = Kind("list", lambda value: tuple(map(_in_linux, _items(value))))
WINDOWS_PATH = Kind("str", _literal)
FOLDER = Kind("str", _absolute)
ENV_NAME = Kind("str", _name)
FILE_NAMES = Kind("list", _items)
VOLUMES = Kind("list", lambda value: _items(value, r""",(?=\s*['"]?/)"""))  # a volume's options have commas too
