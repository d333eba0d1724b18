"""./run status: the environments, read from their own files. It starts no program, and uses no network."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from plugins.module_utils._base import interop
from plugins.module_utils._base.errors import UserError, is_secret, redact
from plugins.module_utils._base.host import Host
from plugins.module_utils._formats import last_validation, parts, saved_file, undo
from plugins.module_utils._observe import cache
from plugins.module_utils._observe.detect import python
from plugins.module_utils._observe.env import entering, kit, known, versions
from plugins.module_utils._observe.env.contents import installed, python_version, read_text, windows_python

from .workspace import LauncherError, UsageError

_SHOWN = ("torch", "torchvision", "torchaudio", "jax", "tensorflow-rocm", "onnxruntime")


def main(arguments: Sequence[str]) -> int:
    if arguments:
        raise UsageError("status lists this user's environments, and takes no arguments. For a fleet, use report.")
    try:
        paths = known.paths()
    except UserError as error:
        raise LauncherError(str(error)) from None
    for path in paths:
        print(path)
        for label, lines in _describe(Path(path)):
            for number, line in enumerate(lines):
                print(f"  {'' if number else label:14}{line}")
        print()
    if not paths:
        print("You have no environment yet. ./run plan shows what ./run setup would make.\n")
    for file in (file for file in saved_file.every() if not known.exists(str(file.env))):
        print(f"{file.env} is gone. A setup there would use the settings in {file.path}.")
    print(f"Wheel cache: {cache.size(Path.home())}")
    return 0


def _describe(path: Path) -> Iterator[tuple[str, list[str]]]:
    if not os.access(path, os.R_OK | os.X_OK):
        yield "Versions", ["unknown, since you may not read this folder"]
    elif python_version(path) is None:
        yield "Image", [entering.image_of(read_text(path / "run")) or "unknown"]
        yield "Start", [shlex.quote(str(path / "run"))]
    else:
        prefix, result = Path(os.path.realpath(path)), last_validation.read(path)
        yield "Versions", [_versions(prefix)]
        expected = kit.observe(prefix)["expected"]
        yield "Applications", [each["title"] for each in expected.get("apps") or ()]
        yield "GPUs", [_gpus(expected, result)]
        yield "Validation", [_validation(prefix, result)]
        yield "Rollback", list(_rollback(path, prefix))
        yield _activation(path)
    yield "Settings", _settings(path)


def _versions(prefix: Path) -> str:
    known_ones = {name: each.version for name, each in installed(prefix).items()}
    rocm = parts.rocm_of(known_ones)
    kind = "conda" if (prefix / "conda-meta").is_dir() else "venv"
    base = f"Python {python_version(prefix)} ({kind}{', on Windows' if windows_python(prefix) else ''})"
    builds = [f"{name} {known_ones[name]}" for name in _SHOWN if name in known_ones]
    return ", ".join([*([f"ROCm {rocm}"] if rocm else []), *builds, base])


def _gpus(expected: dict[str, Any], result: last_validation.Last | None) -> str:
    if expected.get("build") == "cpu":
        return "none: this is the CPU build"
    planned = [f"{gpu.get('name')} ({gpu.get('gfx')})" for gpu in expected.get("gpus") or ()]
    return ", ".join(
        planned or (result and result["devices"]) or expected.get("targets") or ["not recorded; run setup"]
    )


def _validation(prefix: Path, result: last_validation.Last | None) -> str:
    """Describe the last validation, and say if the environment has changed since then."""
    if not result:
        return "none is recorded. Run rocm-check, in the activated environment"
    text = f"{result['status'].replace('_', ' ')} on {_when(result['time'])}"
    text += (f" for {', '.join(result['failed'])}" if result["failed"] else "") + "".join(
        f" [{id}]" for id in result["causes"]
    )
    marks = [*(each.folder for each in installed(prefix).values()), prefix / "share/gfxlab-rocm/receipts.json"]
    is_stale = any(int(each.stat().st_mtime) > result["time"] for each in marks if each.exists())
    return text + ("; the environment has changed since" if is_stale else "")


def _rollback(path: Path, prefix: Path) -> Iterator[str]:
    if steps := undo.steps(prefix):
        yield f"would undo the setup of {_when(int(steps[-1].name))}"
    elif number := versions.previous(path):
        yield f"would go back to {_versions(versions.store(path) / number)}"


def _activation(path: Path) -> tuple[str, list[str]]:
    host = Host()
    if program := windows_python(path):
        call = entering.in_powershell(interop.windows_path(str(program), interop.drives(host)) or str(program))
        return "PowerShell", [f"{call} your_script.py"]
    if (path / "pyvenv.cfg").exists():
        return "Activate", [entering.in_bash(str(path), None)]
    maker = re.search("^# cmd: (/.*?) create ", read_text(path / "conda-meta/history"), re.MULTILINE)
    is_there = maker and maker[1].endswith(("conda", "mamba")) and host.is_program(maker[1])
    conda = python.describe_conda(host, maker[1]) if maker and is_there else python.conda(host, str(Path.home()))
    return "Activate", [
        entering.in_bash(str(path), conda) if conda else f'export PATH={shlex.quote(f"{path}/bin")}:"$PATH"'
    ]


def _settings(path: Path) -> list[str]:
    try:
        file = saved_file.read(saved_file.path_for(str(path)))
    except UserError as error:
        return [str(error)]
    lines = [_masked(line) for line in file.body.splitlines() if line.strip() not in ("", "{}") and line[0] != "#"]
    lines = [
        line for line, _alike in itertools.groupby("    ..." if line.startswith("    ") else line for line in lines)
    ]
    return [*lines, f"(in {file.path})"] if lines else ["none saved"]


def _masked(line: str) -> str:
    """Hide any secret in a line of saved settings. Setup saves none, but a user may have written one there."""
    names = re.findall(r"(\w+)['\"]?:", line)
    return f"{line.partition(':')[0]}: ****" if any(is_secret(name, "") for name in names) else redact(line)


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
