"""Name what is wrong with a host's environments, and what to do about it. A pure function."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ...module_utils._base.findings import Finding, blockers, info, listed, ranked, warning
from ...module_utils._env.startup_variables import LOADER_PATH
from ...module_utils._formats.facts import Facts
from ...module_utils._formats.inspection import Assignment, Inspection
from .._plan import planner
from .._plan.model import EnvPlan, HostPlan, merged
from .._plan.steps import ValidateStep
from .._plan.system import words
from .._request.problems import to_store
from .._request.request import EnvRequest, Request
from . import installed, repairs
from .case import Case, is_literal
from .log import Evidence
from .reading import Reading, read
from .repairs import Repair
from .scene import Scene
from .steps import DoctorStep
from .symptoms import GPU_FAULT
from .weigh import Cause, weigh

# The planner's findings that would stop an installation, and say nothing against one that is there.
_ABOUT_SETUP = frozenset(
    "bundle_unpinned bundle_unsupported conda_unavailable disk_too_small env_path_taken env_python_mismatch "
    "home_unreadable host_busy override_needed override_set rocm_conflict system_libraries_unchecked "
    "validation_impossible venv_python_mismatch visible_devices_set wheel_targets_unconfirmed "
    "wheels_too_old_for_glibc windows_disk_low env_path_unusable extras_unavailable env_on_network "
    "dkms_not_paired dkms_pin_unused bundle_changed bundle_lacks_audio bundle_lacks_set bundle_unreadable "
    "audio_needs_ffmpeg lock_incomplete lock_mismatch driver_in_tree native_jit_disabled setting_ignored".split()
)
_ABOUT_OTHER_WHEELS = frozenset(
    "distribution_unsupported override_impossible python_unsupported route_unavailable wheels_lack_target "
    "wheels_unavailable".split()
)
RUN_AGAIN = re.compile("Run (repair|setup)(?! with|; if)")  # as it is, without another setting
_ABOUT_LINUX_SIDE = ("torch_not_installed", "wsl_gpu_unsupported", "wsl_no_dxg", "windows_too_old")
_ADVISORY = frozenset(
    ("build_caveat", "framework_unlisted", "wsl_gpu_unlisted", "wsl_release_caveat", "wsl_several_gpus")
)


@dataclass(frozen=True)
class Diagnosis:
    public: dict[str, Any]  # see docs/reference/formats.md
    plan: HostPlan  # for what is installed
    step: DoctorStep


@dataclass(frozen=True)
class _Result:
    """What doctor found for one environment in Linux."""

    case: Case
    request: EnvRequest
    implied: Mapping[str, Any]  # as variables
    inspection: Inspection | None
    causes: Sequence[Cause]
    validation: ValidateStep
    scene: Scene
    log: str  # what was understood of it

    @property
    def repairs(self) -> list[Repair]:
        """Return the repairs to make. Return none while a setting is invalid, as it may say what to repair."""
        is_invalid = any(each["id"].startswith("setting_") for each in blockers([each.finding for each in self.causes]))
        return [] if is_invalid else repairs.each_once(each.repairs for each in self.causes)

    @property
    def remaining(self) -> list[Finding]:
        """Return the findings that should be gone after a repair. It cannot change a log or end an old login."""
        on_host = (each.finding for each in self.causes if each.basis.startswith("host"))
        return [each for each in on_host if each["id"] != "login_stale"]


def diagnose(
    facts: Facts,
    inspections: Sequence[Inspection | None],
    request: Request,
    evidence: Evidence | None = None,
    disabled: Sequence[Assignment] = (),
) -> Diagnosis:
    """Find what is wrong with each environment, given one inspection for each. Return findings and repairs.

    The evidence is about the first environment. ``disabled`` are the assignments that a repair just commented out.
    """
    evidence, results = evidence or Evidence(), list[_Result]()
    for env, seen in zip(request.envs, inspections, strict=True):
        own = planner.facts_for(facts, request, env)
        results.append(_examine(own, seen, request.only(env), Evidence() if results else evidence, disabled))
    implied = {} if results[1:] else results[0].implied
    found = replace(request, envs=[each.request for each in results], stored={**request.stored, **to_store(implied)})
    plan = planner.plan(facts, installed.with_windows(facts, found))
    if plan.envs[0].steps.windows:  # only that side has a PyTorch, so what keeps ROCm out of WSL does not matter
        results = list(map(_without_linux_side, results))
    by_name = {each.case.plan.name: each for each in results}
    findings = merged({name: [cast(Finding, c.as_dict()) for c in each.causes] for name, each in by_name.items()})
    step = _step(by_name, plan, implied)
    as_other = any(each.validation.become and (each.validation.enabled or each.repairs) for each in results)
    texts = ((f"{name}: " if results[1:] else "") + each.text for name in by_name for each in by_name[name].repairs)
    public = {
        "inspection": results[0].inspection,
        "further_inspections": {each.case.plan.name: each.inspection for each in results[1:]},
        "excerpts": list(evidence.excerpts),
        "log": results[0].log,
        "about_gpu": results[0].scene.is_about_gpu,
        "with_torch": not results[0].scene.lacks_torch,
        "failed": evidence.failed,
        "repairs": list(dict.fromkeys(texts)),
        "needs_root": as_other or any(repair.root for each in results for repair in each.repairs),
        "findings": ranked(findings) if results[1:] else findings,
    }
    return Diagnosis(public, plan, step)


def _step(results: Mapping[str, _Result], plan: HostPlan, implied: Mapping[str, Any]) -> DoctorStep:
    steps = [repairs.step(each.case, each.repairs, each.implied) for each in results.values() if each.repairs]
    lines = {(edit.path, number) for each in steps for edit in each.lines for number in edit.lines}
    assignments = (each for result in results.values() for each in result.case.seen["assignments"])
    on_windows = (_on_windows(env.steps.validate) for env in plan.envs if env.steps.windows)
    return DoctorStep(
        repairs=steps,
        implied=implied,
        validations=[each for each in (*(each.validation for each in results.values()), *on_windows) if each.enabled],
        disabled_assignments=[each for each in assignments if (each["path"], each["line"]) in lines],
        blockers=blockers(merged({name: each.remaining for name, each in results.items()})),
    )


def _without_linux_side(result: _Result) -> _Result:
    causes = [each for each in result.causes if each.basis != "host" or each.finding["id"] not in _ABOUT_LINUX_SIDE]
    return replace(result, causes=causes, validation=ValidateStep())


def _examine(
    facts: Facts, inspection: Inspection | None, request: Request, evidence: Evidence, disabled: Sequence[Assignment]
) -> _Result:
    catalog, excerpts, failed = planner.catalog_for(request.settings)[0], evidence.excerpts, evidence.failed
    implied, as_found, plan = installed.as_installed(facts, catalog, request)
    inherited = _inherited(inspection, disabled) if inspection else []
    if inspection:
        inspection = {**inspection, "assignments": [a for a in inspection["assignments"] if a not in inherited]}
    case = Case(facts, inspection or _from_facts(facts, plan.envs[0]), request.settings, catalog, plan)
    known, log = list(evidence.findings), read(Scene(excerpts, case, is_own=failed))
    findings = [
        *known,
        *_planned(case, has_log=bool(excerpts)),
        *_limits(case, inspection),
        *_kernel_unread(case, log),
        *_old_terminal(inherited),
    ]
    causes = weigh(log, {finding["id"]: finding for finding in findings})
    causes = [each if each.basis != "host" and log.scene.in_container else _for_host(facts, each) for each in causes]
    if log.scene.lacks_torch:
        causes = [cause for cause in causes if cause.finding["id"] != "torch_not_installed"]
    if evidence.named:
        causes = [Cause(evidence.named, "log", "")]
    elif failed and blockers(known):  # validation has said what went wrong, and had fresh groups
        causes = [cause for cause in causes if cause.finding["id"] not in ("error_unknown", "login_stale")]
        causes = [_without_loop(case, cause) for cause in causes]
    elif failed:  # of a host that is half set up, only what fits the error is of interest
        causes = [cause for cause in causes if cause.basis != "host"]
    variables = {f"rocm_{name}": value for name, value in implied.items()}
    validation = _validation(case, inherited)
    return _Result(case, as_found.envs[0], variables, inspection, causes, validation, log.scene, _words(log, causes))


def _without_loop(case: Case, cause: Cause) -> Cause:
    """Take "run setup" or "run repair" out of a failed validation's remedy, where neither would change anything."""
    remedy = cause.finding["remedy"]
    has_work = any(each.certain and each.role != "tools" for each in case.plan.actions)  # those come after validation
    if cause.repairs or has_work or cause.finding["id"] == "app_check_failed" or not RUN_AGAIN.match(remedy):
        return cause
    others = "".join(f" {each}" for each in re.split(r"(?<=\.) (?=[A-Z])", remedy) if each.startswith("Or "))
    remedy = (
        "Setup and repair have nothing left to change here. Try a new environment with another rocm_env_name, then "
        f"with another rocm_version.{others} To report it, run gfxlab doctor -e rocm_report_public=true."
    )
    return replace(cause, finding={**cause.finding, "remedy": remedy})


