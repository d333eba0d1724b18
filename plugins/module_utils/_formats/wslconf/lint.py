"""What WSL would skip or ignore in an existing .wslconfig."""

from __future__ import annotations

import re

from ..._base.errors import UserError
from .file import SIZE_LIMIT, Document, printable
from .grammar import parse
from .keys import WSLCONFIG, identity, requests

_SHOWN = 10


def mistakes(data: bytes) -> list[str]:
    if len(data) > SIZE_LIMIT:
        return ["It is larger than 1 MiB."]
    try:
        text = Document.decode(data).text
    except UserError as error:
        return [f"It {error}"]
    found, seen, number = [], set(), 1
    for line in parse(text):
        if line.kind == "invalid":
            found.append(f"Line {number}: WSL cannot read {line.text.strip()[:80]!r}.")
        elif line.kind == "setting" and not line.section:
            found.append(f"Line {number}: {line.key} is before the first [section].")
        elif line.kind == "setting" and identity(line.section, line.key) in seen:
            found.append(f"Line {number}: {line.key} is set again, and WSL uses the first value.")
        elif line.kind == "setting":
            seen.add(identity(line.section, line.key))
            try:
                requests({line.section: {line.key: line.value}}, WSLCONFIG)
            except UserError as error:
                hint = "A backslash must be doubled." if re.search(r"[\t\n\b]", line.value) else error
                found.append(f"Line {number}: {hint}")
        number += line.text.count("\n")
    return [printable(mistake) for mistake in found[:_SHOWN]]
