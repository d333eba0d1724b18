"""Judge what the probe recorded."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._findings import Finding, blocker, blockers, info, ranked, warning
from .._process import Outcome

Event = Mapping[str, Any]

# Set from what healthy CPU kernels score: see docs/validation.md.
_TILE_LIMITS = {"fp32": 1e-4, "fp16": 1e-2, "bf16": 4e-2}
_LARGE_LIMITS = {"fp32": 1e-4, "fp16": 5e-3, "bf16": 2e-2}
_LOSS_RATIO = 0.5  # a network that does not learn stays near 1
_EXACT = ("copy", "matmul_exact", "torchvision_nms")
_NO_KERNELS = re.compile("invalid device function|hipErrorInvalidImage|kernel image|TensileLibrary|NoBinaryForGpu")
_RUN_SETUP = "Run setup again: it installs the ROCm build, with the kernels for this GPU."
_DRIVER = "Check that the driver fits the release and that HSA_OVERRIDE_GFX_VERSION is not set by mistake."
_RESTART = "Restart the machine, or WSL with wsl --shutdown, and validate again."


def limit(name: str, dtype: str) -> float:
    if name == "training":
        return _LOSS_RATIO
    return 0.0 if name in _EXACT else (_LARGE_LIMITS if name == "matmul_large" else _TILE_LIMITS)[dtype]


def judge(events: Sequence[Event], outcome: Outcome, kind: str) -> dict[str, Any]:
    steps = [event for event in events if event["event"] == "step"]
    setup = {step["name"]: step for step in steps if "device" not in step}
    checks = [_check(step) for step in steps if "device" in step and not (step["name"] == "speed" and "value" in step)]
    speeds = [_speed(step) for step in steps if step["name"] == "speed" and "value" in step]
    finished = bool(events) and events[-1]["event"] == "end"

    findings = [*_setup_findings(setup, kind), *_check_findings(checks), *_speed_findings(speeds)]
    if not finished:
        status = "timed_out" if outcome.timed_out else "crashed" if events or outcome.returncode != 127 else "failed"
    elif blockers(findings):
        status = "failed"
    else:
        status = "passed" if outcome.ok else "hung_at_exit" if outcome.timed_out else "crashed_at_exit"
    findings = [*_ending_findings(events, outcome, status), *findings]
    return {
        "status": status,
        "torch": setup.get("import", {}).get("value"),
        "devices": setup.get("devices", {}).get("value", []),
        "checks": checks,
        "speed": speeds,
        "findings": ranked(findings),
        "output": outcome.tail(40),
    }


def _check(step: Event) -> dict[str, Any]:
    score, bound = step.get("value", math.nan), limit(step["name"], step["dtype"])
    finite = math.isfinite(score)
    return {
        "name": step["name"],
        "device": step["device"],
        "dtype": step["dtype"],
        "score": score if finite else None,  # JSON has no NaN
        "limit": bound,
        "passed": finite and score <= bound,
        "error": step.get("error"),
    }


def _speed(step: Event) -> dict[str, Any]:
    own, cpu = step["value"][step["device"]], step["value"]["cpu"]
    return {"device": step["device"], "gflops": own, "cpu_gflops": cpu, "speedup": round(own / max(cpu, 0.1), 2)}


def _setup_findings(setup: Mapping[str, Event], kind: str) -> Iterator[Finding]:
    if "import" not in setup:
        return
    if error := setup["import"].get("error"):
        yield blocker("torch_import_failed", "PyTorch cannot be imported.", evidence=error, remedy="Run setup again.")
        return
    build = setup["import"]["value"]
    if "/.local/lib/python" in build["path"] and not build["path"].startswith(build["prefix"]):
        yield warning(
            "torch_shadowed",
            "A PyTorch in the user's home is loaded in place of the environment's.",
            evidence=build["path"],
            remedy="Uninstall that copy, or set PYTHONNOUSERSITE=1.",
        )
    if kind == "gpu" and not build["hip"]:
        finding, label = ("torch_cuda_build", "CUDA") if build["cuda"] else ("torch_cpu_build", "CPU")
        summary = f"This is the {label} build of PyTorch, which cannot use an AMD GPU."
        yield blocker(finding, summary, evidence=f"torch {build['version']}", remedy=_RUN_SETUP)
    elif "devices" in setup and not setup["devices"].get("value"):
        evidence = setup["devices"].get("error", "torch.cuda.device_count() is 0")
        remedy = f"{_DRIVER} On native Linux, check that this user may open /dev/kfd."
        yield blocker("gpu_not_visible", "The ROCm build of PyTorch sees no GPU.", evidence=evidence, remedy=remedy)


_FAILURES = {
    "gpu_kernels_missing": ("This PyTorch has no kernels for the GPU.", _RUN_SETUP),
    "torchvision_broken": ("torchvision is missing or was built for another PyTorch.", "Run setup again."),
    "operation_failed": ("An operation raised an error.", _DRIVER),
    "result_not_finite": ("A result holds NaN or infinity.", f"Do not train on this set-up. {_DRIVER}"),
    "training_stalled": ("A small network does not learn.", f"Do not train on this set-up. {_DRIVER}"),
    "result_wrong": ("A result differs from the CPU's.", f"Do not train on this set-up. {_DRIVER}"),
}


def _check_findings(checks: Sequence[Event]) -> Iterator[Finding]:
    """One finding for each kind of failure, however many checks show it."""
    kinds: dict[str, list[str]] = {}
    for check in (check for check in checks if not check["passed"]):
        if check["error"]:
            vision = check["name"].startswith("torchvision")
            other = "torchvision_broken" if vision else "operation_failed"
            kind, detail = "gpu_kernels_missing" if _NO_KERNELS.search(check["error"]) else other, check["error"]
        elif check["score"] is None:
            kind, detail = "result_not_finite", "not finite"
        elif check["name"] == "training":
            kind, detail = "training_stalled", f"the loss went to {check['score']:.0%} of its start"
        else:
            kind, detail = "result_wrong", f"score {check['score']:.2g}, limit {check['limit']:g}"
        kinds.setdefault(kind, []).append(f"{_place(check)}: {detail.splitlines()[0]}")
    for kind, cases in kinds.items():
        summary, remedy = _FAILURES[kind]
        more = f" (and {len(cases) - 1} more)" if len(cases) > 1 else ""
        yield blocker(kind, summary, evidence=cases[0] + more, remedy=remedy)


def _speed_findings(speeds: Sequence[Event]) -> Iterator[Finding]:
    for speed in speeds:
        if speed["device"] != "cpu" and speed["speedup"] < 1:
            yield warning(
                "gpu_slower_than_cpu",
                "The GPU multiplies matrices more slowly than the CPU.",
                evidence=f"{speed['device']}: {speed['gflops']} GFLOPS; CPU: {speed['cpu_gflops']} GFLOPS",
                remedy="Check whether it is an integrated GPU, or busy with another job.",
            )


def _ending_findings(events: Sequence[Event], outcome: Outcome, status: str) -> Iterator[Finding]:
    begun = [event for event in events if event["event"] == "begin"]
    place = _place(begun[-1]) if begun else "start-up"
    evidence = f"The probe {outcome.ending}. {outcome.tail(5)}".strip()
    if outcome.returncode is None:
        summary = "The probe cannot be killed and was left behind. It is stuck in the GPU driver."
        yield warning("probe_unkillable", summary, evidence=f"Last step: {place}", remedy=_RESTART)
    if status == "failed" and not events:
        remedy = "Run setup, or correct the path of the interpreter."
        yield blocker(
            "python_missing", "The environment's Python cannot be run.", evidence=outcome.tail(), remedy=remedy
        )
    elif status == "timed_out":
        remedy = f"A first run compiles kernels and may need a longer timeout. Otherwise: {_DRIVER}"
        yield blocker("probe_timed_out", f"PyTorch hung in {place}.", evidence=evidence, remedy=remedy)
    elif status == "crashed":
        yield blocker("probe_crashed", f"PyTorch crashed in {place}.", evidence=evidence, remedy=_DRIVER)
    elif status in ("crashed_at_exit", "hung_at_exit"):
        summary = f"Every result is right, but Python {status.partition('_')[0]} while exiting."
        remedy = "Results can be trusted, but scripts will seem to fail. Another release may not have this fault."
        yield warning(
            "probe_crashed_at_exit" if "crash" in status else "probe_hung_at_exit",
            summary,
            evidence=evidence,
            remedy=remedy,
        )
    elif status == "passed" and outcome.tail():
        summary = "The libraries print messages of their own. The results are not affected."
        yield info("probe_stray_output", summary, evidence=outcome.tail(3), remedy="Nothing needs to be done.")


def _place(event: Event) -> str:
    return f"{event['name']} ({event['dtype']} on {event['device']})" if "device" in event else str(event["name"])
