"""Check JSON from a user's file against the type that the code declares for it."""

from __future__ import annotations

import re
import types
import typing
from typing import Any


def first_type_error(value: Any, kind: Any, where: str = "") -> str | None:
    """Return the first place where the JSON value is not of the declared type, or None. Extra keys are allowed."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):  # always "X | None"
        return None if value is None else first_type_error(value, arguments[0], where)
    if origin is typing.Annotated:  # always text with a pattern
        return None if isinstance(value, str) and re.fullmatch(arguments[1], value) else where
    if typing.is_typeddict(kind) and isinstance(value, dict):
        hints = typing.get_type_hints(kind, include_extras=True)
        keys = [key for key in hints if key in value or key in kind.__required_keys__]
        parts = [(value.get(key, ...), hints[key], f"{where}.{key}") for key in keys]
    elif origin is dict and isinstance(value, dict):
        parts = [(item, arguments[1], f"{where}.{key}") for key, item in value.items()]
    elif origin is list and isinstance(value, list):
        parts = [(item, arguments[0], f"{where}[{index}]") for index, item in enumerate(value)]
    else:
        plain = kind is type(value) or (kind, type(value)) == (float, int)
        return None if kind is Any or plain or (origin is typing.Literal and value in arguments) else where
    return next(filter(None, (first_type_error(*part) for part in parts)), None)
