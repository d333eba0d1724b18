"""Hand the connecting user's proxy variables to a task that runs as root: sudo drops them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.action.normal import ActionModule as NormalAction

from ...module_utils._base.networking import PROXY_VARIABLES, proxies_in

_NAMES = [each for name in PROXY_VARIABLES for each in (name, name.upper())]


class DownloadAction(NormalAction):
    """The action for a module with the option ``network``. It adds the user's proxy to that option."""

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        if network := self._task.args.get("network"):
            self._task.args["network"] = with_users_proxy(self, network)
        result: dict[str, Any] = super().run(tmp, task_vars)
        return result


def with_users_proxy(action: ActionBase, network: Mapping[str, Any]) -> dict[str, Any]:
    if not action._connection.become:
        return dict(network)
    # They may hold a password. So they are no facts, and the connection must not log its output.
    context = action._connection._play_context
    was_hidden, context.no_log = context.no_log, True
    try:
        output = action._low_level_execute_command(f"env | grep -E '^({'|'.join(_NAMES)})='", sudoable=False)["stdout"]
    finally:
        context.no_log = was_hidden
    variables = {name: value for name, _sign, value in (line.partition("=") for line in output.splitlines())}
    exceptions = variables.get("no_proxy", variables.get("NO_PROXY", "")).replace(",", " ").split()
    return {**network, "inherited": proxies_in(variables), "no_proxy": network.get("no_proxy") or exceptions}
