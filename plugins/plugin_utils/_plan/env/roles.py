"""Which roles setup runs. One that is left out saves a converged host half a second."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..context import Context, Step


def to_run(ctx: Context, steps: Mapping[str, Step]) -> list[str]:
    """What setup runs, in order. In an upgrade rocm_pytorch calls its neighbours, as it must when used alone."""

    def has(role: str, *keys: str) -> bool:
        return any(steps[role][key] for key in keys)

    in_container, is_upgrade = has("container", "image"), has("pytorch", "is_upgrade")
    in_turn = not (in_container or is_upgrade)
    wanted = {
        "mirror": has("mirror", "edits"),
        "driver": has("driver", "packages", "needs_reboot"),
        "runtime": has("runtime", "pending", "files") or has("repo", "pending"),
        "access": has("access", "members", "rule"),
        "wsl": ctx.in_wsl,  # it tells the caller about a restart
        "container": in_container,
        "conda": in_turn and (has("conda", "installer", "venv", "apt", "record", "version") or _conda_may_act(steps)),
        "pytorch": not in_container,
        "packages": in_turn and has("packages", "wanted"),
        "validate": in_turn,
        "tools": has("tools", "wanted"),
    }
    return [f"rocm_{role}" for role in wanted if wanted[role]]


def _conda_may_act(steps: Mapping[str, Step]) -> bool:
    """The facts know Python's series, and nothing finer."""
    conda = steps["conda"]["conda"]
    return bool(conda and (conda["pending"] or not re.fullmatch(r"python=3\.[0-9]+", " ".join(conda["packages"]))))
