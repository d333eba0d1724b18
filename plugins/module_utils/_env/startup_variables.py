"""Give a Python that was started without activation the environment's variables.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import os
import sys

# Holds the environment whose variables are already in force. What was changed since then was changed on purpose.
SETTLED = "_GFXLAB_ROCM_ENV"
LOADER_PATH = "LD_LIBRARY_PATH"


def apply(prefix: str, variables: dict[str, str | None]) -> None:
    """The caller's choice of devices and the like wins. HSA_* does not: a stale override comes from .bashrc."""
    if os.environ.get(SETTLED) == prefix:
        return
    os.environ[SETTLED] = prefix
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        elif name == LOADER_PATH:
            os.environ[name] = ":".join(filter(None, (value, os.environ.get(name))))
        elif name.startswith("HSA_") or name not in os.environ:
            os.environ[name] = value
    if variables.get(LOADER_PATH) and getattr(sys, "orig_argv", None):  # the loader reads it only as a program starts
        os.execv(sys.executable, sys.orig_argv)
