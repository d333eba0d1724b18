"""The C compiler that PyTorch needs at run time, or the switch that does without it.

torch hands the product of a column and a row to Triton, which first builds a module with the host's compiler. The
rotary embedding of most language models has that shape, and torch does not fall back.
"""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import info, listed
from ....module_utils._base.versions import series
from ....module_utils._formats.facts import Facts
from .. import bundled
from ..context import Context, Stack, missing_packages
from ..gpu.triton import SWITCH, serves_eager_mode
from ..model import Environment, Planning, installing
from ..steps import RuntimeStep

_DOWNLOAD_GB, _DISK_GB = 0.1, 0.3


def missing(facts: Facts, *, is_venv: bool, python: str | None) -> list[str]:
    """Return the missing compiler and header packages. Only a venv on the system's Python needs Python's."""
    system = facts["system_python"]
    needs_headers = is_venv and system is not None and system["version"] == series(python or "")
    has_compiler = "gcc" not in missing_packages(facts, "compiler")
    return missing_packages(
        facts, *(["compiler"] if not has_compiler else []), "c_headers", *(["python_headers"] if needs_headers else [])
    )


def for_container(ctx: Context, stack: Stack) -> Stack:
    if ctx.settings.env_type != "container" or not _is_needed(ctx, stack):
        return stack
    return replace(stack, variables={**stack.variables, SWITCH: "1"})


def plan(
    ctx: Context, stack: Stack | None, env: Environment, step: RuntimeStep, *, runs_as_root: bool
) -> Planning[tuple[RuntimeStep, dict[str, str]]]:
    """Add the compiler to the step if root is used anyway. Otherwise return the variable that avoids it."""
    apt, user = ctx.facts["apt"], ctx.facts["user"]
    names = missing(ctx.facts, is_venv=env.type == "venv", python=env.python_version)
    if not (names and stack and _is_needed(ctx, stack)) or env.type == "container" or ctx.settings.build_tools:
        return step, {}
    # Another environment may have done the other steps for root since.
    runs_as_root = runs_as_root or installing(names).text in ctx.request.announced
    obstacles = {
        "this machine has neither apt nor dnf": not ctx.package_manager,
        "this run needs no root otherwise": not (runs_as_root or user["name"] == "root" or not user["is_current"]),
        "apt has unfinished work": apt and apt["unfinished"] and not step.pending,
    }
    reason = next((text for text, holds in obstacles.items() if holds), None)
    if not (reason or (yield from bundled.has_packages(ctx, names))):
        reason = "the bundle does not hold them"
    if reason:
        command = f"run sudo {ctx.package_manager} install {' '.join(names)}"
        fix = command if ctx.package_manager else "install gcc, g++ and the C and Python headers"
        yield info(
            "native_jit_disabled",
            f"{SWITCH}=1 is set, so that models run without a C compiler. torch.compile still needs one.",
            evidence=f"Not installed: {listed(names)}; and {reason}.",
            remedy=f"Nothing needs to be done. For Triton's kernels, {fix}, then run setup again.",
        )
        return step, {SWITCH: "1"}
    yield installing(names, download_gb=_DOWNLOAD_GB, disk_gb=_DISK_GB)
    return replace(step, compiler=names, installs=True), {}


def _is_needed(ctx: Context, stack: Stack) -> bool:
    """Tell whether this torch needs a C compiler for ordinary models, unless the user sets the switch."""
    is_left_to_us = ctx.settings.framework == "pytorch" and SWITCH not in ctx.settings.variables
    return is_left_to_us and serves_eager_mode(stack.wheels)
