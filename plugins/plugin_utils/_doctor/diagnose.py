"""Name what is wrong with a host's environments, and what to do about it. A pure function."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ...module_utils._base.findings import Finding, blockers, info, listed, ranked, warning
from ...module_utils._catalog.catalog import Catalog
from ...module_utils._env.startup_variables import LOADER_PATH
from ...module_utils._formats.facts import Facts
from ...module_utils._formats.inspection import Assignment, Inspection
from .._plan import planner
from .._plan.model import EnvPlan, HostPlan, merged
from .._plan.steps import ValidateStep
from .._request.problems import to_store
from .._request.request import EnvRequest, Request
from . import installed, repairs
from .case import Case, is_literal
from .evidence import Evidence
from .steps import DoctorStep
from .weigh import Cause, weigh

# The planner's findings that would stop an installation, and say nothing against one that is there.
_ABOUT_SETUP = frozenset(
    "bundle_unpinned bundle_unsupported conda_unavailable disk_too_small env_path_taken env_python_mismatch "
    "home_unreadable host_busy override_needed override_set rocm_conflict system_libraries_unchecked "
    "validation_impossible venv_python_mismatch visible_devices_set wheel_targets_unconfirmed "
    "wheels_too_old_for_glibc windows_disk_low env_path_unusable extras_unavailable "
    "lock_incomplete lock_mismatch driver_in_tree native_jit_disabled setting_ignored".split()
)
_ABOUT_OTHER_WHEELS = frozenset(
    "distribution_unsupported override_impossible python_unsupported route_unavailable wheels_lack_target "
    "wheels_unavailable".split()
)
_ABOUT_LINUX_SIDE = ("torch_not_installed", "wsl_gpu_unsupported", "wsl_no_dxg", "windows_too_old")
_ADVISORY = frozenset(("framework_unlisted", "wsl_gpu_unlisted", "wsl_release_caveat", "wsl_several_gpus"))


@dataclass(frozen=True)
class Diagnosis:
    public: dict[str, Any]  # see docs/reference/formats.md
    plan: HostPlan  # for what is installed
    step: DoctorStep


@dataclass(frozen=True)
class _Result:
    """For one environment in Linux."""

    case: Case
    request: EnvRequest
    implied: Mapping[str, Any]
    inspection: Inspection | None
    causes: Sequence[Cause]
    validation: ValidateStep


def diagnose(
    facts: Facts,
    inspections: Sequence[Inspection | None],
    request: Request,
    evidence: Evidence | None = None,
    disabled_assignments: Sequence[Assignment] = (),
) -> Diagnosis:
    """There is an inspection for each environment. The evidence is held against the first."""
    evidence, catalog = evidence or Evidence(), planner.catalog_for(request.settings)[0]
    results = [
        _examine(
            planner.facts_for(facts, request, env),
            seen,
            request.only(env),
            catalog,
            Evidence() if number else evidence,
            disabled_assignments,
        )
        for number, (env, seen) in enumerate(zip(request.envs, inspections, strict=True))
    ]
    implied = {} if results[1:] else {f"rocm_{name}": value for name, value in results[0].implied.items()}
    whole = replace(request, envs=[each.request for each in results], stored={**request.stored, **to_store(implied)})
    whole = installed.with_windows(facts, catalog, whole)
    plan = planner.plan(facts, whole)
    is_only_windows = whole.envs[0].side == "windows"  # what keeps ROCm out of WSL does not matter then
    causes = {
        each.case.plan.name: [
            cause
            for cause in each.causes
            if not (is_only_windows and cause.basis == "host" and cause.finding["id"] in _ABOUT_LINUX_SIDE)
        ]
        for each in results
    }
    findings = merged({name: [cast(Finding, cause.as_dict()) for cause in own] for name, own in causes.items()})
    is_invalid = any(each["id"].startswith("setting_") for each in blockers(findings))
    todo = {name: [] if is_invalid else repairs.each_once(own.repairs for own in causes[name]) for name in causes}
    validations = [] if is_only_windows else [each.validation for each in results]
    validations += [_on_windows(env.steps.validate) for env in plan.envs if env.steps.windows]
    texts = (f"{name}: {each.text}" if results[1:] else each.text for name in todo for each in todo[name])
    as_other = any(each.become and (each.enabled or any(todo.values())) for each in validations)
    public = {
        "inspection": results[0].inspection,
        "further_inspections": {each.case.plan.name: each.inspection for each in results[1:]},
        "excerpts": list(evidence.excerpts),
        "failed": evidence.failed,
        "repairs": list(texts),
        "needs_root": as_other or any(each.root for own in todo.values() for each in own),
        "findings": ranked(findings) if results[1:] else findings,
    }
    # A login is not ours to end, and a log stays as it is, whatever has been repaired.
    left = {
        name: [each.finding for each in own if each.basis.startswith("host") and each.finding["id"] != "login_stale"]
        for name, own in causes.items()
    }
    steps = [
        repairs.step(each.case, todo[each.case.plan.name], each.implied)
        for each in results
        if todo[each.case.plan.name]
    ]
    disabled = {(edit.path, number) for each in steps for edit in each.lines for number in edit.lines}
    step = DoctorStep(
        repairs=steps,
        implied=implied,
        validations=[each for each in validations if each.enabled],
        disabled_assignments=[
            each
            for result in results
            for each in result.case.seen["assignments"]
            if (each["path"], each["line"]) in disabled
        ],
        blockers=blockers(merged(left)),
    )
    return Diagnosis(public, plan, step)


def _examine(
    facts: Facts,
    inspection: Inspection | None,
    request: Request,
    catalog: Catalog,
    evidence: Evidence,
    disabled: Sequence[Assignment],
) -> _Result:
    implied, as_found, plan = installed.as_installed(facts, catalog, request)
    inherited = _inherited(inspection, disabled) if inspection else []
    if inspection:
        inspection = {**inspection, "assignments": [a for a in inspection["assignments"] if a not in inherited]}
    case = Case(facts, inspection or _from_facts(facts, plan.envs[0]), request.settings, catalog, plan)
    planned = _planned(case, has_log=bool(evidence.excerpts))
    findings = [*evidence.findings, *planned, *_limits(case, inspection), *_old_terminal(inherited)]
    causes = weigh(
        case, {finding["id"]: finding for finding in findings}, evidence.excerpts, is_own_log=evidence.failed
    )
    if evidence.failed and blockers(
        list(evidence.findings)
    ):  # validation has said what went wrong, and had fresh groups
        causes = [cause for cause in causes if cause.finding["id"] not in ("error_unknown", "login_stale")]
    elif evidence.failed:  # of a host that is half set up, only what fits the error is of interest
        causes = [cause for cause in causes if cause.basis != "host"]
    return _Result(case, as_found.envs[0], implied, inspection, causes, _validation(case, inherited))


def _inherited(inspection: Inspection, disabled: Sequence[Assignment]) -> list[Assignment]:
    """What this process still has from the terminal in which the repair was started."""
    gone = {(each["name"], each["value"]) for each in disabled}
    return [a for a in inspection["assignments"] if a["scope"] == "process" and (a["name"], a["value"]) in gone]


def _old_terminal(inherited: Sequence[Assignment]) -> list[Finding]:
    summary, remedy = "Terminals that are open keep the variables that were removed.", "Open a new terminal."
    evidence = f"This one has {listed(each['name'] for each in inherited)}."
    return [warning("terminal_stale", summary, evidence=evidence, remedy=remedy)] if inherited else []


def _planned(case: Case, *, has_log: bool) -> list[Finding]:
    dropped = _ABOUT_SETUP | (_ABOUT_OTHER_WHEELS if case.rocm_torch else set())
    dropped |= {"device_not_accessible"} if case.seen["can_open_gpu"] else set()
    findings: list[Finding] = []
    for finding in (finding for finding in case.host_plan.findings if finding["id"] not in dropped):
        if finding["id"] == "no_amd_gpu":
            summary = "This machine has no AMD GPU" + (", so the log is read by itself." if has_log else ".")
            remedy = "Run doctor on the machine that has one, or replay its report with rocm_replay."
            finding = {**finding, "summary": summary, "remedy": remedy}
        elif finding["id"] in _ADVISORY:
            finding = {**finding, "severity": "info"}
        findings.append(finding)
    return findings


def _limits(case: Case, inspection: Inspection | None) -> list[Finding]:
    if inspection is None:
        evidence, remedy = "The report was not written by doctor.", "Ask for one that was."
    elif not case.facts["user"]["home_readable"]:
        evidence, remedy = f"{case.facts['user']['home']} cannot be read.", "Connect as that user, or add --become."
    else:
        return []
    summary = "Start-up files, caches and the environment's files were not looked at."
    return [info("inspection_incomplete", summary, evidence=evidence, remedy=remedy)]


def _from_facts(facts: Facts, plan: EnvPlan) -> Inspection:
    """As much as the report of a plan or a setup tells. What it does not tell is taken to be in order."""
    version = facts["env"]["packages"].get("torch", "")
    from_conda = "pytorch" in facts["env"]["conda_packages"]
    build = "rocm" if "+rocm" in version else "cpu" if "+cpu" in version or from_conda else "cuda"
    files = {"blas_targets": [], "own_hsa_runtime": False, "bridge": "linked", "has_profiler": False}
    torch: Any = {"version": version, "build": build, **files, "executable_stack": []} if version else None
    return Inspection(
        host_name="",
        other_envs=[],
        torch=torch,
        user_torch=None,
        old_libstdcxx=None,
        assignments=[
            {"name": name, "value": value, "scope": "process", "path": "", "line": 0, "alone": False}
            for name, value in {**plan.variables, **facts["variables"]}.items()
        ],
        can_open_gpu=None,
        apt_sources=[],
        system_bridge=None,
        gcc=None,
        cxx_headers=[],
        miopen=[],
        wslconfig_errors=[],
        tmp=facts["disks"]["system"],
        mes_firmware={},
        without_atomics=[],
    )


def _validation(case: Case, inherited: Sequence[Assignment]) -> ValidateStep:
    """With the variables that the user really gets, which need not be the plan's."""
    step = case.plan.steps.validate
    variables: dict[str, str | None] = dict.fromkeys(each["name"] for each in inherited)
    variables |= {name: value for name, value in step.variables.items() if name == LOADER_PATH}
    variables |= {each["name"]: each["value"] for each in case.seen["assignments"] if is_literal(each)}
    has_build = case.seen["torch"] or step.wrapper or step.framework != "pytorch"
    enabled = case.settings.validate_enabled and (case.has_env or step.wrapper) and has_build
    # Doctor may not have been given setup's settings. An environment has them stored, and a launcher shows if they fit.
    expected = step.expected if step.wrapper and not case.plan.steps.container.pending else {"variables": {}}
    return replace(
        step, enabled=bool(enabled), device="gpu" if case.has_gpu else "cpu", variables=variables, expected=expected
    )


def _on_windows(step: ValidateStep) -> ValidateStep:
    """The build is whatever is installed."""
    return replace(step, expected={name: value for name, value in step.expected.items() if name in ("gpus", "targets")})
