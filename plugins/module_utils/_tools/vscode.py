"""Set one key of VS Code's settings. They are JSON with comments, so the text is edited and not written anew."""

from __future__ import annotations

import json
import re

from .._base.errors import UserError

KEY = "python.defaultInterpreterPath"
_TOKEN = re.compile(r'(?P<blank>[\s\ufeff]+|//[^\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|[\w.+-]+|.', re.DOTALL)


def with_interpreter(text: str, python: str) -> str:
    tokens = [match for match in _TOKEN.finditer(text) if not match["blank"]]
    value, newline = json.dumps(python, ensure_ascii=False), "\r\n" if "\r\n" in text else "\n"
    if not tokens:
        return with_interpreter(f"{text}{newline if text else ''}{{{newline}}}{newline}", python)
    words = [token[0] for token in tokens]
    settings = _parsed(words)
    if settings.get(KEY) == python:
        return text
    if KEY not in settings:
        indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        line = f'{newline}{indent[0] if indent else "    "}"{KEY}": {value}{"," if settings else ""}'
        return text[: tokens[0].end()] + line + text[tokens[0].end() :]
    depth, places = 0, []
    for index, word in enumerate(words):
        depth += (word in ("{", "[")) - (word in ("}", "]"))
        if depth == 1 and words[index : index + 2] == [f'"{KEY}"', ":"]:
            places.append(tokens[index + 2])
    if not places or not isinstance(settings[KEY], (str, type(None))):
        raise UserError(f"It has {KEY} in an unusual form, so it was not changed. Remove that key, and run again.")
    return text[: places[-1].start()] + value + text[places[-1].end() :]


def _parsed(words: list[str]) -> dict[str, object]:
    following = [*words[1:], ""]
    strict = [word for word, after in zip(words, following, strict=True) if word != "," or after not in ("}", "]")]
    try:
        settings = json.loads(" ".join(strict), strict=False)
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict):
        raise UserError("It is not a JSON object in UTF-8, so it was not changed. Fix it in VS Code, and run again.")
    return settings
