"""The controller side of the module rocm_collect."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..module_utils._base import fileio, networking
from ..module_utils._base.download import sha256_of
from ..module_utils._base.errors import UserError, explain
from ..module_utils._base.findings import blockers, describe
from ..module_utils._base.owned import rule
from ..module_utils._formats.bundle import MANIFEST, read_manifest
from ..plugin_utils._ansible.action import RocmAction, network
from ..plugin_utils._fleet.collect import debs, rpms
from ..plugin_utils._fleet.collect.python import Collector
from ..plugin_utils._fleet.collect.store import Store, opened
from ..plugin_utils._plan import planner
from ..plugin_utils._request.request import Request


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec({"totals": {"type": "bool", "default": False}})[1]
        settings = (request := self.request(task_vars)).settings
        folder = Path(settings.bundle_dir or os.path.abspath("rocm-bundle"))
        if options["totals"]:
            totals = _totals(folder / MANIFEST)
            noted = _note(folder, totals["sha256"]) if totals and not self._task.check_mode else {}
            return {"path": str(folder), **totals, **noted}
        request = _with_bundle(request, folder)
        plan = planner.plan(self.call("rocm_facts", request.query(), task_vars)["ansible_facts"]["rocm"], request)
        steps = [env.steps.collect for env in plan.envs]
        if causes := blockers(plan.findings) or [step.obstacle for step in steps if step.obstacle]:
            raise UserError(f"Nothing was collected for this host. {describe(causes)}")
        needs = [pair for step in steps for pair in step.needs.items() if plan.verdict == "ready"]
        result = {"path": str(folder), "sets": list(dict.fromkeys(need["set"] for _kind, need in needs))}
        if self._task.check_mode:
            return {**result, "changed": bool(needs)}

        state = self.call("packages_info", {}, task_vars)["files"] if "system" in dict(needs) else {}
        try:
            with (
                opened(folder, str(self.run_identity())) as store,
                networking.applied({**network(settings), "proxy": settings.proxy}),
            ):
                before = sha256_of(folder / MANIFEST)
                self._collect(
                    store,
                    Collector(
                        store, planner.catalog_for(settings)[0].downloads["miniforge"], settings.download_timeout
                    ),
                    needs,
                    state,
                )
                return {**result, "changed": sha256_of(folder / MANIFEST) != before}
        except (UserError, OSError) as error:
            raise UserError(explain(error)) from None

    def _collect(
        self, store: Store, collector: Collector, needs: Iterable[tuple[str, Mapping[str, Any]]], state: dict[str, str]
    ) -> None:
        for name in store.damaged:
            self._display.warning(f"{store.folder / name} was missing or damaged, and is fetched again if needed.")
        for notice in rule.notices:
            self._display.warning(notice)
        for kind, need in needs:
            if need["set"] not in store.manifest["sets"]:
                self._display.display(f"collecting: {need['set']}")
            if kind == "system":  # for every host, since each lacks other dependencies
                gather = {"debs": debs.collect, "rpms": rpms.collect}[need["kind"]]
                store.add(need["set"], gather(store, need, state, collector.timeout), need["packages"])
            elif need["set"] not in store.manifest["sets"]:
                fetch = {"installer": collector.installer, "wheels": collector.wheels, "apps": collector.applications}
                fetch |= dict.fromkeys(("packages", "audio"), collector.packages)
                try:
                    store.add(need["set"], fetch.get(kind, collector.conda)(need))
                except UserError as error:
                    if kind != "audio":  # without which setup goes on as well
                        raise
                    self._display.warning(f"With this bundle, torchaudio cannot load or save files. {error}")


def _with_bundle(request: Request, folder: Path) -> Request:
    """Return the request as setup will have it: some things come from elsewhere if there is a bundle."""
    envs = [replace(env, settings=replace(env.settings, bundle=str(folder))) for env in request.envs]
    return replace(request, envs=envs)


def _note(folder: Path, sha256: str) -> dict[str, Any]:
    """Write the checksum beside the bundle, as a setting. A file that holds anything else is left alone."""
    path, line = folder.with_name(f"{folder.name}.yml"), f'rocm_bundle_sha256: "{sha256}"\n'
    try:
        old = path.read_text("utf-8", "replace") if path.exists() else ""
        if old and not re.fullmatch(r'rocm_bundle_sha256: "[0-9a-f]{64}"\s*', old):
            return {}
        if old != line:
            fileio.replace(path, line.encode())
    except OSError:  # the checksum is shown as well
        return {}
    return {"checksum_path": str(path), "changed": old != line}


def _totals(manifest: Path) -> dict[str, Any]:
    if not manifest.exists():
        return {}
    sizes = [each["size"] for each in read_manifest(manifest)["files"].values()]
    return {"files": len(sizes), "bytes": sum(sizes), "sha256": sha256_of(manifest)}
