"""The controller side of the module rocm_fleet."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

from ..module_utils._base import fileio
from ..module_utils._base.errors import UserError, explain
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet import render, speed


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec({"rows": {"type": "list", "elements": "dict", "required": True}})[1]
        rows = render.worst_first(speed.with_slow_cards(options["rows"]))
        if not (folder := self.request(task_vars).settings.report_dir):
            return {"table": [*render.table(rows), "For a page and a spreadsheet, add -e rocm_report_dir=<folder>."]}
        try:
            fileio.replace(Path(folder, "fleet.csv"), render.sheet(rows))
            fileio.replace(Path(folder, "fleet.html"), render.page(rows, time.strftime("%Y-%m-%d %H:%M %Z")))
        except OSError as error:
            raise UserError(f"The fleet's report was not saved. {explain(error)}") from None
        return {"table": [*render.table(rows), f"Details: {Path(folder, 'fleet.html')}"]}
