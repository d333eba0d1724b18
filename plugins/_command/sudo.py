"""Find out whether sudo wants a password, and get one that works."""

from __future__ import annotations

import getpass
import os
import shutil
import subprocess

from ..module_utils._base.errors import UserError
from .terminal import say

_ATTEMPTS = 3


def program() -> str | None:
    """Return sudo's path. Prefer the classic sudo.ws: Ansible before 2.21.6 does not know sudo-rs's prompt."""
    return shutil.which("sudo.ws") or shutil.which("sudo")


def is_free() -> bool:
    """Tell whether root needs no password. Ignore a cached login (-k): Ansible's workers cannot use it."""
    sudo = program()
    return os.geteuid() == 0 or (sudo is not None and _succeeds([sudo, "-k", "-n", "true"], ""))


def ask() -> str:
    sudo = program()
    if sudo is None:
        raise UserError("This needs root, and there is no sudo. Run as root with -e rocm_user=<name>.")
    if not os.isatty(0):
        raise UserError(
            "This needs root, and there is no terminal to ask for the sudo password. "
            "Run this in a terminal, or add --become-password-file <file>."
        )
    for _ in range(_ATTEMPTS):
        password = getpass.getpass(f"This needs root. sudo password for {getpass.getuser()}: ")
        if _succeeds([sudo, "-k", "-S", "true"], f"{password}\n"):
            return password
        say("sudo did not accept that password.")
    raise UserError("Nothing was changed. sudo needs the password of this Linux user, not the Windows one.")


def _succeeds(command: list[str], typed: str) -> bool:
    return subprocess.run(command, input=typed, text=True, errors="replace", capture_output=True).returncode == 0
