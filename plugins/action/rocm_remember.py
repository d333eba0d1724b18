"""The controller side of the module rocm_remember."""

from __future__ import annotations

from typing import Any

from ..module_utils._base.errors import UserError, explain
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._report.text import labelled
from ..plugin_utils._request import memory, recall


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec(
            {
                "state": {"type": "str", "choices": ["saved", "restored", "forgotten", "dropped"], "required": True},
                "path": {"type": "str"},
                "name": {"type": "str"},
                "names": {"type": "list", "elements": "str", "default": []},
            }
        )[1]
        state, given = options["state"], self.given_to_launcher(task_vars)
        if state == "forgotten":
            if given is None:
                raise UserError(
                    "Settings are saved only by the command gfxlab, without an inventory. Edit the inventory instead."
                )
            changed, lines = memory.forget(given, options["names"], check_mode=self._task.check_mode)
        elif given is None or self._task.check_mode:
            changed, lines = False, []
        else:
            try:
                changed, lines = self._update(options, given, task_vars.get("ansible_facts", {}).get("rocm_plan"))
            except (UserError, OSError) as error:  # the work itself has succeeded
                changed, lines = False, [f"NOT {state}: {explain(error)}"]
        return {"changed": changed, "lines": labelled("Settings", lines)}

    @staticmethod
    def _update(options: dict[str, Any], given: dict[str, Any], plan: Any) -> memory.Outcome:
        if options["state"] == "dropped":
            return memory.drop(options["path"], options["name"])
        if options["state"] == "restored":
            return memory.restore(options["path"])
        return memory.save(plan, recall.of_one(given, plan["env_name"]))
