"""The controller side of the module rocm_targets."""

from __future__ import annotations

from typing import Any

from ..module_utils._base.errors import UserError
from ..plugin_utils._ansible.action import RocmAction, own_playbooks
from ..plugin_utils._request import tags


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        spec: dict[str, Any] = {"pattern": {"type": "raw", "required": True}}
        spec |= {"hosts": {"type": "list", "elements": "str", "required": True}}
        options = self.validate_argument_spec({**spec, "needs_host": {"type": "bool", "default": False}})[1]
        pattern, groups = options["pattern"], task_vars["groups"]
        names = pattern if isinstance(pattern, list) else str(pattern).replace(":", ",").split(",")
        if not options["hosts"] and not all(name.strip(" !&") in (*groups, *groups["all"]) for name in names):
            raise UserError(f"rocm_hosts is {pattern}, which matches no host.", f"The groups are {', '.join(groups)}.")
        if options["needs_host"] and set(options["hosts"]).isdisjoint(task_vars["ansible_play_hosts_all"]):
            raise UserError(f"A strict audit needs a host, and {pattern} has none here.", "Check it, and --limit.")
        if (playbooks := own_playbooks()) and (refusal := tags.refusal(playbooks, *self.tags(task_vars))):
            raise UserError(refusal)
        return {}
