"""What repair may do. Each function gives no mend where it would not be safe, or would not work."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.findings import listed
from ...module_utils._formats.inspection import Assignment
from .._plan.context import Step
from .case import Case, is_ours

_NOT_SHELL = re.compile(r".*(/environment|_environment|\.conf|\.list|\.sources)")


@dataclass(frozen=True)
class Mend:
    text: str
    kind: str  # a key of the step
    data: Any
    root: bool = False


def lines(case: Case, path: str, numbers: Sequence[int], containing: str) -> list[Mend]:
    root, user = path.startswith("/etc/"), case.facts["user"]
    edit = {"path": path, "lines": list(numbers), "containing": containing, "shell": not _NOT_SHELL.fullmatch(path)}
    edit |= {"user": None if root else user["name"], "become": root or not user["is_current"]}
    text = f"comment out line {listed(map(str, numbers))} of {path}, with a backup"
    return [Mend(text, "lines", edit, root)] if numbers else []


def variables(case: Case, values: Mapping[str, str | None]) -> list[Mend]:
    words = listed(f"unset {name}" if value is None else f"set {name}={value}" for name, value in values.items())
    return [Mend(f"{words} when the environment is activated", "variables", values)] if case.has_env and values else []


def drop(case: Case, assignment: Assignment, *, others_may_need_it: bool = False) -> list[Mend]:
    """A line that does more than this, or that may serve another program, stays; the environment overrules it."""
    shared = others_may_need_it and assignment["scope"] != "env"
    if assignment["alone"] and not (shared or is_ours(assignment)):
        return lines(case, assignment["path"], [assignment["line"]], assignment["name"])
    in_force = case.variables.get(assignment["name"]) == assignment
    return variables(case, {assignment["name"]: None}) if in_force else []


def wheels(case: Case) -> list[Mend]:
    plan = case.decision.plan
    if not (case.has_env and plan["torch"] and _may_run(case, "pytorch", "runtime")):
        return []
    text = f"install torch {plan['torch']['version']} with its companions (up to {plan['download_gb']:g} GB)"
    return [*runtime(case), Mend(text, "roles", "rocm_pytorch")]


def parts(case: Case, otherwise: Iterable[Mend]) -> list[Mend]:
    """``otherwise`` is for a torch that the catalog lacks, whose parts cannot be fetched."""
    plan = case.decision.plan
    if not (case.has_planned_torch or plan["framework"] != "pytorch"):
        return list(otherwise)
    may_run = case.has_env and plan["torch"] and _may_run(case, "pytorch")
    return [Mend("install the missing or wrong parts of the ROCm build", "roles", "rocm_pytorch")] if may_run else []


def fixups(case: Case, names: Iterable[str]) -> list[Mend]:
    return [Mend(f"apply the fix-up {name}", "fixups", name) for name in names if case.has_env]


def requirement(case: Case, text: str) -> list[Mend]:
    return [Mend(f"install {text}", "requirements", text)] if case.has_env else []


def runtime(case: Case) -> list[Mend]:
    step = case.decision.steps["runtime"]
    text = listed([*(f"remove {name}" for name in step["remove"]), *step["actions"]])
    return [Mend(text, "roles", "rocm_runtime", root=True)] if step["pending"] and _may_run(case, "runtime") else []


def groups(case: Case, member: Step) -> list[Mend]:
    text = f"add {member['user']} to {listed(member['groups'])}"
    return [Mend(text, "roles", "rocm_access", root=True)] if _may_run(case, "access") else []


def install(case: Case, package: str) -> list[Mend]:
    return [Mend(f"install {package}", "install", package, root=True)] if case.facts["apt"] else []


def remove(case: Case, package: str) -> list[Mend]:
    return [Mend(f"remove {package}", "remove", package, root=True)] if case.settings.remove_conflicts else []


def set_aside(case: Case, path: str) -> list[Mend]:
    user = case.facts["user"]
    switch = [] if user["is_current"] else ["runuser", "-u", user["name"], "--"]
    argv = [*switch, "mv", "--backup=numbered", "-T", "--", path, f"{path}.broken"]
    move = {"path": path, "pattern": glob.escape(path), "argv": argv}
    return [Mend(f"rename {path} to end in .broken", "moves", move)]


def _may_run(case: Case, *roles: str) -> bool:
    return not any(case.decision.blockers_for(role) for role in roles)


def step(case: Case, mends: Sequence[Mend]) -> Step:
    """The mends, sorted for the tasks that carry them out."""

    def of(kind: str) -> list[Any]:
        return [mend.data for mend in mends if mend.kind == kind]

    roles = [name for name in ("rocm_runtime", "rocm_access", "rocm_pytorch") if name in of("roles")]
    values = {each["name"]: each["value"] for each in case.seen["assignments"] if is_ours(each)}
    values |= {name: value for each in of("variables") for name, value in each.items()}
    kinds = ("lines", "moves", "remove", "install", "fixups", "requirements")
    found = {**{kind: of(kind) for kind in kinds}, "variables": values if of("variables") else None}
    if "rocm_pytorch" in roles:  # it does these, for the torch that it installs
        found |= {"fixups": [], "requirements": [], "variables": None}
    disabled = {(edit["path"], number) for edit in of("lines") for number in edit["lines"]}
    lapsed = [each for each in case.seen["assignments"] if (each["path"], each["line"]) in disabled]
    return {**found, "roles": roles, "lapsed": lapsed}
