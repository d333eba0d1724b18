"""The C compiler that PyTorch needs at run time, or the switch that does without it.

torch hands the product of a column and a row to Triton, which first builds a module with the host's compiler. The
rotary embedding of most language models has that shape, and torch does not fall back.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ....module_utils._base.findings import info, listed
from ....module_utils._base.versions import numbers
from ....module_utils._formats.facts import Facts
from ..context import Action, Context, Stack, Step

SWITCH = "TORCH_DISABLE_NATIVE_JIT"
SINCE = (2, 13)  # torch/_native/ops/bmm_outer_product is in 2.13.0
_DOWNLOAD_GB, _DISK_GB = 0.1, 0.3


def missing(facts: Facts, *, is_venv: bool, python: str | None) -> list[str]:
    """By Debian's names. conda's Python brings its own headers, and so does one that is not the system's."""
    system = facts["system_python"]
    needs_headers = is_venv and system is not None and system["version"] == ".".join((python or "").split(".")[:2])
    present = {*facts["build_files"], *(facts["apt"]["packages"] if facts["apt"] else ())}
    # MIOpen takes its C++ headers from the newest GCC, so a gcc without them would break convolutions.
    compilers = [] if "gcc" in present else ["gcc", "g++"]
    return [*compilers, *(name for name in ("libc6-dev", *["python3-dev"] * needs_headers) if name not in present)]


def for_container(ctx: Context, stack: Stack) -> Stack:
    if ctx.settings.env_type != "container" or not _is_needed(ctx, stack):
        return stack
    return replace(stack, variables={**stack.variables, SWITCH: "1"})


def plan(ctx: Context, stack: Stack | None, env: Step, steps: Mapping[str, Step]) -> None:
    """Adds to the step of rocm_runtime or of rocm_pytorch. It comes last, as it never asks for root by itself."""
    runtime, pytorch = steps["runtime"], steps["pytorch"]
    runtime["compiler"] = []
    if stack and steps["container"]["pending"] and _is_needed(ctx, stack):
        ctx.actions.append(Action(f"set {SWITCH}=1, since the image may have no C compiler", certain=False))
    if not (stack and pytorch["wheels"] and _is_needed(ctx, stack)) or ctx.settings.build_tools:
        return
    if not (names := missing(ctx.facts, is_venv=env["type"] == "venv", python=env["python_version"])):
        return
    if ctx.settings.bundle:
        pytorch["variables"][SWITCH] = "1"
        step = Action(f"set {SWITCH}=1, since a bundle holds no C compiler", certain=False)
        ctx.actions += [step] if pytorch["pending"] else []
        return
    apt, user = ctx.facts["apt"], ctx.facts["user"]
    has_root = user["name"] == "root" or not user["is_current"] or any(action.root for action in ctx.actions)
    obstacles = {
        "this host has no apt": not apt,
        "this run needs no root otherwise": not has_root,
        "apt has unfinished work": apt and apt["unfinished"] and not runtime["pending"],
    }
    if reason := next((text for text, holds in obstacles.items() if holds), None):
        cure = f"run sudo apt install {' '.join(names)}" if apt else "install gcc, g++ and the C and Python headers"
        pytorch["variables"][SWITCH] = "1"
        finding = info(
            "native_jit_disabled",
            f"{SWITCH}=1 is set, so that models run without a C compiler. torch.compile still needs one.",
            evidence=f"Not installed: {listed(names)}; and {reason}.",
            remedy=f"Nothing needs to be done. For Triton's kernels, {cure}, then run setup again.",
        )
        ctx.find(finding)
        return
    action = Action(f"install {listed(names)}", root=True, download_gb=_DOWNLOAD_GB, disk_gb=_DISK_GB)
    first_of_env = next((n for n, each in enumerate(ctx.actions) if not each.root), len(ctx.actions))
    ctx.actions.insert(first_of_env, action)
    runtime |= {"compiler": names, "pending": True, "actions": [*runtime["actions"], action.text]}


def _is_needed(ctx: Context, stack: Stack) -> bool:
    """A nightly has no number. Where the user sets the switch, that is their choice."""
    version = numbers(stack.wheels.pins[0].partition("==")[2]) or SINCE
    return ctx.settings.framework == "pytorch" and version >= SINCE and SWITCH not in ctx.settings.variables
