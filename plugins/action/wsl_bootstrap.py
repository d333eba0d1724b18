"""The controller side of the module wsl_bootstrap."""

from __future__ import annotations

import base64
import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..module_utils._base.errors import UserError
from ..plugin_utils._ansible.action import ModuleFailed, RocmAction, search_path
from ..plugin_utils._request.files import on_controller

# A process of its own, since psrp leaves the host's execution policy in force, and Windows 11's forbids scripts.
_POWERSHELL = "powershell.exe -NoProfile -NonInteractive -ExecutionPolicy Bypass -File"
# The settings go in Base64, so that no text in them is code; the result in ASCII, which every code page passes.
_CALL = """\
$given = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{settings}')) | ConvertFrom-Json
$json = ConvertTo-Json (& {{\n{script}\n}} $given) -Compress -Depth 4
[Console]::WriteLine([regex]::Replace($json, '[^ -~]', {{ param($match) '\\u{{0:x4}}' -f [int] $match.Value[0] }}))
"""
_SHELL_TYPE = (
    "Over SSH, set ansible_shell_type to the default shell of that Windows: cmd, or powershell if it was changed. "
    "See docs/guide/windows.md#from-bare-windows-11."
)


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        is_local = self._connection.transport == "local"
        if not is_local and not getattr(self._connection._shell, "_IS_WINDOWS", False):
            raise UserError(_SHELL_TYPE)
        entry = Path(self._find_needle("files", "Initialize-Wsl.ps1"))
        given = self._task.args["settings"]
        settings = {
            **given,
            "needs": json.loads(entry.with_name("needs.json").read_text("ascii")),
            "ca_text": _ca_text(given["ca_file"], search_path(task_vars)),
            "check": bool(self._task.check_mode),
        }
        ran = self._script(_one_file(entry, settings), task_vars)
        if ran.get("failed") and is_local:
            raise UserError(
                f"Name the Windows hosts with -i, or use run.ps1 on this machine. {ran.get('stderr') or ran['msg']}"
            )
        if ran.get("failed"):
            raise ModuleFailed(ran)
        result = json.loads(ran["stdout_lines"][-1])
        return {"changed": result["changed"], "result": result}

    def _script(self, text: str, task_vars: dict[str, Any]) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "Initialize-Wsl.ps1")).write_text(text, "ascii")
            task = self._task.copy()
            # The quotation marks pass to the path on the host, where a profile's name may have a space.
            task.args = {"_raw_params": f'"{file}"', "executable": _POWERSHELL}
            task.check_mode = False  # the script honours it by itself
            action = self._shared_loader_obj.action_loader.get(
                "ansible.builtin.script",
                task=task,
                connection=self._connection,
                play_context=self._play_context,
                loader=self._loader,
                templar=self._templar,
                shared_loader_obj=self._shared_loader_obj,
            )
            ran: dict[str, Any] = action.run(task_vars=task_vars)
        return ran


def _one_file(entry: Path, settings: Mapping[str, Any]) -> str:
    """Join the scripts and the settings into one text: Ansible copies one file, and others could see arguments."""
    script = re.sub(
        r'(?m)^\. "\$PSScriptRoot/(.+)"$',
        lambda line: (entry.parent / line[1]).read_text("ascii"),
        entry.read_text("ascii"),
    )
    return _CALL.format(script=script, settings=base64.b64encode(json.dumps(settings).encode()).decode())


def _ca_text(path: str | None, folders: list[str]) -> str:
    try:
        return on_controller(path, folders).read_text("utf-8-sig", "replace") + "\n" if path else ""
    except OSError as error:
        raise UserError(f"rocm_ca_file cannot be read: {error}. Name a file on the controller.") from None
