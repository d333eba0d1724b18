"""What another machine's apt needs to resolve packages as this host's would."""

from __future__ import annotations

import base64
import re

from ..._base.host import Host
from .apt import source_files

_FIELDS = "Package|Status|Version|Architecture|Multi-Arch|Provides|(?:Pre-)?Depends|Conflicts|Breaks|Replaces"
_OTHERS = ("trusted.gpg", "trusted.gpg.d/*", "preferences", "preferences.d/*", "mirrors/*")


def observe(host: Host) -> dict[str, str]:
    """Return apt's sources, keys, pins and list of installed packages, as base64 texts by path."""
    sources = source_files(host)
    named = re.findall(r"(?<=[=:\s,])/[^\s\],]+\.(?:gpg|asc|pgp)\b", "\n".join(map(host.read, sources)))
    paths = (*sources, *named, *(path for pattern in _OTHERS for path in host.glob("/etc/apt", pattern)))
    files = {path: data for path in paths if (data := host.read_bytes(path))}
    status = re.findall(rf"^(?:(?:{_FIELDS}): .*)?\n", host.read("/var/lib/dpkg/status"), re.MULTILINE)
    files["/var/lib/dpkg/status"] = "".join(status).encode()
    return {path: base64.b64encode(data).decode() for path, data in files.items()}
