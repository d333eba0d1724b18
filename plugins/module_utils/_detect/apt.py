"""What apt and dpkg already have, read from their files: asking apt costs seconds."""

from __future__ import annotations

import hashlib
import re

from .._signing_key import keys_in
from .host import Host
from .model import AptFacts

_RELEVANT = re.compile(
    r"amdrocm|amdgpu|rocm|rocdxg|hsa-|libhsa|hip|libamdhip|lib(atomic1|quadmath0)$|python3-(venv|setuptools|wheel)$"
)
_FOLDERS = ("/etc/apt/sources.list.d", "/etc/apt/preferences.d")
_KEYRINGS = "/etc/apt/keyrings"


def observe(host: Host) -> AptFacts | None:
    status = host.read("/var/lib/dpkg/status")
    if not status:
        return None
    packages, unfinished = {}, []
    for stanza in status.split("\n\n"):
        fields = dict(re.findall(r"^(Package|Status|Version): (.*)$", stanza, re.MULTILINE))
        name, state = fields.get("Package", ""), fields.get("Status", "").rpartition(" ")[2]
        if state in ("half-installed", "unpacked", "half-configured"):
            unfinished.append(name)
        elif state not in ("not-installed", "config-files") and _RELEVANT.match(name):
            packages[name] = fields.get("Version", "")
    return AptFacts(
        packages=packages,
        unfinished=unfinished,
        # A digest, because a source may hold a mirror's password.
        files={path: hashlib.sha256(host.read_bytes(path)).hexdigest() for path in _ours(host, *_FOLDERS)},
        keyrings={path: keys_in(host.read_bytes(path)) for path in _ours(host, _KEYRINGS)},
    )


def _ours(host: Host, *folders: str) -> list[str]:
    return [f"{folder}/{name}" for folder in folders for name in host.list(folder) if re.search("rocm|amdgpu", name)]
