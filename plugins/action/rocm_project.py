"""The controller side of the module rocm_project."""

from __future__ import annotations

from typing import Any

from ..module_utils._formats.paths import for_owner
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._plan.project import for_uv


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        self.validate_argument_spec({})
        request = self.request(task_vars)
        request = request.only(request.envs[0])
        facts = self.call("rocm_facts", request.query(), task_vars)["ansible_facts"]["rocm"]
        lines = []
        if folder := request.settings.project_folder:
            question = {"module": "dependencies", "options": {"folder": for_owner(folder, facts["user"])}}
            answers = self.call("rocm_comparison_info", {"questions": {"own": question}}, task_vars)["answers"]
            lines = answers["own"].get("lines", [])
        return {"step": self.for_role(*for_uv.plan(facts, request, lines), request.settings)}
