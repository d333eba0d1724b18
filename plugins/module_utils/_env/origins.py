"""Note in a package's metadata which file it was installed from. A lock takes its checksums from there."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from .._base.client import public
from .._base.errors import redact
from .._base.owned import rule
from .._formats import cache
from .._formats.lock import Origin
from .._observe.env.contents import installed, read_text
from .._observe.env.freeze import ORIGIN
from .cache.links import Link
from .pack_marks import add_file


def note(prefix: Path, link: Link, file: cache.File, asked_url: str | None) -> None:
    """Record which file a package was installed from. A wheel asked for by URL keeps that URL, not the cache's."""
    if (found := installed(prefix).get(link.release[0])) is None:
        return
    origin = Origin(file=link.file, sha256=file["sha256"], size=file["size"], file_url=file["url"].partition("?")[0])
    add_file(found.folder, ORIGIN, json.dumps(origin).encode())
    if asked_url:
        direct = {"url": public(asked_url), "archive_info": {"hashes": {"sha256": file["sha256"]}}}
        add_file(found.folder, "direct_url.json", json.dumps(direct).encode())


def hide_tokens(prefix: Path) -> None:
    """Hide tokens in the URLs that pip or uv has recorded, since all users of a shared environment can read them."""
    for folder in (each.folder for each in installed(prefix).values()):
        text = read_text(folder / "direct_url.json")
        if re.search(r'"url": *"http[^"]*\?', text) and redact(text) != text:
            add_file(folder, "direct_url.json", redact(text).encode())


def check_locked(links: Iterable[Link], locked: Mapping[str, str]) -> None:
    """Add a notice if the lock has these versions under other file names. Another glibc can need another wheel."""
    releases = {Link.to(name).release for name in locked}
    if others := [link.file for link in links if link.release in releases and link.file not in locked]:
        rule.notices.append(f"The lock has other files of these versions, so it could not check {', '.join(others)}.")
