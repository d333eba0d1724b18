"""The groups that let a user open the GPU."""

from __future__ import annotations

from ...module_utils._detect.model import DeviceFacts
from ...module_utils._findings import blocker, warning
from .context import Action, Context, Step, listed

_USUAL = ("video", "render")


def check_user(ctx: Context) -> None:
    user = ctx.facts["user"]
    if not user["exists"]:
        finding = blocker(
            "user_unknown",
            "The user who is to own the environment does not exist on this host.",
            evidence=f"There is no account {user['name']!r}.",
            remedy="Create the account, or correct rocm_user.",
        )
        ctx.find(finding, ("access", "conda", "pytorch", "validate"))


def plan(ctx: Context, *, uses_gpu: bool) -> Step:
    user, choice = ctx.facts["user"], ctx.settings.access_groups
    closed = [
        device
        for device in _gpu_devices(ctx)
        if uses_gpu
        and user["name"] != "root"
        and not _grants(device["mode"][-1])
        and not (device["group"] in user["groups"] and _grants(device["mode"][-2]))
    ]
    # Nobody is put into the group root, and a number is a group that this system has no name for.
    joinable = [d for d in closed if _grants(d["mode"][-2]) and d["group"] != "root" and not d["group"].isdigit()]
    wanted = [*_USUAL, *(device["group"] for device in joinable)] if joinable or choice == "always" else []
    groups = [] if choice == "never" else [name for name in dict.fromkeys(wanted) if name not in user["groups"]]
    if groups:
        ctx.actions.append(Action(f"add {user['name']} to {listed(groups)}", root=True))
    if left := [device for device in closed if device not in joinable or choice == "never"]:
        finding = warning(
            "device_not_accessible",
            f"{user['name']} may be unable to open the GPU.",
            evidence=", ".join(
                f"{device['path']} has group {device['group']}, mode {device['mode']}" for device in left
            ),
            remedy="Give the device a group that the user is in, with a udev rule, or set rocm_access_groups=auto.",
        )
        ctx.find(finding)
    return {"user": user["name"], "groups": groups}


def _grants(digit: str) -> bool:
    return int(digit) & 6 == 6


def login_lacks_device(ctx: Context) -> bool:
    """Whether the GPU needs a group, and this login began before the user's groups last changed."""
    closed = any(not _grants(device["mode"][-1]) for device in _gpu_devices(ctx))
    return closed and ctx.facts["user"]["login_is_stale"]


def _gpu_devices(ctx: Context) -> list[DeviceFacts]:
    """WSL's render node, where it has one, is a dummy."""
    return [device for device in ctx.facts["devices"] if (device["path"] == "/dev/dxg") == ctx.in_wsl]
