"""The controller side of the module rocm_plan."""

from __future__ import annotations

import os
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._findings import describe
from ..plugin_utils._plan.planner import decide, facts_query
from ..plugin_utils._plan.settings import NAMES, ROLES


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        task_vars = task_vars or {}
        result: dict[str, Any] = super().run(tmp, task_vars)
        _, options = self.validate_argument_spec(
            {"role": {"type": "str", "choices": list(ROLES)}, "refresh": {"type": "bool", "default": False}}
        )
        # Other rocm_* variables are passed by name only: they may be misspelt settings, or the user's own business.
        given = {
            name: self._templar.template(task_vars[name]) if name in NAMES else None
            for name in task_vars
            if name.startswith("rocm_")
        }

        if isinstance(folder := given.get("rocm_report_dir"), str) and folder:
            # A local task would resolve it from the playbook's folder, which for ours is inside the collection.
            given["rocm_report_dir"] = os.path.abspath(os.path.expanduser(folder))

        query = facts_query(given)
        facts, learnt = task_vars.get("ansible_facts", {}).get("rocm"), {}
        if options["refresh"] or not facts or facts.get("query") != query:
            arguments = {name: value for name, value in query.items() if value is not None}
            observed = self._execute_module("gfxlab.rocm.rocm_facts", arguments, task_vars=task_vars)
            self._remove_tmp_path(self._connection._shell.tmpdir)
            if observed.get("failed") or "ansible_facts" not in observed:
                return {**result, **observed, "failed": True}
            learnt = observed["ansible_facts"]
            facts = learnt["rocm"]

        decision = decide(facts, given)
        result.update(changed=False, ansible_facts={**learnt, "rocm_plan": decision.plan})
        if role := options["role"]:
            if blockers := decision.blockers_for(role):
                raise AnsibleActionFail(describe(blockers))
            # Long tasks run with async, for its sign of life, and check mode forbids that.
            # ansible_check_mode would not tell: it ignores the keyword check_mode.
            dry_run = bool(self._task.check_mode)
            how = {"dry_run": dry_run, "async": 0 if dry_run else decision.patience}
            result["step"] = {**decision.steps[role], **how, "is_controller": self._connection.transport == "local"}
        return result
