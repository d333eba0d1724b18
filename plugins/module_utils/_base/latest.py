"""A file from a mirror of GitHub's releases. Such a mirror keeps only the newest release of a project."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from .download import download
from .errors import UserError

LATEST = "LatestRelease"
_VERSION = r"-[0-9]+(?:\.[0-9]+)+-[0-9]+-"


def is_moving(url: str) -> bool:
    return url.rpartition("/")[0].endswith(f"/{LATEST}")


def download_release(url: str, path: Path, sha256: str) -> Path:
    """Download a release's file. If the mirror has only a newer one, take that, with the checksum beside it."""
    folder, _slash, name = url.rpartition("/")
    if not is_moving(url) or name in (listing := _text(f"{folder}/")):
        return download(url, path, sha256)
    newer = re.search(_VERSION.join(map(re.escape, re.split(_VERSION, name))), listing)
    checksum = newer and re.match(r"[0-9a-f]{64}\b", _text(f"{folder}/{newer[0]}.sha256"))
    if not (newer and checksum):
        remedy = "Run again later, or name a mirror of GitHub in rocm_mirror_github."
        raise UserError(f"{folder}/ has neither {name} nor a newer release with its checksum.", remedy)
    return download(f"{folder}/{newer[0]}", path, checksum[0])


def _text(url: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        return download(url, Path(scratch, "page")).read_text("utf-8", "replace")
