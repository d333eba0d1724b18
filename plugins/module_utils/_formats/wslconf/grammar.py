"""Read .wslconfig and wsl.conf as WSL does. The syntax is git-style, not INI.

Names are case-insensitive, only ``#`` starts a comment, ``"`` quotes, a backslash escapes, and a section may repeat.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

NAME = "[A-Za-z][A-Za-z0-9]*"
_BLANK = re.compile(r"[ \t]*(?:#[^\n]*\n?|\r\n?|\n|\Z)")
_SECTION = re.compile(rf"[ \t]*\[({NAME})\]")
_KEY = re.compile(rf"[ \t]*({NAME})[ \t]*=[ \t]*")
_ESCAPES = {"\\": "\\", '"': '"', "b": "\b", "n": "\n", "t": "\t", "\r": "", "\n": ""}


@dataclass(frozen=True)
class Line:
    """One statement, with its comment and line end. The texts of all lines, joined, are the file."""

    kind: Literal["blank", "section", "setting", "invalid"]
    text: str
    section: str  # the section in force after this line, in lower case
    key: str = ""
    value: str = ""
    value_span: tuple[int, int] = (0, 0)  # where the value is written in the text


def parse(text: str) -> list[Line]:
    lines: list[Line] = []
    at, section = 0, ""
    while at < len(text):
        line = _line(text, at, section)
        lines.append(line)
        at, section = at + len(line.text), line.section
    return lines


def quote(value: str) -> str:
    """Write a value so that WSL reads it back unchanged."""
    escaped = "".join({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\b": "\\b"}.get(c, c) for c in value)
    return f'"{escaped}"' if "#" in value or value != value.strip(" ") else escaped


def _line(text: str, start: int, section: str) -> Line:
    if blank := _BLANK.match(text, start):
        return Line("blank", blank[0], section)
    if (header := _SECTION.match(text, start)) and (rest := _BLANK.match(text, header.end())):
        return Line("section", text[start : rest.end()], header[1].lower())
    stop = start
    if key := _KEY.match(text, start):
        value, stop = _value(text, key.end())
        if value is not None and (rest := _BLANK.match(text, stop)):
            return Line("setting", text[start : rest.end()], section, key[1], value, (key.end() - start, stop - start))
    end = text.find("\n", stop)
    return Line("invalid", text[start:] if end < 0 else text[start : end + 1], section)


def _value(text: str, at: int) -> tuple[str | None, int]:
    """Read the value that starts at ``at``. Return it and where it ends, or None and the position of the error."""
    value, kept, end, quoted = [], 0, at, False
    while at < len(text) and text[at] not in "\r\n" and (quoted or text[at] != "#"):
        character = text[at]
        at += 1
        if character == '"':
            quoted = not quoted
        elif character == "\\":
            if text[at : at + 1] not in _ESCAPES:
                return None, at
            value.append(_ESCAPES[text[at]])
            at += 1
        else:
            value.append(character)
        if character not in " \t":
            kept, end = len(value), at
    return (None, at) if quoted else ("".join(value[:kept]), end)
