"""The controller side of the module rocm_reach."""

from __future__ import annotations

from typing import Any

from ..module_utils._base.findings import blockers
from ..plugin_utils._ansible.action import RocmAction, network
from ..plugin_utils._ansible.proxy import with_users_proxy
from ..plugin_utils._plan import parts, planner, servers
from ..plugin_utils._plan.model import as_json


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        request = self.request(task_vars)
        request = request.on_windows() if task_vars.get("__rocm_on_windows") else request
        facts, settings = task_vars["ansible_facts"]["rocm"], request.settings
        plan = planner.plan(facts, request)
        needed = servers.needed(facts, plan, settings)
        if not needed or self._task.check_mode or not parts.may_download(*self.tags(task_vars)):
            return {"asked": [], "findings": [], "blocked": False}
        options = {
            "servers": as_json(needed),
            "user": plan.envs[0].options.user,
            "network": with_users_proxy(self, {**network(settings), "proxy": settings.proxy}),
        }
        result = self.call("rocm_reach", options, task_vars)
        return {"asked": result["asked"], "findings": result["findings"], "blocked": bool(blockers(result["findings"]))}
