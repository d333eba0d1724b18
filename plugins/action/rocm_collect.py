"""The controller side of the module rocm_collect."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ..module_utils._base import networking
from ..module_utils._base.download import sha256_of
from ..module_utils._base.errors import UserError, explain
from ..module_utils._base.findings import blockers, describe
from ..module_utils._base.owned import rule
from ..module_utils._formats.bundle import MANIFEST, read_manifest
from ..plugin_utils._ansible.action import RocmAction, network
from ..plugin_utils._fleet.collect import debs
from ..plugin_utils._fleet.collect.python import Collector
from ..plugin_utils._fleet.collect.store import Store, opened
from ..plugin_utils._plan.context import Step
from ..plugin_utils._plan.planner import decide, facts_query
from ..plugin_utils._request.settings import read


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        _, options = self.validate_argument_spec({"totals": {"type": "bool", "default": False}})
        given = self.given(task_vars)
        self.replay(given, may_change_host=True)
        settings, _ = read(given)
        folder = Path(settings.bundle_dir or os.path.abspath("rocm-bundle"))
        if options["totals"]:
            return {"path": str(folder), **_totals(folder / MANIFEST)}
        decision = decide(self.call("rocm_facts", facts_query(given), task_vars)["ansible_facts"]["rocm"], given)
        step = decision.steps["collect"]
        if causes := blockers(decision.plan["findings"]) or list(filter(None, [step["obstacle"]])):
            raise UserError(f"Nothing was collected for this host. {describe(causes)}")
        needs = step["needs"] if decision.plan["verdict"] == "ready" else {}
        result = {"path": str(folder), "sets": [need["set"] for need in needs.values()]}
        if self._task.check_mode:
            return {**result, "changed": bool(needs)}

        state = self.call("apt_state", {}, task_vars)["files"] if "debs" in needs else {}
        try:
            with (
                opened(folder, str(self.run_identity())) as store,
                networking.applied({**network(given), "proxy": settings.proxy}),
            ):
                before = sha256_of(folder / MANIFEST)
                self._collect(store, Collector(store, step["miniforge"], settings.download_timeout), needs, state)
                return {**result, "changed": sha256_of(folder / MANIFEST) != before}
        except (UserError, OSError) as error:
            raise UserError(explain(error)) from None

    def _collect(self, store: Store, collector: Collector, needs: dict[str, Step], state: dict[str, str]) -> None:
        for name in store.damaged:
            self._display.warning(f"{store.folder / name} was missing or damaged, and is fetched again if needed.")
        for notice in rule.notices:
            self._display.warning(notice)
        for kind, need in needs.items():
            if need["set"] not in store.manifest["sets"]:
                self._display.display(f"collecting: {need['set']}")
            if kind == "debs":  # for every host, since each lacks other dependencies
                store.add(need["set"], debs.collect(store, need, state, collector.timeout))
            elif need["set"] not in store.manifest["sets"]:
                fetch = {"installer": collector.installer, "wheels": collector.wheels}.get(kind, collector.conda)
                store.add(need["set"], fetch(need))


def _totals(manifest: Path) -> dict[str, Any]:
    if not manifest.exists():
        return {}
    sizes = [each["size"] for each in read_manifest(manifest)["files"].values()]
    return {"files": len(sizes), "bytes": sum(sizes), "sha256": sha256_of(manifest)}
