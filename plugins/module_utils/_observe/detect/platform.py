"""Which kind of machine this is, and which distribution it runs."""

from __future__ import annotations

import re

from ansible.module_utils import distro

from ..._base.host import Host
from ..._formats.facts import DistributionFacts, Platform

_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io", "/.singularity.d")


def kernel_release(host: Host) -> str:
    banner = re.match(r"Linux version (\S+)", host.read("/proc/version"))
    return banner[1] if banner else host.read("/proc/sys/kernel/osrelease").strip()


def has_wsl_kernel(host: Host) -> bool:
    """Tell whether the kernel is WSL's. A custom kernel's name may not say so, so look for WSL's files too."""
    named = re.search("microsoft|wsl2", kernel_release(host), re.IGNORECASE)
    return bool(named) or any(map(host.exists, ("/dev/dxg", "/run/WSL", "/usr/lib/wsl/lib/libdxcore.so")))


def platform(host: Host) -> Platform:
    if "Microsoft" in kernel_release(host):  # WSL's own rule: only WSL1 has the capital
        return "wsl1"
    # A distro imported from a Docker image keeps /.dockerenv, but no container has /run/WSL.
    if host.exists("/run/WSL"):
        return "wsl2"
    if any(map(host.exists, _CONTAINER_MARKS)) or host.read("/run/systemd/container").strip() not in ("", "wsl"):
        return "container"
    return "wsl2" if has_wsl_kernel(host) else "native"


def distribution(host: Host) -> DistributionFacts:
    release = next(filter(host.exists, ("/etc/os-release", "/usr/lib/os-release")), "/etc/os-release")
    found = distro.LinuxDistribution(include_lsb=False, include_uname=False, os_release_file=str(host.path(release)))
    attributes = found.os_release_info()
    codename = attributes.get("version_codename") or found.codename()
    return DistributionFacts(
        id=found.id(),
        name=found.name(pretty=True),
        version=found.version(),
        codename=codename,
        base_codename=attributes.get("ubuntu_codename") or attributes.get("debian_codename") or codename,
    )
