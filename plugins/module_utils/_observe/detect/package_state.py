"""What another machine's apt or dnf needs to resolve packages as this host's would."""

from __future__ import annotations

import base64
import re
import subprocess
import zlib

from ..._base.errors import UserError
from ..._base.host import Host
from . import dnf
from .apt import source_files

RPM_HEADERS = "/installed"  # in the form that any rpm can import, and compressed
_FIELDS = "Package|Status|Version|Architecture|Multi-Arch|Provides|(?:Pre-)?Depends|Conflicts|Breaks|Replaces"
_OTHERS = ("trusted.gpg", "trusted.gpg.d/*", "preferences", "preferences.d/*", "mirrors/*")


def observe(host: Host) -> dict[str, str]:
    """Return the sources, keys, pins and list of installed packages, as base64 texts by path."""
    files = _of_dnf(host) if dnf.is_used(host) else _of_apt(host)
    return {path: base64.b64encode(data).decode() for path, data in files.items()}


def _of_dnf(host: Host) -> dict[str, bytes]:
    patterns = {dnf.REPOSITORIES: "*.repo", dnf.KEYS: "*", "/etc/dnf/vars": "*", "/etc/dnf/modules.d": "*"}
    files = {path: host.read_bytes(path) for folder, each in patterns.items() for path in host.glob(folder, each)}
    export = subprocess.run(["rpmdb", "--exportdb"], capture_output=True, check=False, timeout=600)
    if export.returncode:
        raise UserError("rpm cannot read its database.", "Run sudo rpm --rebuilddb, then run the command again.")
    return {**files, RPM_HEADERS: zlib.compress(export.stdout)}


def _of_apt(host: Host) -> dict[str, bytes]:
    sources = source_files(host)
    named = re.findall(r"(?<=[=:\s,])/[^\s\],]+\.(?:gpg|asc|pgp)\b", "\n".join(map(host.read, sources)))
    paths = (*sources, *named, *(path for pattern in _OTHERS for path in host.glob("/etc/apt", pattern)))
    files = {path: data for path in paths if (data := host.read_bytes(path))}
    status = re.findall(rf"^(?:(?:{_FIELDS}): .*)?\n", host.read("/var/lib/dpkg/status"), re.MULTILINE)
    files["/var/lib/dpkg/status"] = "".join(status).encode()
    return files
