"""The state of the amdgpu kernel driver, and what could keep it from working."""

from __future__ import annotations

import re

from ..._base.host import Host
from ..._formats.facts import DriverFacts
from . import apt
from .native import cpu_nodes

_SECURE_BOOT = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
_MODPROBE = ("/etc/modprobe.d", "/usr/lib/modprobe.d")
_BLACKLIST = re.compile(r"\s*(blacklist\s+amdgpu|install\s+amdgpu\s+\S*/(true|false))\s*(#.*)?$")
_BLACKLIST_ARGUMENT = re.compile(r"(modprobe\.blacklist|module_blacklist|rd\.driver\.blacklist)=(.*,)?amdgpu(,|$)")


def observe(host: Host, running: str, *, ask_apt: bool) -> DriverFacts:
    arguments = host.read("/proc/cmdline").split()
    # A removed kernel can leave its folder behind, but not its own modules.
    installed = [name for name in host.list("/lib/modules") if host.exists(f"/lib/modules/{name}/kernel")]
    kernels = {name: host.exists(f"/lib/modules/{name}/build") for name in dict.fromkeys([running, *installed])}
    wanted = [f"linux-modules-extra-{running}", *(f"linux-headers-{name}" for name in kernels)]
    return DriverFacts(
        loaded=host.exists("/sys/module/amdgpu"),
        dkms_version=host.read("/sys/module/amdgpu/version").strip() or None,  # the in-tree module has none
        dkms_newer_than_boot=host.newer_than_boot("/var/lib/dpkg/info/amdgpu-dkms.list"),
        nomodeset=bool({"nomodeset", "amdgpu.modeset=0"} & set(arguments)),
        blacklists=[*_blacklists(host), *(f"kernel argument {a}" for a in arguments if _BLACKLIST_ARGUMENT.match(a))],
        secure_boot=host.read_bytes(_SECURE_BOOT)[4:] == b"\x01",  # after four bytes of attributes
        iommu_translates=bool(host.list("/sys/class/iommu")) and "iommu=pt" not in arguments,
        encrypted_disks=bool(re.search(r"^\s*[^#\s]", host.read("/etc/crypttab"), re.MULTILINE)),
        cpu_nodes=cpu_nodes(host),
        kernels=kernels,
        installable=apt.installable(host, wanted) if ask_apt else [],
    )


def _blacklists(host: Host) -> list[str]:
    paths = [f"{folder}/{name}" for folder in _MODPROBE for name in host.list(folder) if name.endswith(".conf")]
    return [
        f"{path}, line {number}"
        for path in paths
        for number, line in enumerate(host.read(path).splitlines(), 1)
        if _BLACKLIST.match(line)
    ]
