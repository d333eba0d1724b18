"""What a user's wheel cache holds. This reads its notes, and needs only the standard library."""

from __future__ import annotations

import glob
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .._base.partial import Partial
from .._base.progress import amount
from .._formats import cache
from .._formats.parts import normalise


@dataclass(frozen=True)
class Size:
    """The size of a wheel cache, in bytes."""

    downloads: int
    unpacked: int  # environments link to these files, so they take their space only once

    def __bool__(self) -> bool:
        return bool(self.downloads or self.unpacked)

    def __str__(self) -> str:
        if not self:
            return "empty"
        return f"{amount(self.downloads)} of downloads, and {amount(self.unpacked)} unpacked, which environments share"


def size(home: Path) -> Size:
    folder = home / cache.FOLDER
    notes = cache.read(folder)
    # By what is there: damaged notes would hide it.
    names = glob.glob(f"{glob.escape(str(folder))}/{'[0-9a-f]' * cache.SHORT}/*")
    whole = sum(os.lstat(name).st_size for name in names if name.endswith((".whl", ".tar.gz", ".zip")))
    begun = sum(Partial(Path(path).with_suffix("")).done for path in glob.glob(f"{glob.escape(str(folder))}/*/*.part"))
    return Size(
        whole + begun, sum(each["size"] for name, each in notes["unpacked"].items() if os.path.exists(folder / name))
    )


def observe(home: Path) -> cache.CacheFacts:
    folder = home / cache.FOLDER
    notes = cache.read(folder)
    whole = {name: file for name, file in notes["files"].items() if cache.is_intact(folder / name, file)}
    unpacked = {normalise(f"{each['name']}-{each['version']}-"): each["size"] for each in notes["unpacked"].values()}

    def known(files: Mapping[str, int]) -> cache.RequestSizes:
        lacking = (max(size - Partial(folder / name).done, 1) for name, size in files.items() if name not in whole)
        stems = (normalise(os.path.basename(name).replace(".lw.", ".")) for name in files)
        sizes = [next((size for start, size in unpacked.items() if stem.startswith(start)), 0) for stem in stems]
        return cache.RequestSizes(missing=sum(lacking), unpacked=sum(sizes) * all(sizes))

    requests = {key: known(each["files"]) for key, each in notes["requests"].items() if each["files"]}
    for key in (key for key, folders in notes["conda"].items() if all(map(os.path.isdir, folders))):
        requests[key] = cache.RequestSizes(missing=0, unpacked=0)
    checksums = " ".join(sorted(file["sha256"][: cache.SHORT] for file in whole.values()))
    found = size(home)
    return cache.CacheFacts(downloads=found.downloads, unpacked=found.unpacked, requests=requests, checksums=checksums)
