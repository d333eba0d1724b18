"""Make the link that AMD's wheels need in WSL, in an environment that uv builds and may build anew at any time.

gfxlab.rocm puts this file into a project's wheel, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import contextlib
import os


def link_bridge() -> None:
    """Link librocdxg.so to the wheel's librocdxg.so.1. Otherwise the runtime loads the system's, which may be old."""
    link = os.path.join(os.path.dirname(__file__), "_rocm_sdk_core", "lib", "librocdxg.so")
    if os.path.exists(f"{link}.1") and not os.path.lexists(link):
        with contextlib.suppress(OSError):  # another process was first, or the folder is read-only
            os.symlink("librocdxg.so.1", link)
