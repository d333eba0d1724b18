"""Get uv. It is a wheel on the general index, so the mirror, the proxy and a bundle serve it like any other."""

from __future__ import annotations

import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

from ..._base import fileio, processes
from .links import Link, Release
from .store import Store

VERSION = "0.13.15"
FOLDER = "programs"
_SECONDS = 20


def find(store: Store, fetch: Callable[[Release], Link | None]) -> Path | None:
    """Return a usable uv, downloaded if needed, or None. One on PATH must be of our series: uv's output changes."""
    own = store.folder / FOLDER / f"uv-{VERSION}"
    for program in filter(None, (str(own), shutil.which("uv"))):
        if _is_usable(Path(program)):
            return Path(program)
    if (link := fetch(("uv", VERSION))) is None:
        return None
    store.refuse_damaged([link] if not link.sha256 else [])
    with zipfile.ZipFile(store.folder / link.path) as wheel:
        own.parent.mkdir(exist_ok=True)
        fileio.replace(own, wheel.read(f"uv-{VERSION}.data/scripts/uv"), 0o777)
    return own if _is_usable(own) else None  # a home may be mounted with noexec


def _is_usable(program: Path) -> bool:
    series = VERSION.rpartition(".")[0]
    return processes.run([str(program), "--version"], timeout=_SECONDS).stdout.startswith(f"uv {series}.")