def _for_host(facts: Facts, cause: Cause) -> Cause:
    confirm = words.for_host(facts, cause.finding["id"], cause.confirm)
    return replace(cause, finding=words.with_own_remedy(facts, cause.finding), confirm=confirm)


def _words(log: Reading, causes: Sequence[Cause]) -> str:
    if not log.scene.excerpts:
        return ""
    is_clean = not log.error and all(each.basis == "host" or each.finding["severity"] == "info" for each in causes)
    about = log.scene.words()
    return "; ".join(filter(None, (about and f"it names {about}", "no error was found in it" if is_clean else "")))


def _inherited(inspection: Inspection, disabled: Sequence[Assignment]) -> list[Assignment]:
    """Return the variables that a repair has removed, but that this process still has from its terminal."""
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


def _kernel_unread(case: Case, log: Reading) -> list[Finding]:
    """Return a note that this user may not read the kernel's log, if the given log shows a GPU fault on this host."""
    line = log.scene.find(*GPU_FAULT)
    if not (line and log.scene.host_available and case.seen.get("kernel_log", []) is None):
        return []
    summary, remedy = "The kernel's log may tell more, and this user may not read it.", "Run sudo dmesg | gfxlab doctor"
    return [info("kernel_log_unread", summary, evidence=log.scene.quote(line), remedy=remedy)]


def _from_facts(facts: Facts, plan: EnvPlan) -> Inspection:
    """Build an inspection from the facts of a plan or setup report. Assume that all they do not cover is fine."""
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
    """Return the validation step, with the variables that the user really gets. They may differ from the plan's."""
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
    """Return a Windows validation step that expects only the GPUs and targets, so any installed build is accepted."""
    return replace(step, expected={name: value for name, value in step.expected.items() if name in ("gpus", "targets")})
