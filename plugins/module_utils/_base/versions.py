"""Version numbers, compared as tuples of integers: 7.14 is later than 7.2."""

from __future__ import annotations

import re


def numbers(version: str) -> tuple[int, ...]:
    """The leading dotted numbers: ``"6.8.0-45-generic"`` gives ``(6, 8, 0)``, and a text without any gives ``()``."""
    match = re.match(r"[0-9]+(\.[0-9]+)*", version)
    return tuple(int(part) for part in match[0].split(".")) if match else ()


def series(version: str) -> str:
    """Major and minor: ``"10.1.0"`` gives ``"10.1"``."""
    return ".".join(str(part) for part in numbers(version)[:2])


def starts_with(version: str, prefix: str) -> bool:
    """Whether a version lies within a shorter one: 3.12.4 is within 3.12, and not within 3.1."""
    return numbers(version)[: len(numbers(prefix))] == numbers(prefix)
