"""Remedies are written once, with Debian's commands. This table gives a host with dnf its own."""

from __future__ import annotations

import re

from ....module_utils._base.findings import Finding
from ....module_utils._catalog.system_packages import RPM_NAMES
from ....module_utils._formats.facts import Facts

# These come only from apt's own messages, wherever the log was written.
ABOUT_APT = ("apt_", "dpkg_", "distribution_rocm_shadows", "release_not_for_wsl", "rocm_packages_unavailable")
_GRUB = r"(?:in|to GRUB_CMDLINE_LINUX_DEFAULT in) /etc/default/grub, run sudo update-grub,"
_PHRASES = (
    (rf"Add it {_GRUB}", "Run sudo grubby --update-kernel=ALL --args=iommu=pt,"),
    (rf"Add (\S+) {_GRUB}", r"Run sudo grubby --update-kernel=ALL --args=\1,"),
    (rf"add (.+?) {_GRUB}", r"run sudo grubby --update-kernel=ALL --args='\1',"),
    (
        "Remove it from /etc/default/grub, run sudo update-grub,",
        "Run sudo grubby --update-kernel=ALL --remove-args='nomodeset amdgpu.modeset',",
    ),
    ("in /etc/default/grub or", "with grubby, or in"),
    ("sudo update-initramfs -u", "sudo dracut --force --regenerate-all"),
    (r"linux-firmware \(firmware-amd-graphics on Debian\)", "linux-firmware (amd-gpu-firmware on Fedora)"),
    (" and sudo dpkg --configure -a", ""),
    (", or its like on another distribution", ""),
    ("sudo apt update", "sudo dnf makecache"),
    ("sudo apt purge", "sudo dnf remove"),
    ("sudo apt install", "sudo dnf install"),
    ("dpkg -l", "rpm -q"),
    (r"libstdc\+\+-<N>-dev for the highest N in /usr/lib/gcc/x86_64-linux-gnu", "libstdc++-devel"),
    *(
        (rf"(?<![\w/+-]){re.escape(name)}(?![\w+-]|\.\w)", " ".join(own))
        for name, own in RPM_NAMES.items()
        if own and name != "ffmpeg"  # which is the program's name too
    ),
)


def for_host(facts: Facts, id: str, text: str) -> str:
    """Rewrite Debian's commands in the text if the host uses dnf. ``id`` names the finding that has the text."""
    for phrase, own in _PHRASES if facts.get("dnf") and not id.startswith(ABOUT_APT) else ():
        text = re.sub(phrase, own, text)
    return text


def with_own_remedy(facts: Facts, finding: Finding) -> Finding:
    return {**finding, "remedy": for_host(facts, finding["id"], finding["remedy"])}
