"""Which folder to build in on Windows: the environment itself, or a new version beside it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ....module_utils._formats.facts import Facts, WindowsEnvFacts, WindowsFacts, absent_env
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.detect.windows import to_linux
from ....module_utils._observe.env.versions import SUFFIX
from ..._request.settings import Settings
from ..context import Context
from ..model import Notes
from .versions import Target, removals, switch


def meant(facts: Facts, settings: Settings) -> str | None:
    """Return the Windows environment for freeze or rollback: the named one, or else ours if Linux has none."""
    if (windows := facts["windows"]) is None or settings.env_path or settings.env_name:
        return None
    if settings.windows_env_path:
        return to_linux(settings.windows_env_path, windows["drives"], windows["profile"])
    ours = [env["path"] for env in windows["envs"] if env["path"] in facts["record"]["prefixes"]]
    ours += [os.path.dirname(env["path"]).removesuffix(SUFFIX) for env in windows.get("versions", ())]
    return ours[0] if ours and facts["env"]["kind"] == "absent" else None


def beside(windows: WindowsFacts, path: str) -> list[WindowsEnvFacts]:
    return [env for env in windows.get("versions", ()) if os.path.dirname(env["path"]) == path + SUFFIX]


def choose(ctx: Context, windows: WindowsFacts, path: str, pins: Sequence[Pin], pythons: Sequence[str]) -> Target:
    """Choose the folder to build in: a new version only if another ROCm build is in a folder that setup made."""
    current = next((env for env in windows["envs"] if env["path"] == path), absent_env(path))
    in_place, others = Target(current, current), beside(windows, path)
    is_ours = path.casefold() in map(str.casefold, ctx.facts["record"].get("made", ()))
    if not (is_ours and ctx.settings.upgrade == "beside" and pins and "+rocm" in pins[0].version):
        return in_place

    def fits(packages: dict[str, str], python: str | None) -> bool:
        return python in (None, *pythons) and not pins[0].is_replaced_in(packages)

    # One that a rollback or a failure has left is taken up again, with what it has downloaded.
    usable = [env for env in others if env["kind"] != "other" and fits(env["packages"], env["python_version"])]
    usable.sort(key=lambda env: "torch" in env["packages"], reverse=True)
    if current["kind"] == "absent":
        is_upgrade = bool(usable)  # a switch was cut short
    else:
        is_rocm = "+rocm" in current["packages"].get("torch", "")
        is_upgrade = is_rocm and not fits(current["packages"], current["python_version"])
    if not is_upgrade:
        return in_place
    number = max((int(os.path.basename(env["path"])) for env in others), default=0) + 1
    env = usable[0] if usable else absent_env(f"{path}{SUFFIX}/{number}")
    return Target(env, current, os.path.basename(env["path"]), is_upgrade=True)


def finish(ctx: Context, windows: WindowsFacts, target: Target) -> Notes:
    if not target.is_upgrade:
        return
    path, new = target.current["path"], target.env["path"]
    yield switch(ctx, path, new, f"move it to {path}; the old one stays for a rollback")
    yield from removals([env for env in beside(windows, path) if env["path"] != new], ctx.settings.keep_versions)
