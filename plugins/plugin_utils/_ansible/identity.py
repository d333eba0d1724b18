"""The name of this run of ansible-playbook."""

from __future__ import annotations

import contextlib
import os
from datetime import datetime, timezone

from ansible import constants


def run_name() -> str:
    """Return the time at which a task first asked. Tasks run in processes of their own, which share only a folder."""
    link = os.path.join(constants.DEFAULT_LOCAL_TMP, "gfxlab-rocm-run")
    with contextlib.suppress(FileExistsError):
        os.symlink(datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%fZ"), link)
    return os.readlink(link)
