"""Turn a report into text for the user."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils._base.findings import last_words
from ...module_utils._observe.cache import Size
from ...module_utils._probe import applications, imports
from ...module_utils._probe.runner import FRAMEWORKS
from ...module_utils._probe.verdict import attention, count
from .._doctor.installed import each_once, main_content
from .._request.wording import for_user
from . import removal
from .ending import ending, pending
from .posting import is_open, last_validation

Report = Mapping[str, Any]
_WIDTH, _LABEL = 100, 13
_PLATFORMS = {"wsl1": "in WSL1", "wsl2": "in WSL2", "native": "on native Linux", "container": "in a container"}


def describe(report: Report, part: str = "plan", restart: bool = False) -> list[str]:
    parts = {
        "plan": _plan(report),
        "outcome": _outcome(report, restart),
        "ending": ending(report, restart),
        "diagnosis": _diagnosis(report),
        "aftermath": _aftermath(report),
        "causes": _last_words(report),
        "skip": _skip(report),
        "findings": _own_findings(report),
        "rollback": _rollback(report),
        "bootstrap": _bootstrap(report),
        "uninstall": _uninstall(report),
    }
    if part not in parts:
        raise ValueError(f"part must be one of {', '.join(parts)}, not {part!r}")
    return list(parts[part])


def _machine(facts: Mapping[str, Any]) -> Iterator[str]:
    if facts["query"].get("replayed"):
        yield from _row("Replay", "This is read from a saved report, and no machine was contacted.")
    build = (facts["wsl"] or {}).get("windows_build")
    windows = f", Windows build {build}" if build else ""
    yield from _row("Machine", f"{facts['distribution']['name']} {_PLATFORMS[facts['platform']]}{windows}")
    gpus = Counter(map(_gpu, facts["gpus"]))
    yield from _rows("GPU", [f"{n} x {gpu}" if n > 1 else gpu for gpu, n in gpus.items()] or ["no AMD GPU found"])


def _plan(report: Report) -> Iterator[str]:
    plan = report["plan"]
    yield from _machine(report["facts"])
    for label, texts in plan.get("remembered", ()):
        yield from _rows(label, texts)
    yield from _row("Verdict", plan["verdict"])
    if plan["verdict"] == "blocked" and not report["facts"]["wsl_kernel"]:  # in WSL, the blocker itself says so
        others = (each for each in plan.get("ways", ()) if each["way"] != "linux")
        yield from _rows("Other way", [f"{each['gpu']}: {each['reason']}" for each in others])
    if plan["verdict"] == "ready":
        env, torch = plan["env"], plan["torch"]
        if torch["build"] == "cpu":
            yield from _row("PyTorch", torch["version"] or "CPU build from conda-forge")
        elif plan["rocm_version"] or torch["build"] != "none":
            yield from _row("ROCm", f"{plan['rocm_version']} for {', '.join(plan['gfx_targets'])} ({plan['route']})")
            yield from _row(_title(plan), torch.get("image") or torch["version"] or "")
        yield from _row("Applications", ", ".join(each["title"] for each in plan.get("apps", ())))
        yield from _row("Environment", f"{env['path']} ({env['type']}, Python {env['python_version']})")
        yield from _rows("Variables", [f"{name}={value}" for name, value in plan["environment"].items()])
        yield from _rows("Also", [_further(each) for each in plan.get("further_envs", ())])
        yield from _rows("Steps", plan["actions"] or ["nothing to install"])
        size = f"about {plan['download_gb']:g} GB, taking about {plan['disk_gb']:g} GB of disk (estimates)"
        yield from _row("Download", size if plan["download_gb"] else "nothing large")
        if (cache := report["facts"].get("cache")) and cache["downloads"]:
            yield from _row("Wheel cache", f"{Size(cache['downloads'], cache['unpacked'])}; gfxlab prune frees space")
    yield from _findings(report["findings"])


def _title(plan: Mapping[str, Any]) -> str:
    return FRAMEWORKS[plan.get("framework", "pytorch")].title


def _further(plan: Mapping[str, Any]) -> str:
    env, build = plan["env"], plan["torch"]["version"] or "for the CPU"
    parts = [f"{_title(plan)} {build}"] if plan["torch"]["build"] != "none" else []
    parts += [each["title"] for each in plan.get("apps", ())]
    return f"{env['path']} ({env['type']}, Python {env['python_version']}, {', '.join(parts)})"


def _gpu(gpu: Mapping[str, Any]) -> str:
    details = (
        gpu["gfx"] or "unknown target",
        gpu["device_id"],
        gpu["integrated"] and "integrated",
        gpu["driver_version"] and f"driver {gpu['driver_version']}",
    )
    return f"{gpu['name']} ({', '.join(filter(None, details))})"


def _outcome(report: Report, restart: bool) -> Iterator[str]:
    plan, validation = report["plan"], report["validation"]
    if validation is None:
        yield from _row("Validation", "not run, so nothing shows yet that this environment computes correctly")
    else:
        yield from _validation(validation, plan)
    if "windows_python" in plan["env"]:
        yield f"{'PowerShell':{_LABEL}}{plan['env']['activate']} your_script.py"
        folder = re.sub(r"(Scripts\\)?python\.exe'$", "", plan["env"]["activate"])
        yield f"{'Check again':{_LABEL}}{folder}Scripts\\rocm-check.cmd'"
        yield from _findings(validation["findings"] if validation else [])
        yield from _starts(plan)
        return
    yield f"{'Activate':{_LABEL}}{plan['env']['activate']}"  # on one line, to be copied
    if plan["env"]["type"] != "container":
        yield from _row("Check again", "rocm-check, in the activated environment")
    if commands := plan.get("for_users"):
        lines = [
            commands[0],
            *(f"or: {each}" for each in commands[1:]),
            "then, for their own packages: rocm-venv FOLDER",
        ]
        yield from (f"{'' if number else 'Other users':{_LABEL}}{line}" for number, line in enumerate(lines))
    yield from _rows("Restart", [f"pending: {each}" for each in pending(report, restart)] or ["none pending"])
    yield from _findings(validation["findings"] if validation else [])
    yield from _starts(plan)


def _starts(plan: Mapping[str, Any]) -> Iterator[str]:
    """Yield each application's start command on one unwrapped line, so that it can be copied."""
    yield from (
        f"{'' if number else 'Start':{_LABEL}}{each['start']}" for number, each in enumerate(plan.get("apps", ()))
    )


