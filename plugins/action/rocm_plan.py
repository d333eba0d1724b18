"""The controller side of the module rocm_plan."""

from __future__ import annotations

from typing import Any

from ..module_utils._base.errors import UserError
from ..module_utils._base.findings import describe
from ..plugin_utils._ansible.action import RocmAction, network
from ..plugin_utils._plan.env import windows
from ..plugin_utils._plan.planner import decide, facts_query
from ..plugin_utils._request.settings import ROLES


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        _, options = self.validate_argument_spec(
            {
                "role": {"type": "str", "choices": list(ROLES)},
                "refresh": {"type": "bool", "default": False},
                "windows": {"type": "bool", "default": False},
                "for_setup": {"type": "bool", "default": False},
            }
        )
        given, role = self.given(task_vars), options["role"]
        if options["for_setup"]:
            network(given)  # refuse an unusable rocm_ca_file before any change
        query = facts_query(given)
        facts, learnt = task_vars.get("ansible_facts", {}).get("rocm"), {}
        if saved := self.replay(given, may_change_host=bool(role or options["for_setup"] or options["windows"])):
            given, learnt = saved.under(given), {"rocm": saved.facts}
        elif options["refresh"] or not facts or facts.get("query") != query:
            learnt = self.call("rocm_facts", query, task_vars)["ansible_facts"]

        decision = (windows.decide if options["windows"] else decide)(learnt.get("rocm", facts), given)
        result = {"ansible_facts": {**learnt, "rocm_plan": decision.plan}}
        if role := "windows" if options["windows"] else role:
            if blockers := decision.blockers_for(role):
                raise UserError(describe(blockers))
            result["step"] = {**decision.steps[role], **self.manner(given, decision.patience)}
        return result
