"""The controller side of the module rocm_plan."""

from __future__ import annotations

from typing import Any

from ansible.utils.display import Display

from ..module_utils._base.errors import UserError
from ..module_utils._base.findings import describe
from ..plugin_utils._ansible.action import RocmAction
from ..plugin_utils._plan import parts, planner
from ..plugin_utils._plan.model import as_json
from ..plugin_utils._request.settings import ROLES

_ON_WINDOWS = "__rocm_on_windows"  # rocm_windows sets it for the roles that it shares with setup
_HAVE_RUN = "_rocm_roles_run"  # a fact: the roles whose work the other facts do not show yet


class ActionModule(RocmAction):
    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        options = self.validate_argument_spec(
            {
                "role": {"type": "str", "choices": list(ROLES)},
                "refresh": {"type": "bool", "default": False},
                "windows": {"type": "bool", "default": False},
                "if_missing": {"type": "bool", "default": False},
                "for_setup": {"type": "bool", "default": False},
            }
        )[1]
        is_in_role = options["role"] or str(task_vars.get("ansible_role_name")).startswith("gfxlab.rocm.")
        if is_in_role and (other := self.other_host(task_vars)):
            raise UserError(
                f"The roles of gfxlab.rocm cannot be delegated: the settings and facts are not those of {other}.",
                f"Run them in a play with hosts: {other}",
            )
        if options["if_missing"] and self.known_facts(task_vars) and "rocm_plan" in task_vars["ansible_facts"]:
            return {}
        role = "windows" if options["windows"] else options["role"]
        parents = task_vars.get("ansible_parent_role_names", ())
        request, saved = (
            (self.request(task_vars), None) if role or options["for_setup"] else self.request_or_replay(task_vars)
        )
        is_tuning = "gfxlab.rocm.rocm_tune" in (task_vars.get("ansible_role_name"), *parents)
        if options["windows"] or task_vars.get(_ON_WINDOWS) or (is_tuning and request.settings.windows_env_path):
            request = request.on_windows()
        known = self.known_facts(task_vars)
        is_new = bool(saved or options["refresh"] or not known or known.get("query") != request.query())
        facts = saved.facts if saved else self.observed(request, task_vars) if is_new else known
        if saved or role in ("guard", "rollback", "uninstall"):  # these do not depend on the answers
            plan = planner.plan(facts, request)
        else:
            facts, plan = self.planned(facts, request, task_vars)
        tags = self.tags(task_vars)
        is_alone = not any(name.startswith("gfxlab.rocm.") for name in parents)
        is_partial = bool(parts.narrowed(public := plan.public(), *tags))
        is_fresh = not known or (is_new and not self._task.check_mode)
        have_run = [] if is_fresh else task_vars["ansible_facts"].get(_HAVE_RUN, [])
        excused = [*have_run, *_coming_later(role, task_vars)]
        may_lack = role and (is_alone or is_partial)
        if may_lack and not is_new and parts.lacking(role, plan.envs[0], excused):
            fresh = self.observed(request, task_vars)  # the play may have done it
            if fresh["user"]["home_readable"]:
                facts, plan = self.planned(fresh, request, task_vars)
                public = plan.public()
        public |= parts.narrowed(public, *tags)
        public |= {"remembered": as_json(self.recalled.rows)} if self.recalled.rows else {}
        new = {"rocm_plan": public, _HAVE_RUN: sorted({*have_run, *filter(None, [role])})}
        if role and is_alone and public["env"]:
            earlier = task_vars["ansible_facts"].get("rocm_plans", {}) if known else {}
            new["rocm_plans"] = {**earlier, public["env"]["path"]: public}
        result: dict[str, Any] = {"ansible_facts": new if facts is known else {**new, "rocm": facts}}
        if not role:
            return result
        if role != "windows" and (blockers := plan.blockers_for(role)):
            raise UserError(describe(blockers))
        if may_lack and (blockers := parts.lacking(role, plan.envs[0], excused)):
            raise UserError(describe(blockers))
        for text in parts.warnings(role, plan) if is_alone and role != "windows" else ():
            Display().warning(f"{task_vars['inventory_hostname']}: {text}")
        if role == "validate":
            result["not_validated"] = parts.not_validated(plan, is_enabled=request.settings.validate_enabled)
        if role == "rollback":  # a lone environment needs no name
            steps = {env.name if plan.envs[1:] else "": env.steps.rollback for env in plan.envs}
            result["envs"] = [{"name": name, "path": each.windows_path or each.path} for name, each in steps.items()]
        return {**result, "step": self.for_role(plan.step(role), plan.envs[0].options, request.settings)}


def _coming_later(role: str, task_vars: dict[str, Any]) -> list[str]:
    """Return ["runtime"] if the play lists that role after this one: the system packages may be installed later."""
    listed = [name.removeprefix("gfxlab.rocm.rocm_") for name in task_vars.get("ansible_play_role_names", ())]
    return ["runtime"] if role in listed and "runtime" in listed[listed.index(role) :] else []
