"""Kinds of value that a setting can have. Role argument specs do not convert: ``-e flag=false`` arrives as text."""

from __future__ import annotations

import difflib
import json
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.errors import UserError, is_secret
from ...module_utils._env.activation import VARIABLE_NAME

_SMALLEST_SPLIT = 20


@dataclass(frozen=True)
class Kind:
    type: str  # as an argument spec names it
    read: Callable[[Any], Any]
    choices: tuple[str, ...] = ()


def _text(value: Any) -> str:
    if not isinstance(value, str) or re.search(r"[\x00-\x1f]", value):
        raise UserError("Give one line of text, in quotes.")
    return str(value).strip()


def _version(value: Any) -> str:
    if not isinstance(value, str):
        raise UserError("Put the version in quotes: YAML reads 7.10 or 3.10 without them as the numbers 7.1 and 3.1.")
    return re.sub(r"^(rocm)?[ _-]?v?", "", value.strip().lower())


def _python_version(value: Any) -> str:
    if not re.fullmatch(r"3\.[0-9]{1,2}(\.[0-9]+)?", version := _version(value)):
        raise UserError('Give a version such as "3.12".')
    return version


def _torch_version(value: Any) -> str:
    if not re.fullmatch(r"[0-9]+\.[0-9]+(\.[0-9]+)?", version := _version(value)):
        raise UserError('Give a version such as "2.9" or "2.9.1".')
    return version


def _boolean(value: Any) -> bool:
    word = str(value).lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise UserError("Give true or false.")
    return word in ("true", "yes", "on", "1")


def _count(value: Any) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", str(value).strip()):
        raise UserError("Give a whole number above 0.")
    return int(value)


def _apu_memory(value: Any) -> str | bool:
    """Read "96GB" or "75%". A GB is 1024 MB here, as on the label of the memory. false takes the setting back."""
    if str(value).lower() in ("false", "no", "off"):
        return False
    if not (found := re.fullmatch(r"([1-9][0-9]{0,4}(?:\.[0-9]+)?) *(%|G|GB|GIB)", str(value).strip().upper())):
        raise UserError("Give a size such as 96GB, or a share such as 75%.")
    return found[1] + ("%" if found[2] == "%" else "GB")


def _command(value: Any) -> tuple[str, ...]:
    try:
        words = shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        raise UserError("Close its quotes.") from None
    if not (isinstance(words, (list, tuple)) and all(isinstance(word, (str, int, float)) for word in words)):
        raise UserError("Give a list of words, such as [python, bench.py].")
    return tuple(map(str, words))


def _versions_kept(value: Any) -> int:
    if str(value).strip() in ("0", "1"):
        raise UserError("Give 2 or more: the version before stays for a rollback. For one, use rocm_upgrade=in_place.")
    return _count(value)


def _words(value: Any) -> tuple[str, ...]:
    """Read a list of words without duplicates, also from the text of ``-e name=a,b`` or ``-e name=[a,b]``."""
    items = re.findall(r"[^\s,\[\]'\"]+", value) if isinstance(value, str) else value
    if not isinstance(items, (list, tuple)):
        raise UserError("Give a list.")
    return tuple(dict.fromkeys(map(_text, items)))


def _texts(value: Any) -> tuple[str, ...]:
    """Read a list whose items may hold spaces. A single text is one item."""
    return (_text(value),) if isinstance(value, str) else _words(value)


def _targets(value: Any) -> tuple[str, ...]:
    targets = tuple(dict.fromkeys(word.lower() for word in _words(value)))
    if not all(re.fullmatch("gfx[0-9a-f]{3,4}", target) for target in targets):
        raise UserError("Give a list of targets such as [gfx1100].")
    return targets


def _mapping(value: Any) -> Mapping[str, Any]:
    try:
        mapping = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        mapping = None
    if not isinstance(mapping, Mapping):
        raise UserError("Give a mapping. On the command line, write it as JSON or use -e @file.yml.")
    return mapping


def _indexes(value: Any) -> tuple[int, ...]:
    words = re.findall(r"[^\s,\[\]()'\"]+", str(value))
    if not all(re.fullmatch("[0-9]{1,2}", word) for word in words):
        raise UserError("Give the GPUs' numbers, such as 0 or [0, 2].")
    return tuple(dict.fromkeys(map(int, words)))


def _split_size(value: Any) -> int:
    if not re.fullmatch("[0-9]{1,7}", str(value)) or int(value) <= _SMALLEST_SPLIT:
        raise UserError(f"Give a whole number of MB above {_SMALLEST_SPLIT}; torch refuses others.")
    return int(value)


def _variables(value: Any) -> dict[str, str | None]:
    variables: dict[str, str | None] = {}
    for name, item in _mapping(value).items():
        if not re.fullmatch(VARIABLE_NAME, str(name)):
            raise UserError(f"{name!r} cannot be the name of a variable. Use letters, digits and underscores.")
        if is_secret(name, item):
            raise UserError(
                f"{name} holds a password or a key, and would be stored where others can read it. "
                "Set it in your shell or service. For setup's own downloads, use rocm_proxy."
            )
        if isinstance(item, bool) or not isinstance(item, (str, int, type(None))):
            raise UserError(f"Put the value of {name} in quotes.")
        variables[str(name)] = None if item is None else _text(str(item))
    return variables


def _matching(pattern: str, advice: str) -> Kind:
    def read(value: Any) -> str:
        if not re.fullmatch(pattern, text := _text(value)):
            raise UserError(advice)
        return text.rstrip("/") or "/"

    return Kind("str", read)


def one_of(*choices: str) -> Kind:
    def read(value: Any) -> str:
        word = str(value)
        if word not in choices:
            guess = "".join(
                f"Did you mean {close}? " for close in difflib.get_close_matches(word.lower(), choices, n=1)
            )
            raise UserError(f"{guess}Give one of {', '.join(choices)}.")
        return word

    return Kind("str", read, choices)


TEXT = Kind("str", _text)
VERSION = Kind("str", _version)
DRIVER_VERSION = Kind("str", lambda value: re.sub(r"^([0-9]+\.[0-9]+)\.0$", r"\1", _version(value)))
PYTHON_VERSION = Kind("str", _python_version)
TORCH_VERSION = Kind("str", _torch_version)
BOOLEAN = Kind("bool", _boolean)
APU_MEMORY = Kind("raw", _apu_memory)
COMMAND = Kind("raw", _command)
COUNT = Kind("int", _count)
VERSIONS_KEPT = Kind("int", _versions_kept)
WORDS = Kind("list", _words)
TEXTS = Kind("list", _texts)
TARGETS = Kind("list", _targets)
MAPPING = Kind("dict", _mapping)
_URL = r"https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?"  # no password: it would be written into apt's sources
SERVER = _matching(_URL, "Give an http or https URL. A password belongs in ~/.netrc and /etc/apt/auth.conf.d.")
SOURCE = _matching(
    f"{_URL}|/[^$]*", "Give an http or https URL without a password, or an absolute path on the machine without a $."
)
PROXY = _matching(
    r"https?://([^/@\s?#]+@)?[\w.:\[\]-]+/?",
    "Give a URL such as http://name:password@proxy:3128. In the password, write @ as %40, / as %2F and # as %23.",
)
SHA256 = _matching("[0-9a-fA-F]{64}", "Give the checksum's 64 hexadecimal digits.")
RAW = Kind("raw", lambda value: value)
INDEXES = Kind("raw", _indexes)
SPLIT_SIZE = Kind("int", _split_size)
VARIABLES = Kind("dict", _variables)
