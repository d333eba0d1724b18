"""The controller side of the module rocm_rollout."""

from __future__ import annotations

from typing import Any

from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet.endings import Ending, table
from ..plugin_utils._fleet.rollout import Member, batches, order, to_roll_back
from ..plugin_utils._fleet.turn import Turn
from ..plugin_utils._fleet.workflow import stats
from ..plugin_utils._request.request import parse


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        spec = {"choose": {"type": "str", "choices": ["order", "rollback", "table"], "required": True}}
        choice, hostvars = self.validate_argument_spec(spec)[1]["choose"], task_vars["hostvars"]
        names = task_vars["ansible_play_hosts_all"]
        if choice == "rollback":
            seen = {name: hostvars[name].get("__rocm_rollback_seen", {}).get("results", ()) for name in names}
            return to_roll_back(seen, task_vars["inventory_hostname"])
        if choice == "table":
            endings = {name: _ending(hostvars[name], name not in task_vars["ansible_play_hosts"]) for name in names}
            outcomes = {name: each.state()[0] for name, each in endings.items()}
            restarts = {} if self._task.check_mode else {name: each.restart for name, each in endings.items()}
            return {"table": table(endings, check_mode=bool(self._task.check_mode)), "stats": stats(outcomes, restarts)}
        return self._order(task_vars)

    def _order(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        hostvars = task_vars["hostvars"]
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
        waiting = [
            name for name in task_vars["ansible_play_hosts"] if hostvars[name]["rocm_run_result"]["next"] == "apply"
        ]
        found = order(members)
        others = [name for name in waiting if name not in found["canaries"]]
        values = [
            self._templar.template(task_vars.get("rocm_batch")),
            *(hostvars[name].get("rocm_batch") for name in members),
        ]
        return {**found, "batches": batches(others, [each for each in values if each is not None], len(members))}


def _ending(variables: Any, is_gone: bool) -> Ending:
    return Ending(
        plan=variables["ansible_facts"].get("rocm_plan", {}),
        turn=Turn.read(variables.get("rocm_run_result", {})),
        diagnosis=variables.get("rocm_doctor_result", {}).get("diagnosis", {}),
        is_gone=is_gone,
        wsl_changed=bool(variables.get("rocm_wsl_restart_required")),
        validation=variables.get("rocm_validate_result") or {},
    )


def _canary(value: Any) -> bool | None:
    return parse({"rocm_canary": value}).settings.canary
