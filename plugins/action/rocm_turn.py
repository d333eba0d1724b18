"""The controller side of the module rocm_turn. It gathers what each event needs; the class Turn decides."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..module_utils._base.errors import UserError
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._fleet.turn import Turn
from ..plugin_utils._plan import parts, planner
from ..plugin_utils._plan.model import as_json

# From gfxlab: what it can ask the user for ("root", "cpu"), and the "file" in which setup says what it needs.
_ASKING = "__rocm_asking"


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        spec = {"event": {"type": "str", "required": True}, "details": {"type": "raw"}}
        options, facts = self.validate_argument_spec(spec)[1], task_vars.get("ansible_facts", {})
        turn, details = Turn.read(task_vars.get("rocm_run_result") or {}), options["details"]
        plan, dry_run, hosts = facts.get("rocm_plan", {}), bool(self._task.check_mode), task_vars["hostvars"]
        events: dict[str, Callable[[], Turn]] = {
            "planned": lambda: self._planned(task_vars),
            "after_canaries": lambda: turn.after_canaries(
                {name: hosts[name].get("rocm_run_result", {}).get("outcome") for name in details}
            ),
            "claimed": lambda: turn.claimed(details),
            "asked_servers": lambda: turn.asked_servers(details),
            "began": lambda: turn.began(
                plan, had_env=bool(facts["rocm"]["env"].get("kit", {}).get("check")), dry_run=dry_run
            ),
            "passed": lambda: turn.passed(plan),
            "finished": lambda: turn.finished(plan, dry_run=dry_run),
            "failed": lambda: turn.failed(details),
            "took_back": lambda: self._took_back(turn, details, task_vars),
            "went_back": lambda: turn.went_back(details),
            "own_task_failed": lambda: turn.own_task_failed(details),
            "undid": lambda: turn.undid(details),
            "ended": lambda: self._ended(turn, plan.get("verdict", ""), task_vars),
        }
        turn = events[options["event"]]()
        return {
            **as_json(turn),
            "changed": options["event"] == "planned" and turn.next == "check" and bool(turn.changes),
        }

    def _planned(self, task_vars: dict[str, Any]) -> Turn:
        request, facts, tags = self.request(task_vars), task_vars["ansible_facts"], self.tags(task_vars)
        plan, public, settings = planner.plan(facts["rocm"], request), facts["rocm_plan"], request.settings
        dry_run = bool(self._task.check_mode)
        only_tells = dry_run and not (self._task.diff or parts.narrowed(public, *tags))
        is_busy = settings.when_busy != "proceed" and any(each["id"] == "host_busy" for each in public["findings"])
        has_own_steps = settings.tasks_before or settings.tasks_after or settings.guard_as_root
        turn = Turn.planned(
            public,
            parts.carried_out(plan, *tags),
            needs_claim=bool(
                (plan.actions and not only_tells) or is_busy or facts["rocm"]["is_claimed"] or has_own_steps
            ),
            validates=any(env.steps.validate.enabled for env in plan.envs) and "rocm_validate" in public["roles"],
            dry_run=dry_run,
        )
        for_root = [step for step in public["root_steps"] if turn.next == "apply" or step not in public["actions"]]
        for_root += ["see the jobs of all users"] if turn.next == "apply" and settings.guard_as_root else []
        asking = task_vars.get(_ASKING, {})
        needs = {"root": for_root, "cpu": public["verdict"] == "skipped"}
        if needs := {name: need for name, need in needs.items() if need and asking.get(name)}:
            Path(asking["file"]).write_text(json.dumps(needs))
            return Turn(is_asking=True)
        is_among_others = len(task_vars["ansible_play_hosts_all"]) > 1 and not task_vars["ansible_verbosity"]
        return turn.shortened(public, has_named_envs=bool(settings.envs), is_among_others=is_among_others)

    def _took_back(self, turn: Turn, undone: list[dict[str, Any]], task_vars: dict[str, Any]) -> Turn:
        """Plan again, to see what a failed run has done. The facts stay those of the failure, for its report."""
        request = self.request(task_vars)
        plan = self.planned(self.observed(request, task_vars), request, task_vars)[1]
        failed = task_vars["ansible_facts"]["rocm_plan"]["env_name"]
        env = next((env for env in plan.envs if env.name == failed), plan.envs[0])
        step = self.for_role(env.steps.validate, env.options, request.settings)
        return turn.took_back([line for each in undone for line in each["lines"]], plan, step)

    def _ended(self, turn: Turn, verdict: str, task_vars: dict[str, Any]) -> Turn:
        """Fail a host that has failed. Without an inventory, so does a job that is not done: && must be safe."""
        diagnosis = (task_vars.get("rocm_doctor_result") or {}).get("diagnosis", {})
        must_be_done = not (task_vars["groups"]["all"] or self._task.check_mode)
        if message := turn.error(verdict, diagnosis, must_be_done=must_be_done):
            raise UserError(message)
        return turn
