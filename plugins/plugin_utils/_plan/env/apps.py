"""The applications of an environment, in Linux or Windows: their catalog rows, and what those add to the plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._base.versions import numbers, series
from ....module_utils._catalog.apps import JUPYTER
from ....module_utils._catalog.rows import App, WheelSet
from ....module_utils._catalog.system_packages import ONLY_IN_EPEL
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.requirements import Requirement, parse
from ..._request.problems import invalid
from ..._request.request import Origin
from .. import bundled, compare
from ..context import Context, own_names
from ..gpu import app_fit, gpus
from ..model import Action, Environment, Notes, Planning, Stop, installing
from ..specifiers import accepts
from ..steps import AppsStep, Build, PackagesStep, PipInstall
from ..system import compiler
from . import app_files, app_releases, audio
from .environment import fixed_python, python_for

_ROLES = ("apps", "pytorch", "packages")


@dataclass(frozen=True)
class Apps:
    rows: Sequence[App] = ()
    step: AppsStep = field(default_factory=AppsStep)
    needs_ffmpeg: bool = False  # from conda
    lines: Sequence[str] = ()  # for pip
    variables: Mapping[str, str] = field(default_factory=dict)
    checks: Sequence[Mapping[str, Any]] = ()

    def in_build(self, build: Build) -> Build:
        """Return the build with the applications' variables and constraints added. The user's own variables win."""
        if build.variables is None:
            return build
        constraints = [*build.constraints, *(pin for row in self.rows for pin in row.overrides)]
        return replace(build, variables={**self.variables, **build.variables}, constraints=constraints)

    def in_expected(self, expected: Mapping[str, object] | None) -> Mapping[str, object] | None:
        return {**(expected or {}), "apps": self.checks} if self.checks else expected

    def in_packages(self, step: PackagesStep) -> PackagesStep:
        """Add the applications' pip lines to the user's, so pip resolves both. Keep lines with hashes separate."""
        if not self.lines:
            return step
        if step.pip and (last := step.pip[-1]).dependencies and not any("--hash" in each for each in last.requirements):
            return replace(step, pip=[*step.pip[:-1], replace(last, requirements=[*self.lines, *last.requirements])])
        return replace(step, pip=[*step.pip, PipInstall(requirements=self.lines, dependencies=True)])


def adopt(ctx: Context, found: EnvFacts | None) -> Planning[Context]:
    """Return the context with the applications (the installed ones if none are named) and the settings they imply."""
    request = ctx.request
    is_exact = request.settings.exact and not request.only_adds
    if not is_exact and (stored := tuple(filter(ctx.catalog.builds_of, _stored(found)))):
        request = request.with_values(Origin.INSTALLED, apps=stored)
    known = list(dict.fromkeys(row.app for row in ctx.catalog.apps.values()))
    if unknown := [name for name in request.settings.apps if not ctx.catalog.builds_of(name)]:
        guess = "".join(f"Did you mean {close}? " for close in get_close_matches(unknown[0], known, n=1))
        remedy = f"{guess}Give any of {listed(known)}, or add a row in rocm_catalog_extra."
        yield Stop(invalid("rocm_apps", f"There is no application {listed(unknown, 'or')}.", remedy), _ROLES)
    names = tuple(name for name in request.settings.apps if name not in unknown)
    request = replace(request, settings=replace(request.settings, apps=names))
    rows = [ctx.catalog.builds_of(name)[0] for name in names]
    has_torch = found and "torch" in found["packages"]
    if rows and not has_torch and not any(row.needs_torch for row in rows):
        request = request.with_values(Origin.DEFAULT, framework="none")
    ctx = yield from app_releases.adopt(replace(ctx, request=request), _noted(found))
    yield from _check_together(ctx, rows)
    if request.side == "linux" and (ctx.settings.torch_build == "cpu" or need_no_rocm(ctx)):
        lists = [set(row.pythons) for row in rows if row.pythons]
        common = set.intersection(*lists) if lists else set()
        if common and not fixed_python(ctx)[0] and python_for(ctx, None) not in common:
            python = min(common, key=numbers)
            return replace(ctx, request=request.with_values(Origin.DEFAULT, python_version=python))
    return ctx


def _noted(found: EnvFacts | None) -> list[Mapping[str, Any]]:
    stored = found["kit"]["expected"].get("apps") if found and "kit" in found else None
    return [each for each in stored if isinstance(each, dict)] if isinstance(stored, list) else []


def _stored(found: EnvFacts | None) -> list[str]:
    return [str(each.get("name")) for each in _noted(found)]


def _jupyter(ctx: Context, found: EnvFacts | None) -> Planning[dict[str, App]]:
    """Return JupyterLab's row, if it is asked for and can be had. A lock or a bundle has only what it was made with."""
    settings = ctx.settings
    is_wanted = settings.tools_jupyter or (JUPYTER.name in _stored(found) and not ctx.request.ends("tools_jupyter"))
    is_locked = ctx.lock and "jupyterlab" in (each["name"] for each in ctx.lock["pip"])
    can_come = is_locked or not (ctx.lock or settings.env_type == "container")
    if is_wanted and can_come and JUPYTER.name not in _stored(found):
        can_come = yield from bundled.has_wheel(ctx, "jupyterlab")
    return {JUPYTER.name: JUPYTER} if is_wanted and can_come else {}


