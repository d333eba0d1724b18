"""The launcher's own files. They live in the user's cache: a clone under /mnt/c is slow and may lack symlinks."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gfxlab-rocm"


class LauncherError(Exception):
    """Its text names the cause and the next step."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def ensure_venv(name: str, requirements: Sequence[str]) -> Path:
    """The bin folder of a venv that has the requirements. It is built once for each Python and list."""
    folder = CACHE / f"{name}-{digest(sys.version, sys.base_prefix, requirements)}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            say(f"Installing {name} into {folder}. This is done once.")
            venv.create(folder, clear=True, symlinks=True)  # without pip, which needs no python3-venv
            with tempfile.TemporaryDirectory() as scratch:
                pip = pip_wheel(Path(scratch)) / "pip"
                command = [f"{folder}/bin/python", str(pip), "install", "--disable-pip-version-check", "--no-user"]
                _check([*command, *requirements], f"pip could not install {name}. Check the network and the proxy.")
            (folder / "complete").touch()
    return folder / "bin"


def collection_path() -> Path:
    """A folder in which Ansible finds this checkout as gfxlab.rocm."""
    root = CACHE / "checkouts" / digest(CHECKOUT)
    link = root / "ansible_collections" / "gfxlab" / "rocm"
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(CHECKOUT)
    return root


def pip_wheel(scratch: Path) -> Path:
    """pip runs straight from its wheel. Where Python has none, apt fetches the distribution's, without root."""
    bundled = Path(os.__file__).parent / "ensurepip" / "_bundled"
    for folder in (bundled, Path("/usr/share/python-wheels")):
        if wheels := sorted(folder.glob("pip-*.whl")):
            return wheels[-1]
    if not shutil.which("apt-get"):
        raise LauncherError("This Python has no pip, and there is no apt. Install pip with your package manager.")
    (scratch / "lists" / "partial").mkdir(parents=True)
    options = (f"Dir::State::Lists={scratch}/lists", f"Dir::Cache={scratch}", "Acquire::Languages=none")
    apt = ["apt-get", "-qq", *(f"--option={option}" for option in options)]
    # One dead source fails the update, though the rest is usable.
    update = subprocess.run([*apt, "update"], capture_output=True, text=True, errors="replace")
    problem = f"apt could not fetch pip. Check the network, or run sudo apt install python3-venv.\n{update.stderr}"
    _check([*apt, "download", "python3-pip-whl"], problem, cwd=scratch)
    _check(["dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "pip"], "Run the command again.")
    return next((scratch / "pip").rglob("pip-*.whl"))


def _check(command: Sequence[str | Path], problem: str, cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise LauncherError("\n".join([problem.strip(), *done.stderr.splitlines()[-8:]]))
