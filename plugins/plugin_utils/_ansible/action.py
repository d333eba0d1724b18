"""What the action plugins share: the user's settings, and the way to a host's facts."""

from __future__ import annotations

import os
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.release import __version__ as ansible_version

from ...module_utils._base.errors import UserError
from ...module_utils._base.versions import numbers
from .._report import replay
from .._request import envs
from .._request.files import on_controller, with_files
from .._request.settings import NAMES, PATHS, read

_OLDEST_ANSIBLE = (2, 16)  # Ansible itself only warns about requires_ansible
_IMPLIED = "__rocm_implied"  # set by the role rocm_doctor, so that a repair keeps to what is installed
_TURN = "__rocm_setup_env"  # the one of rocm_envs that setup is working on


class RocmAction(ActionBase):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        try:
            if numbers(ansible_version) < _OLDEST_ANSIBLE:
                advice = "Use ./run from a clone, which brings its own, or: pipx install ansible-core"
                raise UserError(
                    f"gfxlab.rocm needs ansible-core 2.16 or later, and this is {ansible_version}. {advice}"
                )
            return {**result, "changed": False, **self.act(task_vars or {})}
        except UserError as error:
            raise AnsibleActionFail(str(error)) from None
        except ModuleFailed as failure:
            return {**result, **failure.args[0], "failed": True}

    def act(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def given(self, task_vars: Mapping[str, Any]) -> dict[str, Any]:
        """Other rocm_* variables are passed by name only: they may be misspelt settings, or the user's own business."""
        given = {
            name: self._templar.template(task_vars[name]) if name in NAMES else None
            for name in task_vars
            if name.startswith("rocm_")
        }
        for name in PATHS:
            if isinstance(path := given.get(name), str) and path:
                given[name] = str(on_controller(path))
        if _TURN in task_vars:
            given["rocm_env_name"] = self._templar.template(task_vars[_TURN])
        given = with_files(envs.expand(given))
        given[envs.FURTHER] = [with_files(each) for each in given.get(envs.FURTHER, ())]
        return {**given, **self._templar.template(task_vars.get(_IMPLIED, {}))}

    def replay(self, given: Mapping[str, Any], *, may_change_host: bool) -> replay.Saved | None:
        if given.get("rocm_replay") in (None, ""):
            return None
        if may_change_host:
            raise UserError("rocm_replay describes another machine, so it serves only plan and doctor. Leave it out.")
        return replay.read(Path(str(given["rocm_replay"])))

    def call(self, module: str, options: Mapping[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        arguments = {name: value for name, value in options.items() if value is not None}
        result: dict[str, Any] = self._execute_module(f"gfxlab.rocm.{module}", arguments, task_vars=task_vars)
        self._remove_tmp_path(self._connection._shell.tmpdir)
        if result.get("failed"):
            raise ModuleFailed(result)
        return result

    def manner(self, given: Mapping[str, Any], patience: int) -> dict[str, Any]:
        """Long tasks run with async, for its sign of life, and check mode forbids that.

        ansible_check_mode would not tell: it ignores the keyword check_mode.
        """
        dry_run, is_controller = bool(self._task.check_mode), self._connection.transport == "local"
        how = {"dry_run": dry_run, "async": 0 if dry_run else patience, "is_controller": is_controller}
        return {**how, "network": network(given)}

    @staticmethod
    def run_identity() -> dict[str, Any]:
        """Tasks run in children of ansible-playbook. Its number means something only in its own namespace."""
        namespace = os.readlink("/proc/self/ns/pid") if os.path.exists("/proc/self/ns/pid") else ""
        return {"controller": f"{socket.gethostname()} {namespace}", "pid": os.getppid()}


def network(given: Mapping[str, Any]) -> dict[str, Any]:
    """The modules' option, less the proxy: a step is registered, and so may be logged."""
    settings, _ = read(given)
    try:
        text = Path(settings.ca_file).read_text("utf-8-sig", "replace") if settings.ca_file else ""
    except OSError as error:
        raise UserError(f"rocm_ca_file cannot be read: {error}. Name a file on the controller.") from None
    certificates = re.findall(r"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", text, re.DOTALL)
    if settings.ca_file and not certificates:
        raise UserError(f"{settings.ca_file} holds no PEM certificate. Convert it with openssl x509 -inform der.")
    return {"no_proxy": list(settings.no_proxy), "ca_certificate": "".join(f"{each}\n" for each in certificates)}


class ModuleFailed(Exception):
    """Carries the module's result."""
