"""Which signs a log holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .log import Excerpt, looks_like_error
from .rules.table import HARMLESS, RULES
from .signs import Text
from .symptoms import PLATFORMS

# For the first pass over a log. What is harmless on one platform only has to wait until the platform is known.
ALWAYS_HARMLESS = tuple(sign for rule in HARMLESS if not rule.where for sign in rule.signs)
_OF_RULES = tuple(dict.fromkeys(sign for rule in RULES for sign in (*rule.signs, *rule.symptoms)))
WANTED = tuple(sign for sign in (*_OF_RULES, *PLATFORMS["wsl"], *PLATFORMS["native"]) if sign not in ALWAYS_HARMLESS)


@dataclass(frozen=True)
class Reading:
    harmless: dict[str, Excerpt]  # by sign
    signs: dict[str, Excerpt]
    unexplained: list[Excerpt]  # what to show if no rule matches


def platform(excerpts: Sequence[Excerpt]) -> str:
    """wsl, native, or empty if the log does not tell."""
    text = Text("\n".join(each["text"] for each in excerpts))
    return next((name for name, signs in PLATFORMS.items() if any(map(text.find, signs))), "")


def read(excerpts: Sequence[Excerpt], where: str) -> Reading:
    harmless_here = [sign for rule in HARMLESS if rule.where in ("", where) or not where for sign in rule.signs]
    harmless: dict[str, Excerpt] = {}
    signs: dict[str, Excerpt] = {}
    errors = []
    for excerpt in excerpts:
        text = Text(excerpt["text"])
        for sign in filter(Text(excerpt["text"]).find, harmless_here):
            harmless.setdefault(sign, excerpt)
            text = text.without(sign)
        for sign in filter(text.find, _OF_RULES):
            signs.setdefault(sign, excerpt)
        if looks_like_error(text.plain):
            errors.append(excerpt)
    return Reading(harmless, signs, errors or ([] if harmless else list(excerpts)))
