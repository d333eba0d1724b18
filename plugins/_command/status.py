"""The commands status and history. They read the environments' own files, start no program and use no network."""

from __future__ import annotations

import itertools
import json
import os
import re
import shlex
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ..module_utils._base import interop
from ..module_utils._base.errors import UserError, is_secret, redact
from ..module_utils._base.findings import first_of
from ..module_utils._base.host import Host
from ..module_utils._base.progress import amount
from ..module_utils._env import change_words
from ..module_utils._formats import last_validation, parts, record_file, saved_file
from ..module_utils._observe import cache
from ..module_utils._observe.detect import python
from ..module_utils._observe.env import entering, kit, known, versions
from ..module_utils._observe.env.contents import installed, is_unfinished, python_version, read_text, windows_python
from ..plugin_utils._request import environments
from ..plugin_utils._request.environments import Choice
from ..plugin_utils._request.wording import for_user
from . import servers, sizes
from .names import applications, to_enter
from .terminal import row, show

SCHEMA = 1  # of the JSON
_SHOWN = ("torch", "torchvision", "torchaudio", "jax", "tensorflow-rocm", "onnxruntime")
_STATES = {
    "unreadable": "unknown, since you may not read this folder",
    "unfinished": "no setup has finished and validated it. To go on, run that setup again",
    "uninstalled": "uninstalled, but kept for your packages. To remove it: gfxlab uninstall{option} --with-packages",
}


def show_all(name: str | None, *, as_json: bool) -> None:
    among = dict([to_enter(name)[:2]]) if name else environments.by_name(with_shared=True)
    meant = None if name else environments.unnamed(environments.by_name())
    begun = [] if name else _begun(list(among.values()))
    found = [
        _describe(each, path) for each, path in (*among.items(), *((os.path.basename(path), path) for path in begun))
    ]
    size = cache.size(Path.home())
    if as_json:
        whole = {"schema": SCHEMA, "chosen": meant and meant.name, "environments": found, "cache": vars(size)}
        click.echo(json.dumps(whole, indent=1, ensure_ascii=False))
        return
    for each in found:
        mark = f" ({meant.reason})" if meant and meant.path == each["path"] else ""
        show(f"{click.style(each['name'], bold=True)}{mark}")
        for label, lines in _rows(each):
            for number, line in enumerate(lines):
                show(f"  {row('' if number else label, line)}")
        show("")
    if not found:
        show("You have no environment yet. gfxlab plan shows what gfxlab setup would make.\n")
    for file in (file for file in saved_file.every() if not (name or known.exists(str(file.env)))):
        show(f"{file.env} is gone. A setup there would use the settings in {file.path}.")
    show(f"Wheel cache: {size}")


def show_history(choice: Choice, *, as_json: bool) -> None:
    changes = change_words.history(Path(choice.path))
    if as_json:
        entries = [{"time": each.time, "changes": each.lines} for each in changes]
        click.echo(
            json.dumps({"schema": SCHEMA, "name": choice.name, "history": entries}, indent=1, ensure_ascii=False)
        )
        return
    for change in changes:
        for number, line in enumerate(change.lines):
            show(f"{'' if number else _when(change.time):18}{line}")
    option = environments.option_for(choice.path)
    show(f"\ngfxlab rollback{option} undoes the first of these." if changes else "There is no change to undo.")


def _begun(finished: list[str]) -> list[str]:
    """Return the environments whose first setup has stopped before they had a Python."""
    prefixes = map(Path, record_file.of_user()["environments"])
    begun = (versions.link_of(str(each)) for each in prefixes if is_unfinished(each))
    return [path for path in dict.fromkeys(begun) if path not in finished]


def _state(path: str) -> str:
    prefix, kept = os.path.realpath(path), record_file.location(system=False).with_name(record_file.KEPT)
    if not known.exists(path):
        return "unfinished"
    if not os.access(path, os.R_OK | os.X_OK):
        return "unreadable"
    has_ended = saved_file.path_for(path).exists() or last_validation.read(Path(prefix))
    if python_version(Path(path)) is None or (has_ended and kit.observe(Path(prefix))["check"]):
        return "ready"
    return "uninstalled" if prefix in map(os.path.realpath, record_file.read(kept)["environments"]) else "unfinished"


def _describe(name: str, path: str) -> dict[str, Any]:
    """Return what status knows of an environment. docs/reference/formats.md gives the keys."""
    found: dict[str, Any] = {"name": name, "path": path, "state": (state := _state(path))}
    if state == "unreadable" or not known.exists(path):
        return found
    prefix, option = Path(os.path.realpath(path)), environments.option_for(path)
    if python_version(prefix) is None:
        return {**found, "image": entering.image_of(read_text(prefix / "run"))}
    running = {each.start.app: each.start.address for each in servers.running(path)}
    services = servers.services(path)
    apps = [
        {
            "name": app.app,
            "title": app.title,
            "start": for_user(app.typed(option)),
            "address": app.address if services.get(f"rocm-{app.app}.service") else running.get(app.app),
        }
        for app in applications(path)
    ]
    packages = {name: each.version for name, each in installed(prefix).items()}
    found |= {"size": sizes.of(path), "python": python_version(prefix), "rocm": parts.rocm_of(packages) or None}
    return {**found, "packages": packages, "applications": apps, "validation": last_validation.read(prefix)}


def _rows(found: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    path, option = Path(found["path"]), environments.option_for(found["path"])
    prefix = Path(os.path.realpath(path))
    yield "Folder", [f"{path}, {amount(found['size'])}" if "size" in found else str(path)]
    if found["state"] != "ready":
        yield "State", [_STATES[found["state"]].format(option=f" --name {shlex.quote(found['name'])}")]
    elif "image" in found:
        yield "Image", [found["image"] or "unknown"]
        yield "Enter", [f"gfxlab shell{option}"]
    else:
        yield "Versions", [_versions(prefix)]
        yield "GPUs", [_gpus(kit.observe(prefix)["expected"], found["validation"])]
        yield "Validation", [_validation(prefix, found["validation"], option)]
        for app in found["applications"]:
            running = app["address"] and f"{click.style('running', fg='green')} at {app['address']}"
            yield "Application", [f"{app['title']}: {running or app['start']}"]
        yield "Rollback", list(_rollback(path))
        yield "Enter", [f"gfxlab shell{option}"]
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


def _validation(prefix: Path, result: last_validation.Last | None, option: str) -> str:
    """Describe the last validation, and say if the environment has changed since then."""
    if not result:
        return f"none is recorded. Run gfxlab check{option}"
    text = f"{result['status'].replace('_', ' ')} on {_when(result['time'])}"
    text += (f" for {', '.join(result['failed'])}" if result["failed"] else "") + "".join(
        f" [{id}]" for id in result["causes"]
    )
    marks = [*(each.folder for each in installed(prefix).values()), prefix / "share/gfxlab-rocm/receipts.json"]
    is_stale = any(int(each.stat().st_mtime) > result["time"] for each in marks if each.exists())
    return text + ("; the environment has changed since" if is_stale else "")


def _rollback(path: Path) -> Iterator[str]:
    try:
        for change in change_words.history(path)[:1]:
            yield f"would undo this change of {_when(change.time)}: {first_of(change.lines)}"
    except UserError as error:
        yield str(error)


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