def need_no_rocm(ctx: Context) -> bool:
    """Tell whether the applications can use the GPU without ROCm, as llama.cpp does through Vulkan."""
    settings, cards = ctx.settings, [gpu for gpu in gpus.detected(ctx) if gpu["kernel_driver"] != "vfio-pci"]
    if settings.framework != "none" or settings.torch_build == "cpu" or not (cards or settings.gfx_targets):
        return False
    asked = "" if settings.version == "auto" else settings.version
    builds = (app_fit.for_host(ctx, name, _targets(ctx)) for name in settings.apps)
    fitting = [[row for row in rows if app_fit.allows(row.rocm, asked)] or rows for rows in builds]
    return not any(rows and rows[0].rocm for rows in fitting)


def _targets(ctx: Context) -> list[str]:
    cards = gpus.detected(ctx)
    used = [gpu for gpu in cards if not gpu["integrated"]] or cards
    return list(ctx.settings.gfx_targets or dict.fromkeys(gpu["gfx"] or gpu["name"] for gpu in used))


def _check_together(ctx: Context, rows: Sequence[App]) -> Notes:
    settings = ctx.settings
    if settings.framework == "none" and not rows:
        yield Stop(invalid("rocm_framework", "It is none, and rocm_apps is empty.", "Leave it out."), _ROLES)
    if len({row.app for row in rows}) < len(rows):
        yield _refusal("Two builds of one application cannot share an environment.", listed(settings.apps), "Name one.")
    elif rows[1:] and (alone := next((row for row in rows if row.is_alone), None)):
        others = ",".join(name for name in settings.apps if name != alone.app)
        remedy = f"Run setup twice: with -e rocm_apps={alone.app}, and with -e rocm_apps={others}. Or use rocm_envs."
        yield _refusal(f"{alone.label} needs an environment of its own.", app_fit.needs(alone), remedy)
    if settings.framework != "pytorch" and (names := [row.app for row in rows if row.needs_torch]):
        summary = f"PyTorch is needed for {listed(names)}."
        yield _refusal(summary, f"rocm_framework is {settings.framework}.", "Leave rocm_framework out.")
    if rows and settings.env_type == "container":
        summary = "Applications cannot be added to a container's image."
        yield _refusal(summary, "rocm_env_type is container.", "Leave rocm_env_type out.")


