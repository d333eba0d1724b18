"""Read from a 64-bit library's headers what it needs in order to load. Any other file needs nothing."""

from __future__ import annotations

import os
import struct
from pathlib import Path
from typing import NamedTuple

_LOAD, _DYNAMIC, _GNU_STACK, _EXECUTABLE = 1, 2, 0x6474E551, 1
_NEEDED, _STRINGS = 1, 5
_LIMIT = 2**16  # bytes of a table
_UNREADABLE = (OSError, OverflowError, ValueError, KeyError, StopIteration, struct.error)


class _Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    size: int


def _segments(descriptor: int) -> list[_Segment]:
    magic, offset, size, count = struct.unpack("<5s27xQ14xHH", os.pread(descriptor, 58, 0))
    table = os.pread(descriptor, min(size * count, _LIMIT), offset) if magic == b"\x7fELF\x02" else b""
    return [_Segment(*struct.unpack_from("<IIQQ8xQ", table, start)) for start in range(0, len(table), size or 1)]


def wants_executable_stack(library: Path) -> bool:
    try:
        with open(library, "rb") as stream:
            return any(each.kind == _GNU_STACK and each.flags & _EXECUTABLE for each in _segments(stream.fileno()))
    except _UNREADABLE:
        return False


def needed(library: Path) -> list[str] | None:
    """Return the names of the libraries that this one links to, or None if the file is not a library."""
    try:
        with open(library, "rb") as stream:
            segments = _segments(descriptor := stream.fileno())
            dynamic = next(each for each in segments if each.kind == _DYNAMIC)
            entries = list(struct.iter_unpack("<qQ", os.pread(descriptor, min(dynamic.size, _LIMIT), dynamic.offset)))
            address = dict(entries)[_STRINGS]
            load = next(each for each in segments if each.kind == _LOAD and 0 <= address - each.address < each.size)
            starts = (address - load.address + load.offset + value for tag, value in entries if tag == _NEEDED)
            return [os.pread(descriptor, 255, start).partition(b"\0")[0].decode("ascii", "replace") for start in starts]
    except _UNREADABLE:
        return None
