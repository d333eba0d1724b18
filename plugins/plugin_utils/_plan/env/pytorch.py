"""The PyTorch to install, its fix-ups and its variables."""

from __future__ import annotations

from urllib.parse import quote

from ....module_utils._base.findings import blocker, warning
from ....module_utils._base.versions import series
from ....module_utils._catalog.rows import WheelSet
from ....module_utils._catalog.wheels import CPU_DISK_GB, CPU_DOWNLOAD_GB, CPU_PACKAGES
from ....module_utils._formats.pins import Pin
from ..context import Action, Context, Stack, Step
from ..gpu.visibility import OVERRIDE
from . import locked, wheel_upkeep

_CONDA_BUILDS = ("pytorch", "pytorch-cpu", "pytorch-gpu", "libtorch", "torchvision", "torchaudio", "triton")
_PIP_BUILDS = {"torch": "pytorch", "torchvision": "torchvision", "torchaudio": "torchaudio"}  # and conda's names
NOTHING: Step = {
    "pending": False,
    "wheels": None,
    "pip_absent": [],
    "conda_present": [],
    "conda_absent": [],
    "installs": [],
    "fixups": [],
    "constraints": [],
    "variables": None,
}


def for_gpu(ctx: Context, stack: Stack, env: Step, conda: Step | None) -> tuple[Step, Step]:
    """The step of the role rocm_pytorch, and the build as the plan describes it to others."""
    wheels, facts = stack.wheels, ctx.facts["env"]
    requirements = requirements_of(ctx, stack.wheels, stack.targets, env["python_version"])
    requirements += locked.sdk_pins(ctx, wheels)
    pins = [Pin.parse(text, wheels.nightly_tag) for text in requirements]
    version = pins[0].version or f"nightly+{wheels.nightly_tag}"
    from_conda = [name for name in facts["conda_packages"] if name in _CONDA_BUILDS]
    pending = bool(from_conda) or any(pin.shortfall(facts["packages"]) for pin in pins)
    if pending:
        old = facts["packages"].get("torch")
        text = f"install torch {version}" + (f" in place of {old}" if old and old != version else "")
        ctx.actions.append(Action(text, download_gb=wheels.download_gb, disk_gb=wheels.disk_gb, disk="env"))
    pending |= wheel_upkeep.plan(ctx, facts, pins)
    torch = {"index_url": wheels.url if wheels.is_index else None, "requirements": requirements}
    step = {
        **NOTHING,
        "pending": pending,
        "wheels": {**torch, "nightly_tag": wheels.nightly_tag, "fixups": _fixups(ctx, stack, env)},
        "conda": conda and conda["executable"],
        "conda_absent": from_conda,
        # Where pip has installed over conda, removing conda's package takes files of pip's with it.
        "pip_absent": [name for name in _PIP_BUILDS if from_conda and "+rocm" in facts["packages"].get(name, "")],
        "constraints": ["numpy<2"] if wheels.numpy else [],
        "variables": gpu_variables(ctx, stack),
    }
    return step, {**torch, "build": "rocm", "version": version}


def for_cpu(ctx: Context, conda: Step | None) -> tuple[Step, Step]:
    torch = {"index_url": None, "requirements": list(CPU_PACKAGES), "build": "cpu", "version": None}
    if conda is None:
        summary = "The CPU build comes from conda-forge, and so needs a conda environment."
        remedy = "Leave rocm_env_type out."
        ctx.find(
            blocker(
                "cpu_build_needs_conda", summary, evidence=f"rocm_env_type is {ctx.settings.env_type}.", remedy=remedy
            ),
            ("pytorch",),
        )
        return NOTHING, torch
    facts = ctx.facts["env"]
    from_pip = [
        pip for pip, own in _PIP_BUILDS.items() if pip in facts["packages"] and own not in facts["conda_packages"]
    ]
    pending = not set(CPU_PACKAGES) <= set(facts["conda_packages"])
    if pending:
        text = f"install {' and '.join(CPU_PACKAGES)}" + (" in place of pip's torch" if from_pip else "")
        ctx.actions.append(Action(text, download_gb=CPU_DOWNLOAD_GB, disk_gb=CPU_DISK_GB, disk="env"))
    step = {
        **NOTHING,
        "pip_absent": from_pip if pending else [],
        "pending": pending,
        "conda": conda["executable"],
        "conda_present": [*conda["packages"], *CPU_PACKAGES],
        "variables": {},
    }
    return step, torch


def requirements_of(ctx: Context, wheels: WheelSet, targets: list[str], python: str) -> list[str]:
    requirements = []
    for name, _, version in (pin.partition("==") for pin in wheels.pins):
        if not (version := version or locked.version_of(ctx, name) or ""):
            requirements.append(name)
        elif not wheels.is_index:
            requirements.append(wheel_url(wheels, name, version, python))
        elif wheels.device_packs and name != "torchaudio":
            requirements.append(f"{name}[{','.join(f'device-{target}' for target in targets)}]=={version}")
        else:
            requirements.append(f"{name}=={version}")
    return [*requirements, *filter(None, [wheels.numpy])]


def wheel_url(wheels: WheelSet, name: str, version: str, python: str) -> str:
    tag = f"cp{series(python).replace('.', '')}"
    return f"{wheels.url.rstrip('/')}/{name}-{quote(version)}-{tag}-{tag}-linux_x86_64.whl"


def _fixups(ctx: Context, stack: Stack, env: Step) -> list[str]:
    if not ctx.in_wsl:
        return []
    if stack.wheels.device_packs:
        return ["bridge_link"]
    runtime = "link_hsa_runtime" if stack.release.wsl_links_hsa_runtime else "remove_hsa_runtime"
    return [runtime, *(["system_libstdcxx"] if env["type"] == "conda" else [])]


def gpu_variables(ctx: Context, stack: Stack) -> dict[str, str | None]:
    """None unsets a variable. Tutorials put an override into .bashrc, where detection cannot see it."""
    variables: dict[str, str | None] = {OVERRIDE: None, **stack.variables}
    if ctx.facts["variables"].get(OVERRIDE, variables[OVERRIDE]) != variables[OVERRIDE]:
        finding = warning(
            "override_set",
            f"{OVERRIDE} is set to a value that this plan does not need. It can hide the GPU or crash PyTorch.",
            evidence=f"{OVERRIDE}={ctx.facts['variables'][OVERRIDE]}",
            remedy="Activating the environment corrects it. Remove it from your shell's start-up files as well.",
        )
        ctx.find(finding)
    return variables
