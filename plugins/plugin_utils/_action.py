"""What the action plugins share: the user's settings, and the way to a host's facts."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._errors import UserError
from . import _replay
from ._plan.settings import NAMES, PATHS

_IMPLIED = "__rocm_implied"  # set by the role rocm_doctor, so that a repair keeps to what is installed


class RocmAction(ActionBase):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            return {**result, "changed": False, **self.act(task_vars or {})}
        except UserError as error:
            raise AnsibleActionFail(str(error)) from None
        except _ModuleFailed as failure:
            return {**result, **failure.args[0], "failed": True}

    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def given(self, task_vars: Mapping[str, Any]) -> dict[str, Any]:
        """Other rocm_* variables are passed by name only: they may be misspelt settings, or the user's own business."""
        given = {
            name: self._templar.template(task_vars[name]) if name in NAMES else None
            for name in task_vars
            if name.startswith("rocm_")
        }
        for name in PATHS:
            if isinstance(path := given.get(name), str) and path:
                given[name] = os.path.abspath(os.path.expanduser(path))
        return {**given, **self._templar.template(task_vars.get(_IMPLIED, {}))}

    def replay(self, given: Mapping[str, Any], *, may_change_host: bool) -> _replay.Saved | None:
        if given.get("rocm_replay") in (None, ""):
            return None
        if may_change_host:
            raise UserError("rocm_replay describes another machine, so it serves only plan and doctor. Leave it out.")
        return _replay.read(Path(str(given["rocm_replay"])))

    def observe(self, module: str, options: Mapping[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        arguments = {name: value for name, value in options.items() if value is not None}
        observed: dict[str, Any] = self._execute_module(f"gfxlab.rocm.{module}", arguments, task_vars=task_vars)
        self._remove_tmp_path(self._connection._shell.tmpdir)
        if observed.get("failed") or "ansible_facts" not in observed:
            raise _ModuleFailed(observed)
        return observed

    def manner(self, patience: int) -> dict[str, Any]:
        """Long tasks run with async, for its sign of life, and check mode forbids that.

        ansible_check_mode would not tell: it ignores the keyword check_mode.
        """
        dry_run, is_controller = bool(self._task.check_mode), self._connection.transport == "local"
        return {"dry_run": dry_run, "async": 0 if dry_run else patience, "is_controller": is_controller}


class _ModuleFailed(Exception):
    """Carries the module's result."""
