"""What apt and dpkg already have, read from their files: asking apt costs seconds."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from ..._base.host import Host
from ..._formats.facts import AptFacts
from ..._formats.openpgp import keys_in
from .files import rocm_files

_RELEVANT = re.compile(
    r"amdrocm|amdgpu|rocm|rocdxg|hsa-|libhsa|hip|libamdhip|lib(atomic1|quadmath0)$|python3-(venv|setuptools|wheel)$"
    r"|(build-essential|gcc|libc6-dev|cmake|git|python3-dev|libarchive-tools)$"
)
# In either format, outside comments: the distribution's own servers, and those of our presets.
PUBLIC_SOURCE = (
    r"(?m)^(?P<start>[^#\n]*?[ \t:])"
    r"(?P<server>https?://(?:(?:[\w-]+\.)*(?:archive|security)\.ubuntu\.com|(?:deb|security|ftp[\w.]*)\.debian\.org"
    r"|mirrors\.tuna\.tsinghua\.edu\.cn|mirrors\.aliyun\.com))(?=/(?:ubuntu|debian|debian-security)/?(?:\s|$))"
)
AT_WORK = "/var/lib/gfxlab-rocm/rocm-install-under-way"  # exists from before our apt starts until dpkg is done
UNFINISHED = ("half-installed", "unpacked", "half-configured")
_KEYRINGS = "/etc/apt/keyrings"


def observe(host: Host, also: Collection[str] = ()) -> AptFacts | None:
    """Return apt's facts, or None without dpkg. Look for the packages in ``also`` too, with or without suffix t64."""
    status = host.read("/var/lib/dpkg/status")
    if not status:
        return None
    packages, unfinished = {}, []
    for name, state, version in states(status):
        if state in UNFINISHED:
            unfinished.append(name)
        elif state not in ("not-installed", "config-files") and _RELEVANT.match(name):
            packages[name] = version
        elif state == "installed" and (plain := name if name in also else name.removesuffix("t64")) in also:
            packages[plain] = version
    keyrings = {path: keys_in(host.read_bytes(path)) for path in rocm_files(host, _KEYRINGS)}
    return AptFacts(packages=packages, unfinished=unfinished, keyrings=keyrings, mirrors=_mirrors(host))


def states(status: str) -> Iterator[tuple[str, str, str]]:
    """Yield the name, state and version of each package in dpkg's status file."""
    for stanza in status.split("\n\n"):
        if fields := dict(re.findall(r"^(Package|Status|Version): (.*)$", stanza, re.MULTILINE)):
            yield fields.get("Package", ""), fields.get("Status", "").rpartition(" ")[2], fields.get("Version", "")


def source_files(host: Host) -> list[str]:
    patterns = ("sources.list", "sources.list.d/*.list", "sources.list.d/*.sources")
    return [path for pattern in patterns for path in host.glob("/etc/apt", pattern)]


def _mirrors(host: Host) -> dict[str, list[str]]:
    found = {
        path: sorted({m["server"] for m in re.finditer(PUBLIC_SOURCE, host.read(path))}) for path in source_files(host)
    }
    return {path: servers for path, servers in found.items() if servers}


def installable(host: Host, names: list[str]) -> list[str]:
    """Return those of the packages that apt offers, without updating its lists."""
    output = host.run([str(host.path("/usr/bin/apt-cache")), "policy", *names], {"LC_ALL": "C"}).stdout
    return [name for name in re.findall(r"^(\S+):\n.*\n +Candidate: (?!\(none)", output, re.MULTILINE) if name in names]
