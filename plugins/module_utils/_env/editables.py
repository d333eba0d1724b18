"""Requirements that begin with -e. pip resets a clone that it finds, so it never gets one that is installed."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from .._formats.cache import request_key
from .._observe.env.contents import installed

_EDITABLE = re.compile(r"(?:-e|--editable)[ =]*(\S.*)")


def without_met(prefix: Path, lines: Sequence[str]) -> list[str]:
    targets = {line: found[1] for line in lines if (found := _EDITABLE.fullmatch(line))}
    urls, remote = list(folders(prefix)) if targets else [], _remote(lines)
    met = {line for line, target in targets.items() if f"file://{os.path.normpath(target)}" in urls}
    if sum(f"/src/{_name(remote)}" in folder for folder in urls) >= len(remote):
        met.update(remote)
    return [line for line in lines if line not in met]


def new_checkouts(prefix: Path, lines: Sequence[str]) -> Path | None:
    """Return a new folder for cloning remote -e lines, or None if there are none. An old one may hold user edits."""
    if not (remote := _remote(lines)):
        return None
    names = (prefix / "src" / f"{_name(remote)}{f'-{n}' if n else ''}" for n in itertools.count())
    return next(name for name in names if not name.exists())


def _remote(lines: Sequence[str]) -> list[str]:
    return sorted({line for line in lines if _EDITABLE.fullmatch(line) and re.search(r"\w\+\w+://", line)})


def _name(remote: Sequence[str]) -> str:
    return request_key(remote)[:8]


def folders(prefix: Path) -> Iterator[str]:
    """Yield the URLs of the folders that are installed as editable."""
    for each in installed(prefix).values():
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            origin = json.loads((each.folder / "direct_url.json").read_bytes())
            if origin["dir_info"]["editable"]:
                yield unquote(origin["url"])
