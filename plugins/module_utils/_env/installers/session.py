"""One install through the wheel cache: what uv and pip both need for it."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..._base import processes
from ..._base.client import Client, Unreachable
from ..._base.errors import redact
from ..._base.owned import rule
from ..._formats import cache
from ..._observe.env.contents import prefix_of, python_version
from .. import origins
from ..cache import links
from ..cache.links import Link, Release
from ..cache.relay import Relay
from ..cache.sources import Sources
from ..cache.store import Store
from ..startup_guard import SWITCH
from . import pip_program
from .base import Installer
from .lines import Lines

_PROGRAM = inspect.getsource(pip_program)  # read on import: after a change of user, the module's files are out of reach
_FRESH_SECONDS = 24 * 3600  # for which a request without exact versions gets the same ones again, unasked
FROM_CACHE = "The index did not answer, so the versions in the wheel cache were installed."


@dataclass(frozen=True)
class Wanted:
    lines: Sequence[str]
    constraints: Sequence[str] = ()
    prereleases: bool = False
    reinstall: bool = False
    dependencies: bool = True
    is_exact: bool = False  # no newer version is wanted, whatever the lines allow


def pip_settings(installer: Installer) -> dict[str, Any] | None:
    """Return the environment's pip settings, or None if they cannot be read or the proxy is a SOCKS proxy."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    argv = [str(installer.python), "-s", "-c", _PROGRAM]
    outcome = processes.run(argv, timeout=installer.timeout, env={**variables, SWITCH: "off"}, cwd=installer.scratch)
    settings: dict[str, Any] = json.loads(outcome.stdout.splitlines()[-1]) if outcome.ok else {}
    proxies = (settings.get("proxy"), *(os.environ.get(name) for name in ("https_proxy", "HTTPS_PROXY", "all_proxy")))
    return None if next(filter(None, proxies), "").startswith("socks") else settings or None


