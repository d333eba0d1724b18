"""The controller side of the module rocm_diagnose."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._doctor import evidence
from ..plugin_utils._doctor.diagnose import diagnose
from ..plugin_utils._request.request import Origin, Request

_NAMING = ("env_path", "env_name", "framework")  # with none of them, doctor looks for the environment


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec(
            {
                "failure": {"type": "dict"},
                "for_repair": {"type": "bool", "default": False},
                "repaired": {"type": "dict"},
            },
            mutually_exclusive=[("failure", "repaired")],
        )[1]
        failure, repaired = options["failure"], options["repaired"]
        request, saved = (self.request(task_vars), None) if options["for_repair"] else self.request_or_replay(task_vars)
        plan = task_vars.get("ansible_facts", {}).get("rocm_plan") if failure else None
        request = _where_it_failed(request, plan, failure) if plan else request
        given = (
            evidence.of_failure(failure)
            if failure
            else None
            if repaired
            else evidence.of_log(request.settings.error_log)
        )
        search = not (failure or set(_NAMING) & set(request.envs[0].origin) or request.settings.env_type == "container")
        facts, inspections = saved.seen(request) if saved else self.inspect(request, task_vars, search=search)
        disabled = repaired["step"]["disabled_assignments"] if repaired else ()
        found = diagnose(facts, inspections, request, given or (saved.evidence if saved else None), disabled)
        return {
            "ansible_facts": {"rocm": facts} if plan else {"rocm": facts, "rocm_plan": found.plan.public()},
            "diagnosis": found.public,
            "step": self.for_role(found.step, found.plan.envs[0].options, request.settings),
        }


def _where_it_failed(request: Request, plan: Mapping[str, Any], failure: Mapping[str, Any]) -> Request:
    """Limit the request to the environment whose validation failed, or else to the one that was being built."""
    validated = (part["item"] for part in evidence.failed_parts(failure) if "checks" in part and "item" in part)
    where = next(validated, {"name": plan["env_name"], "path": plan["env"]["build_path"]})
    env = next((env for env in request.envs if env.settings.env_name == where["name"]), request.envs[0])
    return request.only(env.with_values(Origin.ROLE, env_path=where["path"]))
