"""The files that an index, a page or a folder offers, and which of them suits a Python."""

from __future__ import annotations

import gzip
import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from ..._base.client import Client, Unreachable, public
from ..._formats.cache import SHORT
from ..._formats.parts import normalise

_WHEEL = re.compile(r"(\w[\w.]*)-([\w.+!]+)(?:-[0-9][\w.]*)?-([\w.]+)-([\w.]+)-([\w.]+)\.whl", re.ASCII)
_SOURCE = re.compile(r"(\w[\w.-]*?)-([0-9][\w.+!]*)\.(?:tar\.gz|zip)", re.ASCII)
Release = tuple[str, str]  # a name and a version


@dataclass(frozen=True)
class Link:
    file: str
    url: str
    folder: str  # in the cache. Two indexes can have different files of one name
    sha256: str = ""
    requires_python: str = ""
    is_yanked: bool = False
    has_metadata: bool = False

    @classmethod
    def to(cls, url: str, folder: str | None = None) -> Link:
        address, _sign, fragment = url.partition("#")
        place, _slash, file = address.partition("?")[0].rpartition("/")
        sha256 = re.search("sha256=([0-9a-f]{64})", fragment.lower())
        return cls(unquote(file), address, folder or folder_for(place), sha256[1] if sha256 else "")

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.file}"

    @property
    def is_wheel(self) -> bool:
        return bool(_WHEEL.fullmatch(self.file))

    @property
    def release(self) -> Release:
        """Return the name and the version. Both are empty for a file that is neither a wheel nor a source archive."""
        match = _WHEEL.fullmatch(self.file) or _SOURCE.fullmatch(self.file)
        return release_of(match[1], match[2]) if match else ("", "")


def release_of(name: str, version: str) -> Release:
    return normalise(name), re.sub(r"(?<![0-9a-z])0+(?=[0-9]+(?![0-9a-z]))", "", version.lower().replace("_", "."))


def folder_for(url: str) -> str:
    return hashlib.sha256(public(url).rstrip("/").encode()).hexdigest()[:SHORT]


def best(links: Iterable[Link], tags: Sequence[str], locked: Mapping[str, str]) -> dict[Release, Link]:
    """Choose each release's file: the locked one, else the best-fitting wheel, else the source. On a tie, the first."""
    places = {tag: place for place, tag in enumerate(tags)}
    ranked = []
    for link in links:
        if wheel := _WHEEL.fullmatch(link.file):
            pythons, abis, platforms = (part.split(".") for part in wheel.groups()[2:])
            own = (f"{python}-{abi}-{platform}" for python in pythons for abi in abis for platform in platforms)
            place = min((places[tag] for tag in own if tag in places), default=None)
        else:
            place = len(tags) if link.release[0] else None
        if place is not None:
            ranked.append(((link.file not in locked, link.is_yanked, place), link))
    chosen: dict[Release, Link] = {}
    for _rank, link in sorted(ranked, key=lambda pair: pair[0]):
        chosen.setdefault(link.release, link)
    return chosen


def as_url(place: str) -> str:
    return place if "://" in place else Path(place).expanduser().absolute().as_uri()


def on_index(client: Client, index: str, name: str) -> list[Link]:
    return on_page(client, f"{index.rstrip('/')}/{name}/", folder_for(index))


def on_page(client: Client, url: str, folder: str) -> list[Link]:
    """Return the links on a page. For a local folder, read its index.html, or else list its files."""
    if url.startswith("file:") and os.path.isdir(path := Path(unquote(urlsplit(url).path))):
        if not (path / "index.html").exists():
            return [Link.to(each.as_uri(), folder) for each in sorted(path.iterdir())]
        url = (path / "index.html").as_uri()

    def read() -> tuple[str, bytes]:
        with client.open(url, {"Accept": "text/html", "Accept-Encoding": "gzip"}) as response:
            data = b"".join(client.chunks(url, response))
            return response.url, gzip.decompress(data) if response.headers["Content-Encoding"] == "gzip" else data

    try:
        base, data = client.retried(url, read)
    except Unreachable as error:
        if error.status == HTTPStatus.NOT_FOUND:
            return []
        raise
    page = _Page(base, folder)
    page.feed(data.decode("utf-8", "replace"))
    return [_with_login_of(url, link) for link in page.links]


def _with_login_of(page: str, link: Link) -> Link:
    login, _sign, server = urlsplit(page).netloc.rpartition("@")
    start = f"{urlsplit(page).scheme}://"
    if login and link.url.startswith(f"{start}{server}/"):
        return replace(link, url=f"{start}{login}@{link.url.removeprefix(start)}")
    return link


class _Page(HTMLParser):
    def __init__(self, base: str, folder: str) -> None:
        super().__init__()
        self.base, self.folder = base, folder
        self.links: list[Link] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if tag not in ("a", "base") or not (href := values.get("href")):
            return
        url = href if href.startswith("https://") else urljoin(self.base, href)
        if tag == "base":
            self.base = url
        elif url.startswith(("http://", "https://")) or self.base.startswith("file:"):  # a server names no file here
            metadata = values.get("data-core-metadata", values.get("data-dist-info-metadata", "false"))
            self.links.append(
                replace(
                    Link.to(url, self.folder),
                    requires_python=values.get("data-requires-python") or "",
                    is_yanked="data-yanked" in values,
                    has_metadata=metadata != "false",
                )
            )
