"""Compare the cards that an environment was set up for with those that the host has."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ....module_utils._base.findings import blocker, listed, warning
from ..context import Context, Stack
from ..model import Blocked, Notes
from ..steps import Change

_NETWORK = "nfs nfs4 cifs smb3 afs ceph lustre gpfs beegfs fuse.glusterfs fuse.sshfs".split()


def require_all(ctx: Context) -> None:
    """Raise Blocked if the host has lost a GPU since setup. A card that another one has replaced is not lost."""
    kit, now = ctx.facts["env"].get("kit"), ctx.facts["gpus"]
    known = _noted(ctx) if _needs_record(ctx) else (kit["expected"].get("gpus") if kit else None) or []
    if ctx.settings.accept_gpus:
        return
    before = Counter(gpu["gfx"] for gpu in known)
    missing = before - Counter(gpu["gfx"] for gpu in now)
    newcomers = Counter(gpu["gfx"] for gpu in now if not gpu["integrated"]) - before
    if (count := missing.total() - newcomers.total()) > 0:
        what = f"{count} of the {len(known)} GPUs" if known[1:] else "the GPU"
        evidence = f"Then: {listed(gpu['name'] for gpu in known)}. Now: {listed(gpu['name'] for gpu in now) or 'none'}."
        remedy = "Check the card, its power and its driver, and restart the machine. If it was removed on purpose, "
        remedy += "run setup once with rocm_accept_gpus=true." if now else "uninstall, or set rocm_torch_build=cpu."
        summary = f"This machine has lost {what} that it was set up with."
        raise Blocked(blocker("gpu_lost", summary, evidence=evidence, remedy=remedy))


def to_note(ctx: Context, path: str, stack: Stack | None) -> list[Change]:
    """Return a record entry that lists this host's cards, if they changed and the environment cannot list them."""
    gpus = [{"gfx": gpu["gfx"], "name": gpu["name"]} for gpu in (stack.gpus if stack else ())]
    if ctx.in_wsl and stack:  # whether Windows offers an integrated GPU beside a card cannot be told
        gpus = [each for each, gpu in zip(gpus, stack.gpus, strict=True) if not gpu["integrated"]] or gpus
    return [{"kind": "gpus", "path": path, "gpus": gpus}] if _needs_record(ctx) and gpus != _noted(ctx, path) else []


def _needs_record(ctx: Context) -> bool:
    """Tell whether the record must list the cards: for a container, or a network disk that hosts may share."""
    return ctx.settings.env_type == "container" or _is_on_network(ctx)


def _noted(ctx: Context, path: str = "") -> list[Any]:
    path, is_there = path or ctx.facts["env"]["path"], ctx.facts["env"]["kind"] != "absent"
    return next(
        (each["gpus"] for each in ctx.facts["record"].get("cards", ()) if each["path"] == path and is_there), []
    )


def check_disk(ctx: Context, stack: Stack | None) -> Notes:
    if stack and ctx.settings.env_type != "container" and _is_on_network(ctx):
        yield warning(
            "env_on_network",
            "The environment is on a network disk. It holds the device packs and settings of one machine's GPUs, so "
            "machines with other cards that share it will overwrite each other's.",
            evidence=f"{ctx.facts['env']['path']} is on {ctx.facts['disks']['env']['type']}.",
            remedy="Put rocm_env_path on a local disk, or give each kind of machine its own rocm_env_name.",
        )


def _is_on_network(ctx: Context) -> bool:
    return ctx.facts["disks"]["env"]["type"] in _NETWORK
