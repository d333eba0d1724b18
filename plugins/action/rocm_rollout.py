"""The controller side of the module rocm_rollout."""

from __future__ import annotations

from typing import Any

from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet.rollout import Member, held_back, order
from ..plugin_utils._request.request import parse


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec({"after": {"type": "list", "elements": "str"}})[1]
        hostvars = task_vars["hostvars"]
        if options["after"] is not None:
            outcomes = {name: hostvars[name].get("rocm_run_result", {}).get("outcome") for name in options["after"]}
            return {"run": held_back(outcomes)}
        members = {}
        for name in task_vars["ansible_play_hosts"]:
            facts = hostvars[name]["ansible_facts"]
            canary = _canary(facts["rocm_plan"]["settings"].get("rocm_canary"))
            is_free = hostvars[name].get("__rocm_setup_free", {}).get("claimed", not facts["rocm"]["jobs"])
            members[name] = Member(facts["rocm"], facts["rocm_plan"], canary, is_free)
        # A canary that could not even be looked at has not passed.
        for name in set(task_vars["ansible_play_hosts_all"]) - set(members):
            canary = _canary(hostvars[name].get("rocm_canary"))
            members[name] = Member({}, {"verdict": "unreachable"}, canary)
        return order(members)


def _canary(value: Any) -> bool | None:
    return parse({"rocm_canary": value}).settings.canary
