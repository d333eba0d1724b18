"""Download an application's archives, and unpack them."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from .._base import processes
from .._base.download import download
from .._base.errors import UserError
from .._base.workspace import downloads
from .._formats.bundle import Bundle

_SECONDS = 3600
_AGAIN = "Run the command again. If the error stays, check the server, the mirror and the proxy."
_UNPACK_ZSTD = """
import shutil, subprocess, sys, zstandard
with subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE) as tar, zstandard.open(sys.argv[1]) as stream:
    shutil.copyfileobj(stream, tar.stdin)
sys.exit(tar.returncode)
"""


def fetch(url: str, sha256: str, overlays: Sequence[str], sha256_list: str, scratch: Path, folder: Path) -> list[Path]:
    """Download an archive and those beside it. A checksum that is not given comes from the list, if there is one."""
    place, _slash, first = url.rpartition("/")
    sums = {first: sha256} if sha256 else {}
    if sha256_list and (overlays or not sha256):
        text = download(f"{place}/{sha256_list}", scratch / sha256_list).read_text("utf-8", "replace")
        sums = {name: each for each, name in re.findall(r"([0-9a-f]{64}) +(?:\*|\./)?(\S+)", text)} | sums
        for name in (name for name in (first, *overlays) if name not in sums):
            raise UserError(f"{place}/{sha256_list} has no checksum for {name}.", _AGAIN, id="download_damaged")
    return [download(f"{place}/{name}", folder / name, sums.get(name, "")) for name in (first, *overlays)]


def from_bundle(bundle: Bundle, app: str, url: str, overlays: Sequence[str], scratch: Path) -> list[Path]:
    """Take the same archives from a bundle. collect has checked them, and its manifest has their checksums."""
    files, names = bundle.listing(folder := downloads(scratch)), (url.rpartition("/")[2], *overlays)
    return [download(files[f"{app}/{name}"][0], folder / name, files[f"{app}/{name}"][1]) for name in names]


def unpack(archives: Sequence[Path], folder: Path, python: Path) -> Path:
    """Unpack archives over each other, and return the folder that holds it all. Nothing is written outside it."""
    folder.mkdir()
    tar = ["tar", "--no-same-owner", "--no-same-permissions", "-C", str(folder), "-xf"]
    for archive in archives:
        if archive.suffix == ".zip":
            _unzip(archive, folder)
            continue
        is_zstd = archive.suffix == ".zst"
        argv = [str(python), "-I", "-c", _UNPACK_ZSTD, str(archive), *tar, "-"] if is_zstd else [*tar, str(archive)]
        if not (outcome := processes.run(argv, timeout=_SECONDS)).ok:
            is_full = "No space left" in outcome.stderr
            remedy, id = ("Free some space, then run again.", "") if is_full else (_AGAIN, "download_damaged")
            raise UserError(f"{archive.name} cannot be unpacked.", remedy, id=id, output=outcome.tail(5))
    top = list(folder.iterdir())
    return top[0] if len(top) == 1 and top[0].is_dir() and not top[0].is_symlink() else folder


def _unzip(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            for entry in packed.infolist():
                path = Path(packed.extract(entry, folder))
                if path.suffix in (".exe", ".dll") or entry.external_attr >> 16 & 0o100:
                    path.chmod(0o755)
    except zipfile.BadZipFile as error:
        raise UserError(f"{archive.name} cannot be unpacked: {error}.", _AGAIN, id="download_damaged") from None
