"""A file that arrives in pieces, in any order. A second file counts each piece's bytes, so a kill loses nothing."""

from __future__ import annotations

import contextlib
import os
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from .owned.rule import remove_scratch

PIECE = 32 * 2**20
_NUMBER = struct.Struct("<Q")
_HEAD = 2  # numbers before the counts: the size, and what tells one edition of the file from another


class Partial:
    def __init__(self, path: Path) -> None:
        self.data, self.map = path.with_name(f"{path.name}.part"), path.with_name(f"{path.name}.part.map")
        self._numbers = [0] * _HEAD
        with contextlib.suppress(OSError, struct.error):
            numbers = [each for (each,) in _NUMBER.iter_unpack(self.map.read_bytes())]
            if numbers and self.data.is_file() and len(numbers) == _HEAD + -(-numbers[0] // PIECE):
                self._numbers = numbers

    @property
    def size(self) -> int:
        """Return the size of the whole file, or 0 if it is not known."""
        return self._numbers[0]

    @property
    def edition(self) -> int:
        return self._numbers[1]

    @property
    def done(self) -> int:
        return sum(self._numbers[_HEAD:])

    def gaps(self) -> Iterator[tuple[int, int]]:
        """Yield the start and the end of the missing bytes of each piece."""
        for number, count in enumerate(self._numbers[_HEAD:]):
            if (start := number * PIECE + count) < (end := min((number + 1) * PIECE, self.size)):
                yield start, end

    def begin(self, size: int, edition: int) -> None:
        self.discard()
        self._numbers = [size, edition, *[0] * -(-size // PIECE)]
        self.data.touch()
        self.map.write_bytes(b"".join(map(_NUMBER.pack, self._numbers)))

    def write(self, offset: int, chunks: Iterable[bytes]) -> int:
        """Write the chunks from ``offset`` on, and record the progress. Return the offset after the last byte."""
        with open(self.data, "r+b") as data, open(self.map, "r+b") as counts:
            data.seek(offset)
            for chunk in chunks:
                data.write(chunk)
                data.flush()
                start, offset = offset, offset + len(chunk)
                for number in range(start // PIECE, -(-min(offset, self.size) // PIECE)):
                    count = self._numbers[_HEAD + number] = min(offset - number * PIECE, PIECE)
                    os.pwrite(counts.fileno(), _NUMBER.pack(count), (_HEAD + number) * _NUMBER.size)
        return offset

    def discard(self) -> None:
        self._numbers = [0] * _HEAD
        remove_scratch(self.map)
        remove_scratch(self.data)
