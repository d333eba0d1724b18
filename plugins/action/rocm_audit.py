"""The controller side of the module rocm_audit."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleConnectionFailure

from ..module_utils._base.findings import blocker
from ..module_utils._formats.facts import Facts
from ..plugin_utils._ansible.action import ModuleFailed, RocmAction
from ..plugin_utils._doctor import installed
from ..plugin_utils._doctor.diagnose import diagnose
from ..plugin_utils._fleet import drift, earlier
from ..plugin_utils._plan import planner
from ..plugin_utils._plan.model import HostPlan, as_json
from ..plugin_utils._report.text import labelled
from ..plugin_utils._request.request import Request

_MORE = "Add --diff to try each task, and to see the changes to files."


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec({"preview": {"type": "bool", "default": False}})[1]
        request = self.request(task_vars)
        if options["preview"]:
            return self._preview(request, task_vars)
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
        (facts, inspections), settings = self.inspect(request, task_vars), request.settings
        found = diagnose(facts, inspections, request)
        declared = planner.plan(facts, installed.with_windows(facts, request))
        differences = [*drift.certain(declared), *(text for _module, text in self._tried(declared, facts, task_vars))]
        own = [each for each in declared.findings if each["severity"] == "blocker" or each["id"] == "host_busy"]
        is_idle = not facts["jobs"] or settings.when_busy == "proceed"
        validates = bool(settings.report_validate and is_idle and declared.verdict != "skipped")
        due = [each.name for each in found.step.validations if validates]
        if not due:
            own += earlier.failures([env.path for env in request.envs], inspections, [*own, *found.public["findings"]])
        return {
            "ansible_facts": {"rocm": facts, "rocm_plan": declared.public()},
            "diagnosis": found.public,
            "step": {"validations": as_json(found.step.validations), "async_timeout": 0},
            "run": {"outcome": "audited", "drift": differences, "findings": own, "validations_due": due},
            "validate": bool(due),
        }

    def _preview(self, request: Request, task_vars: dict[str, Any]) -> dict[str, Any]:
        facts = task_vars["ansible_facts"]["rocm"]
        tried = self._tried(plan := planner.plan(facts, request), facts, task_vars)
        certain = len(drift.certain(plan))
        differences = [*[f"{certain} of the plan's steps"] * bool(certain), *(text for _module, text in tried)]
        return {
            "changed": bool(differences),
            "lines": labelled("Would change", differences or ["nothing"]) + [_MORE] * bool(differences),
            "edits_wsl": any(module == "wsl_config" for module, _text in tried),
        }

    def _tried(self, plan: HostPlan, facts: Facts, task_vars: dict[str, Any]) -> list[tuple[str, str]]:
        """Each module that would change something, and what."""
        user = None if facts["user"]["is_current"] or not self._connection.become else facts["user"]["name"]
        found = ((trial.module, trial.drift(self._try(trial, user, task_vars))) for trial in drift.trials(plan))
        return [(module, text) for module, text in found if text]

    def _try(self, trial: drift.Trial, user: str | None, task_vars: dict[str, Any]) -> dict[str, Any]:
        self._task.check_mode = self._task.diff = True  # of this process's own copy of the task
        options = {
            **trial.options,
            "user": user if trial.module not in ("wsl_config", "ansible.builtin.file") else None,
        }
        try:
            return self.call(trial.module, options, task_vars)
        except ModuleFailed as failure:
            return {**failure.args[0], "failed": True}