def plan(
    ctx: Context, env: Environment, found: EnvFacts | None, wheels: WheelSet | None, targets: Sequence[str]
) -> Planning[Apps]:
    """Plan the applications. ``found`` is the environment as it is; ``wheels`` is None if it gets no ROCm."""
    chosen, targets = (yield from _jupyter(ctx, found)), _targets(ctx) if need_no_rocm(ctx) else targets
    for name in ctx.settings.apps:
        if row := (yield from _choose(ctx, name, env, wheels, targets)):
            chosen[name] = row
    rows = list(chosen.values())
    yield from _check_user_lines(ctx, rows)
    present, step = _stored(found), (yield from app_files.plan(ctx, env, chosen, targets))
    for name, row in chosen.items():
        whole = Action("app", name, f"install {row.label}", replaces=False)
        if row.licence and name not in present:
            yield info(
                "app_licence",
                f"{row.label} has a licence with conditions.",
                evidence=row.licence,
                remedy="Read it before you publish or sell your work.",
            )
        if name not in present:
            yield replace(whole, download_gb=row.download_gb, disk_gb=row.disk_gb)
        for each in (each for each in step.files if each.name == name and name in present):
            yield from compare.ask(ctx, "env_app", {"python": step.python, **vars(each)}, whole)
    site = f"{env.build_path}/lib/python{series(env.python_version)}/site-packages"
    has_ffmpeg = ctx.request.side == "linux" and (ctx.facts["has_ffmpeg"] or bool(found and found.get("has_ffmpeg")))
    needs_ffmpeg = not has_ffmpeg and any("ffmpeg" in row.system_packages for row in rows)
    from_conda = needs_ffmpeg and audio.may_add_ffmpeg(ctx)  # which takes no root
    packages = yield from _system_packages(ctx, env, rows, ["ffmpeg"] if has_ffmpeg or from_conda else [])
    return Apps(
        rows=rows,
        needs_ffmpeg=from_conda,
        step=replace(step, system_packages=packages),
        lines=[line for row in rows for line in app_files.pip_lines(row)],
        variables={name: value for row in rows for name, value in app_files.variables(ctx, row, targets, site).items()},
        checks=[
            {
                "name": name,
                "title": row.label,
                "check": row.check,
                "start": app_files.start(ctx, env, row, targets),
                **app_releases.to_note(row),
            }
            for name, row in chosen.items()
        ],
    )


def _choose(
    ctx: Context, name: str, env: Environment, wheels: WheelSet | None, targets: Sequence[str]
) -> Planning[App | None]:
    place, is_bare = app_fit.platform(ctx), need_no_rocm(ctx)
    if not (builds := app_fit.for_host(ctx, name, targets)):
        yield from _unavailable(ctx, name, targets)
        return None
    row = next((row for row in builds if app_fit.suits(row, wheels) and not (is_bare and row.rocm)), builds[0])
    if series(env.python_version) not in (row.pythons or [series(env.python_version)]):
        if wheels or place == "cpu" or is_bare:
            remedy = f"Use a conda environment, with -e rocm_python_version={row.pythons[-1]}."
            yield _refusal(f"{row.label} does not run on Python {env.python_version}.", app_fit.needs(row), remedy)
    elif place in row.unconfirmed:
        summary, evidence = f"{row.label} may not work here.", f"No source shows that it works {app_fit.PLACES[place]}."
        yield warning("app_unconfirmed", summary, evidence=evidence, remedy="Its check will show whether it works.")
    return row


def _unavailable(ctx: Context, name: str, targets: Sequence[str]) -> Notes:
    builds, place = ctx.catalog.builds_of(name), app_fit.platform(ctx)
    near = [row for row in builds if place in row.platforms] or builds
    works_on = {each for row in builds for each in row.platforms}
    ways = {
        f"Use gfxlab windows -e rocm_apps={name}.": place == "wsl" and "windows" in works_on,
        f"Use gfxlab setup -e rocm_apps={name}.": place in ("windows", "zluda") and "wsl" in works_on,
        "To serve a language model here, use llama_cpp.": name == "vllm",
    }
    remedy = " ".join(text for text, holds in ways.items() if holds) or f"Leave {name} out of rocm_apps."
    evidence = " ".join(app_fit.host_obstacle(ctx, row, targets) for row in near)
    yield _refusal(f"{name} cannot be set up here.", evidence, remedy)


