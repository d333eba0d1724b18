"""The repairs that can be made. A function returns no repair where it would be unsafe or would not work."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.findings import listed
from ...module_utils._formats.inspection import Assignment
from .._plan.context import manager_of, own_names
from .._plan.steps import Member
from .case import Case, is_ours
from .steps import LineEdit, Move, RepairStep

_NOT_SHELL = re.compile(r".*(/environment|_environment|\.conf|\.list|\.sources)")


@dataclass(frozen=True)
class Repair:
    text: str
    kind: str  # a field of RepairStep
    data: Any
    root: bool = False


def lines(case: Case, path: str, numbers: Sequence[int], containing: str) -> list[Repair]:
    root, user = path.startswith("/etc/"), case.facts["user"]
    owner, become = (None, True) if root else (user["name"], not user["is_current"])
    edit = LineEdit(path, list(numbers), containing, not _NOT_SHELL.fullmatch(path), owner, become)
    text = f"comment out line {listed(map(str, numbers))} of {path}, with a backup"
    return [Repair(text, "lines", edit, root)] if numbers else []


def variables(case: Case, values: Mapping[str, str | None]) -> list[Repair]:
    words = listed(f"unset {name}" if value is None else f"set {name}={value}" for name, value in values.items())
    return (
        [Repair(f"{words} when the environment is activated", "variables", values)] if case.has_env and values else []
    )


def drop(case: Case, assignment: Assignment, *, others_may_need_it: bool = False) -> list[Repair]:
    """Return a repair that removes a variable. If its line does more or others need it, unset it on activation."""
    shared = others_may_need_it and assignment["scope"] != "env"
    if assignment["alone"] and not (shared or is_ours(assignment)):
        return lines(case, assignment["path"], [assignment["line"]], assignment["name"])
    in_force = case.variables.get(assignment["name"]) == assignment
    return variables(case, {assignment["name"]: None}) if in_force else []


def wheels(case: Case) -> list[Repair]:
    plan = case.plan
    if not (case.has_env and plan.torch and _may_run(case, "pytorch", "runtime")):
        return []
    size = sum(each.download_gb for each in plan.actions)
    text = f"install torch {plan.torch.version} with torchvision and torchaudio (up to {size:.1f} GB)"
    return [*runtime(case), Repair(text, "roles", "rocm_pytorch")]


def parts(case: Case, otherwise: Iterable[Repair]) -> list[Repair]:
    """Return a repair that installs the build's missing parts, or ``otherwise`` for a torch the catalog lacks."""
    plan = case.plan
    if not (case.has_planned_torch or plan.framework != "pytorch"):
        return list(otherwise)
    may_run = case.has_env and plan.torch and _may_run(case, "pytorch")
    return [Repair("install the missing or wrong parts of the ROCm build", "roles", "rocm_pytorch")] if may_run else []


def fixups(case: Case, names: Iterable[str]) -> list[Repair]:
    return [Repair(f"apply the fix-up {name}", "fixups", name) for name in names if case.has_env]


def requirement(case: Case, text: str) -> list[Repair]:
    return [Repair(f"install {text}", "requirements", text)] if case.has_env else []


def replace(case: Case, name: str, instead: Sequence[str]) -> list[Repair]:
    """Return repairs that swap a package for its alternatives. Reinstall one that shares files with the package."""
    if not (case.has_env and case.settings.remove_conflicts):
        return []
    sharing = [other for other in instead if name.startswith(other)]
    gone = [Repair(f"uninstall {name}", "uninstall", each) for each in (name, *sharing)]
    return [*gone, *(Repair(f"install {line}", "alternatives", line) for line in instead)]


def runtime(case: Case) -> list[Repair]:
    step, kinds = case.plan.steps.runtime, ("remove_packages", "system_packages", "amdgpu_install")
    own = (each for each in case.plan.actions if each.kind in kinds or each.subject.startswith("/etc/ld.so."))
    text = listed(each.text for each in own if each.place == "system")
    is_due = (step.pending or step.ldconfig) and _may_run(case, "runtime")
    return [Repair(text, "roles", "rocm_runtime", root=True)] if is_due else []


def groups(case: Case, member: Member) -> list[Repair]:
    text = f"add {member.user} to {listed(member.groups)}"
    return [Repair(text, "roles", "rocm_access", root=True)] if _may_run(case, "access") else []


def install(case: Case, package: str) -> list[Repair]:
    names = own_names(case.facts, [package]) if manager_of(case.facts) else []
    return [Repair(f"install {name}", "install", name, root=True) for name in names]


def remove(case: Case, package: str) -> list[Repair]:
    return [Repair(f"remove {package}", "remove", package, root=True)] if case.settings.remove_conflicts else []


def set_aside(case: Case, path: str) -> list[Repair]:
    user = case.facts["user"]
    switch = [] if user["is_current"] else ["runuser", "-u", user["name"], "--"]
    argv = [*switch, "mv", "--backup=numbered", "-T", "--", path, f"{path}.broken"]
    move = Move(path, glob.escape(path), argv)
    return [Repair(f"rename {path} to end in .broken", "moves", move)]


def _may_run(case: Case, *roles: str) -> bool:
    return not any(case.host_plan.blockers_for(role) for role in roles)


def each_once(groups: Iterable[Iterable[Repair]]) -> list[Repair]:
    """Join the lists of repairs and remove duplicates, since several causes may need the same repair."""
    return list({(each.kind, repr(each.data)): each for group in groups for each in group}.values())


def step(case: Case, todo: Sequence[Repair], implied: Mapping[str, Any]) -> RepairStep:
    """Return the repairs as one step, grouped by the task that carries them out."""

    def of(kind: str) -> list[Any]:
        return [each.data for each in todo if each.kind == kind]

    values = {each["name"]: each["value"] for each in case.seen["assignments"] if is_ours(each)}
    values |= {name: value for each in of("variables") for name, value in each.items()}
    pytorch, alone = case.plan.steps.pytorch, "rocm_pytorch" not in of("roles")  # that role does the last three itself
    return RepairStep(
        env_name=case.settings.env_name,
        implied=implied,
        path=pytorch.path,
        python=pytorch.python,
        general_index_url=pytorch.general_index_url,
        lines=of("lines"),
        moves=of("moves"),
        remove=of("remove"),
        install=of("install"),
        roles=of("roles"),
        uninstall=of("uninstall"),
        alternatives=of("alternatives"),
        fixups=of("fixups") if alone else [],
        requirements=of("requirements") if alone else [],
        variables=values if alone and of("variables") else None,
    )
