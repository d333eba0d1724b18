"""The controller side of the module rocm_rollout."""

from __future__ import annotations

from typing import Any

from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet import aftermath
from ..plugin_utils._fleet.endings import Ending, table
from ..plugin_utils._fleet.rollout import Member, batches, failed_afterwards, held_back, order, to_roll_back
from ..plugin_utils._plan import planner
from ..plugin_utils._request.request import parse


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        spec: dict[str, Any] = {name: {"type": "list", "elements": "str"} for name in ("after", "undone", "done")}
        spec |= {"since": {"type": "dict"}, "last_run": {"type": "bool"}}
        spec |= {"validation": {"type": "dict"}, "endings": {"type": "bool"}, "own_failure": {"type": "str"}}
        options = self.validate_argument_spec(spec)[1]
        hostvars = task_vars["hostvars"]
        if options["after"] is not None:
            outcomes = {name: hostvars[name].get("rocm_run_result", {}).get("outcome") for name in options["after"]}
            return {"run": held_back(outcomes)}
        if options["undone"] is not None:
            return {"run": aftermath.result(options["undone"], options["done"] or [], options["validation"] or {})}
        if options["since"] is not None:
            return self._since(options["since"], task_vars)
        if options["last_run"]:
            names = task_vars["ansible_play_hosts_all"]
            seen = {name: hostvars[name].get("__rocm_rollback_seen", {}).get("results", ()) for name in names}
            return to_roll_back(seen, task_vars["inventory_hostname"])
        if options["own_failure"] is not None:
            return {"run": failed_afterwards(options["own_failure"], task_vars.get("rocm_run_result", {}))}
        if options["endings"]:
            left = task_vars["ansible_play_hosts"]
            endings = {name: _ending(hostvars[name], name not in left) for name in task_vars["ansible_play_hosts_all"]}
            return {"table": table(endings, check_mode=bool(self._task.check_mode))}
        return self._order(task_vars)

    def _since(self, before: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        """Plan again, to see what a failed run has done. The facts stay those of the failure, for its report."""
        request = self.request(task_vars)
        plan = planner.plan(self.call("rocm_facts", request.query(), task_vars)["ansible_facts"]["rocm"], request)
        failed = task_vars["ansible_facts"]["rocm_plan"]["env_name"]
        env = next((env for env in plan.envs if env.name == failed), plan.envs[0])
        step = self.for_role(env.steps.validate, env.options, request.settings)
        return {"done": aftermath.steps_done(before, plan), "step": step}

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
        is_preview = any(each.plan.get("is_preview") for each in members.values())  # there is nothing to wait for
        found = {"canaries": [], "gates": {}} if is_preview else order(members)
        others = [
            name for name in members if members[name].plan["verdict"] == "ready" and name not in found["canaries"]
        ]
        values = [
            self._templar.template(task_vars.get("rocm_batch")),
            *(hostvars[name].get("rocm_batch") for name in members),
        ]
        numbers = batches(others, [each for each in values if each is not None], len(members))
        return {**found, "batches": dict.fromkeys(numbers, 0) if is_preview else numbers}


def _ending(variables: Any, is_gone: bool) -> Ending:
    return Ending(
        plan=variables["ansible_facts"].get("rocm_plan", {}),
        run=variables.get("rocm_run_result", {}),
        diagnosis=variables.get("rocm_doctor_result", {}).get("diagnosis", {}),
        is_changed=bool(variables.get("__rocm_setup_has_changed")),
        is_gone=is_gone,
    )


def _canary(value: Any) -> bool | None:
    return parse({"rocm_canary": value}).settings.canary
