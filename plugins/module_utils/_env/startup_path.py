"""Keep a Python in the version that it has started in, and give it that version's programs, such as pip and ffmpeg.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import os
import sys


def apply(*folders: str) -> None:
    """Tie Python to its version's real folder. Put ``folders`` first on PATH, unless they precede any other Python."""
    for link in (sys.prefix, sys.base_prefix, __file__.rsplit(os.sep, 4)[0]):  # the last is that under a venv
        _leave(link)
    ours = [os.path.normpath(os.path.join(sys.prefix, folder)) for folder in folders]
    entries = (os.environ.get("PATH") or os.defpath).split(os.pathsep)
    for entry in entries:
        if entry and os.path.realpath(entry) == os.path.realpath(ours[0]):
            return
        if any(os.path.exists(os.path.join(entry, name)) for name in ("python3", "pip", "python.exe")):
            break
    os.environ["PATH"] = os.pathsep.join([*ours, *(entry for entry in entries if entry not in ours)])


def _leave(link: str) -> None:
    """Replace a link with its version's folder in Python's own paths. An upgrade may move the link during a run."""
    folder = os.path.realpath(link)
    if folder == link or not os.path.dirname(folder).endswith(".versions"):
        return

    def resolved(path: str) -> str:
        return folder + path[len(link) :] if (path + os.sep).startswith(link + os.sep) else path

    sys.path[:] = dict.fromkeys(map(resolved, sys.path))
    for name in ("prefix", "exec_prefix", "base_prefix", "base_exec_prefix", "executable"):
        setattr(sys, name, resolved(getattr(sys, name)))
    for module in list(sys.modules.values()):
        if isinstance(paths := getattr(module, "__dict__", {}).get("__path__"), list):
            paths[:] = map(resolved, paths)
