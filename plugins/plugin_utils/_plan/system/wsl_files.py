"""What to write into .wslconfig and /etc/wsl.conf."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ....module_utils._base.errors import UserError
from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._formats.facts import WslFacts
from ....module_utils._formats.paths import for_owner
from ....module_utils._formats.wslconf.keys import WSL_CONF, WSLCONFIG, Kind, requests
from ..._request.problems import invalid
from .. import compare
from ..context import Context
from ..model import Action, Planning, Stop, as_root
from ..steps import WslFile, WslStep

_CORES_FOR_WINDOWS, _MIB_FOR_WINDOWS = 2, 4096


def plan(ctx: Context) -> Planning[WslStep]:
    settings, wsl = ctx.settings, ctx.facts["wsl"]
    wanted = yield from _checked("rocm_wsl_config", settings.wsl_config, WSLCONFIG)
    for name, key, value in (
        ("memory", "memory", settings.wsl_memory),
        ("processors", "processors", settings.wsl_processors),
        ("swap", "swap", settings.wsl_swap),
        ("swap_file", "swapFile", settings.wsl_swap_file),
        ("networking_mode", "networkingMode", settings.wsl_networking_mode),
    ):
        if value is not None:
            merged = {**wanted, "wsl2": {**wanted.get("wsl2", {}), key: value}}
            wanted = (yield from _checked(f"rocm_wsl_{name}", merged, WSLCONFIG)) or wanted
    distro = yield from _checked("rocm_wsl_distro_config", settings.wsl_distro_config, WSL_CONF)
    if wsl is None or ctx.facts["platform"] == "container":
        return WslStep()

    files = []
    defaults = (yield from _automatic(wsl)) if settings.wsl_auto_size else {}
    path = for_owner(settings.wsl_config_path, ctx.facts["user"]) if settings.wsl_config_path else wsl["config_path"]
    if wanted or defaults:
        files.append(_file(path, wanted, defaults, system=False))
        whole = Action("wsl", str(path), f"set {_keys(wanted, defaults)} in {path}", "home", replaces=False)
        yield from compare.ask(ctx, "wsl_config", _options(files[-1]), whole, is_new=path is None)
        if path is None:
            finding = blocker(
                "wsl_profile_unknown",
                ".wslconfig cannot be found, because Windows did not name a profile folder that is mounted here.",
                evidence=wsl["interop_error"] or "USERPROFILE is on no mounted drive.",
                remedy="Give its path, as in -e rocm_wsl_config_path=/mnt/c/Users/<name>/.wslconfig.",
            )
            yield Stop(finding, ("wsl",))
    if distro:
        files.append(_file("/etc/wsl.conf", distro, {}, system=True))
        whole = as_root("wsl", "/etc/wsl.conf", f"set {_keys(distro)} in /etc/wsl.conf", replaces=False)
        yield from compare.ask(ctx, "wsl_config", _options(files[-1]), whole)
    if wsl["config_newer_than_boot"]:
        summary = ".wslconfig has changed since WSL started."
        remedy = "Run wsl --shutdown in Windows when you are ready. It stops every distro, Docker Desktop's too."
        yield info("wsl_restart_pending", summary, evidence=str(wsl["config_path"]), remedy=remedy)
    return WslStep(files=files)


def _file(path: str | None, settings: Mapping[str, Any], defaults: Mapping[str, Any], *, system: bool) -> WslFile:
    change = {"kind": "file", "path": path, "settings": settings, "defaults": defaults}
    return WslFile(path=path, settings=settings, defaults=defaults, system=system, record=[change])


def _options(file: WslFile) -> dict[str, Any]:
    return {"path": file.path, "settings": file.settings, "defaults": file.defaults}


def _checked(name: str, sections: Mapping[str, Any], table: Mapping[str, Kind]) -> Planning[Mapping[str, Any]]:
    try:
        requests(sections, table)
    except UserError as error:
        yield Stop(invalid(name, error.cause, error.remedy), ("wsl",))
        return {}
    return sections


def _keys(*mappings: Mapping[str, Any]) -> str:
    return listed(dict.fromkeys(key for sections in mappings for keys in sections.values() for key in keys))


def _automatic(wsl: WslFacts) -> Planning[dict[str, Any]]:
    memory, processors = wsl["windows_memory_mib"], wsl["windows_processors"]
    if not (memory and processors):
        yield warning(
            "wsl_size_unknown",
            "WSL is not sized automatically, because Windows did not say how large the machine is.",
            evidence=wsl["interop_error"] or "Windows did not report its memory.",
            remedy="Set rocm_wsl_memory and rocm_wsl_processors.",
        )
        return {}
    sizes: dict[str, Any] = {}
    gigabytes = (memory - max(_MIB_FOR_WINDOWS, memory // 4)) // 1024
    if gigabytes * 1024 > memory // 2:  # else WSL's own default, a half, is the better one
        sizes["memory"] = f"{gigabytes}GB"
    if processors > _CORES_FOR_WINDOWS:
        sizes["processors"] = processors - _CORES_FOR_WINDOWS
    return {"wsl2": sizes} if sizes else {}
