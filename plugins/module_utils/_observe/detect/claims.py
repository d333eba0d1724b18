"""The file in which a run claims a host."""

from __future__ import annotations

import contextlib
import json
import stat
import time
from typing import Any

from ..._base.host import Host

_LOCKS = "/run/lock"


def path(host: Host) -> str:
    """Choose the file by the folder's mode and not by who asks, since one run claims as root and releases as a user."""
    status = host.stat(_LOCKS)
    return f"{_LOCKS if status and status.st_mode & stat.S_IWOTH else '/tmp'}/gfxlab-rocm.lock"


def holder(text: str) -> dict[str, Any] | None:
    """Return the run that the file's text names, unless its time is over."""
    with contextlib.suppress(ValueError, LookupError, TypeError):
        stored = json.loads(text)
        found = {name: stored[name] for name in ("id", "who", "controller", "pid", "since", "until")}
        return found if found["until"] > time.time() else None
    return None


def is_held(host: Host) -> bool:
    """Tell whether a run may hold the claim. Any user can write that file, so it is not opened here."""
    status = host.stat(path(host))
    return bool(status and status.st_size)
