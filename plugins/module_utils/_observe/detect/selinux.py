"""Whether SELinux would let a container open the GPU."""

from __future__ import annotations

from ..._base.host import Host
from ..._formats.facts import SelinuxFacts


def observe(host: Host) -> SelinuxFacts | None:
    """Return whether containers may use devices, or None unless SELinux is enforcing. Ignore a pending value."""
    if host.read("/sys/fs/selinux/enforce").strip() != "1":
        return None
    return SelinuxFacts(container_use_devices=host.read("/sys/fs/selinux/booleans/container_use_devices")[:1] == "1")
