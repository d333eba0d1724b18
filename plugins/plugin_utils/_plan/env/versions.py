"""Which folder to build in: the current version of the environment, or one beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ....module_utils._base.findings import warning
from ....module_utils._base.versions import series, starts_with
from ....module_utils._formats.facts import EnvFacts, absent_env
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.env.versions import SUFFIX, too_old
from ..context import Context, Stack
from ..model import Action, Notes, Planning


@dataclass(frozen=True)
class Target:
    env: EnvFacts  # the one to build in
    current: EnvFacts  # the one that the user has now, by the path that stays
    version: str | None = None  # set if the link has to be pointed at it
    is_upgrade: bool = False  # another version is current until this one has passed validation


def are_kept(ctx: Context) -> bool:
    """Tell whether the environment has versions behind a link. Not for an existing folder or a Windows drive."""
    settings = ctx.settings
    is_ours = settings.env_type in ("conda", "venv") and ctx.facts["versions"] is not None
    return is_ours and settings.upgrade == "beside" and not ctx.env_is_on_windows_drive


def choose(ctx: Context, stack: Stack | None, python: str) -> Target:
    link, known = ctx.facts["env"], ctx.facts["versions"]
    if known is None or not are_kept(ctx):
        return Target(link, link)
    alike = {
        number: env
        for number, env in known["envs"].items()
        if env["kind"] == "absent"
        or (env["kind"] == ctx.settings.env_type and env["python_version"] in (None, series(python)))
    }
    current = known["current"]
    if current and current in alike and not _has_other_build(ctx, stack, alike[current]):
        return Target(alike[current], link)
    # One that a rollback or a failure has left is taken up again, with what it has downloaded.
    usable = [number for number, env in alike.items() if not _has_other_build(ctx, stack, env)]
    usable.sort(key=lambda number: "torch" in alike[number]["packages"], reverse=True)
    number = usable[0] if usable else str(max(map(int, known["envs"]), default=0) + 1)
    new = absent_env(f"{link['path']}{SUFFIX}/{number}")
    return Target(alike.get(number, new), link, number, is_upgrade=current is not None)


def _has_other_build(ctx: Context, stack: Stack | None, env: EnvFacts) -> bool:
    """Tell whether env has another ROCm or CPU build than the planned one. A CUDA build is simply replaced."""
    torch = env["packages"].get("torch", "")
    is_our_wheel = torch.endswith("+cpu") and env.get("kit") and env["kit"]["expected"].get("build") == "cpu"
    is_rocm, is_cpu = "+rocm" in torch, "pytorch-cpu" in env["conda_packages"] or bool(is_our_wheel)
    if stack is None:
        is_chosen = starts_with(torch, ctx.settings.torch_version or "")
        return ctx.settings.torch_build == "cpu" and (is_rocm or (is_cpu and not is_chosen))
    wanted = Pin.parse(stack.wheels.pins[0], stack.wheels.nightly_tag)
    return bool(wanted.shortfall(env["packages"])) if is_rocm else is_cpu


def finish(ctx: Context, target: Target, python: str, removed_packages: Sequence[str]) -> Planning[None]:
    known, link = ctx.facts["versions"], target.current["path"]
    if not (known and target.is_upgrade):
        return
    if (old := target.current["python_version"]) and old != series(python):
        yield Action("python", python, f"replace Python {old} by Python {python}")
    yield switch(ctx, link, target.env["path"], f"switch to it; version {known['current']} stays for a rollback")
    older = [number for number in known["envs"] if number not in (known["current"], target.version)]
    yield from removals([known["envs"][number] for number in older], ctx.settings.keep_versions)
    if removed_packages:
        yield warning(
            "rollback_incomplete",
            "The system's ROCm is replaced, and a rollback cannot bring it back.",
            evidence=f"To be removed: {', '.join(removed_packages)}",
            remedy="To go back, run setup with the old rocm_version and rocm_remove_conflicts=true.",
        )


def switch(ctx: Context, path: str, new: str, words: str) -> Action:
    first = (
        f"validate {new}, and only then" if ctx.settings.validate_enabled else f"build {new}, and without validation"
    )
    return Action("switch", path, f"{first} {words}")


def removals(older: Sequence[EnvFacts], keep: int) -> Notes:
    torch = {env["path"]: env["packages"].get("torch") for env in older}
    for path in too_old(list(torch), keep):
        text = f"remove the older version {path}" + (f" with torch {torch[path]}" if torch[path] else "")
        text += ", unless it is in use or has your packages; rocm_keep_versions keeps more"
        yield Action("prune", path, text)
