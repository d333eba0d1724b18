"""Change settings in the text of a WSL configuration file, and leave every other character alone."""

from __future__ import annotations

from .grammar import Line, parse, quote
from .keys import Request, identity


def effective(text: str) -> dict[str, str]:
    """Return the value that WSL uses for each key: the first in the file, even if that one is invalid."""
    values: dict[str, str] = {}
    for line in parse(text):
        if line.kind == "setting":
            values.setdefault(identity(line.section, line.key), line.value)
    return values


def edit(text: str, request: Request, newline: str) -> str:
    lines = parse(text)
    texts = [line.text for line in lines]
    matches = [n for n, line in enumerate(lines) if _sets(line, request)]
    if request.value is None:
        return "".join(kept for n, kept in enumerate(texts) if n not in matches)
    if matches:
        line = lines[matches[0]]
        if request.kind.meaning(line.value) != request.kind.meaning(request.value):
            start, end = line.value_span
            texts[matches[0]] = line.text[:start] + quote(request.value) + line.text[end:]
        return "".join(texts)

    addition = f"{request.key}={quote(request.value)}{newline}"
    own = [n for n, line in enumerate(lines) if line.section == request.section.lower() and line.kind != "blank"]
    if own:
        return _ended("".join(texts[: own[-1] + 1]), newline) + addition + "".join(texts[own[-1] + 1 :])
    gap = newline if text and texts[-1].strip() else ""
    return f"{_ended(text, newline)}{gap}[{request.section}]{newline}{addition}"


def _sets(line: Line, request: Request) -> bool:
    return line.kind == "setting" and identity(line.section, line.key) == request.identity


def _ended(text: str, newline: str) -> str:
    """Add line ends to the text until what follows would start a new statement, also after a continued line."""
    while text and parse(text + "[a]")[-1].text != "[a]":
        text += newline
    return text
