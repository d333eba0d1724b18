"""A node's lines for Slurm's gres.conf."""

from __future__ import annotations

import re

from ...module_utils._formats.facts import Facts


def gres(facts: Facts, node: str) -> list[str]:
    """Return a node's gres.conf lines. List an integrated GPU that precedes a card, so Slurm counts as ROCm does."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", node):
        raise ValueError(f"{node!r} cannot be a node's name in gres.conf. Give the NodeName from slurm.conf.")
    driven = [gpu for gpu in facts["gpus"] if gpu["render_minor"] is not None]
    cards = [gpu for gpu in driven if not gpu["integrated"]] or driven
    lines = []
    for gpu in driven[: driven.index(cards[-1]) + 1] if cards else ():
        file = f"File=/dev/dri/renderD{gpu['render_minor']}"
        if gpu in cards:
            # Without the flag, Slurm sets CUDA_VISIBLE_DEVICES too, and HIP then chooses twice.
            kind = f" Type={gpu['gfx']}" if gpu["gfx"] else ""
            lines.append(f"NodeName={node} Name=gpu{kind} {file} Flags=amd_gpu_env")
        else:
            lines += [
                f"# The integrated GPU of {node} shifts the cards' numbers. Turn it off, or hide it from",
                "# jobs: GresTypes=gpu,igpu and Gres=igpu:1 in slurm.conf, and ConstrainDevices=yes in cgroup.conf.",
                f"NodeName={node} Name=igpu {file}",
            ]
    return lines
