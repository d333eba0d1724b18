"""Paths and programs of Windows, from inside WSL."""

from __future__ import annotations

import base64
import contextlib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from . import processes
from .errors import UserError
from .host import Host

POWERSHELL = "Windows/System32/WindowsPowerShell/v1.0/powershell.exe"
_PATH_VARIABLES = ("PIP_CERT", "CONDA_SSL_VERIFY", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_NETWORK = (*_PROXIES, *_PATH_VARIABLES, "HF_ENDPOINT", "HF_HUB_DISABLE_IMPLICIT_TOKEN")


def drives(host: Host) -> dict[str, str]:
    """Return where each Windows drive is mounted. wsl.conf can move them, and a virtiofs mount names no drive."""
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
    """Return the variables for a Windows program. It gets only those that WSLENV names; /p translates a path."""
    env = {**os.environ, **variables, "PYTHONUTF8": "1"}
    env |= {name: env[name.lower()] for name in _PROXIES if name.lower() in env}  # Windows has one name for both
    names = [name for name in dict.fromkeys((*variables, *_NETWORK, "PYTHONUTF8")) if name in env]
    listed = (f"{name}/p" if name in _PATH_VARIABLES and env[name].startswith("/") else name for name in names)
    return {**env, "WSLENV": ":".join(listed)}


def is_windows(program: str | Path) -> bool:
    return str(program).lower().endswith(".exe")


def path_for(program: str | Path, path: Path) -> str:
    """Return the path in the form that the program needs: a Windows path for a Windows program."""
    return for_windows(path) if is_windows(program) else str(path)


@contextlib.contextmanager
def scratch_for(program: str | Path, usual: Path | None = None) -> Iterator[Path]:
    """Yield a temporary folder that the program can see: beside it if it is a Windows program, else in ``usual``."""
    parent = Path(program).parent if is_windows(program) else usual
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-", dir=parent) as folder:
        yield Path(folder)


def run(
    argv: Sequence[str], *, timeout: float, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> processes.Outcome:
    """Run a Linux or Windows program. A Windows one gets only the network variables and what ``env`` changes."""
    if is_windows(argv[0]):
        changed = {name: value for name, value in (env or {}).items() if os.environ.get(name) != value}
        env = crossing({name: value for name, value in changed.items() if name != "TMPDIR"})
        cwd = cwd if cwd and windows_path(cwd, drives(Host())) else Path(argv[0]).parent
    return processes.run(argv, timeout=timeout, env=env, cwd=cwd)


def elevated(program: str, *arguments: str) -> list[str]:
    """Return the command that runs a program as an administrator, after the user agrees on the Windows desktop."""
    host = Host()
    shell = next((path for point in drives(host).values() if host.exists(path := f"{point}/{POWERSHELL}")), None)
    if shell is None:
        raise UserError("powershell.exe was not found on any mounted Windows drive. Enable automount in /etc/wsl.conf.")
    return [shell, "-NoProfile", "-NonInteractive", "-EncodedCommand", elevation_script(program, *arguments)]


def elevation_script(program: str, *arguments: str) -> str:
    """Return encoded PowerShell that runs a program as an administrator. Texts are in Base64, so quotes are safe."""

    def text(value: str) -> str:
        encoded = base64.b64encode(value.encode()).decode()
        return f"[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}'))"

    line = " ".join(word if word.startswith("-") else f'"{word}"' for word in arguments)
    start = f"Start-Process -FilePath ({text(program)}) -ArgumentList ({text(line)}) -Verb RunAs -Wait -PassThru"
    script = f"$ErrorActionPreference = 'Stop'; exit ({start}).ExitCode"
    return base64.b64encode(script.encode("utf-16-le")).decode()
