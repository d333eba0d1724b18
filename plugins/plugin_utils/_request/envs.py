"""Several environments on one host. Each is planned by itself, from the host's settings and its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import UserError
from .values import MAPPING, Refused

FURTHER = "further"  # in the settings of the first environment, those of the others
IS_FIRST = "is_first"  # there too: rocm_env_name is then not the user's choice of one environment
_OWN = """
version torch_build torch_source torch_version python_version framework env_type env_path env_clone env_guard lock
pip_packages pip_requirements conda_packages visible_devices max_split_size_mb experimental_flash_attention variables
tools_jupyter tools_vscode_folders tools_folders validate_enabled validate_deep upgrade
""".split()
_FIRST_ONLY = ("rocm_tools_shell_files", "rocm_tools_vscode_folders")  # each can name only one environment


def expand(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of the environment that rocm_env_name picks, or of the first with those of the others."""
    if not given.get("rocm_envs"):
        return dict(given)
    try:
        envs = _entries(given)
    except UserError as error:
        return {**given, "rocm_envs": Refused.of("...", str(error))}
    common = {name: value for name, value in given.items() if name != "rocm_envs"}
    later = {name: value for name, value in common.items() if name not in _FIRST_ONLY}
    each = {
        name: {**(later if number else common), **own, "rocm_env_name": name}
        for number, (name, own) in enumerate(envs.items())
    }
    if given.get("rocm_env_name"):
        return each[str(given["rocm_env_name"])]
    first, *further = each.values()
    return {**first, FURTHER: further, IS_FIRST: True}


def _entries(given: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    if isinstance(given["rocm_envs"], Refused):
        raise UserError(given["rocm_envs"].reason)
    envs = {str(name): own or {} for name, own in MAPPING.read(given["rocm_envs"]).items()}
    for name, own in envs.items():
        if not isinstance(own, Mapping):
            raise UserError(f"Give {name} a mapping of settings, such as rocm_python_version.")
        if foreign := [key for key in own if not str(key).startswith("rocm_") or key[5:] not in _OWN]:
            raise UserError(f"{name} has {foreign[0]}. An environment may have: rocm_{', rocm_'.join(_OWN)}.")
    if given.get("rocm_env_path"):
        raise UserError("Move rocm_env_path into the environment that it is meant for.")
    if not envs or str(given.get("rocm_env_name") or next(iter(envs))) not in envs:
        raise UserError(f"rocm_env_name must be one of its names: {', '.join(envs)}.")
    return envs
