"""The file in an environment that says how its last validation ended, for ./run status and the fleet audit."""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from .._base.findings import blockers

SCHEMA = 1
FILE = "share/gfxlab-rocm/last-validation.json"


class Last(TypedDict):
    time: int
    status: str
    causes: list[str]  # the ids of its blockers
    devices: list[str]


def read(text: str) -> Last | None:
    """None for a file that is damaged, or of a later release."""
    with contextlib.suppress(ValueError, LookupError, TypeError, OverflowError, OSError):
        found = json.loads(text)
        if found["schema"] == SCHEMA and time.gmtime(int(found["time"])):
            causes, devices = (list(map(str, found[name])) for name in ("causes", "devices"))
            return Last(time=int(found["time"]), status=str(found["status"]), causes=causes, devices=devices)
    return None


def note(prefix: Path, result: Mapping[str, Any]) -> None:
    """Only in an environment that setup has equipped. A user of a shared one may not write there."""
    causes = [finding["id"] for finding in blockers(result["findings"])]
    status = "failed" if causes and result["status"] == "passed" else result["status"]
    devices = [each["name"] for each in result["devices"]]
    content = {"schema": SCHEMA, "time": int(time.time()), "status": status, "causes": causes, "devices": devices}
    with contextlib.suppress(OSError):
        if (prefix / FILE).with_name("check").is_dir():
            no_link = getattr(os, "O_NOFOLLOW", 0)  # Windows has none
            descriptor = os.open(prefix / FILE, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | no_link, 0o644)
            with open(descriptor, "w", encoding="utf-8") as stream:
                stream.write(json.dumps(content) + "\n")
