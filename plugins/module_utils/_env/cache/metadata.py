"""What a wheel requires, without downloading it twice."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from ..._base.client import Client, IncompleteError, Unreachable
from ..._base.errors import UserError
from .links import Link
from .store import Store

_LARGE = 8 * 2**20  # a smaller wheel is fetched whole
_TAIL = 2**16  # most wheels have their list of files and their metadata in it


def of_wheel(link: Link, store: Store, client: Client) -> bytes:
    """Return a wheel's METADATA from the cache, the index's copy or parts of the wheel. Else download all of it."""
    if not store.has(link) and link.url.startswith("http"):
        try:
            if link.has_metadata:
                return client.retried(link.url, lambda: _read(client, f"{link.url}.metadata"))
            with client.open(link.url, method="HEAD") as response:
                size = store.sizes[link.path] = int(response.headers["Content-Length"] or 0)
            if size > _LARGE and response.headers["Accept-Ranges"] == "bytes":
                return _inside(_Remote(client, link.url, size))
        except (Unreachable, OSError, ValueError, EOFError, zlib.error, zipfile.BadZipFile):
            pass
    try:
        return _inside(store.fetch(link, client))
    except (ValueError, EOFError, zlib.error, zipfile.BadZipFile, OSError) as error:
        if not store.has(link):
            raise
        store.refuse_damaged([link])
        raise UserError(f"{link.url} is not a wheel: {error}. Choose another version.") from None


def _inside(wheel: Path | io.RawIOBase) -> bytes:
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"[^/]+\.dist-info/METADATA", name):
                return archive.read(name)
    raise ValueError("it has no METADATA")


def _read(client: Client, url: str, headers: dict[str, str] | None = None) -> bytes:
    with client.open(url, headers) as response:
        if headers and not response.headers["Content-Range"]:
            raise IncompleteError("the server did not send the piece that was asked for")
        return b"".join(client.chunks(url, response))


class _Remote(io.RawIOBase):
    """A file on a server that zipfile can read in parts, without downloading all of it."""

    def __init__(self, client: Client, url: str, size: int) -> None:
        super().__init__()
        self._client, self._url, self._size, self._position = client, url, size, 0
        self._blocks: dict[int, bytes] = {}

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        start, end = self._position, min(self._position + len(buffer), self._size)
        first = next((at for at, block in self._blocks.items() if at <= start and end <= at + len(block)), None)
        if first is None:
            first = min(start, self._size - _TAIL)
            span = f"bytes={first}-{max(end, first + _TAIL) - 1}"
            self._blocks[first] = _read(self._client, self._url, {"Range": span})
        data = self._blocks[first][start - first : end - first]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
