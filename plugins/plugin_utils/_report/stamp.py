"""When and how a report was made, and where one from check mode goes."""

from __future__ import annotations

import json
from datetime import datetime, timezone
from pathlib import Path
from typing import TypedDict

CHECK_FOLDER = "check"


class Stamp(TypedDict):
    time: str  # ISO 8601, in UTC
    playbook: str
    check_mode: bool


def stamp(play_place: str, *, check_mode: bool) -> Stamp:
    """Return the time, playbook and check mode for a report. ``play_place`` is the file and line of the play."""
    playbook = Path(play_place.rpartition(":")[0]).stem
    return Stamp(time=iso(datetime.now(timezone.utc)), playbook=playbook, check_mode=check_mode)


def iso(moment: datetime) -> str:
    return moment.astimezone(timezone.utc).isoformat(timespec="seconds")


def for_people(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def in_check_mode(path: Path) -> Path:
    """Return where a check-mode report goes: ``path``, or a subfolder if that would replace a real report."""
    try:
        is_free = not path.exists() or json.loads(path.read_bytes())["check_mode"] is True
    except (OSError, ValueError, KeyError, TypeError):
        is_free = False
    return path if is_free else path.parent / CHECK_FOLDER / path.name
