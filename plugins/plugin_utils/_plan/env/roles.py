"""What follows from an environment's actions: the roles that setup runs, and what it keeps for a rollback."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....module_utils._base.findings import blocker, first_of, listed
from ....module_utils._probe.runner import FRAMEWORKS
from ..context import Context
from ..model import Action, EnvPlan, Need
from ..steps import Steps

_ORDER = "mirror driver runtime access wsl container conda pytorch apps packages validate apps/service tools".split()
_IN_ENV = ("conda", "pytorch", "apps", "packages")
_BESIDE_ENV = ("mirror", "driver", "wsl", "apps/service", "tools")  # validation does not depend on their work


def derived(env: EnvPlan, actions: Sequence[Action], *, is_add: bool) -> EnvPlan:
    """Return the plan with its actions, and with all that they decide. ``is_add`` is for the command add."""
    busy = {action.role for action in actions}
    validate = replace(env.steps.validate, name=env.name, complete=busy <= set(_BESIDE_ENV))
    # An application may pick up any package that is there.
    if is_add and {(each.role, each.kind) for each in actions} == {("packages", "packages")} and not env.apps:
        validate = replace(validate, only_added=env.keeps == "packages" and not validate.deep)
    tune = env.steps.tune
    if undone := [action.text for action in actions if action.role not in _BESIDE_ENV]:
        summary, evidence = "The environment is not as the settings say.", f"Setup would {first_of(undone)}."
        finding = blocker("tune_before_setup", summary, evidence=evidence, remedy="Run gfxlab setup first.")
        tune = replace(tune, obstacle=tune.obstacle or finding)
    return replace(
        env,
        actions=actions,
        roles=env.roles or [f"rocm_{role}" for role in _to_run(env.steps, busy)],
        keeps=env.keeps if busy & {*_IN_ENV, "history"} else "nothing",
        steps=replace(env.steps, validate=validate, tune=tune),
    )


def _to_run(steps: Steps, busy: set[str]) -> list[str]:
    """Return the roles that have actions, and the environment's later ones: one step can make work for the next."""
    has_step = {
        "conda": "conda" in busy,
        "pytorch": steps.pytorch.build.variables is not None,
        "apps": steps.apps.system_packages or steps.apps.files,
        "packages": steps.packages.wanted,
    }
    roles, is_stirred = busy - set(_IN_ENV), "runtime" in busy
    for role in () if steps.container.image else _IN_ENV:
        is_stirred |= role in busy
        roles |= {role} if is_stirred and has_step[role] else set()
    if steps.pytorch.is_upgrade:  # rocm_pytorch calls its neighbours then, as it must when it is used alone
        roles = roles - set(_IN_ENV) | {"pytorch"}
    elif "container" not in roles:
        roles.add("validate")
    return [role for role in _ORDER if role in roles]


def needs(ctx: Context, steps: Steps) -> Iterator[Need]:
    """Yield the undone work of each role that later roles depend on, in the order in which the roles run."""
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
        yield Need(
            "conda", ["pytorch", *on_top] if builds else on_top, f"There is no environment at {steps.conda.link}."
        )
    if steps.pytorch.is_upgrade:
        other = "To validate the current one, run rocm-check, or the fleet audit with rocm_report_validate=true."
        yield Need("pytorch", ("validate",), f"The settings ask for a new version of {steps.conda.link}. {other}")
    if builds and framework.package not in ("", *env["packages"]):
        yield Need("pytorch", on_top, f"{env['path']} has no {framework.title}.")
