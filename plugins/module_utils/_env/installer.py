"""Install Miniforge or Miniconda from its checked installer."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path
from typing import Any

from .. import _process
from .._download import download
from .._errors import UserError
from .._users import workspace
from .contents import INCOMPLETE_MARK


def ensure_conda(prefix: Path, url: str, sha256: str, *, timeout: float, check_mode: bool) -> dict[str, Any]:
    changed = _needed(prefix)
    if changed and not check_mode:
        with workspace() as scratch:
            if _needed(prefix):
                _install(prefix, _fetch(url, sha256, scratch), timeout)
    diff = {"before": "" if changed else f"{prefix}\n", "after": f"{prefix}\n"}
    return {"changed": changed, "executable": str(prefix / "bin" / "conda"), "diff": diff}


def _mark(prefix: Path) -> Path:
    return Path(f"{prefix}{INCOMPLETE_MARK}")


def _needed(prefix: Path) -> bool:
    if _mark(prefix).exists() or not os.path.lexists(prefix):
        return True
    if not (prefix / "bin" / "conda").exists():
        raise UserError(f"{prefix} exists and holds no conda. Move it away, or name a conda in rocm_conda_executable.")
    return False


def _fetch(url: str, sha256: str, scratch: Path) -> Path:
    installer = scratch / "installer.sh"  # it refuses to run under another suffix
    with open(installer, "wb") as stream:
        download(url, stream)
    found = hashlib.sha256(installer.read_bytes()).hexdigest()
    if found != sha256.lower():
        raise UserError(
            f"{url} was not run: its SHA-256 is {found}, not {sha256}. The download was cut short or altered. "
            "Run again; if it stays so, check the proxy."
        )
    return installer


def _install(prefix: Path, installer: Path, timeout: float) -> None:
    """The mark tells an interrupted install of ours, which may be deleted, from a folder of the user's."""
    if _mark(prefix).exists() and prefix.exists():
        shutil.rmtree(prefix)
    prefix.parent.mkdir(parents=True, exist_ok=True)
    _mark(prefix).touch()
    env = {**os.environ, "TMPDIR": str(installer.parent)}
    outcome = _process.run(["bash", str(installer), "-b", "-p", str(prefix)], timeout=timeout, env=env)
    _process.require(outcome, "The conda installer", "Mend what it reports below, then run again.")
    _mark(prefix).unlink()
