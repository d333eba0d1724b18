"""Phrases by which a message is known, however a terminal has wrapped or framed it.

A sign is plain text. ``*`` stands for up to 120 characters; ``^`` and ``$`` for the ends of a line. Letter case, white
space and the bars of a drawn box do not count, since PowerShell breaks lines even inside a word. A sign's last word
has to end where the message's does, unless a ``*`` follows it.
"""

from __future__ import annotations

import functools
import itertools
import re
from dataclasses import dataclass

MASK = "\0"
_BARS = "│┃║|"
_ZEROS = str.maketrans("123456789", "0" * 9)
_FILLER = rf"[\s{_BARS}]*"


@dataclass(frozen=True)
class Text:
    plain: str

    @functools.cached_property
    def _outline(self) -> str:
        """Return a short form of the text for quick searches. Neighbouring lines that differ in digits count once."""
        return _squeeze("".join(line for line, _run in itertools.groupby(without_digits(self.plain).split("\n"))))

    def find(self, sign: str) -> re.Match[str] | None:
        """Return the first match of a sign, or None. Look for its plain pieces first, which is much faster."""
        return _pattern(sign).search(self.plain) if all(piece in self._outline for piece in _outline(sign)) else None

    def without(self, sign: str) -> Text:
        """Return the text with every match of the sign masked. All characters keep their positions."""
        return Text(_pattern(sign).sub(lambda match: re.sub(".", MASK, match[0]), self.plain))


def without_digits(text: str) -> str:
    return text.translate(_ZEROS)


def _squeeze(text: str) -> str:
    text = "".join(text.lower().split())
    for character in _BARS:
        text = text.replace(character, "")
    return text


def _pieces(sign: str) -> list[str]:
    return [_squeeze(piece) for piece in sign.removeprefix("^").removesuffix("$").split("*")]


@functools.cache
def _outline(sign: str) -> list[str]:
    return _pieces(without_digits(sign))


@functools.cache
def _pattern(sign: str) -> re.Pattern[str]:
    body = "(?s:.{0,120}?)".join(_FILLER.join(map(re.escape, piece)) for piece in _pieces(sign))
    start = r"^[ \t]*" if sign.startswith("^") else ""
    end = r"[ \t]*$" if sign.endswith("$") else "(?![a-z])" if sign[-1].isalpha() else ""
    return re.compile(start + body + end, re.IGNORECASE | re.MULTILINE)
