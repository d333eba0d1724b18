"""What uninstall is to remove: the environment that the settings name, or else everything."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...module_utils._observe.detect.windows import to_linux
from .._request import envs
from .context import Context, Step

_CHOOSERS = ("rocm_env_name", "rocm_env_path", "rocm_windows_env_path")


def plan(ctx: Context, env: Step, given: Mapping[str, Any]) -> Step:
    settings, windows = ctx.settings, ctx.facts["windows"]
    named = [] if given.get(envs.IS_FIRST) else [name for name in _CHOOSERS if given.get(name) is not None]
    path = env["path"] if named else None
    if named == ["rocm_windows_env_path"]:
        path = settings.windows_env_path
        path = to_linux(path, windows["drives"], windows["profile"]) if path and windows else path
    empty = [name for name in named if not str(given[name]).strip()]  # as from -e rocm_env_name=$NOT_SET
    return {
        **ctx.as_user,
        "path": path,
        "name": settings.env_name if named and not settings.env_path else None,
        "system": ctx.facts["record"]["system"] and not named,
        "error": f"{empty[0]} is empty, so nothing was removed. Name an environment, or leave the setting out to "
        "remove everything."
        if empty
        else None,
    }
