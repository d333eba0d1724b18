"""Phrases by which a message is known, however a terminal has wrapped or framed it.

A sign is plain text. ``*`` stands for up to 120 characters; ``^`` and ``$`` for the ends of a line. Letter case, white
space and the bars of a drawn box do not count, since PowerShell breaks lines even inside a word. A sign's last word
has to end where the message's does, unless a ``*`` follows it.
"""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

MASK = "\0"
_BARS = "│┃║|"
_FILLER = rf"[\s{_BARS}]*"


@dataclass(frozen=True)
class Text:
    plain: str

    @functools.cached_property
    def _squeezed(self) -> str:
        return _squeeze(self.plain)

    def find(self, sign: str) -> re.Match[str] | None:
        """Looking for the bare pieces first is many times quicker than the pattern."""
        pieces, pattern = _compile(sign)
        return pattern.search(self.plain) if all(piece in self._squeezed for piece in pieces) else None

    def without(self, sign: str) -> Text:
        """Every character keeps its place."""
        return Text(_compile(sign)[1].sub(lambda match: re.sub(".", MASK, match[0]), self.plain))


def _squeeze(text: str) -> str:
    text = "".join(text.lower().split())
    for character in _BARS:
        text = text.replace(character, "")
    return text


@functools.cache
def _compile(sign: str) -> tuple[list[str], re.Pattern[str]]:
    pieces = [_squeeze(piece) for piece in sign.removeprefix("^").removesuffix("$").split("*")]
    body = "(?s:.{0,120}?)".join(_FILLER.join(map(re.escape, piece)) for piece in pieces)
    start = r"^[ \t]*" if sign.startswith("^") else ""
    end = r"[ \t]*$" if sign.endswith("$") else "(?![a-z])" if sign[-1].isalpha() else ""
    return pieces, re.compile(start + body + end, re.IGNORECASE | re.MULTILINE)
