"""The controller side of the module rocm_freeze."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..module_utils._base import fileio
from ..module_utils._base.errors import UserError, explain
from ..module_utils._base.findings import blockers, describe
from ..module_utils._formats import pylock
from ..module_utils._formats.lock import Lock
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._plan.env import windows_versions
from ..plugin_utils._request import portable


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        self.validate_argument_spec({})
        request = self.request(task_vars)
        settings, query = request.settings, request.query()
        # That file may be the one to write.
        if problems := blockers([each for name, each in request.envs[0].problems.items() if name != "rocm_lock"]):
            raise UserError(describe(problems))

        def with_lock_of(path: str) -> Any:
            return self.call("rocm_facts", {**query, "lock_paths": [path]}, task_vars)["ansible_facts"]["rocm"]

        facts = with_lock_of(query["env_path"])
        source, setting = facts["env"]["path"], "rocm_env_path"
        if on_windows := windows_versions.meant(facts, settings):
            source, setting = on_windows, "rocm_windows_env_path"
            facts = with_lock_of(source)
        if (lock := facts["locks"][0]["lock"]) is None:
            raise UserError(f"There is no environment at {source}. Name one in {setting}.")
        seen: list[Any] = [facts["env"], *(facts["windows"] or {}).get("envs", ())]
        expected: Any = next((each.get("kit", {}).get("expected", {}) for each in seen if each["path"] == source), {})
        lock["settings"] = portable.for_lock(settings, expected)
        if releases := {each["name"]: each["release"] for each in expected.get("apps") or () if each.get("release")}:
            lock["releases"] = releases
        path = Path(settings.freeze_file).absolute()
        host = task_vars["inventory_hostname"] if len(task_vars["ansible_play_hosts_all"]) > 1 else ""
        if path.suffix.lower() == ".toml":
            path, text = pylock.named_for(path, host), pylock.text(lock)
        else:
            path = path.with_stem(f"{path.stem}-{host.replace('/', '_')}") if host else path
            text = json.dumps(lock, indent=1) + "\n"
        try:
            old = path.read_text("utf-8", "replace") if path.exists() else ""
            if old != text and not self._task.check_mode:
                if path.exists():
                    fileio.back_up(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                fileio.replace(path, text.encode())
        except OSError as error:
            raise UserError(f"The lock file was not saved. {explain(error)}") from None
        return {
            "changed": old != text,
            "diff": [fileio.diff(path, old, text)] if self._task.diff and old != text else [],
            "path": str(path),
            "lock": lock,
            "lines": _summary(path, lock, source),
        }


def _summary(path: Path, lock: Lock, env: str) -> list[str]:
    entries = pylock.packages(lock)
    if path.suffix == ".toml":
        lines = [f"{path} locks {len(entries)} pip packages of {env}."]
        lines += [f"That format cannot hold its {len(lock['conda'])} conda packages."] if lock["conda"] else []
    else:
        lines = [f"{path} locks {len(lock['conda'])} conda and {len(lock['pip'])} pip packages of {env}."]
        lines += [f"It also holds {', '.join(lock['settings'])}."] if lock["settings"] else []
    if unknown := [entry["name"] for entry in entries if "sha256" not in entry and not entry["url"]]:
        lines += [f"No checksum, since setup did not install them through its cache: {', '.join(unknown)}."]
    return lines + (
        [f"Left out, since they came from a folder or a file: {', '.join(lock['local'])}."] if lock["local"] else []
    )
