"""Version numbers, compared as tuples of integers: 7.14 is later than 7.2."""

from __future__ import annotations

import re


def numbers(version: str) -> tuple[int, ...]:
    """Return the leading numbers of a version: ``"6.8.0-45-generic"`` gives ``(6, 8, 0)``. Without any, ``()``."""
    match = re.match(r"[0-9]+(\.[0-9]+)*", version)
    return tuple(int(part) for part in match[0].split(".")) if match else ()


def series(version: str) -> str:
    """Return the major and minor version: ``"10.1.0"`` gives ``"10.1"``."""
    return ".".join(str(part) for part in numbers(version)[:2])


def starts_with(version: str, prefix: str) -> bool:
    """Tell whether a version begins with the numbers of ``prefix``: 3.12.4 begins with 3.12, and not with 3.1."""
    return numbers(version)[: len(numbers(prefix))] == numbers(prefix)
