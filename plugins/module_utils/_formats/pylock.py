"""A lock as pylock.toml, the standard format of PEP 751. It has no place for conda's packages."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base.errors import UserError
from .._base.findings import listed
from .lock import Lock, PipEntry

_OF_VENV = ("pip", "setuptools")  # a venv gets them from its Python
_REPOSITORY = re.compile(r"(git|hg|svn|bzr)\+([^#]+)@(\w+)(?:#subdirectory=(.*))?")


def named_for(path: Path, host: str) -> Path:
    """Return the path with the host in its name. The standard allows only pylock.<name>.toml, with no dot in <name>."""
    if not (found := re.fullmatch(r"pylock(?:\.([^.]+))?\.toml", path.name)):
        raise UserError(f"Installers do not take the name {path.name}. Call it pylock.toml, or pylock.<name>.toml.")
    name = "-".join(filter(None, (found[1], re.sub(r"[./]", "_", host))))
    return path.with_name(f"pylock.{name}.toml") if name else path


def packages(lock: Lock) -> list[PipEntry]:
    return [entry for entry in lock["pip"] if "sha256" in entry or entry["name"] not in _OF_VENV]


def text(lock: Lock) -> str:
    sources = [(entry, _source(entry)) for entry in packages(lock)]
    if unknown := [entry["name"] for entry, source in sources if not source]:
        raise UserError(
            f"pylock.toml needs each package's file, and setup did not install {listed(unknown)} through its cache.",
            "Clone the environment with rocm_env_clone and a new rocm_env_name, and freeze that one.",
        )
    head = {"lock-version": "1.0", "created-by": "gfxlab.rocm", "requires-python": f"=={lock['python']}.*"}
    tables = [_table({"name": entry["name"], "version": entry["version"], **source}) for entry, source in sources]
    return "\n[[packages]]\n".join([_table(head if tables else {**head, "packages": []}), *tables])


def _source(entry: PipEntry) -> dict[str, Any]:
    if found := _REPOSITORY.fullmatch(entry["url"] or ""):
        inner = {"subdirectory": found[4]} if found[4] else {}
        return {"vcs": {"type": found[1], "url": found[2], "commit-id": found[3], **inner}}
    if "sha256" not in entry:
        return {}
    file = {"url": entry["url"] or entry["file_url"], "size": entry["size"], "hashes": {"sha256": entry["sha256"]}}
    if entry["url"]:
        return {"archive": file}
    file = {"name": entry["file"], **file}
    return {"wheels": [file]} if entry["file"].endswith(".whl") else {"sdist": file}


def _table(values: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in values.items())


def _value(value: Any) -> str:
    """Return a value written as TOML. Texts and numbers are written the same way as in JSON."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
    return f"[{', '.join(map(_value, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)
