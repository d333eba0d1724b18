"""The controller side of the module rocm_claim. Only it can tell whether a run that began here is still alive."""

from __future__ import annotations

import getpass
import os
import socket
from typing import Any

from ..plugin_utils._ansible.action import RocmAction


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        run = self.run_identity()
        # With the host's name in it, two names for one machine do not collide either.
        run["id"] = f"{run['controller']} {run['pid']} {task_vars['inventory_hostname']}"
        run["who"] = f"{getpass.getuser()}@{socket.gethostname()}"
        options = {**self._task.args, "run": run}
        result = self.call("rocm_claim", options, task_vars)
        holder = result.get("holder")
        if holder and holder["controller"] == run["controller"] and not _is_alive(holder["pid"]):
            result = self.call("rocm_claim", {**options, "ended": holder["id"]}, task_vars)
        return result


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