def _validation(validation: Mapping[str, Any], plan: Mapping[str, Any]) -> Iterator[str]:
    checks = validation["checks"]
    counts = f": {count(checks, ' give the right result')}" if checks else ""
    counts = f": {validation['output']}" if validation["status"] == "partial" else counts
    if broken := [app["title"] for app in validation.get("apps", ()) if app["status"] == "failed"]:
        counts = f" for {', '.join(broken)}" + (f". {_title(plan)} itself works{counts}" if checks else "")
    yield from _row("Validation", validation["status"].replace("_", " ") + counts)
    if validation["torch"]:
        yield from _row(_title(plan), validation["torch"]["version"])
    speeds = {speed["device"]: speed for speed in validation["speed"]}
    for device in validation["devices"]:
        text = f"{device['name']} ({device['gfx']})" if device["gfx"] else device["name"]
        text += f" in {', '.join(device['dtypes'])}"
        if speed := speeds.get(device["device"]):
            text += f"; matmul {speed['gflops']:.0f} GFLOPS"
            text += "" if device["device"] == "cpu" else f", {speed['speedup']:.1f} times the CPU"
        yield from _row("Device", text + attention(device))
    families = [(check.get("family") or check["name"].split("_")[0], check) for check in checks]
    faulty = {family for family, check in families if not (check["passed"] or check.get("skipped"))}
    if passed := [family for family, check in families if check["passed"] and family not in faulty]:
        yield from _row("Checked", ", ".join(dict.fromkeys(passed)))
    for reason in dict.fromkeys(check["skip_reason"] for check in checks if check.get("skipped")):
        names = dict.fromkeys(check["name"] for check in checks if check.get("skip_reason") == reason)
        yield from _row("Skipped", f"{', '.join(names)}: {reason}")
    for text in applications.describe(validation.get("apps", ())):
        yield from _row("Application", text)
    if "project" in validation:
        yield from _row("Project", imports.describe(validation["project"]))


