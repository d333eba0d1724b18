"""What uninstall is to remove: the environment that the settings name, or else everything."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from ...module_utils._formats.facts import Facts
from ...module_utils._formats.paths import for_owner
from ...module_utils._formats.wish_file import LOADER
from ...module_utils._observe.detect.files import UNITS
from ...module_utils._observe.detect.windows import to_linux
from ...module_utils._uninstall.wishes import REMOVAL, Wishes
from .._request.request import Request
from .env.app_files import at_boot
from .steps import UninstallStep
from .system import wishes

_CHOOSERS = ("env_name", "env_path", "windows_env_path")


def plan(facts: Facts, request: Request) -> UninstallStep:
    settings, side, everyone = request.settings, facts["windows"], request.settings.uninstall_all_users
    named = [] if request.has_all_envs else [name for name in _CHOOSERS if getattr(settings, name)]
    path = facts["env"]["path"] if named else None
    if named == ["windows_env_path"]:
        path = settings.windows_env_path
        path = to_linux(path, side["drives"], side["profile"]) if path and side else path
    name = settings.env_name if named and not settings.env_path else None
    own = [each for each in facts.get("units", ()) if everyone or each["user"] == facts["user"]["name"]]
    by_name = [each for each in own if os.path.basename(each["env"]) == name and facts["env"]["kind"] == "absent"]
    services = [each["name"] for each in own if not named or each["env"] == path or each in by_name]
    # The owner's own groups and the loader's file stay, so that removing one's own environment needs no root.
    asked = wishes.noted(facts, path) if path else []
    asked = [each for each in asked if each != LOADER and not each.startswith(f"{facts['user']['name']} in ")]
    unwanted = Wishes(path, (), asked) if path and asked else None
    changes = unwanted.compare(facts["record"].get("wishes", ())) if unwanted else []
    return UninstallStep(
        wishes=unwanted,
        taken_back=[each.subject for each in changes if each.kind == REMOVAL],
        path=path,
        name=name,
        with_packages=settings.uninstall_packages,
        services=services if facts["services"] is not None else [],
        files=[file for each in services if named for file in (at_boot(each), f"{UNITS}/{each}")],
        system=facts["record"]["system"] and not named,
        everyone=everyone,
        near=[facts["env"]["path"]],
        folders=[for_owner(each, facts["user"]) for each in settings.tools_folders],
        error=_refusal(request, named),
    )


def _refusal(request: Request, named: Sequence[str]) -> str | None:
    if named and request.settings.uninstall_all_users:
        null = json.dumps({f"rocm_{name}": None for name in named})
        cause = f"rocm_{named[0]} names one environment, and rocm_uninstall_all_users means all. Nothing was removed."
        return f"{cause} To remove all, add -e '{null}'"
    # As from -e rocm_env_name=$NOT_SET.
    unclear = [*(f"rocm_{name}" for name in _CHOOSERS if f"rocm_{name}" in request.unclear), *request.mistyped]
    advice = "Name an environment, or leave the setting out to remove everything."
    return f"{unclear[0]} is empty or misspelled, so nothing was removed. {advice}" if unclear and not named else None
