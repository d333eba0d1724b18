"""What was read from a host and from a log in; findings and repairs out. A pure function, like the planner."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding, blockers, info, listed, warning
from ...module_utils._catalog.catalog import load
from ...module_utils._env.startup_variables import LOADER_PATH
from ...module_utils._formats.facts import Facts
from ...module_utils._formats.inspection import Assignment, Inspection
from .._plan.context import Step
from .._plan.env import windows
from .._plan.planner import Decision
from .._request import settings as settings_module
from . import installed, repairs
from .case import Case, is_literal
from .evidence import Evidence
from .weigh import weigh

# The planner's findings that would stop an installation, and say nothing against one that is there.
_ABOUT_SETUP = frozenset(
    "bundle_unpinned bundle_unsupported conda_unavailable disk_too_small env_path_taken env_python_mismatch "
    "home_unreadable host_busy override_needed override_set rocm_conflict system_libraries_unchecked "
    "validation_impossible venv_python_mismatch visible_devices_set wheel_targets_unconfirmed "
    "wheels_too_old_for_glibc windows_disk_low env_path_unusable extras_unavailable "
    "lock_incomplete lock_mismatch driver_in_tree native_jit_disabled".split()
)
_ABOUT_OTHER_WHEELS = frozenset(
    "distribution_unsupported override_impossible python_unsupported route_unavailable wheels_lack_target "
    "wheels_unavailable".split()
)
_ABOUT_LINUX_SIDE = ("torch_not_installed", "wsl_gpu_unsupported", "wsl_no_dxg", "windows_too_old")
_HOW = ("path", "python", "user", "become", "timeout", "general_index_url")
_ADVISORY = frozenset(("framework_unlisted", "wsl_gpu_unlisted", "wsl_release_caveat", "wsl_several_gpus"))


@dataclass(frozen=True)
class Diagnosis:
    public: dict[str, Any]  # see docs/reference/formats.md
    decision: Decision
    step: Step


def diagnose(
    facts: Facts,
    inspection: Inspection | None,
    given: Mapping[str, Any],
    told: Evidence | None = None,
    lapsed: Sequence[Assignment] = (),
) -> Diagnosis:
    """``lapsed`` are the assignments that a repair has just disabled."""
    told = told or Evidence()
    excerpts, known, failed = told.excerpts, told.findings, told.failed
    settings, _ = settings_module.read(given)
    try:
        catalog = load(settings.catalog_extra)
    except UserError:  # the planner reports it
        catalog = load()
    implied, decision = installed.plan(facts, catalog, given)
    inherited = _inherited(inspection, lapsed) if inspection else []
    if inspection:
        inspection = {**inspection, "assignments": [a for a in inspection["assignments"] if a not in inherited]}
    on_windows = (env := windows.in_use(facts)) and windows.as_installed(facts, env, given)
    case = Case(facts, inspection or _from_facts(facts, decision), settings, catalog, decision)
    findings = [*known, *_planned(case, has_log=bool(excerpts)), *_limits(case, inspection), *_old_terminal(inherited)]
    causes = weigh(case, {finding["id"]: finding for finding in findings}, excerpts, is_own_log=failed)
    if on_windows:  # what keeps ROCm out of WSL does not matter then
        causes = [each for each in causes if each.basis != "host" or each.finding["id"] not in _ABOUT_LINUX_SIDE]
    if failed and blockers(list(known)):  # validation has said what went wrong, and had fresh groups
        causes = [cause for cause in causes if cause.finding["id"] not in ("error_unknown", "login_stale")]
    elif failed:  # of a host that is half set up, only what fits the error is of interest
        causes = [cause for cause in causes if cause.basis != "host"]

    is_invalid = any(cause.finding["id"].startswith("setting_") for cause in causes)
    todo = [] if is_invalid else list({mend.text: mend for cause in causes for mend in cause.mends}.values())
    validation = _validation(case, inherited)
    if on_windows:
        validation = on_windows.steps["windows"].get("validation", validation)
        gpus = {name: value for name, value in validation["expected"].items() if name in ("gpus", "targets")}
        validation = {**validation, "expected": gpus}  # the build is whatever is installed
    needs_root = any(mend.root for mend in todo) or (validation["become"] and bool(todo or validation["enabled"]))
    public = {
        "inspection": inspection,
        "excerpts": list(excerpts),
        "failed": failed,
        "repairs": [mend.text for mend in todo],
        "needs_root": needs_root,
        "findings": [cause.as_dict() for cause in causes],
    }
    how = {name: decision.steps["pytorch"][name] for name in _HOW}
    # A login is not ours to end, and a log stays as it is, whatever has been mended.
    left = [each.finding for each in causes if each.basis.startswith("host") and each.finding["id"] != "login_stale"]
    step = {**repairs.step(case, todo), **how, "implied": implied, "validation": validation, "blockers": blockers(left)}
    return Diagnosis(public, on_windows or decision, step)


def _inherited(inspection: Inspection, lapsed: Sequence[Assignment]) -> list[Assignment]:
    """What this process still has from the terminal in which the repair was started."""
    gone = {(each["name"], each["value"]) for each in lapsed}
    return [a for a in inspection["assignments"] if a["scope"] == "process" and (a["name"], a["value"]) in gone]


def _old_terminal(inherited: Sequence[Assignment]) -> list[Finding]:
    summary, remedy = "Terminals that are open keep the variables that were removed.", "Open a new terminal."
    evidence = f"This one has {listed(each['name'] for each in inherited)}."
    return [warning("terminal_stale", summary, evidence=evidence, remedy=remedy)] if inherited else []


def _planned(case: Case, *, has_log: bool) -> list[Finding]:
    dropped = _ABOUT_SETUP | (_ABOUT_OTHER_WHEELS if case.rocm_torch else set())
    dropped |= {"device_not_accessible"} if case.seen["can_open_gpu"] else set()
    findings: list[Finding] = []
    for finding in (finding for finding in case.decision.plan["findings"] if finding["id"] not in dropped):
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


def _from_facts(facts: Facts, decision: Decision) -> Inspection:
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
            for name, value in {**decision.plan["environment"], **facts["variables"]}.items()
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


def _validation(case: Case, inherited: Sequence[Assignment]) -> Step:
    """With the variables that the user really gets, which need not be the plan's."""
    step = case.decision.steps["validate"]
    variables: dict[str, str | None] = dict.fromkeys(each["name"] for each in inherited)
    variables |= {name: value for name, value in step["variables"].items() if name == LOADER_PATH}
    variables |= {each["name"]: each["value"] for each in case.seen["assignments"] if is_literal(each)}
    has_build = case.seen["torch"] or step["wrapper"] or step["framework"] != "pytorch"
    device = "gpu" if case.has_gpu else "cpu"
    enabled = case.settings.validate_enabled and (case.has_env or bool(step["wrapper"])) and has_build
    # Doctor may not have been given setup's settings. An environment has them stored, and a launcher shows if they fit.
    has_settings = step["wrapper"] and not case.decision.steps["container"]["pending"]
    expected = step["expected"] if has_settings else {"variables": {}}
    return {**step, "enabled": bool(enabled), "device": device, "variables": variables, "expected": expected}
