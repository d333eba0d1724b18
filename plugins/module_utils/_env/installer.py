"""Install conda with its installer, and tell later whether it is still as we left it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .._base import latest, processes
from .._base.errors import UserError
from .._base.owned import rule
from .._base.owned.proofs import as_listed
from .._base.owned.receipts import Receipts
from .._base.workspace import downloads, workspace
from .._formats.bundle import Bundle
from .._observe.env.contents import is_unfinished, read_text
from . import unfinished

INSTALLER = "installer.sh"  # it refuses to run under another suffix
# Release 0.1.0 kept no receipts. These are the files that the installers leave beside those of the packages.
_OF_INSTALLER = "_conda _conda.exe bin/conda Scripts/conda.exe LICENSE.txt uninstall.sh .installer.info".split()
_OF_INSTALLER += ["conda-meta/initial-state.explicit.txt", ".nonadmin", "Uninstall-Miniforge3.exe"]
_MINIFORGE_SETTINGS = {"channels:", "mirrored_channels:", "conda-forge:", "-", "conda-forge"}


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


def keep_receipts(prefix: Path) -> None:
    """Record as ours the files that conda's installer made and no package lists. Call it as the installer ends."""
    unlisted = rule.survey(prefix, unfinished.of_attempt(prefix)).others
    files = (each for path in unlisted for each in (path, *([] if path.is_symlink() else path.glob("**/*"))))
    Receipts(prefix).adopt(path for path in files if path.is_symlink() or path.is_file())


def survey(prefix: Path) -> rule.Survey:
    """Sort the files of a conda installation into ours and others. Packages that pip has added are not ours."""
    receipts = Receipts(prefix)
    found = [*unfinished.of_attempt(prefix), *receipts.proven(), (prefix / "envs/.conda_envs_dir_test", rule.is_blank)]
    if not receipts.path.exists():
        found += [(prefix / name, Path.is_file) for name in _OF_INSTALLER]
        found += [(prefix / ".condarc", _is_miniforges)]
    return rule.survey(prefix, found)


def _is_miniforges(settings: Path) -> bool:
    words = (word for word in read_text(settings).split() if not word.endswith("/conda-forge"))
    history = settings.with_name("conda-meta") / "history"
    return set(words) <= _MINIFORGE_SETTINGS and as_listed(history.stat().st_ctime + 60)(settings)


def _needed(prefix: Path) -> bool:
    if is_unfinished(prefix) or not os.path.lexists(prefix):
        return True
    if not (prefix / "bin" / "conda").exists():
        raise UserError(f"{prefix} exists and has no conda. Move it away, or name a conda in rocm_conda_executable.")
    return False


def _fetch(url: str, sha256: str, bundle: Bundle | None, scratch: Path) -> Path:
    if bundle:
        sha256 = "" if latest.is_moving(url) else sha256  # the manifest has the checksum of what was collected
        url = (bundle.stage(scratch / "bundle", downloads(scratch)) / INSTALLER).as_uri()
    return latest.download_release(url, downloads(scratch) / INSTALLER, sha256)


def _install(prefix: Path, installer: Path, scratch: Path, timeout: float) -> None:
    with unfinished.building(prefix):
        env = {**os.environ, "TMPDIR": str(scratch)}
        outcome = processes.run(["bash", str(installer), "-b", "-p", str(prefix)], timeout=timeout, env=env)
        processes.require_download(outcome, "The conda installer")
        keep_receipts(prefix)
