"""Which roles setup runs. One that is left out saves a converged host half a second."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....module_utils._base.findings import listed
from ....module_utils._probe.runner import FRAMEWORKS
from ..context import Context
from ..model import Need
from ..steps import CondaStep, Steps


def to_run(ctx: Context, steps: Steps, *, has_kit_changes: bool) -> list[str]:
    """What setup runs, in order. In an upgrade rocm_pytorch calls its neighbours, as it must when used alone."""
    in_turn, tools = not (steps.container.image or steps.pytorch.is_upgrade), steps.tools
    is_unshared = tools.sharing.files or tools.sharing.links
    wanted = {
        "mirror": steps.mirror.edits,
        "driver": steps.driver.packages or steps.driver.build_for or steps.driver.needs_reboot,
        "runtime": steps.runtime.pending or steps.runtime.ldconfig or steps.repo.pending,
        "access": steps.access.members or steps.access.rule or steps.access.wish or steps.access.unwanted,
        "wsl": ctx.in_wsl,  # it tells the caller about a restart
        "container": steps.container.image,
        "conda": in_turn and _conda_may_act(steps.conda),
        "pytorch": not steps.container.image and (has_kit_changes or _pytorch_may_act(ctx, steps)),
        "apps": in_turn and (steps.apps.system_packages or steps.apps.files),
        "packages": in_turn and steps.packages.wanted,
        "validate": in_turn,
        "apps/service": steps.apps.services,
        "tools": tools.kernel or tools.vscode or tools.shell_files or tools.folders or is_unshared,
    }
    return [f"rocm_{role}" for role, is_wanted in wanted.items() if is_wanted]


def needs(ctx: Context, steps: Steps) -> Iterator[Need]:
    """In the order in which the roles run."""
    env, runtime, builds = ctx.facts["env"], steps.runtime, steps.pytorch.build.variables is not None
    adding = {
        "apps": steps.apps.files,
        "packages": steps.packages.pip or steps.packages.conda,
        "tools": steps.tools.kernel,
    }
    on_top, framework = [role for role in adding if adding[role]], FRAMEWORKS[ctx.settings.framework]
    if runtime.packages or runtime.deb or runtime.installer:
        lacking = listed(runtime.packages) or "ROCm's system packages"
        yield Need("runtime", ("pytorch", "container"), f"The system lacks {lacking}.")
    if steps.container.image:
        return
    if not (env["python_version"] or steps.pytorch.is_upgrade):
        yield Need("conda", [*["pytorch"] * builds, *on_top], f"There is no environment at {steps.conda.link}.")
    if steps.pytorch.is_upgrade:
        other = "To validate the current one, run rocm-check, or the fleet audit with rocm_report_validate=true."
        yield Need("pytorch", ("validate",), f"The settings ask for a new version of {steps.conda.link}. {other}")
    if builds and framework.package not in ("", *env["packages"]):
        yield Need("pytorch", on_top, f"{env['path']} has no {framework.title}.")


def _pytorch_may_act(ctx: Context, steps: Steps) -> bool:
    """The roles before it can make a fix due. Only conda_env can judge a build from conda."""
    step, kit = steps.pytorch, ctx.facts["env"].get("kit")
    upkeep, build = kit.get("upkeep") if kit else None, step.build
    if upkeep is None or build.wheels is None or not step.guard:
        return True
    fixups = set(build.fixups) & set(upkeep["fixups"])
    has_work = build.pending or step.audio.pending or step.is_upgrade or step.record or fixups
    comes_after_work = steps.runtime.pending or _conda_may_act(steps.conda)
    return bool(has_work or comes_after_work) or list(build.constraints) != upkeep["constraints"]


def _conda_may_act(step: CondaStep) -> bool:
    """The facts know Python's series, and nothing finer."""
    is_exact = step.conda and not re.fullmatch(r"python=3\.[0-9]+", " ".join(step.conda.packages))
    return bool(step.installer or step.venv or step.system_packages or step.record or is_exact)
