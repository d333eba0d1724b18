"""Find the newest release of an application whose archive is a tag of a git repository."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._base.download import download, sha256_of
from .._base.errors import UserError
from .._base.versions import numbers
from .._base.workspace import downloads, workspace
from .._formats.pins import logical_lines
from . import app_archives

ARCHIVE = re.compile(r"(.+)/archive/refs/tags/v([0-9.]+)\.tar\.gz")


def url_for(url: str, version: str) -> str:
    return ARCHIVE.sub(rf"\1/archive/refs/tags/v{version}.tar.gz", url)


def version_in(url: str) -> str:
    return match[2] if (match := ARCHIVE.fullmatch(url)) else ""


def newest(url: str, requirements: Sequence[str]) -> dict[str, Any]:
    """Return the version, the checksum and the packages of a newer release than the URL's, or only its own version.

    The tags are asked as git asks them, which every mirror of GitHub answers.
    """
    repository = ARCHIVE.sub(r"\1", url)
    with workspace() as scratch:
        refs = download(f"{repository}.git/info/refs?service=git-upload-pack", scratch / "refs")
        versions = re.findall(r"refs/tags/v([0-9]+(?:\.[0-9]+)+)$", refs.read_text("utf-8", "replace"), re.MULTILINE)
        if not versions:
            raise UserError(f"{repository} lists no release.")
        if numbers(version := max(versions, key=numbers)) <= numbers(version_in(url)):
            return {"version": version_in(url)}
        archives = app_archives.fetch(url_for(url, version), "", (), "", scratch, downloads(scratch))
        root = app_archives.unpack(archives, scratch / "files", Path(sys.executable))
        texts = (root.joinpath(name).read_text("utf-8-sig") for name in requirements if (root / name).is_file())
        return {"version": version, "sha256": sha256_of(archives[0]), "packages": logical_lines("\n".join(texts))}
