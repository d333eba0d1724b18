"""The controller side of the module hip_validate, which can take long."""

from __future__ import annotations

import uuid
from typing import Any

from ..plugin_utils._ansible.background import BackgroundAction


class ActionModule(BackgroundAction):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        if self._task.async_val and self._task.poll and not self._task.args.get("progress_file"):
            self.progress_name = f"gfxlab-rocm-{uuid.uuid4().hex}.step"
            folder = self.get_shell_option("async_dir", default="~/.ansible_async")
            self._task.args["progress_file"] = f"{folder}/{self.progress_name}"
        return super().run(tmp, task_vars)
