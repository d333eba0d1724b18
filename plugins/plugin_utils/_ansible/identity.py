"""The name of this run of ansible-playbook."""

from __future__ import annotations

import contextlib
import os
from datetime import datetime, timezone

from ansible import constants


def run_name() -> str:
    """Return the run's name: the time of the first call. A link stores it, since each task is its own process."""
    link = os.path.join(constants.DEFAULT_LOCAL_TMP, "gfxlab-rocm-run")
    with contextlib.suppress(FileExistsError):
        os.symlink(datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%fZ"), link)
    return os.readlink(link)
