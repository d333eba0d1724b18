"""The state of the amdgpu kernel driver, and what could keep it from working."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._base.host import Host
from ..._formats.facts import ApuMemoryFacts, DnfFacts, DriverFacts
from ..._formats.wish_file import APU_MEMORY
from . import apt, dnf
from .native import cpu_nodes

_SECURE_BOOT = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
_MODPROBE = ("/etc/modprobe.d", "/usr/lib/modprobe.d")
_OUT_OF_TREE = ("updates", "extra", "weak-updates")
_MEMORY_OPTION = re.compile(r"\s*options\s+((amd)?ttm\s.*\bpages[_-]limit|amdgpu\s.*\bgttsize)=")
_MEMORY_ARGUMENT = re.compile(r"((amd)?ttm\.pages[_-]limit|amdgpu\.gttsize)=")
_BLACKLIST = re.compile(r"\s*(blacklist\s+amdgpu|install\s+amdgpu\s+\S*/(true|false))\s*(#.*)?$")
_BLACKLIST_ARGUMENT = re.compile(r"(modprobe\.blacklist|module_blacklist|rd\.driver\.blacklist)=(.*,)?amdgpu(,|$)")


def observe(host: Host, running: str, rpms: DnfFacts | None, *, ask: bool) -> DriverFacts:
    arguments = host.read("/proc/cmdline").split()
    # A removed kernel can leave its folder behind, but not its own modules.
    installed = [name for name in host.list("/lib/modules") if host.exists(f"/lib/modules/{name}/kernel")]
    kernels = {name: host.exists(f"/lib/modules/{name}/build") for name in dict.fromkeys([running, *installed])}
    module = host.read("/sys/module/amdgpu/version").strip()  # the in-tree module has none
    is_newer = _is_newer_than_boot(host, rpms) or any(map(host.newer_than_boot, _modules(host, running)))
    return DriverFacts(
        apu_memory=_apu_memory(host, arguments),
        loaded=host.exists("/sys/module/amdgpu"),
        dkms_version=module or None,
        dkms_newer_than_boot=is_newer,
        nomodeset=bool({"nomodeset", "amdgpu.modeset=0"} & set(arguments)),
        blacklists=[*_blacklists(host), *(f"kernel argument {a}" for a in arguments if _BLACKLIST_ARGUMENT.match(a))],
        secure_boot=host.read_bytes(_SECURE_BOOT)[4:] == b"\x01",  # after four bytes of attributes
        iommu_translates=bool(host.list("/sys/class/iommu")) and "iommu=pt" not in arguments,
        encrypted_disks=bool(re.search(r"^\s*[^#\s]", host.read("/etc/crypttab"), re.MULTILINE)),
        cpu_nodes=cpu_nodes(host),
        kernels=kernels,
        installable=_installable(host, kernels, running, with_dnf=rpms is not None) if ask else [],
        without_module=[
            name for name in kernels if not (_modules(host, name) or (name == running and module and not is_newer))
        ],
    )


def _modules(host: Host, kernel: str) -> list[str]:
    """Return a kernel's out-of-tree amdgpu modules. On RHEL, weak-updates links to those of a compatible kernel."""
    patterns = (f"{folder}/{depth}amdgpu.ko*" for folder in _OUT_OF_TREE for depth in ("", "*/"))
    return [path for each in patterns for path in host.glob(f"/lib/modules/{kernel}", each) if host.exists(path)]


def _is_newer_than_boot(host: Host, rpms: DnfFacts | None) -> bool:
    if rpms is None:
        return host.newer_than_boot("/var/lib/dpkg/info/amdgpu-dkms.list")
    booted = re.search(r"^btime ([0-9]+)", host.read("/proc/stat"), re.MULTILINE)
    return bool(booted and (rpms["driver_time"] or 0) > int(booted[1]))


def _installable(host: Host, kernels: dict[str, bool], running: str, *, with_dnf: bool) -> list[str]:
    if not with_dnf:
        return apt.installable(host, [f"linux-modules-extra-{running}", *(f"linux-headers-{name}" for name in kernels)])
    wanted = [dnf.headers_for(name) for name, has_headers in kernels.items() if not has_headers]
    return dnf.installable(host, wanted) if wanted else []


def _blacklists(host: Host) -> list[str]:
    return [f"{path}, line {number}" for path, number, line in _modprobe_lines(host) if _BLACKLIST.match(line)]


def _modprobe_lines(host: Host) -> Iterator[tuple[str, int, str]]:
    for path in (f"{folder}/{name}" for folder in _MODPROBE for name in host.list(folder) if name.endswith(".conf")):
        yield from ((path, number, line) for number, line in enumerate(host.read(path).splitlines(), 1))


def _apu_memory(host: Host, arguments: list[str]) -> ApuMemoryFacts:
    """Return how much memory the driver lets an APU use, and who else says so. AMD's own driver renames ttm."""
    total = re.search(r"^MemTotal: *([0-9]+)", host.read("/proc/meminfo"), re.MULTILINE)
    limits = (host.read(f"/sys/module/{name}/parameters/pages_limit").strip() for name in ("amdttm", "ttm"))
    files = (each for each in _modprobe_lines(host) if _MEMORY_OPTION.match(each[2]) and each[0] != APU_MEMORY)
    return ApuMemoryFacts(
        total_pages=int(total[1]) // 4 if total else 0,
        limit_pages=next((int(each) for each in limits if each.isdecimal()), None),
        set_elsewhere=[
            *(f"{path}, line {number}" for path, number, _line in files),
            *(f"the kernel argument {each}" for each in arguments if _MEMORY_ARGUMENT.match(each)),
        ],
    )
