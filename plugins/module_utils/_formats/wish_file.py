"""The notes on which environments ask for a system file or a group membership of ours.

Without them, one user's setup would take away what the administrator has asked for. Everybody may read them, so that a
plan needs no root. docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence

from .facts import Wish

SCHEMA = 1
PATH = "/var/lib/gfxlab-rocm/wishes.json"
UDEV_RULE, LOADER, PROFILE = (
    "/etc/udev/rules.d/70-amdgpu.rules",
    "/etc/ld.so.conf.d/rocm.conf",
    "/etc/profile.d/rocm.sh",
)
APU_MEMORY = "/etc/modprobe.d/rocm-apu-memory.conf"
FILES = (UDEV_RULE, LOADER, PROFILE, APU_MEMORY)


def parse(text: str) -> list[Wish]:
    """Read the notes. If they are damaged there are none, so that nothing is removed and setup writes them anew."""
    with contextlib.suppress(ValueError, LookupError, TypeError):
        rows = json.loads(text)["wishes"]
        return [Wish(thing=str(each["thing"]), envs=list(each["envs"]), is_ours=each["is_ours"]) for each in rows]
    return []


def encode(wishes: Sequence[Wish]) -> bytes:
    return json.dumps({"schema": SCHEMA, "wishes": wishes}, indent=1).encode() + b"\n"
