"""What apt and dpkg already have, read from their files: asking apt costs seconds."""

from __future__ import annotations

import re

from .._signing_key import keys_in
from .files import rocm_files
from .host import Host
from .model import AptFacts

_RELEVANT = re.compile(
    r"amdrocm|amdgpu|rocm|rocdxg|hsa-|libhsa|hip|libamdhip|lib(atomic1|quadmath0)$|python3-(venv|setuptools|wheel)$"
)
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
    keyrings = {path: keys_in(host.read_bytes(path)) for path in rocm_files(host, _KEYRINGS)}
    return AptFacts(packages=packages, unfinished=unfinished, keyrings=keyrings)


def installable(host: Host, names: list[str]) -> list[str]:
    """Those of the packages that apt's lists, as they are now, offer."""
    output = host.run([str(host.path("/usr/bin/apt-cache")), "policy", *names], {"LC_ALL": "C"}).stdout
    return [name for name in re.findall(r"^(\S+):\n.*\n +Candidate: (?!\(none)", output, re.MULTILINE) if name in names]
