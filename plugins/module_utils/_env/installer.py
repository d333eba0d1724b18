"""Install Miniforge or Miniconda from its checked installer."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from .. import _process
from .._bundle import Bundle
from .._download import download
from .._errors import UserError
from .._workspace import downloads, workspace
from .contents import INCOMPLETE_MARK

INSTALLER = "installer.sh"  # it refuses to run under another suffix


def ensure_conda(
    prefix: Path, url: str, sha256: str, bundle: Bundle | None = None, *, timeout: float, check_mode: bool
) -> dict[str, Any]:
    changed = _needed(prefix)
    if changed and not check_mode:
        with workspace() as scratch:
            if _needed(prefix):
                _install(prefix, _fetch(url, sha256, bundle, scratch), scratch, timeout)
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


def _fetch(url: str, sha256: str, bundle: Bundle | None, scratch: Path) -> Path:
    if bundle:
        url = (bundle.stage(scratch / "bundle", downloads(scratch)) / INSTALLER).as_uri()
    return download(url, downloads(scratch) / INSTALLER, sha256)


def _install(prefix: Path, installer: Path, scratch: Path, timeout: float) -> None:
    """The mark tells an interrupted install of ours, which may be deleted, from a folder of the user's."""
    if _mark(prefix).exists() and prefix.exists():
        shutil.rmtree(prefix)
    prefix.parent.mkdir(parents=True, exist_ok=True)
    _mark(prefix).touch()
    env = {**os.environ, "TMPDIR": str(scratch)}
    outcome = _process.run(["bash", str(installer), "-b", "-p", str(prefix)], timeout=timeout, env=env)
    _process.require(outcome, "The conda installer", "Mend what it reports below, then run again.")
    _mark(prefix).unlink()
