"""Mark the packs of kernels that we have installed."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable

from .._base import fileio
from .._formats import parts
from .._observe.env.build import Build
from .._observe.env.packs import MARK, ours

_TEXT = b"gfxlab.rocm installed this pack, and removes it when no planned GPU needs it.\n"


def mark(build: Build, names: Iterable[str]) -> None:
    """The mark is listed among the pack's files, so that it goes whenever the pack is removed or replaced."""
    digest = base64.urlsafe_b64encode(hashlib.sha256(_TEXT).digest()).decode().rstrip("=")
    for folder in (build.known[name].folder for name in set(names) - ours(build) if parts.kernels_in(name)):
        row = f"{folder.name}/{MARK},sha256={digest},{len(_TEXT)}\r\n"
        fileio.replace(folder / "RECORD", (folder / "RECORD").read_bytes().rstrip() + b"\r\n" + row.encode())
        (folder / MARK).write_bytes(_TEXT)
