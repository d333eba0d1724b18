"""What the action plugins share: the user's request, and the way to a host's facts."""

from __future__ import annotations

import os
import socket
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ansible import constants, context
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.release import __version__ as ansible_version

from ...module_utils._base.errors import UserError
from ...module_utils._base.versions import numbers
from ...module_utils._formats.facts import Facts
from ...module_utils._formats.inspection import Inspection
from .._plan import planner
from .._plan.model import HostPlan, as_json
from .._plan.steps import TaskOptions
from .._report import replay
from .._request.files import certificates, on_controller
from .._request.problems import how_to_forget
from .._request.recall import Recalled, recall
from .._request.request import Edit, Request, parse
from .._request.settings import NAMES, Settings
from .._request.wording import for_user
from . import interpreter
from .identity import run_name
from .proxy import with_users_proxy

_DOWNLOADING = ("newer", "resolution", "release", "bundle")  # of the questions
_OLDEST_ANSIBLE = (2, 16)  # Ansible itself only warns about requires_ansible
_IMPLIED = "__rocm_implied"  # settings from the roles rocm_doctor and rocm_rollback, which keep to what is installed
_COMMAND = "__rocm_command"  # the launcher sets it
_EDIT = "__rocm_edit"  # and this, for add, remove and update
_SEEN = "_rocm_seen"  # a fact: the run that has gathered the others, and of which host
_CURRENT_ENV = "__rocm_current_env"  # the one of rocm_envs that setup or repair is working on
# These get all of a host's settings, so what the settings do not name is not wanted.
_WHOLE = ("setup", "plan", "report", "windows")
_WHOLE_ROLES = frozenset(f"gfxlab.rocm.rocm_{name}" for name in ("setup", "audit", "windows"))


