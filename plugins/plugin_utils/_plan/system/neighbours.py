"""What an environment that is already there needs of the system's ROCm, and whether it has that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ....module_utils._base.findings import blocker, listed
from ....module_utils._base.versions import series, starts_with
from ....module_utils._catalog.rows import Release
from ....module_utils._formats.parts import rocm_of
from ..context import Context
from ..gpu.routes import is_legacy
from ..model import EnvPlan, Notes, Stop
from . import conflicts


def check(ctx: Context, envs: Sequence[EnvPlan]) -> Notes:
    """Stop a change of the system's ROCm that would break another of the owner's environments."""
    planned, after = {each.env.path for each in envs if each.env}, dict(ctx.installed)
    for env in (env for env in envs if env.rocm_version and env.steps.runtime.pending):
        after = _with(ctx, env, after)
    others = (each for each in ctx.facts["record"].get("builds", ()) if each["path"] not in planned)
    broken = [
        each
        for each in others
        if _is_served(ctx, each["packages"], ctx.installed) and not _is_served(ctx, each["packages"], after)
    ]
    if broken:
        wanted = listed(dict.fromkeys(str(env.rocm_version) for env in envs if env.rocm_version))
        finding = blocker(
            "env_would_break",
            f"The system packages of ROCm {wanted} would break another of your environments.",
            evidence=" ".join(f"{each['path']} needs ROCm {rocm_of(each['packages'])}." for each in broken),
            remedy="Give all of them one rocm_version, in rocm_envs. Or uninstall the other one first"
            + (", or use a second WSL distro." if ctx.in_wsl else "."),
        )
        yield Stop(finding, ("repo", "runtime"))


def why_not_back(ctx: Context) -> str | None:
    """Return why the previous version of the environment cannot work on this system, if it cannot."""
    known = ctx.facts["versions"]
    if not (known and known["previous"]):
        return None
    packages = known["envs"][known["previous"]]["packages"]
    if _is_served(ctx, packages, ctx.installed):
        return None
    release = rocm_of(packages)
    return (
        f"Nothing was rolled back. The previous version needs the system packages of ROCm {release}, which have been "
        f"replaced. To get both back, run setup with -e rocm_version={release} -e rocm_remove_conflicts=true"
    )


def _is_served(ctx: Context, packages: Mapping[str, str], installed: Mapping[str, str]) -> bool:
    """Tell whether a build fits these system packages. Outside WSL, most wheels need none."""
    name, pin = rocm_of(packages), f"torch=={packages.get('torch')}"
    if not (ctx.in_wsl or any(row.needs_system_rocm and row.pins[0] == pin for row in ctx.catalog.wheels.values())):
        return True
    releases = [each for each in ctx.catalog.releases.values() if name and starts_with(each.name, name)]
    routes = [(each, each.wsl_route if ctx.in_wsl else "legacy_apt") for each in releases]
    answers = [_fits(ctx, release, route, installed) for release, route in routes if route]
    return any(answers) or not answers


def _fits(ctx: Context, release: Release, route: str, installed: Mapping[str, str]) -> bool:
    has_core = not is_legacy(ctx, release) or any(name.startswith("rocm-core") for name in installed)
    return has_core and not conflicts.among(ctx, release, route, installed)


def _with(ctx: Context, env: EnvPlan, installed: Mapping[str, str]) -> dict[str, str]:
    """Return the packages that tell one ROCm from another, as they will be after an environment's step."""
    release, step = ctx.catalog.releases[str(env.rocm_version)], env.steps.runtime
    gone = {*step.remove, *([conflicts.WSL_RUNTIME] if "rocm-core" in step.remove else [])}
    coming = {
        "rocm-core": is_legacy(ctx, release) and env.route not in ("wheels", "distro", "container"),
        f"amdrocm{series(release.name)}": any(name.startswith("amdrocm") for name in step.packages),
        conflicts.BRIDGE: env.route == "rocdxg",
        conflicts.WSL_RUNTIME: ctx.in_wsl and env.route == "amdgpu_install",
    }
    new = {name: release.name for name in coming if coming[name]}
    return new | {name: version for name, version in installed.items() if name not in gone}
