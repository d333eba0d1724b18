"""The places that one install may take files from."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from pathlib import Path

from ..._base.client import Client, Unreachable, public
from ..._base.workspace import downloads
from ..._formats.bundle import Bundle
from . import links
from .links import Link, Release

_USUAL = ("torch", "pip")  # an index of wheels has the one, and a general index the other


@dataclass
class Sources:
    indexes: Sequence[str]
    pages: Sequence[str]  # as for pip's --find-links
    bundle: Bundle | None  # if given, the only one that is asked. Its files count as the first index's
    scratch: Path
    tags: Sequence[str]
    locked: Mapping[str, str]
    failures: dict[str, Unreachable] = field(default_factory=dict)  # as in pip, the other places still serve
    unknown: set[str] = field(default_factory=set)  # names of which no place has any file
    _refusing: dict[str, bool] = field(default_factory=dict)  # for each place, whether it has only answered 403
    _listed: list[Link] | None = None
    _listing: threading.Lock = field(default_factory=threading.Lock)

    @property
    def folders(self) -> list[str]:
        return [links.folder_for(each) for each in (*self.indexes, *self.pages)] or [links.folder_for("")]

    def offer(self, name: str, client: Client) -> dict[Release, Link]:
        return links.best(self.files(name, client), self.tags, self.locked)

    def files(self, name: str, client: Client) -> list[Link]:
        """Return all files of a package, for any Python."""
        with self._listing:
            if self._listed is None:
                self._listed = self._of_bundle() if self.bundle else self._ask(self.pages, client)
        found = self._listed if self.bundle else [*self._listed, *self._ask(self.indexes, client, name)]
        if not (own := [link for link in found if link.release[0] == name]):
            self.unknown.add(name)
            self._check_refusal(client)
        return own

    def direct(self, url: str, client: Client) -> Link:
        """Return the link for a wheel that is given by its URL. If the bundle has a copy, link to that."""
        link = Link.to(url)
        copies = (each for each in self.offer(link.release[0], client).values()) if self.bundle else ()
        return next((replace(each, folder=link.folder) for each in copies if each.file == link.file), link)

    def _ask(self, places: Sequence[str], client: Client, name: str = "") -> list[Link]:
        found = []
        for place in (place for place in places if place not in self.failures):
            try:
                folder = links.folder_for(place)
                found += links.on_index(client, place, name) if name else links.on_page(client, place, folder)
                self._refusing[place] = False
            except Unreachable as error:
                if error.status == HTTPStatus.FORBIDDEN:  # AMD's index says that for a name that it lacks
                    self._refusing.setdefault(place, True)
                else:
                    self.failures[place] = error
        return found

    def _check_refusal(self, client: Client) -> None:
        """Record a failure if the first index answers 403 to every page, as mirrors and proxies do to some networks."""
        for index in self.indexes[:1]:
            for name in (name for name in _USUAL if self._refusing.get(index)):
                self._ask([index], client, name)
            if self._refusing.get(index):
                cause = f"The index {public(index)} refuses this network: it answers every request with the status 403."
                remedy = "Choose another mirror, such as rocm_mirror_preset=aliyun for tuna, or ask who runs the proxy."
                self.failures.setdefault(index, Unreachable(cause, remedy, id="server_refuses"))

    def _of_bundle(self) -> list[Link]:
        files = self.bundle.listing(downloads(self.scratch)) if self.bundle else {}
        return [Link(name, url, self.folders[0], sha256) for name, (url, sha256) in files.items() if "/" not in name]
