"""Judge what the probe recorded."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._base.findings import Finding, blocker, blockers, info, ranked, warning
from .._base.processes import Outcome
from .._base.versions import numbers
from .._catalog.speeds import FUSED_ATTENTION, WITH_THAT_VARIABLE
from .checks import AUDIO, Check, Depth, for_dtype, together
from .expectation import Expected, Subject, build_findings, gpu_findings
from .failures import DRIVER, RUN_SETUP, explain, place
from .frameworks import SHAPES

if TYPE_CHECKING:  # rocm-check also runs on Python 3.8
    Event = Mapping[str, Any]

# Set from what healthy CPU kernels score: see docs/reference/validation.md.
_LIMITS = {
    "tile": {"fp32": 1e-4, "fp16": 1e-2, "bf16": 4e-2},
    "large": {"fp32": 1e-4, "fp16": 5e-3, "bf16": 2e-2},
}
_FOR_ANY_DTYPE = {"exact": 0.0, "chance": 6.0, "loss": 0.5}  # a network that does not learn stays near 1
_SPEED = Check("speed", "products")
_NO_TORCHVISION = re.compile("ModuleNotFoundError: (No module named 'torchvision'$|import of torchvision halted)")
_NOT_YET_THERE = re.compile("not implemented for '(Half|BFloat16)'|`fused=True` requires")
_NO_LIBRARY = re.compile(r"^.*lib(?:roc|hip|amd|hsa|MIOpen|rccl)[\w-]*\.so[.0-9]*: cannot open shared.*$", re.MULTILINE)
_COMPLETE_SINCE = {"cpu": (2, 6), "bf16": (2, 5)}  # by device, or else by data type
_RESTART = "Restart the machine, or WSL with wsl --shutdown, and validate again."


def judge(
    events: Sequence[Event],
    outcome: Outcome,
    kind: str,
    expected: Expected | None = None,
    subject: Subject | None = None,
    *,
    depth: Depth = "normal",
) -> dict[str, Any]:
    subject = subject or Subject()
    in_force: Event = next((event["values"] for event in events if event["event"] == "variables"), {})
    expected = replace(expected or Expected(), in_force=in_force)
    steps = [event for event in events if event["event"] == "step"]
    setup = {step["name"]: step for step in steps if "device" not in step}
    build, devices = setup.get("import", {}).get("value"), setup.get("devices", {}).get("value", [])
    version = build["version"] if build else ""
    due = {
        (device["device"], dtype, name): check
        for device in devices
        for dtype in device["dtypes"]
        for name, check in for_dtype(dtype, kind, depth)
        if subject.framework == "pytorch" or name in SHAPES
    }
    if subject.framework == "pytorch":
        shared = together([device["device"] for device in devices], depth)
        due.update({(device, "fp32", check.name): check for check, device, _target in shared})
    timings = [step for step in steps if step["name"] == "speed" and "value" in step]
    kernels = {step["device"]: step.get("value") for step in steps if step["name"] == "attention_kernel"}
    devices = [{**each, "attention": kernels.get(each["device"])} for each in devices]
    measured = [
        step for step in steps if "device" in step and step not in timings and step["name"] != "attention_kernel"
    ]
    checks = [_check(step, due.get(_key(step), _SPEED), _why_skipped(step, version, expected)) for step in measured]
    speeds = [_speed(step) for step in timings]
    failed = [check for check in checks if not (check["passed"] or check["skipped"])]
    reported = set(map(_key, checks))

    findings = [
        *_setup_findings(setup, kind, expected, subject, outcome.stderr),
        *explain(failed, outcome.stderr, subject, {each["device"]: each["gfx"] or "" for each in devices}),
        *_attention_findings(devices, expected.attention_failure if in_force.get(FUSED_ATTENTION) == "0" else ""),
        *_speed_findings(speeds),
    ]
    if {"event": "end"} not in events:
        status = "timed_out" if outcome.timed_out else "crashed" if events or outcome.returncode != 127 else "failed"
    elif blockers(findings):
        status = "failed"
    elif (missing := [key for key in due if key not in reported]) or all(each["name"] == AUDIO.name for each in checks):
        status = "failed"
        findings.append(incomplete(missing))
    elif failed:
        status = "limited"
    else:
        status = "passed" if outcome.ok else "hung_at_exit" if outcome.timed_out else "crashed_at_exit"
    findings = [*_ending_findings(events, outcome, status, subject), *findings]
    return {
        "status": status,
        "torch": build,
        "devices": devices,
        "checks": checks,
        "speed": speeds,
        "apps": [],
        "findings": ranked(findings),
        "output": outcome.tail(40),
    }


def count(checks: Sequence[Event], words: str = "") -> str:
    """Return a text such as "3 of 4 checks, 1 skipped". Reports of earlier releases have no field ``skipped``."""
    skipped = sum(check.get("skipped", False) for check in checks)
    text = f"{sum(check['passed'] for check in checks)} of {len(checks) - skipped} checks{words}"
    return f"{text}, {skipped} skipped" if skipped else text


def _key(step: Event) -> tuple[str, str, str]:
    return step["device"], step["dtype"], step["name"]


def _why_skipped(step: Event, version: str, expected: Expected) -> str | None:
    error = step.get("error", "")
    if _NO_TORCHVISION.match(error) and not expected.torchvision:
        return "torchvision is not installed, and was not planned"
    if step["name"] == AUDIO.name and error and not expected.audio:
        return "torchaudio cannot load and save files here, and that was not planned"
    may_lack = numbers(version) < _COMPLETE_SINCE.get(step["device"], _COMPLETE_SINCE.get(step["dtype"], ()))
    return f"torch {version} is too old for it" if may_lack and _NOT_YET_THERE.search(error) else None


def _check(step: Event, check: Check, skip: str | None) -> dict[str, Any]:
    score = step.get("value", math.nan)
    bound = _LIMITS[check.score][step["dtype"]] if check.score in _LIMITS else _FOR_ANY_DTYPE[check.score]
    return {
        "name": step["name"],
        "family": check.family,
        "device": step["device"],
        "dtype": step["dtype"],
        "score": score if math.isfinite(score) else None,  # JSON has no NaN
        "limit": bound,
        "passed": score <= bound,
        "skipped": bool(skip),
        "skip_reason": skip,
        "error": None if skip else step.get("error"),
    }


def incomplete(missing: Sequence[tuple[str, str, str]]) -> Finding:
    evidence = "There is no result at all."
    if missing:
        device, dtype, name = missing[0]
        evidence = f"{len(missing)} results are missing. The first is {name} ({dtype} on {device})."
    remedy = "Check that the disk of the temporary folder is not full, and check again."
    return blocker(
        "probe_incomplete", "Some results of the validation probe are missing.", evidence=evidence, remedy=remedy
    )


def _speed(step: Event) -> dict[str, Any]:
    own, cpu = step["value"][step["device"]], step["value"]["cpu"]
    return {"device": step["device"], "gflops": own, "cpu_gflops": cpu, "speedup": round(own / max(cpu, 0.1), 2)}


def _setup_findings(
    setup: Mapping[str, Event], kind: str, expected: Expected, subject: Subject, output: str
) -> Iterator[Finding]:
    if "import" not in setup:
        return
    if error := setup["import"].get("error"):
        summary = f"{subject.title} cannot be imported."
        yield blocker("torch_import_failed", summary, evidence=error, remedy=f"Run {subject.setup} again.")
        return
    build = setup["import"]["value"]
    if "/.local/lib/python" in build["path"] and not build["path"].startswith(build["prefix"]):
        yield warning(
            "torch_shadowed",
            f"A {subject.title} in the user's home is loaded instead of the environment's.",
            evidence=build["path"],
            remedy="Uninstall that copy, or set PYTHONNOUSERSITE=1.",
        )
    if kind == "gpu" and not build["hip"]:
        finding, label = ("torch_cuda_build", "CUDA") if build["cuda"] else ("torch_cpu_build", "CPU")
        summary = f"This is the {label} build of {subject.title}, which cannot use an AMD GPU."
        yield blocker(finding, summary, evidence=f"torch {build['version']}", remedy=RUN_SETUP.format(subject=subject))
        return
    yield from build_findings(expected, build, subject)
    if "devices" not in setup:
        return
    if not setup["devices"].get("value") and (lacking := _NO_LIBRARY.findall(output)):  # JAX only logs that
        summary = f"{subject.title} cannot load a library of ROCm, so it sees no GPU."
        remedy = f"Run {subject.setup} again: it installs ROCm's libraries."
        yield blocker("rocm_libraries_missing", summary, evidence=lacking[-1].strip()[-400:], remedy=remedy)
    elif not setup["devices"].get("value"):
        cause = expected.unplanned_variables()
        evidence = f"{setup['devices'].get('error', 'torch.cuda.device_count() is 0')} {cause}".strip()
        remedy = "Remove that variable and open a new terminal. " if cause else ""
        remedy += DRIVER if subject.is_windows else f"{DRIVER} On native Linux, check that this user may open /dev/kfd."
        summary = f"The ROCm build of {subject.title} sees no GPU."
        yield blocker("gpu_not_visible", summary, evidence=evidence, remedy=remedy)
    elif kind == "gpu":
        yield from gpu_findings(expected, setup["devices"]["value"], subject)


def _attention_findings(devices: Sequence[Event], failure: str) -> Iterator[Finding]:
    """Yield a finding for each GPU without fused attention. It is a warning only if a setting can turn that on."""
    for device in (each for each in devices if each["attention"] == "math" and each["device"] != "cpu"):
        has_one = (device["gfx"] or "").startswith(WITH_THAT_VARIABLE)
        if has_one and failure:
            summary = "Fused attention has failed validation with this build, so setup has turned it off."
            remedy = "Attention is slower without it, and needs more memory. A later rocm_version may cure it."
            yield warning("attention_turned_off", summary, evidence=f"{failure}.", remedy=remedy)
            continue
        remedy = "Run setup with rocm_experimental_flash_attention=true, or try a later rocm_version."
        yield (warning if has_one else info)(
            "attention_not_fused",
            "Attention does not run on a fused kernel. Long texts, large images and video need far more memory.",
            evidence=f"{device['device']} ({device['gfx'] or device['name']}) used the math kernel in fp16.",
            remedy=remedy if has_one else "PyTorch has none for this GPU. If memory runs out, use shorter inputs.",
        )


def attention(device: Event) -> str:
    """Return words that say which kernel attention ran on, or "" if unknown, as in a quick check or an old report."""
    words = {"fused": "; attention on a fused kernel", "math": "; attention on the slow math kernel"}
    return words.get(device.get("attention") or "", "")


def _speed_findings(speeds: Sequence[Event]) -> Iterator[Finding]:
    for speed in speeds:
        if speed["device"] != "cpu" and speed["speedup"] < 1:
            yield warning(
                "gpu_slower_than_cpu",
                "The GPU multiplies matrices more slowly than the CPU.",
                evidence=f"{speed['device']}: {speed['gflops']} GFLOPS; CPU: {speed['cpu_gflops']} GFLOPS",
                remedy="Check whether it is an integrated GPU, or busy with another job.",
            )


def _ending_findings(events: Sequence[Event], outcome: Outcome, status: str, subject: Subject) -> Iterator[Finding]:
    begun = [event for event in events if event["event"] == "begin"]
    last = place(begun[-1]) if begun else "start-up"
    evidence = f"The probe {outcome.ending}. {outcome.tail(5)}".strip()
    if outcome.returncode is None:
        summary = "The probe cannot be killed and is still running. It is stuck in the GPU driver."
        yield warning("probe_unkillable", summary, evidence=f"Last step: {last}", remedy=_RESTART)
    if status == "failed" and not events:
        remedy = f"Run {subject.setup}, or correct the path of the interpreter."
        yield blocker(
            "python_missing", "The environment's Python cannot be run.", evidence=outcome.tail(), remedy=remedy
        )
    elif status == "timed_out":
        remedy = f"A first run compiles kernels and may need a longer timeout. Otherwise: {DRIVER}"
        evidence = f"stuck_in={begun[-1]['name']}. {evidence}" if begun else evidence  # the doctor matches this
        yield blocker("probe_timed_out", f"{subject.title} hung in {last}.", evidence=evidence, remedy=remedy)
    elif status == "crashed":
        yield blocker("probe_crashed", f"{subject.title} crashed in {last}.", evidence=evidence, remedy=DRIVER)
    elif status != "failed" and not outcome.ok:
        summary = f"Every result is right, but Python {'hung' if outcome.timed_out else 'crashed'} while exiting."
        remedy = "Results can be trusted, but scripts will seem to fail. Another release may not have this bug."
        yield warning(
            "probe_hung_at_exit" if outcome.timed_out else "probe_crashed_at_exit",
            summary,
            evidence=evidence,
            remedy=remedy,
        )
    elif status == "passed" and outcome.tail():
        summary = "The libraries print messages of their own. The results are not affected."
        yield info("probe_stray_output", summary, evidence=outcome.tail(3), remedy="Nothing needs to be done.")
