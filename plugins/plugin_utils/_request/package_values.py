"""Kinds of setting that name packages: pip's lines, conda's specs and a lock."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any, cast

from ...module_utils._base.errors import UserError
from ...module_utils._formats.conda_spec import Spec
from ...module_utils._formats.lock import SCHEMA, Lock
from .shape import first_type_error
from .values import PYTHON_VERSION, TEXTS, Kind

_RELATIVE = re.compile(r"[.~]|(-e|--editable|-f|--find-links)(?!.*://)(?![ =]*[/$])|\w[\w.-]*(/(?!.*::)|\.whl$)")
_LOCAL_FILE = re.compile(r"(-c|--constraint|-r|--requirement\b)(?!.*://)")


def _pip_lines(value: Any) -> tuple[str, ...]:
    """Read and check a list of pip lines. Split a single text from -e at each comma or space before a name."""
    if isinstance(value, str) and not re.search("[;@]|^-", value):
        value = [word.strip("'\", ") for word in re.split(r"[, ]+(?=['\"]?[A-Za-z])(?![^\[]*\])", _unbracketed(value))]
    lines = tuple(filter(None, TEXTS.read(value)))
    for line in lines:
        if re.search(r"https?://(?!\$\{)[^/\s]*@", line):
            raise UserError("A password in a URL would be logged. Put it into ~/.netrc on the machine.")
        if _RELATIVE.match(line):
            raise UserError(
                f"{line[:200]!r} depends on a folder. Install it by hand, or give an absolute path on the machine."
            )
        if _LOCAL_FILE.match(line):
            raise UserError(
                f"{line[:200]!r} names another file. Add it to rocm_pip_requirements, or leave the line out."
            )
    return lines


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _requirement_files(value: Any) -> tuple[str, ...]:
    """Return the checked lines of the requirements files, which the action plugin has already read."""
    if value in ("", [], ()):
        return ()
    if not isinstance(value, Mapping) or not isinstance(value.get("lines"), list):
        raise UserError("Give a list of files.")
    return _pip_lines(value["lines"])


def _conda_specs(value: Any) -> tuple[str, ...]:
    return tuple(Spec.parse(text).text for text in _pip_lines(value))


def _lock(value: Any) -> Lock:
    if not isinstance(value, Mapping) or not isinstance(value.get("schema"), int) or "pip" not in value:
        raise UserError("It is not a lock file. Name one that freeze has written.")
    if value["schema"] > SCHEMA:
        raise UserError(f"Its format is {value['schema']}, and this release reads {SCHEMA}. Update the collection.")
    plain = json.loads(json.dumps(value))
    if where := first_type_error(plain, Lock):
        raise UserError(f"{where.lstrip('.')} is missing or of the wrong type. Get the file as it was written.")
    words = [text for entry in (*plain["pip"], *plain["conda"]) for text in entry.values() if text is not None]
    if not all(re.fullmatch(r"\w\S*", str(text)) for text in words) or plain["type"] not in ("conda", "venv"):
        raise UserError("It has an entry that freeze would not write. Get the file as it was written.")
    PYTHON_VERSION.read(plain["python"])
    return cast(Lock, plain)


PIP_LINES = Kind("list", _pip_lines)
REQUIREMENT_FILES = Kind("list", _requirement_files)
CONDA_SPECS = Kind("list", _conda_specs)
LOCK = Kind("raw", _lock)
