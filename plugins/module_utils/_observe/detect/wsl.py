"""GPUs and the Windows side, seen from inside WSL, where lspci never shows the card."""

from __future__ import annotations

import contextlib
import inspect
import json
import re
import shutil
import sys
from collections.abc import Mapping
from typing import Any

from ..._base import interop
from ..._base.host import Host
from ..._base.interop import POWERSHELL
from ..._catalog.catalog import Catalog
from ..._formats.facts import GpuFacts, WslFacts
from . import dxcore_program
from .identify import AMD, identify, other_adapter

DXCORE = "/usr/lib/wsl/lib/libdxcore.so"
_MICROSOFT = 0x1414

# One call, since PowerShell takes seconds to start. It has no double quote, which interop would have to escape.
QUERY = (
    "$ErrorActionPreference='SilentlyContinue'; [Console]::OutputEncoding=[Text.Encoding]::UTF8; "
    "ConvertTo-Json -Compress -Depth 3 @{"
    "Adapters=@(Get-CimInstance Win32_VideoController | Select-Object Name,PNPDeviceID,DriverVersion); "
    "Memory=(Get-CimInstance Win32_ComputerSystem).TotalPhysicalMemory; "
    "Processors=[Environment]::ProcessorCount; "
    "Build=[Environment]::OSVersion.Version.Build; "
    r"AppControl=(Get-ItemProperty HKLM:\SYSTEM\CurrentControlSet\Control\CI\Policy).VerifiedAndReputablePolicyState; "
    "Profile=$env:USERPROFILE}"
)


def observe(host: Host, catalog: Catalog) -> tuple[WslFacts, list[GpuFacts], list[str]]:
    """Return WSL's facts, the AMD GPUs and other adapters. Ask Windows, which knows names, or else libdxcore."""
    drives = interop.drives(host)
    answer, error = _ask_windows(host, drives)
    gpus, others = from_adapters(answer.get("Adapters"), catalog)
    if not gpus:
        gpus, seen = _from_dxcore(host, catalog)
        others = others or seen

    profile = interop.linux_path(answer.get("Profile"), drives)
    config = f"{profile}/.wslconfig" if profile and host.exists(profile) else None
    memory = _number(answer.get("Memory"))
    facts = WslFacts(
        dxcore=host.exists(DXCORE),
        interop_error=error,
        windows_build=_number(answer.get("Build")),
        windows_memory_mib=memory // 2**20 if memory else None,
        windows_processors=_number(answer.get("Processors")),
        windows_free_gb=_free_gb(host, drives.get("C")),
        smart_app_control={0: False, 1: True, 2: False}.get(answer.get("AppControl", -1)),  # 2: it only evaluates
        config_path=config,
        config_newer_than_boot=config is not None and host.newer_than_boot(config),
    )
    return facts, gpus, others


def from_adapters(adapters: Any, catalog: Catalog) -> tuple[list[GpuFacts], list[str]]:
    """Sort Win32_VideoController objects into AMD GPUs and the names of the rest."""
    gpus, others = [], []
    for adapter in adapters if isinstance(adapters, list) else [adapters]:
        if not isinstance(adapter, dict):
            continue
        name = str(adapter.get("Name") or "")
        ids = re.search("VEN_([0-9A-F]{4})&DEV_([0-9A-F]{4})", str(adapter.get("PNPDeviceID")), re.IGNORECASE)
        if int(ids[1], 16) == AMD if ids else "radeon" in name.lower():
            gpu = identify(catalog, "windows", device=int(ids[2], 16) if ids else None, name=name)
            gpu["driver_version"] = adapter.get("DriverVersion")
            gpus.append(gpu)
        else:
            others.append(name)
    return gpus, others


def _ask_windows(host: Host, drives: Mapping[str, str]) -> tuple[dict[str, Any], str | None]:
    """Run QUERY in PowerShell; return its answer and any error. Search the drives: under sudo or SSH, PATH lacks it."""
    drive = next((point for point in drives.values() if host.exists(f"{point}/{POWERSHELL}")), None)
    if drive is None:
        return {}, "powershell.exe was not found on any mounted Windows drive"
    program = str(host.path(f"{drive}/{POWERSHELL}"))
    outcome = host.run([program, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command", QUERY], cwd=drive)
    answer = _last_json(outcome.stdout)
    if isinstance(answer, dict):
        return answer, None
    return {}, f"powershell.exe {outcome.ending}: {outcome.tail(2) or 'no output'}"


def _from_dxcore(host: Host, catalog: Catalog) -> tuple[list[GpuFacts], list[str]]:
    if not (host.exists(DXCORE) and host.exists("/dev/dxg")):
        return [], []
    outcome = host.run([sys.executable, "-I", "-c", inspect.getsource(dxcore_program), str(host.path(DXCORE))])
    ids = _last_json(outcome.stdout) or []
    return (
        [identify(catalog, "dxcore", device=device) for vendor, device in ids if vendor == AMD],
        [other_adapter(vendor, device) for vendor, device in ids if vendor not in (AMD, _MICROSOFT)],
    )


def _last_json(output: str) -> Any:
    for line in reversed(output.replace("\ufeff", "").split("\n")):
        if line.startswith(("{", "[")):
            with contextlib.suppress(ValueError):
                return json.loads(line)
    return None


def _number(value: Any) -> int | None:
    return value if isinstance(value, int) and value > 0 else None


def _free_gb(host: Host, drive: str | None) -> float | None:
    try:
        return round(shutil.disk_usage(host.path(drive)).free / 1e9, 1) if drive else None
    except OSError:
        return None
