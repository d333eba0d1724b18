# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The output of the command gfxlab."""

from __future__ import annotations

DOCUMENTATION = r"""
name: concise
type: stdout
short_description: Show messages, changes and errors as plain text
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Leaves out tasks that were skipped or had nothing to do, and says what a host is waiting for.
  - Lines name their host unless the play has only one.
"""

import re
import sys
import time
from typing import Any

from ansible import constants
from ansible.plugins.callback import CallbackBase
from ansible.utils.color import stringc

_QUIET_SECONDS = 15
_COLOURS = {
    "BLOCKER": "red",
    "WARNING": "yellow",
    "POSSIBLE": "yellow",
    "Restart": "yellow",
    "Ready": "green",
    "Next": "cyan",
}
_LABEL = re.compile(rf"^({'|'.join(_COLOURS)})(?=  )", re.MULTILINE)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "gfxlab.rocm.concise"

    def __init__(self) -> None:
        super().__init__()
        self._hosts: set[str] = set()
        self._task_name = ""
        self._started = self._last_progress = 0.0

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._task_name, self._started, self._last_progress = task.name, time.monotonic(), 0.0

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        self._hosts.add(host.get_name())

    def v2_playbook_on_no_hosts_matched(self) -> None:
        self._display.warning("No host matched. Check the inventory, --limit and rocm_hosts.")

    def v2_runner_on_ok(self, result: Any) -> None:
        _host, task, values = _parts(result)
        self._handle_warnings(values)
        if values.get("changed"):
            self._say(
                result, f"{'would change' if task.check_mode else 'changed'}: {task.name}", constants.COLOR_CHANGED
            )
        elif task.action in ("ansible.builtin.debug", "debug") and "msg" in values:
            self._say(result, f"\n{_LABEL.sub(_coloured, _text(values['msg']))}\n", named=not task.run_once)

    def v2_runner_retry(self, result: Any) -> None:
        reasons = [finding["evidence"] for finding in _parts(result)[2].get("findings", [])]
        now = time.monotonic()
        if now - self._last_progress >= _QUIET_SECONDS:
            self._last_progress = now
            minutes, seconds = divmod(int(now - self._started), 60)
            self._say(result, f"waiting: {' '.join(reasons) or self._task_name} ({minutes}:{seconds:02})")
            sys.stdout.flush()  # or a pipe would hold it back until the task ends

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        _host, task, values = _parts(result)
        self._handle_warnings(values)
        failures = [item for item in values.get("results", []) if isinstance(item, dict) and item.get("failed")]
        lines = [f"failed: {task.name}"]
        for failure in failures or [values]:
            message = _text(failure.get("msg", ""))
            outputs = (str(failure.get(name) or "").strip() for name in ("stderr", "module_stderr"))
            lines += [message, *(line for text in outputs if text not in message for line in text.splitlines()[-15:])]
        self._say(result, "\n".join(lines), constants.COLOR_ERROR)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        host, _task, values = _parts(result)
        self._display.display(f"unreachable: {host}: {values.get('msg')}", color=constants.COLOR_UNREACHABLE)

    def v2_on_file_diff(self, result: Any) -> None:
        values = _parts(result)[2]
        for each in values.get("results", [values]):
            if isinstance(each, dict) and each.get("changed") and each.get("diff"):
                self._display.display(self._get_diff(each["diff"]))

    def v2_playbook_on_stats(self, stats: Any) -> None:
        is_eventful = len(stats.processed) > 1 and (stats.changed or stats.failures or stats.dark)
        for host in sorted(stats.processed) if is_eventful else []:
            counts = stats.summarize(host)
            state = "unreachable" if counts["unreachable"] else "failed" if counts["failures"] else "ok"
            self._display.display(f"{host}: {state}, {counts['changed']} changed")

    def _say(self, result: Any, text: str, color: str | None = None, *, named: bool = True) -> None:
        prefix = f"{_parts(result)[0]} | " if named and len(self._hosts) > 1 else ""
        self._display.display("\n".join(prefix + line for line in text.split("\n")) + "\n", color=color)


def _parts(result: Any) -> tuple[str, Any, dict[str, Any]]:
    if hasattr(result, "result"):  # ansible-core 2.19 made these public
        return result.host.get_name(), result.task, result.result
    return result._host.get_name(), result._task, result._result


def _coloured(label: re.Match[str]) -> str:
    """Return a row's label in its colour. Ansible leaves colours out where there is no terminal."""
    return str(stringc(label[0], _COLOURS[label[0]]))


def _text(message: Any) -> str:
    return "\n".join(map(str, message)) if isinstance(message, list) else str(message)
