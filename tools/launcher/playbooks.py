"""Run one of the collection's playbooks."""

from __future__ import annotations

import json
import locale
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from plugins.module_utils._formats import saved_file

from . import sudo
from .arguments import variables
from .workspace import CHECKOUT, collection_path, ensure_venv, say

_ANSIBLE = "ansible-core>=2.16"
# With any of these the user manages hosts or passwords, or wants no run at all.
_SKIPS_PREVIEW = re.compile(r"-[iKh]|--(inventory|ask-become-pass|become-pass|list-|syntax-check|help|version)")
_HIDE_PLAN = ("--skip-tags", "rocm_show_plan")
_WITHOUT_ROOT = (
    "undo what setup has done to the system. One environment needs no root, unless it has a service: "
    "add -e rocm_env_name=NAME"
)


def _as_owner(report: Any) -> list[str]:
    return [] if report["facts"]["user"]["is_current"] else [f"act as the user {report['facts']['user']['name']}"]


def _to_repair(report: Any) -> list[str]:
    diagnosis = report["diagnosis"]
    return (diagnosis["repairs"] or ["validate as the owner, with all groups"]) if diagnosis["needs_root"] else []


# For each playbook that may need root: its preview playbook, whether to show that, and the steps that need it.
_PREVIEWS: dict[str, tuple[str, bool, Callable[[Any], list[str]]]] = {
    "repair": ("doctor", True, _to_repair),
    "rollback": ("plan", False, _as_owner),
    "uninstall": (
        "plan",
        False,
        lambda report: _as_owner(report) + [_WITHOUT_ROOT] * report["plan"]["uninstalls_system"],
    ),
}


def names() -> list[str]:
    return sorted(path.stem for path in (CHECKOUT / "playbooks").glob("*.yml"))


def environment(arguments: Sequence[str] = ()) -> dict[str, str]:
    """Return the environment variables that configure Ansible. It would ignore an ansible.cfg under /mnt/c."""
    defaults = {
        "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
        "ANSIBLE_LOCALHOST_WARNING": "false",
        "ANSIBLE_PYTHON_INTERPRETER": "auto_silent",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONWARNINGS": "ignore:DSA is deprecated",  # from ansible-core 2.19's own imports
    }
    if not any(re.fullmatch("-v+|--verbose", argument) for argument in arguments):
        defaults["ANSIBLE_STDOUT_CALLBACK"] = "gfxlab.rocm.concise"
    paths = (str(collection_path()), os.environ.get("ANSIBLE_COLLECTIONS_PATH", "~/.ansible/collections"))
    return {**defaults, **os.environ, **_usable_locale(), "ANSIBLE_COLLECTIONS_PATH": ":".join(paths)}


def _usable_locale() -> dict[str, str]:
    """Return LC_ALL=C.UTF-8 if the locale is missing or not UTF-8, as can happen in WSL. Ansible would stop."""
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "")
        is_usable = locale.nl_langinfo(locale.CODESET) == "UTF-8"
    except locale.Error:
        is_usable = False
    locale.setlocale(locale.LC_ALL, before)
    return {} if is_usable else {"LC_ALL": "C.UTF-8"}


def ansible(name: str, arguments: Sequence[str]) -> Path:
    """Return the bin folder of the Ansible that runs this playbook. Install it first if needed."""
    is_local = not any(argument.startswith(("-i", "--inventory")) for argument in arguments)
    saved = [f"-e@{file.path}" for file in saved_file.every() if is_local]  # for their mirrors and certificates
    arguments = [*saved, *arguments]
    if name == "bootstrap":  # for the connections winrm and psrp
        return ensure_venv("ansible-windows", [_ANSIBLE, "pywinrm", "pypsrp<1"], variables(arguments))
    return ensure_venv("ansible-core", [_ANSIBLE], variables(arguments))


def run(name: str, arguments: Sequence[str]) -> int:
    program, env = str(ansible(name, arguments) / "ansible-playbook"), environment(arguments)
    arguments = ["-e", json.dumps({"__rocm_command": name}), *arguments]  # only then are settings saved and recalled
    command = [program, f"gfxlab.rocm.{name}", *arguments]
    may_need_root = name in ("setup", *_PREVIEWS) and not any(map(_SKIPS_PREVIEW.match, arguments))
    if not may_need_root or "ANSIBLE_INVENTORY" in env or sudo.is_free():
        return subprocess.run(command, env=env).returncode
    # The password is asked for only after the plan is shown, and only if that has a step that needs root.
    status, steps = _setup_without_root(command, env) if name == "setup" else _preview(name, command, env)
    if status or (name == "setup" and not steps):
        return status
    command += _HIDE_PLAN
    if not steps:
        return subprocess.run(command, env=env).returncode
    say("\n".join(["Root is needed to:", *(f"  {step}" for step in steps)]))
    password = sudo.ask()
    env.setdefault("ANSIBLE_BECOME_EXE", str(sudo.program()))
    return subprocess.run([*command, "--become-password-file", "-"], env=env, input=password.encode()).returncode


def _setup_without_root(command: list[str], env: dict[str, str]) -> tuple[int, list[str]]:
    """Run setup. If its plan needs root, it stops before any change and writes those steps into a file."""
    with tempfile.TemporaryDirectory() as folder:
        request = Path(folder, "root.json")
        status = subprocess.run([*command, "-e", json.dumps({"__rocm_root_request": str(request)})], env=env).returncode
        return status, json.loads(request.read_text()) if request.exists() else []


def _preview(name: str, command: list[str], env: dict[str, str]) -> tuple[int, list[str]]:
    """Run a playbook that only reads, and return its exit status and the steps for which ``name`` needs root."""
    preview, is_shown, root_steps = _PREVIEWS[name]
    with tempfile.TemporaryDirectory() as folder:
        aside = ["-e", json.dumps({"rocm_report_dir": folder, "rocm_report_public": False})]
        aside += ("--tags", "all", *(() if is_shown else _HIDE_PLAN))  # the user's tags are for the real run
        status = subprocess.run([command[0], f"gfxlab.rocm.{preview}", *command[2:], *aside], env=env).returncode
        reports = [json.loads(path.read_text("utf-8")) for path in Path(folder).glob("*.json")]
    return status, [step for report in reports for step in root_steps(report)]
