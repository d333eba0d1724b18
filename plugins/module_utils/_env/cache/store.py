"""A user's wheel cache: the files as they were downloaded. Use it inside a workspace, which holds the lock."""

from __future__ import annotations

import gzip
import json
import math
import threading
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..._base import fileio
from ..._base.client import CONNECTIONS, Client, Stopped, public
from ..._base.download import AGAIN, receive, sha256_of
from ..._base.errors import UserError
from ..._base.owned import rule
from ..._base.partial import Partial
from ..._base.progress import Meter
from ..._formats import cache
from .links import Link

PAGE = "links.html"  # in each folder of downloads, for uv
_NOT_AS_LOCKED = "This is not the file that the lock was made with. Check the mirror and the proxy, or get a new lock."


class Store:
    def __init__(self, locked: Mapping[str, str] | None = None) -> None:
        """Read the cache's notes. ``locked`` maps file names to the checksums that they must have."""
        self.folder, self.locked = Path.home() / cache.FOLDER, locked or {}
        self.notes, self.meter = cache.read(self.folder), Meter()
        self.sizes: dict[str, int] = {}  # as far as a server has told them
        self._fetching: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        fileio.replace(self.folder / cache.NOTES, json.dumps(self.notes).encode(), 0o600)

    def has(self, link: Link) -> bool:
        known = self.notes["files"].get(link.path)
        if known is None or self.checksum_for(link) not in ("", known["sha256"]):
            return False
        return cache.is_intact(self.folder / link.path, known)

    def checksum_for(self, link: Link) -> str:
        return self.locked.get(link.file, link.sha256)

    def links(self, folders: Sequence[str], name: str | None = None) -> list[Link]:
        """Return the intact cached files of these folders, in order, then the locked files of any folder."""
        known = list(self.notes["files"].items())  # while other threads add to them
        found = [Link(path.partition("/")[2], each["url"], path.partition("/")[0]) for path, each in known]
        found = [link for link in found if name in (None, link.release[0])]
        wanted = [link for folder in folders for link in found if link.folder == folder]
        return list(filter(self.has, [*wanted, *(link for link in found if link.file in self.locked)]))

    def fetch(self, link: Link, client: Client, *, for_tools: bool = False) -> Path:
        path = self.folder / link.path
        with self._fetching[link.path]:
            if not self.has(link):
                sha256 = self._salvaged(link) or self._received(link, client)
                status = path.stat()
                self.notes["files"][link.path] = cache.File(
                    url=public(link.url),
                    sha256=sha256,
                    size=status.st_size,
                    mtime_ns=status.st_mtime_ns,
                    for_tools=True,
                )
                with self._fetching[cache.NOTES]:
                    self.save()
                if not link.is_wheel:  # a build would fail with an error that does not show it
                    self.refuse_damaged([link])
            self.notes["files"][link.path]["for_tools"] &= for_tools
        return path

    def fetch_all(self, links: Sequence[Link], client: Client) -> None:
        """Download files in parallel until one fails. Start with unknown sizes, so that the total is soon right."""

        def fetch(link: Link) -> None:
            try:
                self.fetch(link, client)
            except Stopped:
                pass
            except BaseException:
                client.stop.set()
                raise

        for link in (link for link in links if link.path in self.sizes and not self.has(link)):
            self.meter.update(link.file, Partial(self.folder / link.path).done, self.sizes[link.path])
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            list(pool.map(fetch, sorted(links, key=lambda link: -self.sizes.get(link.path, math.inf))))

    def note_request(self, key: str, links: Iterable[Link], *, is_new: bool) -> None:
        """Record which files a request needs. ``is_new`` says that the index has just been asked."""

        def size(path: str) -> int:
            known = self.notes["files"].get(path)
            return known["size"] if known else self.sizes.get(path) or Partial(self.folder / path).size

        if is_new or key not in self.notes["requests"]:
            files = {link.path: size(link.path) for link in links}
            self.notes["requests"][key] = cache.Request(files=files, at=time.time() if is_new else 0)
        self.save()

    def refuse_damaged(self, links: Iterable[Link]) -> None:
        """Delete those files that cannot be unpacked, and raise if there are any. AMD's index has no checksums."""
        if damaged := [link for link in links if not _is_sound(self.folder / link.path)]:
            for link in damaged:
                rule.remove(self.folder / link.path, self.proof)
                del self.notes["files"][link.path]
            with self._fetching[cache.NOTES]:
                self.save()
            raise UserError(
                f"The download of {', '.join(each.url for each in damaged)} was damaged.", AGAIN, id="download_damaged"
            )

    def proof(self, path: Path) -> bool:
        known = self.notes["files"].get(str(path.relative_to(self.folder)))
        return known is not None and (cache.is_intact(path, known) or sha256_of(path) == known["sha256"])

    def _salvaged(self, link: Link) -> str | None:
        """Return the checksum if the right file is there although its notes or its time are wrong. Otherwise None."""
        path, known = self.folder / link.path, self.notes["files"].get(link.path)
        wanted = self.checksum_for(link) or (known["sha256"] if known else "")
        return wanted if wanted and path.is_file() and sha256_of(path) == wanted else None

    def _received(self, link: Link, client: Client) -> str:
        path = self.folder / link.path
        rule.make_room(path, self.folder, self.proof)
        remedy = _NOT_AS_LOCKED if link.file in self.locked else AGAIN
        return receive(link.url, path, self.checksum_for(link), client, self.meter, remedy)


def _is_sound(path: Path) -> bool:
    try:
        if path.suffix == ".gz":
            with gzip.open(path) as stream:
                while stream.read(2**20):
                    pass
            return True
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile):
        return False
