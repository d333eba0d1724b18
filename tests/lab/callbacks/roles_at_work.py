"""An Ansible callback that appends to the file $LAB_ROLES which roles have run a task, and with what result."""

import os

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "roles_at_work"

    def v2_runner_on_ok(self, result):
        task = result.task if hasattr(result, "task") else result._task  # ansible-core 2.19 made it public
        if task._role and not task.check_mode and not task.action.endswith("rocm_plan"):
            with open(os.environ["LAB_ROLES"], "a") as log:
                log.write(f"{task._role.get_name(include_role_fqcn=False)} {result.is_changed()}\n")
