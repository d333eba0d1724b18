"""The controller side of the module env_trials, which can take long."""

from __future__ import annotations

import os
from typing import Any

from ..plugin_utils._ansible.background import ReportingAction


class ActionModule(ReportingAction):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        if self._connection.transport == "local":  # or the trials would outlive Ctrl-C
            self._task.args["caller"] = os.getppid()
        return super().run(tmp, task_vars)
