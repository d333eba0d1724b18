"""The variables that this user has in a new terminal, and where they are set."""

from __future__ import annotations

import os
import re
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .._base import processes
from .._base.findings import Finding, warning
from .._base.host import Host
from .._observe.inspect import startup

SECONDS = 20.0
_SHELLS = ("bash", "zsh", "fish", "ksh", "dash", "sh")  # tcsh takes -l only by itself
_SAVED = "_GFXLAB_ROCM_OLD_"  # see _env/activation.py
_OF_THE_SHELL = ("_", "PWD", "OLDPWD", "SHLVL")


def variables(host: Host) -> tuple[dict[str, str], list[Finding]]:
    """Return the variables of a new login, and any warning. Read PAM's files, then run the user's shell."""
    if os.name == "nt":  # rocm-check there has its terminal's variables already
        return {}, []
    home, shell = _account(host)
    assignments = [each for each in startup.at_login(host, home) if startup.is_literal(each)]
    of_session = {each["name"]: each["value"] for each in assignments if startup.is_before_shell(each)}
    start = merged(host.environ, of_session, _etc_environment(host), {"PATH": host.environ.get("PATH")})
    found, reason = _ask(shell, start)
    if found is not None:
        return _deactivated(merged(found, {name: start.get(name) for name in _OF_THE_SHELL})), []
    finding = warning(
        "login_unread",
        "Your shell's start-up files could not be run, so they were only read. A variable may have been missed.",
        evidence=reason,
        remedy="Run rocm-check in a new terminal.",
    )
    return _deactivated(merged(start, {each["name"]: each["value"] for each in assignments})), [finding]


def origins(host: Host, prefix: str, in_force: Mapping[str, str], at_login: Mapping[str, str]) -> dict[str, str]:
    if os.name == "nt":
        return dict.fromkeys(in_force, "in this terminal, or in Windows' environment variables")
    found = {
        name: "by your shell's start-up files, or in the terminal that started this check"
        for name, value in in_force.items()
        if at_login.get(name) == value
    }
    for each in startup.assignments(host, _account(host)[0], prefix):
        if each["path"] and (each["value"] == in_force.get(each["name"]) or not startup.is_literal(each)):
            found[each["name"]] = f"in {each['path']}" + (f", line {each['line']}" if each["line"] else "")
    return found


def merged(*layers: Mapping[str, object]) -> dict[str, str]:
    """Merge several sets of variables into one. A later value wins, and None removes the variable."""
    values = {name: value for layer in layers for name, value in layer.items()}
    return {name: str(value) for name, value in values.items() if value is not None}


def _account(host: Host) -> tuple[str, str]:
    import pwd  # Windows has none

    try:
        account = pwd.getpwuid(os.geteuid())
    except KeyError:  # in a container, a user may have only a number
        return host.environ.get("HOME", "/"), "/bin/sh"
    cannot_log_in = os.path.basename(account.pw_shell) in ("", "nologin", "false")
    return host.environ.get("HOME", account.pw_dir), "/bin/sh" if cannot_log_in else account.pw_shell


def _etc_environment(host: Host) -> dict[str, str]:
    """Return the variables in /etc/environment. Like pam_env, expand nothing."""
    pairs = re.findall(r"^[ \t]*(?:export )?([A-Za-z_]\w*)=([^#\n\0]*)", host.read("/etc/environment"), re.MULTILINE)
    return {name: re.sub(r"""^["']|["']\s*$""", "", value) for name, value in pairs}


def _ask(shell: str, start: Mapping[str, str]) -> tuple[dict[str, str] | None, str]:
    """Start a login shell and in it an interactive one, as a desktop does. Return its variables, or None and why."""
    if os.path.basename(shell) not in _SHELLS:
        return None, f"{shell} is not a supported shell."
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-") as folder:
        answer = Path(folder, "variables")
        save = shlex.join(["/bin/sh", "-c", '/usr/bin/env -0 > "$0"', str(answer)])
        argv = [shell, "-l", "-c", f"exec {shlex.join([shell, '-i', '-c', save])}"]
        outcome = processes.run(argv, timeout=SECONDS, env=start, cwd="/")
        data = answer.read_bytes() if answer.exists() else b""
    if not data:
        return None, f"{shell} {outcome.ending}, and did not list its variables."
    return {
        name: value for name, _sign, value in (os.fsdecode(each).partition("=") for each in data.split(b"\0")) if name
    }, ""


def _deactivated(found: Mapping[str, str]) -> dict[str, str]:
    """Return the variables with our activation undone. A start-up file may activate another of our environments."""
    saved = {name[len(_SAVED) :]: value for name, value in found.items() if name.startswith(_SAVED)}
    before = {name: value[1:] if value.startswith("=") else None for name, value in saved.items()}
    return merged(found, before, dict.fromkeys(_SAVED + name for name in saved))
