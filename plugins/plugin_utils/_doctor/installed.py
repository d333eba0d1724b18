"""The settings that describe what is installed. Doctor judges a host by those, and repair keeps to them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...module_utils._base.versions import series, starts_with
from ...module_utils._catalog.catalog import ORIGINS, Catalog
from ...module_utils._catalog.rows import WheelSet
from ...module_utils._formats.facts import EnvFacts, Facts, WindowsEnvFacts, completed
from ...module_utils._formats.pins import same_version
from ...module_utils._probe.runner import FRAMEWORKS
from .._plan import planner
from .._plan.model import HostPlan
from .._plan.system.conflicts import system_release
from .._request.request import EnvRequest, Origin, Request
from .._request.settings import Settings

_CHOICES = ("version", "torch_source", "torch_version")
_HOST_SETTINGS = ("windows_", "validate_", "catalog_", "gfx_", "mirror_", "check_disk")
_KIT_SETTINGS = ("variables", "visible_devices", "max_split_size_mb", "experimental_flash_attention", "env_guard")
_ROCM_TAG = re.compile(r"\+rocm([0-9]+(\.[0-9]+)+)")


def as_installed(facts: Facts, catalog: Catalog, request: Request) -> tuple[dict[str, Any], Request, HostPlan]:
    """Return the settings that describe one installed environment, the request with them, and its plan.

    Do not guess the release if the user or a lock file names one.
    """
    found, env = facts["env"], request.envs[0]
    where: dict[str, Any] = {"env_path": found["path"], "env_clone": None}
    if names := [name for name, each in FRAMEWORKS.items() if each.package in found["packages"]]:
        where |= {} if "pytorch" in names else {"framework": names[-1]}
    if found["kind"] in ("conda", "venv") and found["python_version"] and env.settings.env_type != "container":
        where["env_type"] = "existing"
    env = env.with_values(Origin.ROLE, **where)
    for guess in () if env.settings.lock or any(map(env.is_given, _CHOICES)) else _guesses(facts, catalog):
        trial = request.only(env.with_values(Origin.INSTALLED, **guess))
        if (plan := planner.plan(facts, trial)).envs[0].rocm_version:
            return {**where, **guess}, trial, plan
    return where, request.only(env), planner.plan(facts, request.only(env))


def with_windows(facts: Facts, request: Request) -> Request:
    """Add the Windows environments in use to the request. If Linux has no build, they replace those of Linux."""
    has_linux = any(has_build(planner.facts_for(facts, request, env)["env"]) for env in request.envs)
    side, first = completed(facts)["windows"], request.envs[0]
    envs, catalog = [], planner.catalog_for(request.settings)[0]
    for found in each_once(side["envs"] if side else []):
        if main_content(found) and (not has_linux or found["path"] in facts["record"]["prefixes"]):
            tag = _ROCM_TAG.search(torch := found["packages"].get("torch", ""))
            # The settings of the Linux side say nothing about it.
            kept = {name: value for name, value in vars(first.settings).items() if name.startswith(_HOST_SETTINGS)}
            env = first if not has_linux else EnvRequest(Settings(**kept), {}, first.problems)
            values: dict[str, Any] = {"version": tag[1]} if tag else {}
            if any(row.windows_pythons and row.pins[0] == f"torch=={torch}" for row in catalog.wheels.values()):
                values |= {} if env.is_given("version") else {"torch_version": series(torch)}
            if (kit := found.get("kit")) and kit["check"] and not any(map(env.is_given, _KIT_SETTINGS)):
                values |= {"variables": kit["variables"], "env_guard": kit["guard"]}
            own = {"windows_env_path": found["path"], "env_name": f"{os.path.basename(found['path'])} (Windows)"}
            env = replace(env, side="windows").with_values(Origin.INSTALLED, **values)
            envs.append(
                env.with_values(Origin.ROLE, **own, framework="pytorch" if torch else "none", torch_build="rocm")
            )
    return replace(request, envs=[*request.envs, *envs] if has_linux or not envs else envs)


def main_content(env: EnvFacts) -> str:
    """Return the version of the environment's torch, or else the titles of its applications."""
    apps = env["kit"]["expected"].get("apps") if "kit" in env else None
    titles = [str(each.get("title")) for each in apps if isinstance(each, dict)] if isinstance(apps, list) else []
    return env["packages"].get("torch") or ", ".join(titles)


def each_once(envs: list[WindowsEnvFacts]) -> list[WindowsEnvFacts]:
    """Remove duplicate environments, ignoring letter case as Windows does. Keep the first, recorded spelling."""
    keys = [os.path.normpath(env["path"]).lower() for env in envs]
    return [env for place, env in enumerate(envs) if keys.index(keys[place]) == place]


def has_build(env: EnvFacts) -> bool:
    return any(each.package in env["packages"] for each in FRAMEWORKS.values())


def wheel_sets(facts: Facts, catalog: Catalog, name: str) -> list[WheelSet]:
    """Return the builds in the catalog that contain the installed version of this package."""
    pin = f"{name}=={facts['env']['packages'].get(name)}"
    return [
        wheels
        for wheels in catalog.wheels.values()
        if wheels.origin in ORIGINS and any(same_version(pin, each) for each in wheels.pins)
    ]


def _guesses(facts: Facts, catalog: Catalog) -> Iterator[dict[str, str]]:
    """Yield settings that may describe what is installed. In WSL, wheels without ROCm must match the system's."""
    system, wheels = system_release(facts, catalog), list(_from_wheels(facts, catalog))
    if system and facts["wsl_kernel"] and "rocm-sdk-core" not in facts["env"]["packages"]:
        wheels = [guess for guess in wheels if starts_with(system.name, guess["version"])]
    yield from wheels
    if system:
        yield {"version": system.name}


def _from_wheels(facts: Facts, catalog: Catalog) -> Iterator[dict[str, str]]:
    """Yield settings guessed from the wheels. If torch was replaced, torchvision or torchaudio shows the build."""
    packages = facts["env"]["packages"]
    for name in ("torch", "torchvision", "torchaudio"):
        for wheels in wheel_sets(facts, catalog, name):
            torch = series(wheels.pins[0].partition("==")[2])
            yield dict(zip(_CHOICES, (wheels.rocm, wheels.origin, torch), strict=True))
        if tag := _ROCM_TAG.search(packages.get(name, "")):
            if ".dev" in packages[name]:
                yield {"version": tag[1], "torch_source": "pytorch_nightly"}
            yield {"version": tag[1], "torch_version": series(packages.get("torch", ""))}
            yield {"version": tag[1]}
    if "rocm-sdk-core" in packages:
        yield {"version": packages["rocm-sdk-core"]}