class Session:
    def __init__(self, installer: Installer, wanted: Wanted, settings: dict[str, Any]) -> None:
        self.installer, self.wanted, self.settings = installer, wanted, settings
        self.prefix, self.lines = prefix_of(installer.python), Lines.sort(wanted.lines)
        self.store, self.prereleases = (
            Store(installer.source.locked),
            wanted.prereleases or "--pre" in self.lines.options,
        )
        self.client = Client(
            installer.timeout,
            proxy=settings["proxy"] or None,
            ca=settings["cert"] or os.environ.get("REQUESTS_CA_BUNDLE"),
            certificate=settings["client_cert"],
            trusted_hosts=[*settings["trusted_hosts"], *self.lines.options.get("--trusted-host", ())],
        )
        self.sources = self._sources()
        self.relay = Relay(self.offer, self.store, self.client)
        self.direct: dict[str, Link] = {}  # the wheels that are given by URL
        self.index = ""  # the relay's URL
        self._key = cache.request_key(wanted.lines, installer.source.index_url, python_version(self.prefix))

    @contextlib.contextmanager
    def begun(self) -> Iterator[None]:
        self.direct = {url: self.sources.direct(url, self.client) for _name, url in self.lines.wheels}
        self.store.fetch_all(list(self.direct.values()), self.client)
        try:
            with self.relay.serving() as self.index:
                yield
        finally:
            self.client.stop.set()  # uv also asks for files that it turns out not to need

    @property
    def cache_is_enough(self) -> bool:
        """Tell whether the cache may be used without asking an index. Never with a bundle: its checksums must apply."""
        asked = self.store.notes["requests"].get(self._key)
        is_fresh = asked is not None and time.time() - asked["at"] < _FRESH_SECONDS
        return (self.wanted.is_exact or self.lines.are_exact or is_fresh) and not self.sources.bundle

    @property
    def is_known(self) -> bool:
        return self._key in self.store.notes["requests"]

    @property
    def errors(self) -> list[Exception]:
        return [*self.relay.errors, *self.sources.failures.values()]

    def held(self, name: str | None = None) -> dict[Release, Link]:
        return links.best(self.store.links(self.sources.folders, name), self.settings["tags"], self.store.locked)

    def offer(self, name: str) -> dict[Release, Link]:
        """Return a package's files in the sources, plus its cached locked ones, which the general index may lack."""
        held = self.held(name) if self.store.locked else {}
        locked = {release: link for release, link in held.items() if link.file in self.store.locked}
        return {**self.sources.offer(name, self.client), **locked}

    def write_files(self, pins: Iterable[str] = ()) -> tuple[Path, Path]:
        """Write the requirements, without options that name sources, and the constraints. Return the two paths."""
        copies = ((name or self.direct[url].release[0], self.direct[url].path) for name, url in self.lines.wheels)
        wheels = (f"{name} @ {(self.store.folder / path).as_uri()}" for name, path in copies)
        lines = (
            [*self.lines.named, *self.lines.remote, *self.lines.for_pip, *wheels],
            [*self.wanted.constraints, *pins],
        )
        paths = (self.installer.scratch / "requirements.txt", self.installer.scratch / "constraints.txt")
        for path, content in zip(paths, lines, strict=True):
            path.write_text("".join(f"{line}\n" for line in content), "utf-8")
        return paths

    def variables(self) -> dict[str, str]:
        """Return the proxy and CA variables for a program that uses the relay but clones repositories by itself."""
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), self.client.proxy or "")
        exceptions = (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1")
        own = {**proxies, "GIT_SSL_CAINFO": os.environ.get("SSL_CERT_FILE", "")}
        own |= dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(filter(None, exceptions)))
        return {name: value for name, value in own.items() if value}

    def note_request(self, files: Iterable[Link], *, is_new: bool) -> None:
        if str(self.prefix) not in self.store.notes["environments"]:
            self.store.notes["environments"].append(str(self.prefix))
        self.store.note_request(self._key, [*self.direct.values(), *files], is_new=is_new)

    def note_installed(self, files: Sequence[Link]) -> None:
        urls = {link.file: url for url, link in self.direct.items()}
        for link in files:
            self.store.notes["files"][link.path]["for_tools"] = False
            origins.note(self.prefix, link, self.store.notes["files"][link.path], urls.get(link.file))
        origins.check_locked(files, self.store.locked)
        self.store.save()

    def fetch_tool(self, release: Release) -> Link | None:
        """Download a tool's wheel from the general index, or return None. Give up soon: it may be out of reach."""
        index = links.as_url(self.installer.source.general_index_url or self.settings["index_url"])
        for _attempt in range(2):
            places = replace(self._sources(), indexes=[index], pages=[])
            try:
                link = places.offer(release[0], replace(self.client, retries=False)).get(release)
                if link and link.is_wheel:
                    self.store.fetch(link, self.client, for_tools=True)
                    return link
                reason = str(places.failures.get(index) or f"{index} does not have it.")
            except Unreachable as error:
                reason = str(error)
        if not self.sources.bundle:
            rule.notices.append(
                f"{' '.join(release)} could not be fetched, so pip installs, which is slower and shares no files "
                f"between environments. rocm_mirror_pip can name a general index that has it. {redact(reason)}"
            )
        return None

    def _sources(self) -> Sources:
        source, options = self.installer.source, self.lines.options
        own = self.settings if source.with_user_indexes else {}
        first = options.get("--index-url", [source.index_url or self.settings["index_url"]])[-1]
        indexes = [first, *own.get("extra_index_urls", ()), *options.get("--extra-index-url", ())]
        return Sources(
            indexes=[] if own.get("no_index") or "--no-index" in options else list(map(links.as_url, indexes)),
            pages=list(map(links.as_url, (*own.get("find_links", ()), *options.get("--find-links", ())))),
            bundle=source.bundle,
            scratch=self.installer.scratch,
            tags=self.settings["tags"],
            locked=self.store.locked,
        )
