"""Run one of the collection's playbooks. Ask for sudo's password only if the plan has a step that needs root."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..module_utils._base.errors import UserError
from ..plugin_utils._request.values import BOOLEAN
from . import ansible_environment, sudo
from .given import Given
from .terminal import confirm, is_interactive, say

# Links are not resolved: for ./run, the collection is a link to the clone.
_COLLECTIONS = Path(__file__.rpartition("/ansible_collections/")[0])
_HIDE_PLAN = ("--skip-tags", "rocm_show_plan")
_INTERRUPTED = 130
_WITHOUT_ROOT = (
    "undo what setup has done to the system. One environment needs no root, unless it has a service: add --name"
)


def _as_owner(report: Any) -> list[str]:
    return [] if report["facts"]["user"]["is_current"] else [f"act as the user {report['facts']['user']['name']}"]


def _pausing(report: Any) -> list[str]:
    return [f"stop the service {name}, and start it again afterwards" for name in report["plan"]["running_services"]]


def _to_repair(report: Any) -> list[str]:
    diagnosis = report["diagnosis"]
    own = (diagnosis["repairs"] or ["validate as the owner, with all groups"]) if diagnosis["needs_root"] else []
    return own + (_pausing(report) if diagnosis["repairs"] else [])


def _to_uninstall(report: Any) -> list[str]:
    if BOOLEAN.read(report["plan"]["settings"].get("rocm_uninstall_all_users") or False):
        return ["undo what setup has done for all users"]
    return _as_owner(report) + ([_WITHOUT_ROOT] if report["plan"]["uninstalls_system"] else [])


# For each other playbook that may need root: its preview playbook, whether to show that, and the steps that need it.
_PREVIEWS: dict[str, tuple[str, bool, Callable[[Any], list[str]]]] = {
    "repair": ("doctor", True, _to_repair),
    "rollback": ("plan", False, lambda report: _as_owner(report) + _pausing(report)),
    "tune": ("plan", False, lambda report: _as_owner(report) + _pausing(report)),
    "uninstall": ("plan", False, _to_uninstall),
}


def run(name: str, given: Given, *, may_ask: bool = True, agree: Callable[[], bool] | None = None) -> int:
    """Run a playbook, and return its exit status. ``agree`` is asked after a run in check mode whether to go on."""
    own = {"__rocm_command": name}  # only then are settings saved and recalled
    if os.isatty(1) and not given.has_inventory:
        own["__rocm_summary"] = "ending"
    try:
        return _run(name, given.plus(own), may_ask=may_ask, agree=agree)
    except KeyboardInterrupt:
        rest = " An install that has started finishes in the background. Run the command again to continue."
        say("\nInterrupted." + ("" if name == "tune" else rest))
        return _INTERRUPTED


def _run(name: str, given: Given, *, may_ask: bool, agree: Callable[[], bool] | None) -> int:
    # With any of these the user manages machines or passwords, or wants no run at all.
    is_managed = given.has_inventory or any(
        option.startswith(("--ask-become", "--become-pass", "--list-", "--syntax")) for option in given.options
    )
    asks_for_root = name in ("setup", *_PREVIEWS) and not is_managed and not sudo.is_free()
    steps: list[str] = []
    if name == "setup":
        offers_cpu = may_ask and is_interactive() and not (given.has_inventory or given.is_dry)
        status, needs = _setup_until_it_needs(given, {"root": asks_for_root, "cpu": offers_cpu})
        if status or not needs:
            return status
        if "cpu" in needs:
            if confirm("This machine has no AMD GPU. Set up PyTorch for the CPU instead?", default=True):
                return _run(name, given.plus({"rocm_torch_build": "cpu"}), may_ask=False, agree=agree)
            say("Nothing was set up.")
            return 2
        steps = needs["root"]
    elif asks_for_root:
        status, steps = _preview(name, given)
        if status:
            return status
    extra, password = list(_HIDE_PLAN if asks_for_root else ()), None
    if steps:
        say("\n".join(["Root is needed to:", *(f"  {step}" for step in steps)]))
        password = sudo.ask()
    if agree and (status := _play(name, given, [*extra, "--check"], password) or int(not agree())):
        return status
    return _play(name, given, extra, password)


def _setup_until_it_needs(given: Given, can_ask: dict[str, bool]) -> tuple[int, dict[str, Any]]:
    """Run setup. If it needs something that we can ask for, it stops before any change and writes that into a file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "needs.json")
        status = _play("setup", given.plus({"__rocm_asking": {**can_ask, "file": str(file)}}))
        return status, json.loads(file.read_text()) if file.exists() else {}


def _preview(name: str, given: Given) -> tuple[int, list[str]]:
    """Run a playbook that only reads, and return its exit status and the steps for which ``name`` needs root."""
    preview, is_shown, root_steps = _PREVIEWS[name]
    with tempfile.TemporaryDirectory() as folder:
        aside = given.plus({"rocm_report_dir": folder, "rocm_report_public": False})
        status = _play(preview, aside, ["--tags", "all", *(() if is_shown else _HIDE_PLAN)])  # not the user's tags
        reports = [json.loads(path.read_text("utf-8")) for path in Path(folder).glob("*.json")]
    return status, [step for report in reports for step in root_steps(report)]


def _play(name: str, given: Given, extra: Sequence[str] = (), password: str | None = None) -> int:
    command = [_program(), f"gfxlab.rocm.{name}", *given.arguments(), *extra]
    env = ansible_environment.variables(_COLLECTIONS, is_verbose="--verbose" in given.options)
    if password is None:
        return subprocess.run(command, env=env).returncode
    env.setdefault("ANSIBLE_BECOME_EXE", str(sudo.program()))
    return subprocess.run([*command, "--become-password-file", "-"], env=env, input=password.encode()).returncode


def _program() -> str:
    """Return the ansible-playbook that was installed with this program. pipx and uv do not put it on PATH."""
    folders = (os.path.dirname(sys.executable), sysconfig.get_path("scripts", "posix_user"), os.environ.get("PATH", ""))
    if found := shutil.which("ansible-playbook", path=os.pathsep.join(folders)):
        return found
    raise UserError("ansible-playbook is missing.", "Install gfxlab-rocm again.")
