"""Reduce a log of any size to the few lines that matter. Only those are used, and kept in the host report."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict

from ...module_utils._base.errors import UserError, redact
from .signs import MASK, Text

SIZE_LIMIT = 256 * 2**20
_CHUNK, _OVERLAP, _AROUND, _LAST_ERRORS = 2**20, 4000, 200, 3
_NOT_TEXT = (b"\x89PNG", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"%PDF", b"\x7fELF")
# Colours and window titles, also as a paste or JSON spells them; then control characters and invisible ones.
_ESCAPES = re.compile(r"(?:\x1b|␛|←|\^\[|\\u001b|\\x1b)(?:\[[0-9;?]{0,40}[A-Za-z]|\][^\a\x1b\n]{0,300}\a?|\(B)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff]")
_ERROR_WORDS = ("error", "exception", "fail", "fatal", "abort", "cannot")


class Excerpt(TypedDict):
    line: int
    text: str


def read(path: Path, harmless: Sequence[str], signs: Sequence[str]) -> list[Excerpt]:
    try:
        if not path.is_file():
            raise UserError("There is no such file on the controller. Save the error's text and name that file.")
        if path.stat().st_size > SIZE_LIMIT:
            raise UserError(f"It is larger than {SIZE_LIMIT >> 20} MiB. Give its end: tail -n 5000 <file> > end.log")
        with path.open("rb") as stream:
            if (start := stream.peek(4)).startswith(_NOT_TEXT):
                raise UserError("It is a picture, an archive or a program. Save the error as plain text.")
            found = scan(io.TextIOWrapper(stream, json.detect_encoding(start), "replace"), harmless, signs)
    except OSError as error:
        raise UserError(f"It cannot be read: {error.strerror}. Give a copy that you may read.") from None
    if not found:
        raise UserError("It is empty. Errors go to stderr, so save them with: <command> > error.log 2>&1")
    return found


def scan(stream: io.TextIOBase, harmless: Sequence[str], signs: Sequence[str]) -> list[Excerpt]:
    """The first place of each sign, and the last lines that look like an error.

    Harmless messages are masked first, because some begin just as an error does.
    """
    found: dict[str, Excerpt] = {}
    errors: list[Excerpt] = []
    last: list[Excerpt] = []
    for first_line, text, end in _windows(stream):
        for sign in (*harmless, *(sign for sign in signs if sign not in found)):
            if match := text.find(sign):
                if match.start() < end and sign not in found:
                    found[sign] = _excerpt(text.plain, first_line, *match.span())
                text = text.without(sign) if sign in harmless else text
        errors = [*errors, *_error_lines(text.plain[:end], first_line)][-_LAST_ERRORS:]
        if length := len(text.plain[:end].rstrip()):
            last = [_excerpt(text.plain, first_line, length - 1, length)]
    covered = {each["line"] + more for each in found.values() for more in range(each["text"].count("\n") + 1)}
    errors = [each for each in errors if each["line"] not in covered]
    unique = {(each["line"], each["text"]): each for each in [*found.values(), *errors] or last}
    return [unique[key] for key in sorted(unique)]


def looks_like_error(line: str) -> bool:
    return MASK not in line and any(word in line.lower() for word in _ERROR_WORDS)


def _windows(stream: io.TextIOBase) -> Iterator[tuple[int, Text, int]]:
    """Overlapping pieces: the number of the first line, the text, and where the next piece begins in it."""
    line, rest = 1, stream.read(_CHUNK)
    while rest:
        more = stream.read(_CHUNK)
        cut = len(rest)
        if more:
            cut = rest.rfind("\n", cut - 2 * _OVERLAP, cut - _OVERLAP) + 1 or cut - _OVERLAP
        head, tail = (_CONTROLS.sub("", _ESCAPES.sub("", part)) for part in (rest[:cut], rest[cut:]))
        yield line, Text(head + tail), len(head)
        line, rest = line + head.count("\n"), rest[cut:] + more


def _error_lines(text: str, first_line: int) -> list[Excerpt]:
    found: list[Excerpt] = []
    lowered = text.lower()
    lines = text.split("\n") if any(word in lowered for word in _ERROR_WORDS) else []
    for number in reversed(range(len(lines))):
        if len(found) < _LAST_ERRORS and looks_like_error(lines[number]):
            found.insert(0, _excerpt(lines[number], first_line + number, 0, 0))
    return found


def _excerpt(text: str, first_line: int, start: int, end: int) -> Excerpt:
    """Whole lines, within bounds. A long one is cut between words, so that no half of a password is left."""
    before = text[max(start - _AROUND, 0) : start].rpartition("\n")[2]
    after = text[end : end + _AROUND].partition("\n")[0]
    before = re.sub(r"^\S*", "", before) if len(before) == _AROUND else before
    after = re.sub(r"\S*$", "", after) if len(after) == _AROUND else after
    shown = re.sub(f"{MASK}+", "…", before + text[start:end] + after).strip()
    return Excerpt(line=first_line + text.count("\n", 0, start), text=redact(shown))
