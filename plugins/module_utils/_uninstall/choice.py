"""The part of a user's record that belongs to one environment."""

from __future__ import annotations

import difflib
import json
import os
import shlex
from pathlib import Path

from .._base import interop
from .._base.errors import UserError
from .._base.host import Host
from .._formats.record_file import Record, empty
from .._formats.shell_block import block_in
from .._observe.env.contents import read_text
from .._observe.env.versions import SUFFIX, link_of

_LAUNCHER = "run"  # of a container, beside its compose.yaml


def one_environment(record: Record, path: str | None, name: str | None) -> Record:
    """Return the part of the record for the environment at ``path``, or else for the only one with that ``name``."""
    chosen = _find(record, path, name)
    part = empty()
    part["environments"] = {
        prefix: entry for prefix, entry in record["environments"].items() if _is_same(link_of(prefix), chosen)
    }
    part["links"] = [link for link in record["links"] if _is_same(link, chosen)]
    part["files"] = {each: entry for each, entry in record["files"].items() if _points_at(Path(each), entry, chosen)}
    part["shortcuts"] = {each: target for each, target in record["shortcuts"].items() if _is_same(target, chosen)}
    near = [*part["environments"], f"{chosen}{SUFFIX}", *part["files"], *part["shortcuts"]]
    part["folders"] = [folder for folder in record["folders"] if any(_is_on_one_path(folder, each) for each in near)]
    launchers = {each: read_text(Path(each, _LAUNCHER)) for each in _containers(record)}
    users = {image: [each for each in launchers if image in launchers[each]] for _engine, image in record["images"]}
    part["images"] = [[engine, image] for engine, image in record["images"] if users[image] == [chosen]]
    on_windows = {prefix for prefix in record["environments"] if Path(prefix, "Lib").is_dir()}
    if on_windows and on_windows <= set(part["environments"]):
        part |= {key: record[key] for key in ("windows_swaps", "windows_variables", "windows_files")}  # the last one
    return part


def _find(record: Record, path: str | None, name: str | None) -> str:
    known = list(record["links"])
    for each in (*map(link_of, record["environments"]), *_containers(record)):
        known += [] if any(_is_same(each, other) for other in known) else [each]
    found = [each for each in known if path and _is_same(each, path)]
    found = found or [each for each in known if os.path.basename(each) == name]
    if len(found) == 1:
        return str(found[0])
    if found:
        raise UserError(f"Several environments are named {name}: {', '.join(found)}. Give one in rocm_env_path.")
    close = difflib.get_close_matches(name or "", list(map(os.path.basename, known)), n=1)
    asked = f"named {name}" if name else f"at {path}"
    raise UserError(
        f"Setup has made no environment {asked} for this user, so nothing was removed. "
        + "".join(f"Did you mean {each}? " for each in close)
        + (f"It has made: {', '.join(known)}." if known else "It has made none; check rocm_user.")
    )


def _containers(record: Record) -> list[str]:
    return [os.path.dirname(each) for each in record["files"] if os.path.basename(each) == _LAUNCHER]


def _is_same(one: str, other: str) -> bool:
    """Tell whether two paths lead to the same environment, also through links such as a linked home folder."""
    return any(os.path.realpath(f"{one}{end}") == os.path.realpath(f"{other}{end}") for end in ("", SUFFIX))


def _is_on_one_path(folder: str, path: str) -> bool:
    return Path(path).is_relative_to(folder) or Path(folder).is_relative_to(path)


def _points_at(path: Path, entry: Record, environment: str) -> bool:
    """Tell whether a recorded file, such as a Jupyter kernel or a container's file, belongs to the environment."""
    python, text = f"{environment}/bin/python", read_text(path)
    if entry.get("block"):
        return f" {shlex.quote(python)} " in block_in(text)
    spellings = [json.dumps(python), json.dumps(python, ensure_ascii=False)]
    if on_windows := interop.windows_path(environment, interop.drives(Host())):
        spellings += [json.dumps(f"{on_windows}\\{name}") for name in ("python.exe", "Scripts\\python.exe")]
    return path.parent == Path(environment) or any(each in text for each in spellings)
