"""The launcher's own files. They live in the user's cache: a clone under /mnt/c is slow and may lack symlinks."""

from __future__ import annotations

import contextlib
import fcntl
import glob
import hashlib
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gfxlab-rocm"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def leave_conda(arguments: Sequence[str]) -> None:
    """Start again with the system's Python, if it is new enough.

    An activated conda environment may be the one that is broken, or that this run removes.
    """
    if os.path.isdir(f"{sys.base_prefix}/conda-meta") and sys.base_prefix != "/usr":
        for python in map(os.path.realpath, ["/usr/bin/python3", *sorted(glob.glob("/usr/bin/python3.1?"))]):
            if re.fullmatch(r"/usr/bin/python3\.[1-9][0-9]", python):
                os.execv(python, [python, os.path.abspath(sys.argv[0]), *arguments])


def ensure_venv(name: str, requirements: Sequence[str], settings: Callable[[], Mapping[str, Any]] = dict) -> Path:
    """Return the bin folder of a venv with the requirements. Build it once, using the network ``settings``."""
    folder = CACHE / f"{name}-{digest(sys.version, sys.base_prefix, requirements)}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            say(f"Installing {name} into {folder}. This is done once.")
            import venv  # not at the top: only a first run needs these

            from .install import pip_install

            venv.create(folder, clear=True, symlinks=True)  # without pip, which needs no python3-venv
            pip_install(folder / "bin/python", requirements, settings())
            (folder / "complete").touch()
    return folder / "bin"


def collection_path() -> Path:
    """Return a folder in which Ansible finds this checkout as gfxlab.rocm. Create it if needed."""
    root = CACHE / "checkouts" / digest(CHECKOUT)
    link = root / "ansible_collections" / "gfxlab" / "rocm"
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(CHECKOUT)
    return root
