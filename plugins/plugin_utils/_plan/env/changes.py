"""The work on an environment's further packages, and what becomes of those that no setting asks for."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from ....module_utils._base.findings import blocker, info, listed, some, warning
from ....module_utils._catalog.apps import JUPYTER
from ....module_utils._formats import parts
from ....module_utils._formats.facts import Listing
from ....module_utils._observe.env import listing
from .. import compare
from ..context import Context
from ..model import Action, Notes, Planning
from ..steps import PackagesStep, PipInstall, Staying, Steps
from . import requirements
from .versions import Target


def plan(ctx: Context, steps: Steps, target: Target, own_lines: list[str]) -> Planning[PackagesStep]:
    """Yield the actions of rocm_packages, and return its step. ``own_lines`` are without those of applications."""
    step, is_new = steps.packages, not target.env["python_version"]
    if is_new and ctx.lock:
        count = len(ctx.lock["conda"]) + len(ctx.lock["pip"])
        yield Action("packages", "lock", f"install the {count} locked packages", replaces=False)
    if step.conda and not (is_new and ctx.lock and not ctx.settings.conda_packages):
        yield from compare.conda(target.env, ctx.settings.conda_packages if is_new else step.conda.packages)
    if is_new and (names := list(requirements.names(own_lines))):
        yield Action("packages", " ".join(names), f"install {some(names)}", replaces=False)
    if ctx.request.edit.verb == "update" and not (is_new or ctx.settings.env_project):  # which is resolved anew
        step = yield from _with_newer(ctx, step)
    for group in () if is_new else step.pip:
        names = list(requirements.names(group.requirements))
        whole = Action("packages", " ".join(names), f"install {some(names)}", replaces=False)
        yield from compare.ask(ctx, "pip_packages", {"python": step.python, **vars(group)}, whole)
    staying = _staying(ctx, steps)
    yield from _in_upgrade(ctx, target, staying)
    if is_new or ctx.request.only_adds:
        return step
    if is_removal := ctx.request.edit.verb == "remove":
        staying = _with_other_left_overs(ctx, target, staying)
    yield from _left_over(ctx, target, step.python, staying, goes=ctx.settings.exact or is_removal)
    return replace(step, only=staying) if ctx.settings.exact or is_removal else step


def _named(ctx: Context) -> set[str]:
    """Return the packages that the user has typed after remove or update. An application stands for its packages."""
    names = ctx.request.edit.names
    of_apps = (line for name in names for row in ctx.catalog.builds_of(name) for line in row.packages)
    return set(
        map(
            listing.name_in,
            (*names, *requirements.names(of_apps), *(JUPYTER.packages if JUPYTER.name in names else ())),
        )
    )


def _with_newer(ctx: Context, step: PackagesStep) -> Planning[PackagesStep]:
    """Return the step with pins for the newest versions. Its comparison then shows the old and the new ones."""
    lines = [line for group in step.pip for line in group.requirements]
    names = _named(ctx) if ctx.request.edit.names else set(map(listing.name_in, requirements.names(lines)))
    if not (names := {name for name in names if not parts.is_part(name)}):
        return step
    options = {"python": step.python, "requirements": lines, "names": sorted(names), "index_url": step.index_url}
    found = yield from compare.answer(ctx, "newer", {**options, "constraints": step.constraints})
    if found and found[0].kind == "unknown":
        summary, remedy = "The index could not be asked for newer versions.", "Check the network, and run this again."
        yield blocker("update_unknown", summary, evidence=found[0].text, remedy=remedy)
        return step
    if found == []:
        pinned = [line for line in lines if listing.name_in(line) in names and re.search("==|<|~=|/", line)]
        evidence = f"The settings hold {some(pinned)}." if pinned else f"The index was asked for {some(sorted(names))}."
        remedy = "To let a version go, add the package again without it: gfxlab add NAME" if pinned else "Nothing."
        yield info("nothing_newer", "No newer version of these packages fits.", evidence=evidence, remedy=remedy)
    if not found:
        return step
    others, last = (
        (step.pip[:-1], step.pip[-1].requirements) if step.pip and step.pip[-1].dependencies else (step.pip, ())
    )
    pins = [each.subject for each in found]
    return replace(step, pip=[*others, PipInstall(requirements=[*last, *pins], dependencies=True)])


def _with_other_left_overs(ctx: Context, target: Target, staying: Staying) -> Staying:
    """Return what stays when only the named packages and applications are to go."""
    seen = target.env.get("listing") or Listing(pip="", conda="", wanted="")
    others = sorted(_ours(seen) - _named(ctx))
    apps = [name for name in seen.get("apps", "").split() if name not in (*ctx.request.edit.names, *staying.apps)]
    return replace(
        staying,
        requirements=[*staying.requirements, *others],
        conda_packages=[*staying.conda_packages, *others],
        apps=[*staying.apps, *apps],
    )


def _ours(seen: Listing) -> set[str]:
    """Return the packages that setup has installed, and that no other package needs."""
    return set(map(listing.name_in, set(seen["wanted"].split()) - set(seen.get("by_hand", seen["wanted"]).split())))


def _staying(ctx: Context, steps: Steps) -> Staying:
    build, calls = steps.pytorch.build, (steps.conda.conda, steps.packages.conda)
    lines = [line for each in build.installs for line in each.requirements]
    lines += [line for each in steps.packages.pip for line in each.requirements]
    lines += [*filter(None, [steps.pytorch.audio.reader]), *(pin for app in steps.apps.files for pin in app.overrides)]
    specs = [*(spec for call in calls if call for spec in call.packages), *build.conda_present, "ffmpeg"]
    conda = steps.conda.conda.executable if steps.conda.conda else None
    return Staying(requirements=lines, conda_packages=specs, apps=ctx.settings.apps, conda=conda)


def _names(staying: Staying) -> set[str]:
    specs = (re.sub(".*::", "", spec) for spec in staying.conda_packages)
    return set(map(listing.name_in, (*requirements.names(staying.requirements), *specs)))


def _left_over(ctx: Context, target: Target, python: str, staying: Staying, *, goes: bool) -> Notes:
    """Name what setup has installed and no setting asks for. The host is asked only if the facts show a candidate."""
    if not (seen := target.env.get("listing")):
        return
    candidates = (_ours(seen) - _names(staying)) | (set(seen.get("apps", "").split()) - set(staying.apps))
    options = {"python": python, **vars(staying)}
    if goes and candidates:
        whole = Action("surplus", "", f"remove what is left over of {some(sorted(candidates))}")
        yield from compare.ask(ctx, "env_surplus", options, whole)
        return
    found = (yield from compare.answer(ctx, "env_surplus", options)) if candidates else None
    if names := {name for each in found or () for name in each.subject.split()}:
        yield warning(
            "left_over",
            "The environment has packages or applications from setup that the settings no longer ask for.",
            evidence=some(sorted(names, key=lambda name: (name not in candidates, name)), 12),
            remedy="They stay. Add them to the settings again, or set rocm_exact=true to remove them.",
        )


def _in_upgrade(ctx: Context, target: Target, staying: Staying) -> Notes:
    """Say which packages of the current version come along to the new one, and which do not."""
    if not (target.is_upgrade and (old := target.current.get("listing"))):
        return
    new = target.env.get("listing")
    coming = {*_names(staying), *(listing.versions(f"{new['pip']} {new['conda']}") if new else ())}
    if own := [name for name in old.get("by_hand", "").split() if name not in coming]:
        yield Action("carry", " ".join(own), f"bring along {listed(own)}, which you have installed")
    lost, doubt = [name for name in old["wanted"].split() if name not in (*coming, *own)], ""
    if lost and any("[" in line for line in staying.requirements):  # only the host knows what an extra brings
        options = {"python": f"{target.current['path']}/bin/python", **vars(staying)}
        found = yield from compare.answer(ctx, "env_surplus", options)
        if found is None or any(each.kind == "unknown" for each in found):
            doubt = ", unless an extra in brackets does"
        else:
            lost = [name for name in lost if any(name in each.subject.split() for each in found)]
    if lost:
        yield Action("leave_behind", " ".join(lost), f"remove {listed(lost)}, which the settings do not ask for{doubt}")


def to_keep(ctx: Context, steps: Steps, target: Target) -> Literal["nothing", "packages", "build"]:
    """Return what a change of this environment keeps for a rollback.

    A first setup is undone by uninstall, and a new version by a switch back. A Windows drive is too slow for it.
    """
    kit = target.env.get("kit")
    is_the_users = ctx.settings.env_type == "existing" and target.env["python_version"]
    is_ours = (kit and kit["check"]) or " ours " in target.env.get("layout", {"files": ""})["files"]
    if not (is_ours or is_the_users) or target.version or ctx.env_is_on_windows_drive:
        return "nothing"
    return "build" if steps.pytorch.build.pending and ctx.settings.upgrade != "in_place" else "packages"
