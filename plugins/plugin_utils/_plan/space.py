"""Whether the disks have room for the plan."""

from __future__ import annotations

from collections import Counter

from ...module_utils._base.findings import blocker, warning
from .context import Context


def check(ctx: Context) -> None:
    """Downloads are staged beside what they become: apt's under /var, pip's and conda's in the home."""
    seen = ctx.facts["disks"]
    disks = {"system": seen["system"], "home": seen["home"], "env": seen["env"]}
    installed: Counter[str] = Counter()
    staged: Counter[str] = Counter()
    for action in ctx.actions:
        installed[disks[action.disk]["mount"]] += round(action.disk_gb * 1000)
        staged[disks["system" if action.disk == "system" else "home"]["mount"]] += round(action.download_gb * 1000)
    needed = installed + staged
    for disk in {disk["mount"]: disk for disk in disks.values()}.values():
        if (gigabytes := needed[disk["mount"]] / 1000) > disk["free_gb"]:
            finding = (blocker if ctx.settings.check_disk else warning)(
                "disk_too_small",
                f"There is too little room on {disk['mount']}.",
                evidence=f"About {gigabytes:.1f} GB are needed while installing; {disk['free_gb']:g} GB are free.",
                remedy="Free some space or move rocm_env_path. To try anyway, add -e rocm_check_disk=false.",
            )
            ctx.find(finding, ("runtime", "conda", "pytorch"))

    # WSL's disk claims a terabyte, but is a file that grows on a Windows drive, which is not always C:.
    free, total = ctx.facts["wsl"] and ctx.facts["wsl"]["windows_free_gb"], needed.total() / 1000
    if isinstance(free, float) and total > free:
        finding = warning(
            "windows_disk_low",
            "Windows' drive C: has too little room for WSL's disk to grow.",
            evidence=f"About {total:.1f} GB are needed; {free:g} GB are free.",
            remedy="Free some space there first, unless this distro is stored on another drive.",
        )
        ctx.find(finding)
