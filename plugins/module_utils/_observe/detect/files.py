"""The system files that the collection writes, so that a converged host needs no root to find that out."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
from collections.abc import Collection
from typing import Any

from ..._base.host import Host
from ..._formats import sharing, wish_file
from ..._formats.facts import BuildFacts, CardFacts, RecordFacts, SharingFacts, ToolFacts, UnitFacts, Wish
from ..._formats.parts import rocm_of
from ..._formats.record_file import SYSTEM_RECORD, USER_RECORD
from ..._formats.shell_block import block_in
from ..env.contents import installed, windows_python
from ..env.versions import link_of

UNITS = "/etc/systemd/system"
_FOLDERS = (
    "/etc/apt/preferences.d",
    "/etc/apt/sources.list.d",
    "/etc/ld.so.conf.d",
    "/etc/modprobe.d",
    "/etc/profile.d",
    UNITS,
    f"{UNITS}/multi-user.target.d",
    "/etc/udev/rules.d",
    "/etc/yum.repos.d",
    "/var/lib/gfxlab-rocm",
)


def digests(host: Host, envs: list[str]) -> dict[str, str]:
    """Return the SHA-256 of each of our system files. Texts are not returned: an apt source may hold a password."""
    containers = [env for env in envs if host.is_program(f"{env}/run")]
    paths = [*rocm_files(host, *_FOLDERS), *(f"{env}/{name}" for env in containers for name in ("run", "compose.yaml"))]
    return {path: hashlib.sha256(host.read_bytes(path)).hexdigest() for path in paths}


def for_sharing(host: Host, envs: list[str]) -> SharingFacts:
    def content(path: str) -> bytes:
        return os.fsencode(os.readlink(host.path(path))) if host.link_name(path) else host.read_bytes(path)

    there = (path for env in envs for path in sharing.paths(env) if os.path.lexists(host.path(path)))
    return SharingFacts(
        module_folder=next(filter(host.exists, sharing.MODULE_FOLDERS), None),
        files={path: hashlib.sha256(content(path)).hexdigest() for path in there},
    )


def records(host: Host, home: str, envs: Collection[str]) -> RecordFacts:
    try:
        record = json.loads(host.read(f"{home}/{USER_RECORD}"))
        entries, noted = dict(record["environments"]), record.get("gpus", {}).get(os.uname().nodename, {})
        made = [prefix for prefix, entry in entries.items() if entry.get("made")]
        cards = [CardFacts(path=path, gpus=list(gpus)) for path, gpus in noted.items()]
        tools = list(filter(None, (_tool(host, path, entry) for path, entry in record.get("files", {}).items())))
    except (ValueError, LookupError, TypeError, AttributeError):
        entries, made, cards, tools = {}, [], [], []
    builds = [each for path in sorted(set(map(link_of, entries))) if (each := _build(host, path))]
    found = RecordFacts(system=host.exists(SYSTEM_RECORD), prefixes=list(entries), made=made, builds=builds)
    return {**found, "cards": cards, "tools": tools, "wishes": wishes(host, envs)}


def _tool(host: Host, path: str, entry: dict[str, Any]) -> ToolFacts | None:
    """Return where a recorded kernel or shell block leads, unless somebody has changed it."""
    text = host.read(path) if entry.get("block") or path.endswith("/kernel.json") else ""
    is_whole = bool(text) and hashlib.sha256(host.read_bytes(path)).hexdigest() in entry["written"]
    if not entry.get("block"):
        return ToolFacts(path=path, python=json.loads(text)["argv"][0]) if is_whole else None
    is_ours = is_whole or hashlib.sha256(block_in(text).encode()).hexdigest() in entry.get("blocks", ())
    python = re.search(r"if \[ -x (.+?) \]; then", block_in(text))
    return ToolFacts(path=path, python=shlex.split(python[1])[0]) if is_ours and python else None


def wishes(host: Host, own: Collection[str]) -> list[Wish]:
    """Return who asks for what in the system. An environment that is gone does not, unless it is among our ``own``."""
    noted = {each["thing"]: each for each in wish_file.parse(host.read(wish_file.PATH))}
    for each in noted.values():
        each["envs"] = [env for env in each["envs"] if env in own or host.may_exist(env)]
    for path in (path for path in wish_file.FILES if host.read(path).startswith("# Written by gfxlab.rocm")):
        noted.setdefault(path, Wish(thing=path, envs=[], is_ours=True))
    return list(noted.values())


def _build(host: Host, path: str) -> BuildFacts | None:
    known = {} if windows_python(host.path(path)) else installed(host.path(path))
    packages: dict[str, str] = {name: known[name].version for name in ("torch", "rocm-sdk-core") if name in known}
    return BuildFacts(path=path, packages=packages) if rocm_of(packages) else None


def services(host: Host) -> list[str] | None:
    """Return the names of our running services, or None without systemd."""
    if not host.exists("/run/systemd/system"):
        return None
    running = (name.removeprefix("invocation:") for name in host.list("/run/systemd/units"))
    return [name for name in running if name.startswith("rocm-")]


def units(host: Host) -> list[UnitFacts]:
    """Return the services that we have written, running or not."""
    form = r"(?s)# Written by gfxlab\.rocm.*\nConditionPathExists=([^\n]*)/bin/.*\nUser=([^\n]*)"
    found = ((os.path.basename(path), re.match(form, host.read(path))) for path in rocm_files(host, UNITS))
    return [UnitFacts(name=name, env=each[1].replace("%%", "%"), user=each[2]) for name, each in found if each]


def rocm_files(host: Host, *folders: str) -> list[str]:
    return [f"{folder}/{name}" for folder in folders for name in host.list(folder) if re.search("rocm|amdgpu", name)]
