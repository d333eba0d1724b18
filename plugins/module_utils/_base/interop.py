"""Paths and programs of Windows, from inside WSL."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Mapping
from pathlib import Path

from .errors import UserError
from .host import Host

POWERSHELL = "Windows/System32/WindowsPowerShell/v1.0/powershell.exe"
_PATH_VARIABLES = ("PIP_CERT", "CONDA_SSL_VERIFY")
_NETWORK = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", *_PATH_VARIABLES)


def drives(host: Host) -> dict[str, str]:
    """Where each Windows drive is mounted. wsl.conf can move them, and a virtiofs mount does not name its drive."""
    found = {"C": "/mnt/c"} if host.exists("/mnt/c") else {}
    named: dict[str, str] = {}
    for mount in host.mounts():
        if letter := re.search(r"(?:^|path=)([A-Za-z]):\\?(?:;|,|$)", f"{mount.source};{mount.options}"):
            named.setdefault(letter[1].upper(), mount.point)
        elif mount.type == "virtiofs" and re.search("/[a-z]$", mount.point):
            found[mount.point[-1].upper()] = mount.point
    return dict(sorted({**found, **named}.items()))


def linux_path(path: object, mounted: Mapping[str, str]) -> str | None:
    match = re.fullmatch(r"([A-Za-z]):[\\/](.*)", str(path), re.DOTALL)
    if not match or match[1].upper() not in mounted:
        return None
    return "/".join([mounted[match[1].upper()], *filter(None, re.split(r"[\\/]", match[2]))])


def windows_path(path: object, mounted: Mapping[str, str]) -> str | None:
    for letter, point in mounted.items():
        if f"{path}/".startswith(f"{point}/"):
            return f"{letter}:\\" + str(path)[len(point) + 1 :].replace("/", "\\")
    return None


def for_windows(path: Path) -> str:
    if (found := windows_path(path, drives(Host()))) is None:
        raise UserError(f"{path} is not on a Windows drive. Choose a path such as /mnt/c/Users/<name>/....")
    return found


def crossing(variables: Mapping[str, str]) -> dict[str, str]:
    """The environment for a Windows program. Only what WSLENV names gets across, and /p has a path translated."""
    env = {**os.environ, **variables, "PYTHONUTF8": "1"}
    names = [name for name in dict.fromkeys((*variables, *_NETWORK, "PYTHONUTF8")) if name in env]
    listed = (f"{name}/p" if name in _PATH_VARIABLES and env[name].startswith("/") else name for name in names)
    return {**env, "WSLENV": ":".join(listed)}


def elevated(program: str, *arguments: str) -> list[str]:
    """The command that runs a program as an administrator, once the user has agreed on the Windows desktop."""
    host = Host()
    shell = next((path for point in drives(host).values() if host.exists(path := f"{point}/{POWERSHELL}")), None)
    if shell is None:
        raise UserError("powershell.exe was not found on any mounted Windows drive. Enable automount in /etc/wsl.conf.")
    return [shell, "-NoProfile", "-NonInteractive", "-EncodedCommand", elevation_script(program, *arguments)]


def elevation_script(program: str, *arguments: str) -> str:
    """Texts travel as Base64, since PowerShell takes several kinds of quotation mark. No path holds a double one."""

    def text(value: str) -> str:
        encoded = base64.b64encode(value.encode()).decode()
        return f"[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}'))"

    line = " ".join(word if word.startswith("-") else f'"{word}"' for word in arguments)
    start = f"Start-Process -FilePath ({text(program)}) -ArgumentList ({text(line)}) -Verb RunAs -Wait -PassThru"
    script = f"$ErrorActionPreference = 'Stop'; exit ({start}).ExitCode"
    return base64.b64encode(script.encode("utf-16-le")).decode()
