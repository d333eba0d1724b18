"""Download a file in parallel pieces. Resume it, try again after errors, and check its checksum."""

from __future__ import annotations

import contextlib
import http.client
import re
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import partial
from .client import CONNECTIONS, Client, IncompleteError
from .errors import UserError
from .owned.proofs import sha256_of
from .owned.rule import remove_scratch
from .partial import Partial
from .progress import Meter

__all__ = ["checksum_error", "download", "receive", "sha256_of"]

AGAIN = "Run the command again. If the error stays, check the server and the proxy."


def download(url: str, path: Path, sha256: str = "", *, resume: bool = False) -> Path:
    """Download a file. Reuse an earlier run's data only with a checksum, or if ``resume`` says it never changes."""
    if sha256 and path.is_file() and sha256_of(path) == sha256.lower():
        return path
    if not (sha256 or resume):
        Partial(path).discard()
    receive(url, path, sha256, Client(), Meter())
    return path


def receive(url: str, path: Path, sha256: str, client: Client, meter: Meter, remedy: str = AGAIN) -> str:
    """Download a file with this client, continuing any partial download. Check and return its checksum."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = Partial(path)
    is_resumed = bool(part.done)
    client.retried(url, _Transfer(url, path.name, part, client, meter).attempt, lambda: part.done)
    found = sha256_of(part.data)
    if sha256 and found != sha256.lower():
        part.discard()
        if is_resumed:
            return receive(url, path, sha256, client, meter, remedy)
        raise checksum_error(url, found, sha256, remedy)
    part.data.replace(path)
    remove_scratch(part.map)
    return found


def checksum_error(file: object, found: str, wanted: str, remedy: str) -> UserError:
    cause = f"{file} was refused: checksum mismatch. Its SHA-256 is {found}, not {wanted}."
    return UserError(cause, remedy, id="download_damaged")


@dataclass
class _Transfer:
    url: str
    name: str
    part: Partial
    client: Client
    meter: Meter
    has_failed: bool = False

    def attempt(self) -> None:
        """Try once to download what is missing. The first answer gives the size, and is a piece or the whole file."""
        part, self.has_failed = self.part, False
        if part.size and not any(part.gaps()):
            return
        start, end = next(part.gaps(), (0, partial.PIECE))
        # The pool is outermost, so that the first connection is free again while the others are waited for.
        with ThreadPoolExecutor(CONNECTIONS) as pool, self._open(start, end) as response:
            size, edition = _size(response), _edition(response)
            is_whole = response.status != http.client.PARTIAL_CONTENT
            if not (size or is_whole):
                raise http.client.HTTPException("the server sent a piece of the file without its size")
            if is_whole or (size, edition) != (part.size, part.edition):
                part.begin(size, edition)
                if start and not is_whole:
                    raise IncompleteError("the file has changed on the server")
            others = [] if is_whole else [pool.submit(self._piece, *gap) for gap in list(part.gaps())[1:]]
            part.write(0 if is_whole else start, self._counted(response, sys.maxsize if is_whole else end - start))
        for other in others:
            other.result()
        if any(part.gaps()):
            raise IncompleteError(f"the download is incomplete, {part.size - part.done} bytes are missing")

    def _piece(self, start: int, end: int) -> None:
        if self.has_failed:
            return
        with self._open(start, end) as response:
            if not re.fullmatch(f"bytes {start}-[0-9]+/{self.part.size}", response.headers.get("Content-Range", "")):
                raise IncompleteError("the server did not send the piece that was asked for")
            self.part.write(start, self._counted(response, end - start))

    @contextlib.contextmanager
    def _open(self, start: int, end: int) -> Iterator[Any]:
        """Request a range of bytes and yield the response. After a failure, the other pieces wait for the next try."""
        try:
            with self.client.open(self.url, {"Range": f"bytes={start}-{end - 1}"}) as response:
                yield response
        except Exception as error:
            self.has_failed = True
            if getattr(error, "code", None) == http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
                self.part.discard()
            raise

    def _counted(self, response: Any, most: int) -> Iterator[bytes]:
        for chunk in self.client.chunks(self.url, response):
            yield chunk[:most]
            self.meter.update(self.name, self.part.done, self.part.size, len(chunk))
            if (most := most - len(chunk)) <= 0:
                return


def _size(response: Any) -> int:
    """Return the size of the whole file from a response's headers, or 0 if they do not give it."""
    size = (response.headers.get("Content-Range") or response.headers.get("Content-Length") or "").rpartition("/")[2]
    return int(size) if size.isdecimal() else 0


def _edition(response: Any) -> int:
    return zlib.crc32((response.headers.get("ETag") or response.headers.get("Last-Modified") or "").encode())