def _diagnosis(report: Report) -> Iterator[str]:
    diagnosis, read = report["diagnosis"], [each["path"] for each in report.get("envs", ())]
    yield from _machine(report["facts"])
    for env in (report["facts"]["env"], *(each["env"] for each in report["facts"].get("other_envs", ()))):
        for each in (each for each in FRAMEWORKS.values() if each.package in env["packages"]):
            yield from _row("Environment", f"{env['path']} (Python {env['python_version']})")
            yield from _row(each.title, env["packages"][each.package])
    for env in each_once((report["facts"].get("windows") or {}).get("envs", [])):
        if content := ("torch " if "torch" in env["packages"] else "") + main_content(env):
            zluda = "" if env["zluda"] == "absent" else " through ZLUDA"
            yield from _row("On Windows", f"{env['path']} ({content}{zluda})")
    if others := [path for path in (diagnosis["inspection"] or {}).get("other_envs", ()) if path not in read]:
        yield from _rows("Not read", [*others, "Name one of these environments in rocm_env_path to have it read."])
    yield from _row("Log", diagnosis.get("log", ""))
    is_in_doubt = is_open(report) or (diagnosis["inspection"] or {}).get("failed_validation")
    has_no_fault = all(finding["severity"] == "info" for finding in report["findings"])
    if is_in_doubt or has_no_fault:
        yield from _row("Validation", last_validation(report))
    if has_no_fault and not is_in_doubt:
        yield from _row("Result", "no fault found by reading; repair also validates PyTorch")
    yield from _causes(report)


def _aftermath(report: Report) -> Iterator[str]:
    if report["diagnosis"]["failed"] and report["plan"]["is_upgrade"]:
        state = "keeps its version" if report["plan"].get("replaces_rocm") else "is unchanged"
        yield from _row("Environment", f"{report['plan']['env']['path']} {state}: the upgrade was not made current")
    if len(envs := report.get("envs", ())) > 1:
        plans = [report["plan"], *report["plan"]["further_envs"]]
        for env, plan in zip(envs, (each for each in plans if each["env"]), strict=True):
            yield from _row("Environment", env["path"])
            yield from _validation(env["validation"], plan) if env["validation"] else _row("Validation", "not run")
    elif report["validation"]:
        yield from _validation(report["validation"], report["plan"])
    elif not report["diagnosis"]["failed"]:
        yield from _row("Validation", "not run")
    if all(finding["severity"] == "info" for finding in report["findings"]) and not report["diagnosis"]["failed"]:
        yield from _row("Result", "no fault found")
    yield from _causes(report)


def _own_findings(result: Report) -> Iterator[str]:
    if result.get("blocked"):
        yield from _row("Stopped", "a server cannot be reached, so nothing was changed on this machine")
    yield from _findings(result["findings"])


def _last_words(findings: Any) -> Iterator[str]:
    yield from [for_user(last_words(each)) for each in findings] or ["A step failed."]


def _skip(run: Report) -> Iterator[str]:
    yield from _row("Skipped", "nothing was changed on this machine")
    yield from _findings(run["findings"])


def _rollback(result: Report) -> Iterator[str]:
    yield from _rows("Rollback", result["lines"])


def _bootstrap(result: Report) -> Iterator[str]:
    states = {"reboot": "reboot Windows, then run again", "blocked": "blocked", "ready": "ready"}
    yield from _row("WSL", states[result["state"]])
    yield from _row("Distro", result["distro"] + (f", with the user {result['user']}" if result["user"] else ""))
    yield from _rows("Steps", result["steps"])
    yield from _findings(result["findings"])


def _uninstall(results: Report) -> Iterator[str]:
    rows = list(removal.rows(results))
    yield from (line for label, texts in rows for line in _rows(label, texts))
    if not any(texts for _label, texts in rows):
        yield "Nothing of ours is recorded for this user or for the system."


def _causes(report: Report) -> Iterator[str]:
    yield from _findings(report["findings"])
    if repairs := report["diagnosis"]["repairs"]:
        yield ""
        yield from _rows("Repair would", repairs)


def _findings(findings: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for finding in findings:
        yield ""
        is_possible, confirm = finding.get("basis") == "possible", finding.get("confirm", "")
        label = "possible" if is_possible else finding["severity"]
        yield from _row(label.upper(), f"{finding['summary']} [{finding['id']}]")
        yield from _row("  Confirm", confirm if is_possible else "")
        yield from _row("  Seen", finding["evidence"])
        yield from _row("  If so" if is_possible else "  Next", finding["remedy"])
        yield from _row("  Confirm", "" if is_possible or finding["severity"] == "info" else confirm)


def labelled(label: str, texts: Sequence[str]) -> list[str]:
    return list(_rows(label, texts))


def _rows(label: str, texts: Sequence[str]) -> Iterator[str]:
    for number, text in enumerate(texts):
        yield from _row("" if number else label, text)


def _row(label: str, text: str) -> Iterator[str]:
    lines = textwrap.wrap(for_user(text), _WIDTH - _LABEL, break_long_words=False, break_on_hyphens=False)
    for number, line in enumerate(lines):
        yield f"{'' if number else label:{_LABEL}}{line}"
