"""The variables that measuring has chosen for an environment. They hold for one build on one set of cards.

docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import TypedDict

SCHEMA = 1
FILE = "share/gfxlab-rocm/tuned.json"
BESIDE_LAUNCHER = "tuned.json"  # in the folder of a container's launcher


class Tuned(TypedDict):
    subject: str  # the build and the cards, in words
    variables: dict[str, str]
    attention_failure: str  # what validation has seen with fused attention, if that is off for this reason


def read(prefix: Path, name: str = FILE) -> Tuned | None:
    """Return the file's content. One that is damaged or newer counts as none, and the defaults then hold."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        found = json.loads((prefix / name).read_bytes())
        variables = {key: str(value) for key, value in found["variables"].items() if key.isidentifier()}
        if found["schema"] == SCHEMA:
            subject, failure = str(found["subject"]), str(found["attention_failure"])
            return Tuned(subject=subject, variables=variables, attention_failure=failure)
    return None


def text(tuned: Tuned) -> str:
    return json.dumps({"schema": SCHEMA, **tuned}, indent=1, sort_keys=True) + "\n"
