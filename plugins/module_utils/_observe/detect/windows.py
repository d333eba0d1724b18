"""The Pythons, environments and HIP SDKs of Windows, read through its drives. Nothing is executed."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Mapping, Sequence

from ..._base import interop
from ..._base.host import Host
from ..._formats.facts import HipSdkFacts, WindowsEnvFacts, WindowsFacts, WindowsPythonFacts
from ..env import versions, zluda_files
from ..env.contents import is_unfinished, python_version, windows_python
from . import python

DEFAULT_ENVS = {"wheels": "rocm-pytorch", "zluda": "rocm-zluda"}  # in the profile: torch's own paths are long
SDK_FOLDER = "Program Files/AMD/ROCm"
_OWN_PYTHONS = ("AppData/Local/Programs/Python/Python3??", "AppData/Local/Python/pythoncore-3.??-64")
_COMMON_PYTHONS = ("Program Files/Python3??", "Python3??")
_CONDAS = ("miniforge3", "miniconda3", "anaconda3")


def observe(host: Host, profile: str, recorded: Sequence[str], env_path: str | None, named: str | None) -> WindowsFacts:
    drives = interop.drives(host)
    system = system_drive(drives, profile)
    homes = [
        profile,
        f"{profile}/AppData/Local",
        f"{system}/ProgramData",
        *host.glob(system, "ProgramData/gfxlab-rocm-*"),
    ]
    bases = [f"{home}/{name}" for home in homes for name in _CONDAS if not is_unfinished(host.path(f"{home}/{name}"))]
    folders = [path for pattern in _OWN_PYTHONS for path in host.glob(profile, pattern)]
    folders += [path for pattern in _COMMON_PYTHONS for path in host.glob(system, pattern)]
    if named:
        folders = [os.path.dirname(to_linux(named, drives, profile))]
    paths = [f"{profile}/{name}" for name in DEFAULT_ENVS.values()]
    paths += [path for path in recorded if interop.windows_path(path, drives) and windows_python(host.path(path))]
    paths = [re.sub(f"{re.escape(versions.SUFFIX)}/[0-9]+$", "", path) for path in paths]
    paths += [to_linux(env_path, drives, profile)] if env_path else []
    envs = (_environment(host, path) for path in dict.fromkeys(paths))
    return WindowsFacts(
        drives=drives,
        profile=profile,
        pythons=[
            WindowsPythonFacts(path=f"{folder}/python.exe", version=version)
            for folder in folders
            if host.exists(f"{folder}/python.exe") and (version := python_version(host.path(folder)))
        ],
        condas=[f"{base}/Scripts/conda.exe" for base in bases if host.exists(f"{base}/Scripts/conda.exe")],
        envs=[env for env in envs if env["kind"] != "absent"],
        versions=[
            _environment(host, f"{path}{versions.SUFFIX}/{number}")
            for path in dict.fromkeys(paths)
            for number in versions.numbers(host.path(path))
        ],
        cxx_headers=_has_cxx_headers(host, drives, system),
        hip_sdks=[
            _sdk(host, path[: -len("/bin/rocblas.dll")])
            for path in host.glob(system, f"{SDK_FOLDER}/*/bin/rocblas.dll")
        ],
    )


def system_drive(drives: Mapping[str, str], profile: str) -> str:
    return drives.get("C") or profile.partition("/Users/")[0]


def to_linux(path: str, drives: Mapping[str, str], profile: str) -> str:
    """Turn a Windows or Linux path into a Linux one. ``~`` and relative paths start from the Windows profile."""
    relative = re.sub(r"^~([\\/]|$)", "", path).replace("\\", "/")
    return os.path.normpath(interop.linux_path(path, drives) or os.path.join(profile, relative))


def _environment(host: Host, path: str) -> WindowsEnvFacts:
    found = python.environment(host, path)
    if found["kind"] != "absent" and not windows_python(host.path(path)):
        found["kind"] = "other"
    return WindowsEnvFacts(**found, zluda=zluda_files.state(host.path(path)))


def _has_cxx_headers(host: Host, drives: Mapping[str, str], system: str) -> bool:
    """Tell whether Visual Studio's C++ headers exist, in the usual folders or in those that its installer lists."""
    folders = list(host.glob(system, "Program Files*/Microsoft Visual Studio/*/*"))
    for state in host.glob(system, "ProgramData/Microsoft/VisualStudio/Packages/_Instances/*/state.json"):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            folders += filter(
                None, [interop.linux_path(json.loads(host.read_bytes(state))["installationPath"], drives)]
            )
    return any(host.glob(folder, "VC/Tools/MSVC/*/include/type_traits") for folder in folders)


def _sdk(host: Host, path: str) -> HipSdkFacts:
    names = " ".join(host.list(f"{path}/bin/rocblas/library"))
    targets = sorted(set(re.findall("gfx[0-9]{2,3}[0-9a-f]", names)))
    return HipSdkFacts(version=os.path.basename(path), path=path, targets=targets)
