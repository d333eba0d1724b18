"""The controller side of the module rocm_audit."""

from __future__ import annotations

from typing import Any, cast

from ansible.errors import AnsibleConnectionFailure

from ..module_utils._base.findings import blocker
from ..module_utils._formats.inspection import Inspection
from ..plugin_utils._ansible.action import ModuleFailed, RocmAction
from ..plugin_utils._doctor import installed
from ..plugin_utils._doctor.diagnose import diagnose
from ..plugin_utils._fleet import earlier, environments
from ..plugin_utils._plan.model import as_json
from ..plugin_utils._request.request import Request


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        request = self.request(task_vars)
        try:
            return self._audit(request, task_vars)
        except AnsibleConnectionFailure as error:
            reason, remedy = str(error), "Check that it is on, and that ssh reaches it."
        except ModuleFailed as failure:
            texts = (failure.args[0].get(name) for name in ("msg", "module_stderr", "module_stdout"))
            reason, remedy = " ".join(filter(None, texts)), "Check that it has Python 3.10 or later."
        summary, evidence = "The host could not be reached or read.", " ".join(reason.split())[:400]
        finding = blocker("host_unreachable", summary, evidence=evidence, remedy=remedy)
        return {"run": {"outcome": "unreachable", "drift": [], "findings": [finding]}, "validate": False}

    def _audit(self, request: Request, task_vars: dict[str, Any]) -> dict[str, Any]:
        (facts, inspections), settings = self.inspect(request, task_vars, census=True), request.settings
        census = cast(Inspection, inspections[0]).pop("census")
        found = diagnose(facts, inspections, request)
        facts, declared = self.planned(facts, installed.with_windows(facts, request), task_vars)
        differences = [declared.text_of(action, "{text}, for {env}") for action in declared.actions]
        own = [each for each in declared.findings if each["severity"] == "blocker" or each["id"] == "host_busy"]
        is_idle = not facts["jobs"] or settings.when_busy == "proceed"
        validates = bool(settings.report_validate and is_idle and declared.verdict != "skipped")
        due = [each.name for each in found.step.validations if validates]
        if not due:
            own += earlier.failures([env.path for env in request.envs], inspections, [*own, *found.public["findings"]])
        own += environments.at_risk(census, declared)
        run = {"outcome": "audited", "drift": differences, "findings": own, "validations_due": due, "census": census}
        return {
            "ansible_facts": {"rocm": facts, "rocm_plan": declared.public()},
            "diagnosis": found.public,
            "step": {"validations": as_json(found.step.validations), "async_timeout": 0},
            "run": run,
            "validate": bool(due),
        }
