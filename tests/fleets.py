"""Made-up fleets, put through the real planner and report. The speeds are invented."""

import random

from plugins.module_utils._probe.speed import figures
from plugins.module_utils._probe.speed.timing_program import MEASURED
from plugins.plugin_utils._fleet import history, render, speed
from plugins.plugin_utils._fleet.row import row
from plugins.plugin_utils._report.host_report import report
from tests import worlds
from tests.worlds import diagnose

MADE = {"time": "2026-12-26T03:00:00+00:00", "playbook": "report", "check_mode": False}
_KINDS = (
    lambda: worlds.native(),
    lambda: worlds.wsl(),
    lambda: worlds.native("AMD Radeon(TM) Graphics", "AMD Radeon RX 9070 XT", system="Debian 13"),
    lambda: worlds.native(system="Ubuntu 22.04"),
    lambda: worlds.wsl("AMD Radeon RX 6600 XT"),
    lambda: worlds.native("NVIDIA GeForce RTX 4070"),
)


def audited(name, facts, tflops=None, **readings):
    """With ``tflops``, the host has been set up and validated."""
    validation = None
    if tflops and (plan := worlds.plan(facts))["verdict"] == "ready":
        gpu, torch = facts["gpus"][-1], plan["torch"]["version"]
        facts["env"] |= {"kind": "conda", "python_version": "3.12"}
        facts["env"]["packages"] = {"torch": torch, f"amd-torch-device-{gpu['gfx']}": torch, "rocm-sdk-core": "10.1"}
        facts["apt"]["packages"] = {"libatomic1": "14", "libquadmath0": "14"}
        facts["user"]["groups"].append("render")
        validation = {"status": "passed", "torch": None, "checks": [], "findings": [], "output": "", "seconds": 1}
        validation["devices"] = [{"device": "cuda:0", "name": gpu["name"], "gfx": gpu["gfx"]}]
        validation["speed"] = [{"device": "cuda:0", "gflops": 20_000}]
        timings = {name: {"seconds": [1e-3], "amount": 1e9, "first": 1} for name in MEASURED}
        timings["fp16"]["amount"] *= tflops
        own = {**validation["devices"][0], "address": gpu["pci_address"]}
        validation["figures"] = [own | figures.of(timings, 123.0)]
    declared = worlds.decision(facts)
    blockers = [each for each in declared.plan["findings"] if each["severity"] == "blocker"]
    run = {
        "outcome": "audited",
        "drift": [] if validation else [action.text for action in declared.host.actions if action.certain],
        "findings": blockers,
    }
    doctor = {"diagnosis": diagnose(facts, None, {}).public}
    usual = {"vram_bytes": 24 * 2**30, "resets": 0, "correctable_errors": None, "uncorrectable_errors": None}
    usual["temperatures"] = [{"sensor": "edge", "celsius": 41.0, "critical": 100.0}]
    cards = [gpu["pci_address"] for gpu in facts["gpus"] if gpu["pci_address"] and not gpu["integrated"]]
    doctor["diagnosis"]["inspection"] = {"readings": dict.fromkeys(cards, usual | readings)}
    return row(name, report({"rocm": facts, "rocm_plan": declared.plan}, validation, doctor, run) | MADE)


def page(rows):
    """Of a first audit."""
    return render.page(rows, history.following(None, rows, MADE, None))


def fleet(size):
    chance, rows = random.Random(size), []
    for number in range(1, size + 1):
        tflops = chance.gauss(70, 2) * (0.55 if number % 97 == 7 else 1)
        rows.append(audited(f"lab-{number}", _KINDS[(number - 1) % len(_KINDS)](), tflops if number % 9 else None))
    return render.worst_first(speed.with_slow_cards(rows))