class RocmAction(ActionBase):
    recalled = Recalled()  # for the latest request
    python = ""  # on the host, where it is not the one that Ansible has discovered

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            if numbers(ansible_version) < _OLDEST_ANSIBLE:
                advice = "Use the command of the package gfxlab-rocm, or: pipx install ansible-core"
                raise UserError(
                    f"gfxlab.rocm needs ansible-core 2.16 or later, and this is {ansible_version}. {advice}"
                )
            result = {**result, "changed": False, **self.act(task_vars or {})}
            if "rocm" in result.get("ansible_facts", ()):
                result["ansible_facts"] = {**result["ansible_facts"], _SEEN: self._stamp(task_vars or {})}
            return interpreter.using(self.python, result)
        except UserError as error:
            raise AnsibleActionFail(for_user(str(error))) from None
        except ModuleFailed as failure:
            return {**result, **failure.args[0], "failed": True}

    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def known_facts(self, task_vars: Mapping[str, Any]) -> Any:
        """Return the facts that this run has gathered of this host. Those from a fact cache may be long outdated."""
        facts = task_vars.get("ansible_facts", {})
        return facts.get("rocm") if facts.get(_SEEN) == self._stamp(task_vars) else None

    def other_host(self, task_vars: Mapping[str, Any]) -> str | None:
        """Return the host that the task is delegated to, unless that is its own."""
        other = self._templar.template(self._task.delegate_to)
        return str(other) if other and other != task_vars.get("inventory_hostname") else None

    def _stamp(self, task_vars: Mapping[str, Any]) -> str:
        return f"{run_name()} {self.other_host(task_vars) or task_vars.get('inventory_hostname')}"

    def request(self, task_vars: Mapping[str, Any]) -> Request:
        """Return the user's request, for an action that may change the host or a file. Refuse rocm_replay."""
        if self._variables(task_vars).get("rocm_replay"):
            raise UserError("rocm_replay describes another machine, so only plan and doctor can use it. Leave it out.")
        return self.request_or_replay(task_vars)[0]

    def request_or_replay(self, task_vars: Mapping[str, Any]) -> tuple[Request, replay.Saved | None]:
        variables, folders = self._variables(task_vars), search_path(task_vars)
        saved = replay.read(on_controller(str(path), folders)) if (path := variables.get("rocm_replay")) else None
        in_inventory = set(variables) - set(self._task.get_variable_manager().extra_vars)
        implied = self._templar.template(task_vars.get(_IMPLIED, {}))
        given = None if saved else self.given_to_launcher(task_vars)
        self.recalled = Recalled() if given is None else recall(given, str(task_vars[_COMMAND]))
        variables = saved.under(variables) if saved else {**variables, **self.recalled.variables}
        advice = {name: how_to_forget(name, self.recalled.option) for name in self.recalled.variables}
        origins: dict[str, Any] = {"in_inventory": in_inventory, "saved": advice}
        is_guest = not _is_ours(self._task.get_play().get_path())
        request = parse(variables, from_role=implied, **origins, is_guest=is_guest, read_files=True, folders=folders)
        request = replace(request, is_in_turn=bool(self._templar.template(task_vars.get(_CURRENT_ENV))))
        announced = (task_vars.get("rocm_run_result") or {}).get("start", {}).get("root_steps", ())
        request = replace(request, envs=[replace(env, announced=announced) for env in request.envs])
        roles = {task_vars.get("ansible_role_name"), *task_vars.get("ansible_parent_role_names", ())}
        playbook = "" if is_guest else Path(self._task.get_play().get_path()).stem
        request = request if playbook in _WHOLE or roles & _WHOLE_ROLES else request.only_adding()
        if edit := task_vars.get(_EDIT):
            request = request.only(replace(request.envs[0], edit=Edit(edit["verb"], tuple(map(str, edit["names"])))))
        is_skipped = "rocm_validate" in task_vars.get("ansible_skip_tags", ())
        return request.without_validation() if is_skipped else request, saved

    def given_to_launcher(self, task_vars: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return the settings from -e. Return None unless this is gfxlab without an inventory, which saves them."""
        if _COMMAND not in task_vars or task_vars["groups"]["all"]:
            return None
        extra = self._task.get_variable_manager().extra_vars
        return {name: self._templar.template(task_vars[name]) for name in extra if name in NAMES}

    def _variables(self, task_vars: Mapping[str, Any]) -> dict[str, Any]:
        """Return the settings. Other rocm_* and -e variables get the value None: they may be misspelled settings."""
        given = self._task.get_variable_manager().extra_vars
        names = (name for name in task_vars if name.startswith("rocm_") or name in given)
        variables = {name: self._templar.template(task_vars[name]) if name in NAMES else None for name in names}
        current = self._templar.template(task_vars.get(_CURRENT_ENV))
        return {**variables, "rocm_env_name": current} if current else variables

    def observed(self, request: Request, task_vars: dict[str, Any]) -> Facts:
        return cast(Facts, self.call("rocm_facts", request.query(), task_vars)["ansible_facts"]["rocm"])

    def planned(self, facts: Facts, request: Request, task_vars: dict[str, Any]) -> tuple[Facts, HostPlan]:
        """Plan. For its questions, ask the host in one call, add the answers to the facts, and plan again."""
        while True:
            plan = planner.plan(facts, request)
            asked = {key: {"module": name, "options": given} for env in plan.envs for key, name, given in env.questions}
            if not asked or plan.verdict == "skipped" or not facts["user"]["exists"]:
                return facts, plan
            options: dict[str, Any] = {"questions": asked, "user": facts["user"]["name"]}
            if any(each["module"] in _DOWNLOADING for each in asked.values()):
                settings = request.settings
                options["network"] = with_users_proxy(self, {**network(settings), "proxy": settings.proxy})
            answers = self.call("rocm_comparison_info", options, task_vars)["answers"]
            facts = {**facts, "answers": {**facts.get("answers", {}), **answers}}

    def inspect(
        self, request: Request, task_vars: dict[str, Any], *, search: bool = False, census: bool = False
    ) -> tuple[Facts, list[Inspection | None]]:
        """Return the host's facts, and an inspection of each environment."""
        first = {**request.query(), "search": search, "census": census}
        queries = [first, *(request.only(env).query() for env in request.envs[1:])]
        results = [self.call("rocm_inspection_info", query, task_vars) for query in queries]
        return results[0]["facts"], [each["inspection"] for each in results]

    def call(self, module: str, options: Mapping[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        arguments = {name: value for name, value in options.items() if value is not None}
        name = module if "." in module else f"gfxlab.rocm.{module}"
        task_vars = interpreter.using(self.python, task_vars)
        result: dict[str, Any] = self._execute_module(name, arguments, task_vars=task_vars)
        self._remove_tmp_path(self._connection._shell.tmpdir)
        if result.get("failed") and not self.python and self._finds_newer_python(result, task_vars):
            return self.call(module, options, task_vars)
        if result.get("failed"):
            raise ModuleFailed(result)
        return result

    def _finds_newer_python(self, failure: Mapping[str, Any], task_vars: dict[str, Any]) -> bool:
        """Switch to a newer Python if the module failed on one that is too old. Return whether we switched."""
        if not failure.keys() & {"module_stderr", "exception"}:
            return False
        given = self._templar.template(constants.config.get_config_value("INTERPRETER_PYTHON", variables=task_vars))
        is_given = not given.startswith("auto")
        current = (
            given if is_given else interpreter.discovered(failure) or interpreter.discovered(task_vars) or "python3"
        )
        found = interpreter.read(
            self._low_level_execute_command(interpreter.question(current), sudoable=False)["stdout"]
        )
        if not (found and found.is_too_old):
            return False
        if is_given or not found.newer:
            raise ModuleFailed({"msg": interpreter.advice(current, found, is_given=is_given)})
        self.python = found.newer
        return True

    def for_role(self, step: object, options: TaskOptions, settings: Settings) -> dict[str, Any]:
        """Return a step and the task options as plain data for a role. In check mode, turn async off.

        Check mode forbids async. ansible_check_mode would not tell, since it ignores the keyword check_mode.
        """
        dry_run, is_controller = bool(self._task.check_mode), self._connection.transport == "local"
        options = replace(options, dry_run=dry_run, is_controller=is_controller, network=network(settings))
        options = replace(options, run=run_name())
        data = {**as_json(replace(options, async_timeout=0) if dry_run else options), **as_json(step or {})}
        # The host was looked at as the play's become_user, so become: false on a task would act as somebody else.
        return {**data, "become": True} if self._task.become and self._task.become_user not in (None, "root") else data

    @staticmethod
    def tags(task_vars: Mapping[str, Any]) -> tuple[list[str], list[str]]:
        """Return the tags from --tags, and those from --skip-tags."""
        return list(task_vars.get("ansible_run_tags", ())), list(task_vars.get("ansible_skip_tags", ()))

    @staticmethod
    def run_identity() -> dict[str, Any]:
        """Return the host name, PID namespace and PID of ansible-playbook, the parent process of each task."""
        namespace = os.readlink("/proc/self/ns/pid") if os.path.exists("/proc/self/ns/pid") else ""
        return {"controller": f"{socket.gethostname()} {namespace}", "pid": os.getppid()}


def search_path(task_vars: Mapping[str, Any]) -> list[str]:
    """Return the folders to search for the user's files. Ansible alone would only look beside our playbooks."""
    playbooks = (
        os.path.dirname(os.path.abspath(each)) for each in context.CLIARGS.get("args", ()) if os.path.isfile(each)
    )
    folders = (folder for folder in (*task_vars.get("ansible_search_path", ()), *playbooks) if not _is_ours(folder))
    return [each for folder in folders for each in (os.path.join(folder, "files"), folder)]


def own_playbooks() -> list[str]:
    """Return the names of the playbooks on the command line, if all are ours."""
    given = context.CLIARGS.get("args", ())
    ours = [each for each in given if each.startswith("gfxlab.rocm.") or _is_ours(each)]
    return [Path(each.removeprefix("gfxlab.rocm.")).stem for each in ours if len(ours) == len(given)]


def _is_ours(path: str) -> bool:
    collection = Path(__file__).resolve().parents[3]
    return any(Path(path).resolve().is_relative_to(collection / name) for name in ("playbooks", "roles"))


def network(settings: Settings) -> dict[str, Any]:
    """Return the modules' network option. Leave out the proxy, since a registered step may be logged."""
    own = certificates(Path(settings.ca_file)) if settings.ca_file else ""
    return {"no_proxy": list(settings.no_proxy), "ca_certificate": own}


class ModuleFailed(Exception):
    """A module has failed. The argument is the module's result."""
