"""The controller side of the module rocm_diagnose."""

from __future__ import annotations

from typing import Any

from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._doctor import evidence
from ..plugin_utils._doctor.diagnose import diagnose
from ..plugin_utils._plan.planner import facts_query

_NAMING = ("rocm_env_path", "rocm_env_name", "rocm_framework")  # with none of them, doctor looks for the environment


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        _, options = self.validate_argument_spec(
            {
                "failure": {"type": "dict"},
                "for_repair": {"type": "bool", "default": False},
                "repaired": {"type": "dict"},
            },
            mutually_exclusive=[("failure", "repaired")],
        )
        given, failure, repaired = self.given(task_vars), options["failure"], options["repaired"]
        plan = task_vars.get("ansible_facts", {}).get("rocm_plan")
        if failure and plan:
            given["rocm_env_path"] = plan["env"]["build_path"]
        told = evidence.of_failure(failure) if failure else None if repaired else evidence.of_log(given)
        learnt: dict[str, Any]
        if saved := self.replay(given, may_change_host=options["for_repair"]):
            given, facts, inspection = saved.under(given), saved.facts, saved.inspection
            told, learnt = told or saved.evidence, {"rocm": facts}
        else:
            search = not (failure or any(map(given.get, _NAMING)) or given.get("rocm_env_type") == "container")
            observed = self.call("rocm_inspect", {**facts_query(given), "search": search}, task_vars)
            learnt = observed["ansible_facts"]
            facts, inspection = learnt["rocm"], observed["inspection"]

        found = diagnose(facts, inspection, given, told, repaired["step"]["lapsed"] if repaired else ())
        if not (failure and plan):
            learnt["rocm_plan"] = found.decision.plan
        step = {**found.step, **self.manner(given, found.decision.patience)}
        return {"ansible_facts": learnt, "diagnosis": found.public, "step": step}
