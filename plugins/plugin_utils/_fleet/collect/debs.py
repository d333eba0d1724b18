"""Let the controller's apt download what a host's apt would, from a copy of that host's sources and state."""

from __future__ import annotations

import base64
import os
import pwd
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....module_utils._base.download import download
from ....module_utils._base.errors import UserError
from ....module_utils._base.owned import rule
from ....module_utils._system.keys import fetch_key
from ....module_utils._system.packages.apt import Apt
from ....module_utils._system.packages.ensure import deb_name
from .store import Store, short

_STATUS = "/var/lib/dpkg/status"


def collect(store: Store, need: Mapping[str, Any], state: Mapping[str, str], timeout: float) -> dict[str, Path]:
    if not shutil.which("apt-get"):
        raise UserError("Collecting system packages needs apt on the controller. Run collect on Ubuntu or Debian.")
    files = {path: base64.b64decode(data) for path, data in state.items()}
    status, source = files.pop(_STATUS), need["source"]
    files |= {each["path"]: each["content"].encode() for each in source.get("files", [])}
    root, archives = store.work / f"apt-{short(sorted(files.items()))}", store.folder / "debs" / need["folder"]
    (archives / "partial").mkdir(parents=True, exist_ok=True)

    outer = os.environ.get("APT_CONFIG")
    try:
        os.environ["APT_CONFIG"] = str(_lay_out(root, files, status, outer))
        apt = Apt(
            timeout,
            ("Acquire::Retries=3", "Acquire::Languages=none", "Debug::NoLocking=true", f"APT::Sandbox::User={_user()}"),
        )
        with store.once(root) as is_due:
            complaints = _update(apt, root, source) if is_due else ""
        deb = need["deb"] and download(
            need["deb"]["url"], archives / deb_name(need["deb"]["url"]), need["deb"]["sha256"]
        )
        wanted = [*need["packages"], *([str(deb)] if deb else [])]
        # Asked with an empty cache, it names every file, whichever are there already.
        listing = apt.get("install", "--print-uris", *wanted, context=complaints)
        apt.get("install", "--download-only", f"--option=Dir::Cache::Archives={archives}", *wanted)
    finally:
        os.environ.pop("APT_CONFIG")
        os.environ.update({"APT_CONFIG": outer} if outer else {})
    rule.remove(archives / "lock", rule.is_blank)
    rule.remove_scratch(archives / "partial")
    names = [*re.findall(r"^'(?!file:)\S+' (\S+\.deb) ", listing, re.MULTILINE), *([deb.name] if deb else [])]
    return {name.replace("%", "_"): archives / name for name in names}


def _lay_out(root: Path, files: Mapping[str, bytes], status: bytes, outer: str | None) -> Path:
    """Paths in the sources, such as those of keys, are made to lead into the copy. Returns its configuration."""
    root.mkdir(mode=0o700, exist_ok=True)  # a source may hold a password
    for folder in ("var/lib/apt/lists/partial", "var/cache/apt/archives/partial", "etc/apt/apt.conf.d"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, data in {**files, _STATUS: status}.items():
        is_source = name.endswith((".list", ".sources"))
        moved = re.sub(rb"(?<=[=:\s,])/(?=(etc|usr)/)", lambda _: bytes(root) + b"/", data) if is_source else data
        _write(root, name, moved)
    settings = {"Dir": f"{root}/", "Dir::State::status": f"{root}{_STATUS}", "APT::Architecture": "amd64"}
    text = "".join(f'{name} "{value}";\n' for name, value in settings.items())
    return _write(root, "apt.conf", text.encode() + (Path(outer).read_bytes() if outer else b""))


def _update(apt: Apt, root: Path, source: Mapping[str, Any]) -> str:
    if key := source.get("key"):
        _write(root, key["path"], fetch_key(key["url"], key["fingerprint"]))
    return apt.update()


def _write(root: Path, name: str, data: bytes) -> Path:
    path = root / os.path.normpath(f"/{name}").lstrip("/")  # the name comes from a host, and may not lead out
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _user() -> str:
    """apt's own user could not reach a folder in a home."""
    return pwd.getpwuid(os.geteuid()).pw_name
