"""The changes that only a Windows process can make: the user's variables, and files that need an administrator.

This file is run by a Windows Python, so it stands alone. It prints JSON.
Usage: python admin_program.py variables JSON_AS_HEX | swap SOURCE TARGET KEEP_AS... | restore TARGET KEEP_AS...
KEEP_AS is a new name for what is at TARGET, or "-" where the caller has shown that to be ours and unchanged.
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import ctypes
import json
import os
import shutil
import sys
from typing import Any

BACKUP = ".gfxlab-rocm.bak"
NOT_PERMITTED = 5


def variables(wanted: dict[str, str | None]) -> dict[str, str | None]:
    """Set the user's HIP_PATH and Path; None removes one. Return both as they were before, unexpanded."""
    winreg: Any = __import__("winreg")
    before: dict[str, str | None] = {}
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        for name in ("HIP_PATH", "Path"):
            try:
                before[name], kind = winreg.QueryValueEx(key, name)
            except FileNotFoundError:
                before[name], kind = None, winreg.REG_EXPAND_SZ
            if wanted.get(name, before[name]) == before[name]:
                continue
            if wanted[name] is None:
                winreg.DeleteValue(key, name)
            else:
                winreg.SetValueEx(key, name, 0, kind, wanted[name])
    if wanted:  # WM_SETTINGCHANGE to all windows, so that new terminals get them
        ctypes.CDLL("user32").SendMessageTimeoutW(0xFFFF, 0x1A, 0, "Environment", 2, 2000, None)
    return before


def swap(source: str, target: str, keep_as: str) -> None:
    """Replace the target with a copy of the source. The first backup is the vendor's version, and is never replaced."""
    if os.path.exists(target) and not os.path.exists(target + BACKUP):
        os.rename(target, target + BACKUP)
    _make_room(target, keep_as)
    if os.path.isdir(source):
        shutil.copytree(source, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, target)


def restore(target: str, keep_as: str) -> None:
    if os.path.exists(target + BACKUP):
        _make_room(target, keep_as)
        os.rename(target + BACKUP, target)


def _make_room(path: str, keep_as: str) -> None:
    if os.path.exists(path) and keep_as != "-":
        os.rename(path, keep_as)
    elif os.path.exists(path):
        (shutil.rmtree if os.path.isdir(path) else os.remove)(path)


def main(action: str, *arguments: str) -> None:
    if action == "variables":
        print(json.dumps(variables(json.loads(bytes.fromhex(arguments[0])))))
    elif action == "swap":
        for source, target, keep_as in zip(arguments[::3], arguments[1::3], arguments[2::3], strict=True):
            swap(source, target, keep_as)
    else:
        for target, keep_as in zip(arguments[::2], arguments[1::2], strict=True):
            restore(target, keep_as)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except PermissionError:
        sys.exit(NOT_PERMITTED)