def _system_packages(ctx: Context, env: Environment, rows: Sequence[App], met: Sequence[str]) -> Planning[list[str]]:
    names = list(dict.fromkeys(name for row in rows for name in row.system_packages if name not in met))
    compiles = app_fit.platform(ctx) in ("linux", "wsl") and any(row.needs_compiler for row in rows)
    tools = compiler.missing(ctx.facts, is_venv=env.type == "venv", python=env.python_version) if compiles else []
    if (names or tools) and (ctx.request.side == "windows" or not ctx.package_manager):
        tool = "winget, and open a new terminal" if ctx.request.side == "windows" else "this system's package manager"
        yield warning(
            "app_needs_system_packages",
            "An application needs programs or libraries that are installed only with apt or dnf.",
            evidence=f"On Debian they are called {listed([*tools, *names])}.",
            remedy=f"If its check fails, install them with {tool}.",
        )
        return []
    missing = [name for name in own_names(ctx.facts, names) if name not in ctx.installed]
    if ctx.lacks_epel and (in_epel := [name for name in missing if name in ONLY_IN_EPEL]):
        remedy = "Add EPEL, as with sudo dnf install epel-release on Rocky Linux or AlmaLinux. Then run setup again."
        summary = "An application needs a package that only the repository EPEL has."
        yield _refusal(summary, listed(in_epel), remedy)
    for group in filter(None, (tools, missing)):  # apart, since PyTorch may ask for the same compiler
        yield installing(group, download_gb=0.1, disk_gb=0.4)
    return [*tools, *missing]


def limits(ctx: Context) -> list[str]:
    """Return the user's pip lines that cap a version. They can break an application through its dependencies."""
    lines = [("", line) for line in (*ctx.settings.pip_requirements, *ctx.settings.pip_packages) if ctx.settings.apps]
    return [
        f"{wish.name}{wish.wanted}" for _origin, _line, wish in _wishes(lines) if re.search("[<=~]=|<", wish.wanted)
    ]


def _check_user_lines(ctx: Context, rows: Sequence[App]) -> Notes:
    own = [(row.name, line) for row in rows for line in row.packages]
    by_name: dict[str, list[tuple[str, str, Requirement]]] = {}
    for origin, line, wish in _wishes(own):
        by_name.setdefault(wish.name, []).append((origin, line, wish))
    users = [("your list", line) for line in (*ctx.settings.pip_requirements, *ctx.settings.pip_packages) if own]
    for origin, line, wish in _wishes([*own, *users]):
        for app, needed, other in by_name.get(wish.name, ()):
            if app < origin and not _overlap(wish, other):
                remedy = "Allow more versions in that line, or use two environments with rocm_env_name."
                evidence = f"{app} needs {needed}, and {origin} has {line[:200]}."
                summary = f"No version of {wish.name} suits all."
                yield Stop(blocker("app_versions_conflict", summary, evidence=evidence, remedy=remedy), _ROLES)


def _wishes(lines: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str, Requirement]]:
    """Yield origin, line and requirement for each line with a version. Skip those with a marker for some systems."""
    for origin, line in lines:
        plain = line.partition(" --")[0].strip()
        if (wish := parse(plain)) and wish.clauses and not wish.marker:
            yield origin, plain, wish


def _overlap(one: Requirement, other: Requirement) -> bool:
    """Tell whether some version meets both requirements. Trying 0, each named one and one just above is enough."""
    named = [re.sub(r"\.\*$", "", version) for _sign, version in (*one.clauses, *other.clauses)]
    tried = ["0", *named, *(f"{version}.0.0.1" for version in named)]
    return any(accepts(f"{one.wanted},{other.wanted}", version) for version in tried)


def _refusal(summary: str, evidence: str, remedy: str) -> Stop:
    return Stop(blocker("app_unavailable", summary, evidence=evidence, remedy=remedy), _ROLES)
