"""The settings that describe what is installed. Doctor judges a host by those, and repair keeps to them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils._base.versions import numbers, series, starts_with
from ...module_utils._catalog.catalog import ORIGINS, Catalog
from ...module_utils._catalog.rows import Release, WheelSet
from ...module_utils._formats.facts import Facts
from ...module_utils._formats.pins import same_version
from .._plan.env.locked import MARKS
from .._plan.planner import Decision, decide
from .._plan.system.conflicts import WSL_RUNTIME
from .._request.envs import FURTHER

_CHOICES = ("rocm_version", "rocm_torch_source", "rocm_torch_version")


def plan(facts: Facts, catalog: Catalog, given: Mapping[str, Any]) -> tuple[dict[str, Any], Decision]:
    """The implied settings, and the plan under them. A release that the user names is not guessed at."""
    env = facts["env"]
    where: dict[str, Any] = {"rocm_env_path": env["path"], "rocm_env_clone": None, FURTHER: []}
    for package, framework in MARKS.items():
        if package in env["packages"] and "torch" not in env["packages"]:
            where["rocm_framework"] = framework
    if env["kind"] in ("conda", "venv") and env["python_version"] and given.get("rocm_env_type") != "container":
        where["rocm_env_type"] = "existing"
    chosen = any(given.get(name) not in (None, "", "auto") for name in _CHOICES)
    for guess in () if chosen else _guesses(facts, catalog):
        decision = decide(facts, {**given, **where, **guess})
        if decision.plan["rocm_version"]:
            return {**where, **guess}, decision
    return where, decide(facts, {**given, **where})


def system_release(facts: Facts, catalog: Catalog) -> Release | None:
    packages = facts["apt"]["packages"] if facts["apt"] else {}
    core_sdks = [match[1] + ".0" for name in packages if (match := re.match(r"amdrocm([0-9]+\.[0-9]+)", name))]
    name = ".".join(map(str, numbers(packages.get("rocm-core", ""))[:3])) or max(core_sdks, key=numbers, default="")
    release = catalog.releases.get(name)
    return (
        catalog.releases[release.wsl_instead]
        if release and release.wsl_instead and WSL_RUNTIME in packages
        else release
    )


def wheel_sets(facts: Facts, catalog: Catalog, name: str) -> list[WheelSet]:
    """The builds in the catalog that the installed package of this name belongs to."""
    pin = f"{name}=={facts['env']['packages'].get(name)}"
    return [
        wheels
        for wheels in catalog.wheels.values()
        if wheels.origin in ORIGINS and any(same_version(pin, each) for each in wheels.pins)
    ]


def _guesses(facts: Facts, catalog: Catalog) -> Iterator[dict[str, str]]:
    """In WSL, wheels without a ROCm of their own have to follow the system's."""
    system, wheels = system_release(facts, catalog), list(_from_wheels(facts, catalog))
    if system and facts["wsl_kernel"] and "rocm-sdk-core" not in facts["env"]["packages"]:
        wheels = [guess for guess in wheels if starts_with(system.name, guess["rocm_version"])]
    yield from wheels
    if system:
        yield {"rocm_version": system.name}


def _from_wheels(facts: Facts, catalog: Catalog) -> Iterator[dict[str, str]]:
    """Where another torch has replaced the ROCm build, its companions still tell which it was."""
    packages = facts["env"]["packages"]
    for name in ("torch", "torchvision", "torchaudio"):
        for wheels in wheel_sets(facts, catalog, name):
            torch = series(wheels.pins[0].partition("==")[2])
            yield dict(zip(_CHOICES, (wheels.rocm, wheels.origin, torch), strict=True))
        if tag := re.search(r"\+rocm([0-9]+(\.[0-9]+)+)", packages.get(name, "")):
            if ".dev" in packages[name]:
                yield {"rocm_version": tag[1], "rocm_torch_source": "pytorch_nightly"}
            yield {"rocm_version": tag[1], "rocm_torch_version": series(packages.get("torch", ""))}
            yield {"rocm_version": tag[1]}
    if "rocm-sdk-core" in packages:
        yield {"rocm_version": packages["rocm-sdk-core"]}
