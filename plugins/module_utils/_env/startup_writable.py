"""Gives each user a MIOpen cache of their own, also where nothing is activated, as in Jupyter and batch jobs.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import os
import stat

_READ_ONLY = "_GFXLAB_ROCM_CHECK_MODE"  # our modules set it


def apply(folder: str) -> None:
    """Point MIOpen to this user's own cache in ``folder``. A job may inherit the path of another node or user."""
    stem = os.path.join(folder, "miopen-")
    own = f"{stem}{os.geteuid()}"
    for name in ("MIOPEN_USER_DB_PATH", "MIOPEN_CUSTOM_CACHE_DIR"):
        if (os.environ.get(name) or own).rstrip("0123456789") != stem:
            continue  # the user has chosen another
        if _is_mine(own):
            os.environ[name] = own
        else:
            os.environ.pop(name, None)


def _is_mine(cache: str) -> bool:
    try:
        if _READ_ONLY not in os.environ and os.path.isdir(os.path.dirname(cache)):
            os.makedirs(cache, 0o700, exist_ok=True)  # the ranks of a job start at the same moment
        found = os.lstat(cache)
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
