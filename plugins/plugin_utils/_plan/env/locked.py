"""Build an environment from a lock file, or as a clone, which is from the lock of another environment."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.versions import series
from ....module_utils._catalog.rows import WheelSet
from ....module_utils._formats import parts
from ....module_utils._formats.lock import Lock
from ....module_utils._formats.pins import same_version
from ....module_utils._probe.runner import FRAMEWORKS
from ..._request.request import Origin, settings_of_lock
from ..context import Context
from ..model import Environment, Notes, Planning, Stop, Torch

_ROLES = ("conda", "pytorch", "packages")
_OPTIONAL_SDK = ("rocm-sdk-devel", "rocm-profiler")
_PACKAGES = {each.package for each in FRAMEWORKS.values()}


def adopt(ctx: Context) -> Planning[Context]:
    """Return the context with the lock file or the clone's lock, and with the settings that the lock implies."""
    if (lock := ctx.settings.lock or (yield from _of_clone(ctx))) is None:
        return ctx
    implied = {**settings_of_lock(lock), **_build(ctx, lock)}
    if ctx.request.is_given("version") and series(ctx.settings.version) != series(implied.get("version", "")):
        implied.pop("torch_version", None)  # so that the refusal is about the lock
    if local := [name for name in lock["local"] if not _comes_with_build(lock, name)]:
        summary = "Some packages came from a folder or a file of their own, and are not reproduced."
        yield warning("lock_incomplete", summary, evidence=listed(local), remedy="Install them by hand.")
    return replace(ctx, lock=lock, request=ctx.request.with_values(Origin.LOCK, **implied))


def _of_clone(ctx: Context) -> Planning[Lock | None]:
    """Return the lock to build a clone from. An existing clone keeps its packages and only gets the missing ones."""
    if not ctx.settings.env_clone:
        return None
    locks = {each["asked"]: each["lock"] for each in ctx.facts["locks"]}
    source, own = locks.get(ctx.settings.env_clone), locks.get(ctx.request.path)
    if source is None and own is None:
        summary, remedy = "There is no environment to clone.", "Give its folder, as conda env list shows it."
        yield Stop(blocker("env_missing", summary, evidence=ctx.settings.env_clone, remedy=remedy), _ROLES)
    if source is None or own is None:
        return source or own
    has = {entry["name"] for entry in own["pip"]}
    is_built = has & _PACKAGES or any(entry["name"] == "pytorch" for entry in own["conda"])
    missing = [entry for entry in source["pip"] if entry["name"] not in has]
    return {**own, "pip": [*own["pip"], *missing]} if is_built else source


def _build(ctx: Context, lock: Lock) -> dict[str, Any]:
    versions = {entry["name"]: entry["version"] for entry in lock["pip"]}
    for name in (each.package for each in FRAMEWORKS.values()):
        if not (tag := re.search(r"\+rocm([0-9]+(\.[0-9]+)+)", versions.get(name, ""))):
            continue
        if name != "torch":
            return {"version": tag[1]}
        for wheels in ctx.catalog.wheels.values():
            if wheels.origin != "image" and same_version(wheels.pins[0], f"torch=={versions[name]}"):
                return {"version": wheels.rocm, "torch_source": wheels.origin, "torch_version": series(versions[name])}
        return {"version": tag[1], **({"torch_source": "pytorch_nightly"} if ".dev" in versions[name] else {})}
    is_cpu = versions.get("torch", "").endswith("+cpu") or any(entry["name"] == "pytorch" for entry in lock["conda"])
    return {"torch_build": "cpu"} if is_cpu else {}


def version_of(ctx: Context, name: str) -> str | None:
    return next((entry["version"] for entry in ctx.lock["pip"] if entry["name"] == name), None) if ctx.lock else None


def pip_lines(lock: Lock) -> list[str]:
    return [
        f"{entry['name']} @ {entry['url']}" if entry["url"] else f"{entry['name']}=={entry['version']}"
        for entry in lock["pip"]
        if not _comes_with_build(lock, entry["name"])
    ]


def sdk_pins(ctx: Context, wheels: WheelSet) -> list[str]:
    """Return pins for the optional parts of ROCm that the lock has. Only torch's index offers them."""
    return [f"{name}=={wheels.rocm}" for name in _OPTIONAL_SDK if wheels.device_packs and version_of(ctx, name)]


def _comes_with_build(lock: Lock, name: str) -> bool:
    """Tell whether the build chooses a package, not the lock. That is so for GPU kernels, ROCm and Triton."""
    builds = {entry["name"] for entry in lock["pip"] if parts.is_rocm_build(entry["version"])}
    is_sdk = name in ("rocm", "rocm-sdk-core", "rocm-sdk-libraries") and bool(builds & _PACKAGES)
    return bool(parts.kernels_in(name)) or is_sdk or (name in (*parts.TRITONS, *_OPTIONAL_SDK) and "torch" in builds)


def check(ctx: Context, env: Environment, torch: Torch | None) -> Notes:
    if ctx.lock is None:
        return
    wanted, planned = version_of(ctx, "torch"), torch.version if torch and torch.build in ("rocm", "cpu") else None
    is_from_windows, on_windows = any(entry["name"] == "vc" for entry in ctx.lock["conda"]), bool(env.windows_python)
    differences = {
        f"Its conda packages are for {'Windows' if is_from_windows else 'Linux'}.": ctx.lock["conda"]
        and is_from_windows != on_windows,
        "It has no PyTorch for a GPU.": on_windows and not wanted,
        f"It has torch {wanted}, and the plan {planned or 'the CPU build'}.": bool(wanted and torch)
        and not same_version(str(wanted), planned or ""),
        f"It has Python {ctx.lock['python']}.": series(env.python_version) != series(ctx.lock["python"]),
        f"The lock is for a conda environment, and this is a {env.type}.": ctx.lock["conda"] and env.type != "conda",
    }
    if found := [text for text, differs in differences.items() if differs]:
        remedy = "Leave out the settings that choose those. A build that the catalog lacks goes in rocm_catalog_extra."
        summary = "The lock or the clone's source does not fit this plan."
        yield Stop(blocker("lock_mismatch", summary, evidence=" ".join(found), remedy=remedy), _ROLES)
