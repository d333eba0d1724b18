"""What rpm has installed, and how dnf is set up."""

from __future__ import annotations

import configparser
import contextlib
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ..._base.host import Host
from ..._catalog.system_packages import NEEDS, RPM_NAMES, RPM_VARIANTS
from ..._formats.facts import DnfFacts
from ..._formats.openpgp import keys_in
from .files import rocm_files

KEYS, REPOSITORIES = "/etc/pki/rpm-gpg", "/etc/yum.repos.d"
AMD_BUILD = re.compile(r"\.[0-9]{5}[-.]")  # as in 1.0.0.70204-93~24.04 and 7.2.4.70204-93.el9
_RELEVANT = re.compile(r"amdrocm|amdgpu|rocm|rocblas|hsa-|hip|python3\.[0-9]+-devel$")
_FOR_ONE_KERNEL = ("kernel-devel", "kernel-devel-matched", "kernel-uek-devel")
_QUERY = r"--queryformat=%{NAME} %{VERSION}-%{RELEASE} %{ARCH} %{INSTALLTIME}\n"


class Package(NamedTuple):
    version: str
    time: int


def is_used(host: Host) -> bool:
    """Tell whether dnf installs this host's packages. Debian, Silverblue and bootc may have a dnf that does not."""
    has_dpkg = (status := host.stat("/var/lib/dpkg/status")) and status.st_size
    return host.is_program("/usr/bin/dnf") and not (has_dpkg or host.exists("/run/ostree-booted"))


def observe(host: Host, also: Collection[str] = ()) -> DnfFacts | None:
    """Return dnf's facts, or None if it is not usable. Look for the packages in ``also`` too, by apt or rpm name."""
    if not is_used(host) or (found := installed(host)) is None:
        return None
    asked = (*also, *(name for names in NEEDS.values() for name in names))
    wanted = {name for each in asked for name in RPM_NAMES.get(each, (each,))}
    versions = {RPM_VARIANTS.get(name, name): each.version for name, each in found.items()}
    if not AMD_BUILD.search(versions.get("rocm-core", "")):  # Fedora and EPEL give that name to a package of their own
        versions.pop("rocm-core", None)
    return DnfFacts(
        packages={name: version for name, version in versions.items() if name in wanted or _RELEVANT.match(name)},
        keyrings={path: keys_in(host.read_bytes(path)) for path in rocm_files(host, KEYS)},
        has_epel=any(is_epel(name) for name, _options in repositories(host)),
        driver_time=found["amdgpu-dkms"].time if "amdgpu-dkms" in found else None,
    )


def installed(host: Host) -> dict[str, Package] | None:
    """Return the installed rpm packages by name, or None if rpm cannot read its database."""
    outcome = host.run([str(host.path("/usr/bin/rpm")), "--query", "--all", "--nodigest", "--nosignature", _QUERY])
    rows = re.findall(r"^(\S+) (\S+) (\S+) ([0-9]+)$", outcome.stdout, re.MULTILINE)
    found = {full_name(name, version, arch): Package(version, int(time)) for name, version, arch, time in rows}
    return found if outcome.ok else None


def full_name(name: str, version: str, arch: str) -> str:
    """Return a unique name that rpm accepts. Keys, kernel headers and 32-bit packages can share their plain name."""
    if name == "gpg-pubkey":
        return f"{name}-{version.partition('-')[0]}"
    if name in _FOR_ONE_KERNEL:
        return f"{name}-{version.rpartition(':')[2]}.{arch}"
    return f"{name}.{arch}" if arch == "i686" else name


def headers_for(kernel: str) -> str:
    return f"kernel-uek-devel-{kernel}" if "uek" in kernel else f"kernel-devel-{kernel}"


def installable(host: Host, names: list[str]) -> list[str]:
    """Return those of the kernel packages that dnf's cache offers, or all of them if there is no cache to ask."""
    dnf, form = str(host.path("/usr/bin/dnf")), r"--queryformat=%{name}-%{version}-%{release}.%{arch}\n"
    outcome = host.run([dnf, "--cacheonly", "--quiet", "repoquery", form, *_FOR_ONE_KERNEL])
    offered = outcome.stdout.split()
    return [name for name in names if name in offered or not (outcome.ok and offered)]


def sections(host: Host, path: str) -> dict[str, Mapping[str, str]]:
    parser = configparser.RawConfigParser(strict=False)
    with contextlib.suppress(configparser.Error):
        parser.read_string(host.read(path))
    return {name: parser[name] for name in parser.sections()}


def repositories(host: Host) -> Iterator[tuple[str, Mapping[str, str]]]:
    """Yield the id and options of each repository, enabled or not."""
    for path in host.glob(REPOSITORIES, "*.repo"):
        yield from sections(host, path).items()


def is_epel(repository: str) -> bool:
    """Tell whether a repository id is EPEL's. Oracle and Satellite put a prefix before the name."""
    return bool(re.fullmatch(r"(.*_)?epel(_?[0-9]+)?", repository, re.IGNORECASE))
