"""The real sizes of an environment's downloads, where the wheel cache or a lock knows them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ....module_utils._base.versions import series
from ....module_utils._formats.cache import SHORT, RequestSizes, request_key
from ..context import Context
from ..model import Action, EnvPlan

_LINKS_GB = 0.1  # folders, bytecode and the few files that are copied


def sized(ctx: Context, env: EnvPlan, actions: Sequence[Action]) -> list[Action]:
    """Return the actions with their real sizes. ``download_gb`` is 0 only if no server needs to be asked."""
    if env.env is None or env.steps.windows:
        return list(actions)
    steps, build, requests = env.steps, env.steps.pytorch.build, ctx.facts["cache"]["requests"]
    python, general = series(env.env.python_version), steps.pytorch.general_index_url
    wheels = [each for each in (build.wheels, build.sdk, *build.installs) if each]
    call, channels = steps.conda.conda, steps.pytorch.channels
    keys = {"create": [request_key(call.packages, *call.channels)] if call else []}
    of_conda = keys["create"] if call and call.locked else [request_key(build.conda_present, *channels)]
    keys["build"] = [request_key(each.requirements, each.index_url or general, python) for each in wheels]
    keys["build"] += of_conda if build.conda_present else []
    keys["packages"] = [request_key(steps.pytorch.audio.conda, *channels)]
    if not any(each.url for each in steps.apps.files):
        keys["app"] = [request_key(each.requirements, general, python) for each in steps.packages.pip]

    def real(action: Action) -> Action:
        if action.download_gb and (own := keys.get(action.kind)) and all(key in requests for key in own):
            return _of_cache(ctx, action, [requests[key] for key in own])
        return _of_lock(ctx, action) if action.kind == "build" and wheels else action

    return list(map(real, actions))


def _of_cache(ctx: Context, action: Action, known: Sequence[RequestSizes]) -> Action:
    action = replace(action, download_gb=_gigabytes(sum(each["missing"] for each in known)))
    if not all(each["unpacked"] for each in known):
        return action
    is_linked = ctx.facts["disks"]["env"]["mount"] == ctx.facts["disks"]["home"]["mount"]
    return replace(action, disk_gb=_LINKS_GB if is_linked else _gigabytes(sum(each["unpacked"] for each in known)))


def _of_lock(ctx: Context, action: Action) -> Action:
    """Return the action with the download size of all the lock's pip packages that the cache lacks."""
    entries = [entry for entry in ctx.settings.lock["pip"] if entry["name"] != "pip"] if ctx.settings.lock else []
    if not any("size" in entry and "+" in entry["version"] for entry in entries):
        return action
    held = set(ctx.facts["cache"]["checksums"].split())
    lacking = (entry.get("size", 1) for entry in entries if entry.get("sha256", "")[:SHORT] not in held)
    return replace(action, download_gb=_gigabytes(sum(lacking)))


def _gigabytes(size: int) -> float:
    return math.ceil(size / 1e7) / 100
