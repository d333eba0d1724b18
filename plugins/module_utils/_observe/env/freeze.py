"""Read a lock from an environment's files."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, cast

from ..._base.errors import redact
from ..._formats import parts
from ..._formats.lock import SCHEMA, CondaEntry, Lock, Origin, PipEntry
from .contents import Distribution, conda_files, conda_records, installed, python_version

ORIGIN = "gfxlab-rocm-origin.json"  # in the metadata of a package that we have installed


def freeze(prefix: Path) -> Lock | None:
    """Return a lock that lists the environment's packages, or None if there is no environment."""
    if (python := python_version(prefix)) is None:
        return None
    owned = conda_files(prefix)
    own = {name: each for name, each in installed(prefix).items() if not _is_condas(each, owned)}
    entries = [_pip_entry(name, each) for name, each in sorted(own.items())]
    local = [entry for entry in entries if re.match(r"(\w+\+)?file:", entry["url"] or "")]
    return Lock(
        schema=SCHEMA,
        type="conda" if (prefix / "conda-meta").is_dir() else "venv",
        python=python,
        conda=[_conda_entry(record) for record in conda_records(prefix) if "build" in record],
        pip=[entry for entry in entries if entry not in local],
        local=[entry["name"] for entry in local],
    )


def _pip_entry(name: str, distribution: Distribution) -> PipEntry:
    entry = PipEntry(name=name, version=distribution.version, url=_url(name, distribution))
    try:
        noted = json.loads((distribution.folder / ORIGIN).read_bytes())
        return cast(PipEntry, {**entry, **{key: noted[key] for key in Origin.__annotations__}})
    except (OSError, ValueError, LookupError, TypeError):
        return entry


def _is_condas(distribution: Distribution, owned: set[Path]) -> bool:
    return any(distribution.folder / name in owned for name in ("", "METADATA", "PKG-INFO"))


def _conda_entry(record: dict[str, Any]) -> CondaEntry:
    """Return a conda package's lock entry. Keep only the channel's name, so that each host uses its own mirror."""
    channel = re.sub(r"(/(linux-\w+|win-64|noarch))?/?$", "", str(record.get("channel")))
    name = "defaults" if re.search(r"pkgs/(main|r)$", channel) else channel.rpartition("/")[2]
    name = "conda-forge" if "/gfxlab-rocm/tmp/bundle" in str(record.get("url")) else name
    entry = CondaEntry(name=record["name"], version=record["version"], build=record["build"], channel=name)
    if record.get("fn") and record.get("sha256"):
        entry["file"], entry["sha256"] = record["fn"], record["sha256"]
    return entry


def _url(name: str, distribution: Distribution) -> str | None:
    """Return the URL that a package was installed from, or None. A ROCm build gets None: the catalog has its source."""
    if parts.is_sdk(name) or parts.is_rocm_build(distribution.version):
        return None
    try:
        origin = json.loads((distribution.folder / "direct_url.json").read_bytes())
        url, vcs = origin["url"], origin.get("vcs_info")
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else url
    except (OSError, ValueError, LookupError, TypeError):
        return None
    url += f"#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else ""
    return url if url.startswith("git+ssh:") else redact(url)
