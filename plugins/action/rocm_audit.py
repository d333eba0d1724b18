"""The controller side of the module rocm_audit."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleConnectionFailure

from ..module_utils._base.findings import blocker
from ..plugin_utils._ansible.action import ModuleFailed, RocmAction
from ..plugin_utils._doctor.diagnose import diagnose
from ..plugin_utils._plan.context import Step
from ..plugin_utils._plan.env import windows
from ..plugin_utils._plan.planner import decide, facts_query
from ..plugin_utils._request.settings import read


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        self.validate_argument_spec({})
        given = self.given(task_vars)
        self.replay(given, may_change_host=True)
        try:
            return self._audit(given, task_vars)
        except AnsibleConnectionFailure as error:
            reason, remedy = str(error), "Check that it is on, and that ssh reaches it."
        except ModuleFailed as failure:
            texts = (failure.args[0].get(name) for name in ("msg", "module_stderr", "module_stdout"))
            reason, remedy = " ".join(filter(None, texts)), "Check that it has Python 3.10 or later."
        summary, evidence = "The host could not be looked at.", " ".join(reason.split())[:400]
        finding = blocker("host_unreachable", summary, evidence=evidence, remedy=remedy)
        return {"run": {"outcome": "unreachable", "drift": [], "findings": [finding]}, "validate": False}

    def _audit(self, given: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        observed = self.call("rocm_inspect", facts_query(given), task_vars)
        facts, settings = observed["ansible_facts"]["rocm"], read(given)[0]
        declared, found = decide(facts, given), diagnose(facts, observed["inspection"], given)
        files = declared.steps["wsl"]["files"] if declared.plan["verdict"] == "ready" else []
        if windows.in_use(facts):
            declared = found.decision
        drift = [*declared.changes, *(f"edit {file['path']}" for file in files if self._differs(file, task_vars))]
        own = [each for each in declared.plan["findings"] if each["severity"] == "blocker" or each["id"] == "host_busy"]
        is_idle = not facts["jobs"] or settings.when_busy == "proceed"
        can_validate = declared.plan["verdict"] != "skipped" and found.step["validation"]["enabled"]
        return {
            "ansible_facts": {"rocm": facts, "rocm_plan": declared.plan},
            "diagnosis": found.public,
            "step": {"validation": found.step["validation"], "async": 0},
            "run": {"outcome": "audited", "drift": drift, "findings": own},
            "validate": settings.report_validate and is_idle and can_validate,
        }

    def _differs(self, file: Step, task_vars: dict[str, Any]) -> bool:
        self._task.check_mode = True  # of this process's own copy of the task
        try:
            options = {name: file[name] for name in ("path", "settings", "defaults")}
            return bool(self.call("wsl_config", options, task_vars)["changed"])
        except ModuleFailed:  # doctor names what is wrong with the file
            return True
