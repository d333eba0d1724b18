"""Tells the user of a venv on top of this environment when an upgrade has left it behind.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.
"""

from __future__ import annotations

import os
import sys

MARK = "gfxlab-rocm-base"  # a key in the pyvenv.cfg of those that rocm-venv has made
_TOLD = "_GFXLAB_ROCM_TOLD"  # so that a program's workers do not repeat it


def apply(link: str) -> None:
    """Warn once if an upgrade has left this venv behind. ``link`` is the base's path that stays across upgrades."""
    own, venv = os.path.realpath(__file__).rsplit(os.sep, 4)[0], os.path.realpath(sys.prefix)
    if venv == own or os.environ.get(_TOLD) == venv or not os.path.isfile(f"{venv}/pyvenv.cfg"):
        return
    with open(f"{venv}/pyvenv.cfg", encoding="utf-8", errors="replace") as stream:
        settings = dict(line.rstrip("\n").partition(" = ")[::2] for line in stream)
    python = "{}.{}".format(*sys.version_info)
    if MARK in settings and not settings.get("version", "").startswith(f"{python}."):
        problem = f"{link} now has Python {python}, so the packages that you installed in {venv} are not loaded."
        folder = venv
    elif MARK not in settings and own != os.path.realpath(link) and os.path.exists(link):
        problem = f"{venv} uses an old version of {link}, and stops working when that is removed."
        folder = "a-new-folder"
    else:
        return
    import shlex

    os.environ[_TOLD] = venv
    sys.stderr.write(f"gfxlab.rocm: {problem}\nRun: {shlex.join([f'{link}/bin/rocm-venv', folder])}\n")
