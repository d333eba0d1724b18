"""Whether the disks have room for the plan."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...module_utils._base.findings import blocker, warning
from ...module_utils._formats.facts import Facts
from .model import EnvPlan, Notes, Place, Stop

WINDOWS_DRIVE = "C:"


def check(facts: Facts, envs: Sequence[EnvPlan], *, is_strict: bool) -> Notes:
    """Report each disk that is too small. Downloads count too: the system's in /var, the others in the home."""
    needed: Counter[str] = Counter()  # in MB, by mount
    for action, disks in {action: env.disks for env in envs for action in env.actions}.items():
        staging: Place = "system" if action.place == "system" else "home"
        for place, size in ((action.place, action.disk_gb), (staging, action.download_gb)):
            if place in disks:
                needed[disks[place]["mount"]] += round(size * 1000)
    for mount, disk in {disk["mount"]: disk for env in envs for disk in env.disks.values()}.items():
        if (gigabytes := needed[mount] / 1000) > disk["free_gb"]:
            setting = "rocm_windows_env_path" if mount == WINDOWS_DRIVE else "rocm_env_path"
            finding = (blocker if is_strict else warning)(
                "disk_too_small",
                f"There is not enough free disk space on {mount}.",
                evidence=f"About {gigabytes:.1f} GB are needed while installing; {disk['free_gb']:g} GB are free.",
                remedy=f"Free some space or change {setting}. To try anyway, add -e rocm_check_disk=false.",
            )
            yield Stop(finding, ("runtime", "conda", "pytorch"))

    # WSL's disk claims a terabyte, but is a file that grows on a Windows drive, which is not always C:.
    free, total = facts["wsl"] and facts["wsl"]["windows_free_gb"], (needed.total() - needed[WINDOWS_DRIVE]) / 1000
    if isinstance(free, float) and total > free:
        yield warning(
            "windows_disk_low",
            "Windows' drive C: does not have enough free space for WSL's disk to grow.",
            evidence=f"About {total:.1f} GB are needed; {free:g} GB are free.",
            remedy="Free some space there first, unless this distro is stored on another drive.",
        )
