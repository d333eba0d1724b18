"""One host's line in the fleet's table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, TypedDict

from ...module_utils._base.findings import Finding, blocker, first_of
from ...module_utils._catalog.catalog import load
from ...module_utils._formats.census import Census
from ...module_utils._probe.runner import FRAMEWORKS
from .._doctor.installed import main_content
from .._plan.system.conflicts import system_release
from .._report import host_report
from .._report.stamp import Stamp, stamp
from .cards import Card, cards, troubles
from .workflow import RESTARTS, restart_of

# Worst first, with the words for people.
STATUSES = {
    "unreachable": "unreachable",
    "faulty": "faulty",
    "blocked": "blocked",
    "unreadable": "unreadable",
    "drifted": "drifted",
    "ok": "ok",
    "no_gpu": "no AMD GPU",
}
TEXTS = ("host", "status", "reason", "verdict", "gpus", "platform", "driver", "rocm", "torch", "validation")


class Speed(TypedDict):
    model: str
    gflops: float


class _LaterRow(Stamp, total=False):
    census: Census
    inventory: str  # see history.Inventory
    restart: str  # a key of RESTARTS
    figures: list[dict[str, Any]]  # for each GPU: its model and place, and what rocm-check --speed gives


class Row(_LaterRow):
    host: str
    status: str
    reason: str
    verdict: str
    gpus: str
    platform: str
    driver: str
    rocm: str
    torch: str
    validation: str
    speeds: list[Speed]
    drift: list[str]
    findings: list[Finding]
    cards: list[Card]
    changes: list[str]  # since this host's audit before


def row(host: str, report: Mapping[str, Any]) -> Row:
    report = {**stamp("", check_mode=False), **report}  # only the action rocm_report stamps one, and 0.1.0 did not
    facts, validation, own_cards = report["facts"], report["validation"], cards(report)
    findings = [*report["findings"], *troubles(own_cards)]
    status, reason = _status({**report, "findings": findings})
    restart = restart_of({**report["plan"], "findings": findings}) if facts else ""
    texts = dict.fromkeys(("gpus", "platform", "driver", "rocm", "torch"), "") if facts is None else _describe(facts)
    found = Row(
        host=host,
        status=status,
        reason=f"{RESTARTS[restart]} {reason}".strip(),
        restart=restart,
        verdict=report["plan"]["verdict"] if facts else "",
        gpus=texts["gpus"],
        platform=texts["platform"],
        driver=texts["driver"],
        rocm=texts["rocm"],
        torch=texts["torch"],
        validation=validation["status"].replace("_", " ") if validation else "",
        speeds=_speeds(validation) if validation else [],
        figures=_figures(validation) if validation else [],
        drift=list(report["drift"]),
        findings=[each for each in findings if each["severity"] != "info"],
        cards=own_cards,
        changes=[],
        time=report["time"],
        playbook=report["playbook"],
        check_mode=report["check_mode"],
    )
    return {**found, "census": report["census"]} if "census" in report else found


def unfinished(host: str, made: Stamp) -> Row:
    finding = blocker(
        "host_unreachable",
        "The host could not be reached or read.",
        evidence="A task failed for this host before its audit was done.",
        remedy="Fix the error in the output of that run, then run the audit again.",
    )
    run = {"outcome": "unreachable", "drift": [], "findings": [finding]}
    return row(host, {**host_report.report({}, run=run), **made})


def _status(report: Mapping[str, Any]) -> tuple[str, str]:
    facts, findings, drift = report["facts"], report["findings"], report["drift"]
    if facts is None:
        return "unreachable", findings[0]["evidence"]
    causes = [each["summary"] for each in findings if each["severity"] == "blocker"]
    if lost := [each["summary"] for each in findings if each["id"] in ("gpu_lost", "validation_lost")]:
        return "faulty", lost[0]
    if report["plan"]["verdict"] == "skipped":
        others = ", ".join(facts["other_adapters"])
        return "no_gpu", f"It has only: {others}." if others else "It has no GPU."
    if report["plan"]["verdict"] == "blocked":
        return "blocked", causes[0]
    if not facts["user"]["home_readable"]:
        return "unreadable", f"{facts['user']['home']} cannot be read. Add --become."
    if causes and _builds(facts):
        return "faulty", causes[0]
    busy = [each["evidence"] for each in findings if each["id"] == "host_busy"]
    if drift:
        return "drifted", " ".join([f"Setup would {first_of(drift)}.", *busy])
    notes = [*busy, *(each["summary"] for each in findings if each["severity"] != "info")]
    return "faulty" if causes else "ok", next(iter([*causes, *notes]), "")


def _builds(facts: Any) -> list[str]:
    """Return the version of each environment's framework, including those on Windows."""
    found = [
        f"{env['packages'][each.package]}{'' if each.package == 'torch' else f' ({each.title})'}"
        for env in (facts["env"], *(each["env"] for each in facts.get("other_envs", ())))
        for each in FRAMEWORKS.values()
        if each.package in env["packages"]
    ]
    for env in (env for env in (facts.get("windows") or {}).get("envs", ()) if main_content(env)):
        found.append(main_content(env) + (" on Windows" if env["zluda"] == "absent" else " with ZLUDA"))
    return found


def _describe(facts: Any) -> dict[str, str]:
    cards = Counter(f"{gpu['name']} ({gpu['gfx'] or 'unknown'})" for gpu in facts["gpus"])
    torch, driver = ", ".join(dict.fromkeys(_builds(facts))), facts["driver"]
    tags, release = re.findall(r"\+rocm([0-9]+(?:\.[0-9]+)+)", torch), system_release(facts, load())
    windows = sorted({f"Windows {gpu['driver_version']}" for gpu in facts["gpus"] if gpu["driver_version"]})
    linux = ""
    if driver and facts["gpus"]:
        own = f"amdgpu-dkms {driver['dkms_version']}" if driver["dkms_version"] else f"Linux {facts['kernel']}"
        linux = own if driver["loaded"] else "not loaded"
    return {
        "gpus": ", ".join(f"{count} x {card}" if count > 1 else card for card, count in cards.items()),
        "platform": f"{facts['platform']}, {facts['distribution']['name']}",
        "driver": ", ".join(windows) or linux,
        "rocm": ", ".join(dict.fromkeys(tags)) or (release.name if release else ""),
        "torch": torch,
    }


def _speeds(validation: Mapping[str, Any]) -> list[Speed]:
    """Return each GPU's speed in validation, for the CSV file. A model has the name: one chip is in several cards."""
    models = {each["device"]: f"{each['name']} ({each['gfx']})" for each in validation["devices"] if each["gfx"]}
    return [Speed(model=models[s["device"]], gflops=s["gflops"]) for s in validation["speed"] if s["device"] in models]


def _figures(validation: Mapping[str, Any]) -> list[dict[str, Any]]:
    measured = (each for each in validation.get("figures", ()) if each["gfx"] and each["fp16_tflops"])
    return [
        {
            **each,
            "model": f"{each['name']} ({each['gfx']})",
            "place": each["address"] or each["device"].partition(":")[2],
        }
        for each in measured
    ]
