"""The kernel driver of a native host. One that works is kept."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import Finding, blocker, info, listed, warning
from ....module_utils._base.versions import numbers, series
from ....module_utils._formats.facts import DriverFacts, GpuFacts
from ..context import Context, Stack
from ..gpu.gpus import label
from ..model import Notes, Planning, Stop, as_root
from ..steps import DriverStep
from . import dkms, repository

_PACKAGE = dkms.PACKAGE
_ROLES = ("driver", "validate", "container")


def plan(ctx: Context, stack: Stack | None) -> Planning[DriverStep]:
    state = ctx.facts["driver"]
    if stack is None or state is None or ctx.facts["platform"] != "native":
        if stack and ctx.settings.driver_dkms:
            summary = "No kernel driver is installed in WSL or in a container."
            yield info("dkms_not_applicable", summary, evidence="rocm_driver_dkms is true.", remedy="None is needed.")
        return DriverStep()

    step = yield from dkms.plan(ctx, stack, state)
    needs_reboot = step.needs_reboot
    if needs_reboot and step.may_reboot:
        yield as_root("reboot", "", "reboot, unless this is the machine that Ansible runs on")

    idle = [gpu for gpu in stack.gpus if gpu["source"] == "pci" or not ctx.has_device("/dev/kfd")]
    obstacles = _obstacles(state, working=not idle)
    yield from (Stop(finding, _ROLES) for finding in obstacles)
    if idle and not (obstacles or needs_reboot):
        yield Stop(_not_driven(ctx, state, idle), _ROLES)
    if not idle:
        yield from _check_working(ctx, stack, state)
    # While an earlier DKMS driver runs, validation would say nothing about the new one.
    return replace(step, gpu_waits=needs_reboot and bool(idle or state["dkms_version"]))


def _obstacles(state: DriverFacts, *, working: bool) -> list[Finding]:
    """Return findings for nomodeset and blacklists. If the GPU works, only warn: they matter at the next boot."""
    make, findings = warning if working else blocker, []
    if state["nomodeset"]:
        remedy = "Remove it from /etc/default/grub, run sudo update-grub, and reboot."
        summary = "The kernel was told not to load graphics drivers."
        findings.append(make("driver_nomodeset", summary, evidence="nomodeset or amdgpu.modeset=0", remedy=remedy))
    if state["blacklists"]:
        remedy = "Remove that entry, run sudo update-initramfs -u, and reboot."
        evidence = listed(state["blacklists"])
        findings.append(make("driver_blacklisted", "amdgpu is blacklisted.", evidence=evidence, remedy=remedy))
    return findings


def _not_driven(ctx: Context, state: DriverFacts, idle: list[GpuFacts]) -> Finding:
    evidence = f"{listed(map(label, idle))}; kernel {ctx.facts['kernel']}"
    is_built = _PACKAGE in ctx.installed and ctx.facts["kernel"] not in state.get("without_module", ())
    if is_built and state["secure_boot"] and not state["loaded"]:
        summary = "The DKMS driver is installed and not loaded. Secure Boot refuses it until its key is enrolled."
        remedy = f"Enroll the key with mokutil at the console, or remove {_PACKAGE} to get the signed driver back."
        return blocker("driver_secure_boot", summary, evidence=evidence, remedy=remedy)
    if state["loaded"]:
        summary = "amdgpu is loaded, but offers no compute device for this GPU."
        remedy = "The kernel or the firmware is probably older than the card: see sudo dmesg, and update both."
    else:
        summary = "The kernel driver amdgpu is not loaded."
        remedy = "Install the kernel's extra modules and the AMD firmware, and reboot; sudo modprobe amdgpu says more."
    if repository.driver_suite(ctx) and not (_PACKAGE in ctx.installed or all(gpu["integrated"] for gpu in idle)):
        remedy += " Or add -e rocm_driver_dkms=true for AMD's own driver."
    return blocker("driver_missing", summary, evidence=evidence, remedy=remedy)


def _check_working(ctx: Context, stack: Stack, state: DriverFacts) -> Notes:
    kernel = ctx.facts["kernel"]
    for gpu in (ctx.catalog.gpus[target] for target in stack.targets):
        if gpu.kernels and stack.gpus and not state["dkms_version"] and not is_recent(kernel, gpu.kernels):
            summary = f"This kernel has known bugs with {gpu.name}."
            remedy = f"Update to {listed(gpu.kernels, 'or')}, or a later one of the same series."
            yield warning("kernel_too_old", summary, evidence=f"Kernel {kernel}", remedy=remedy)
    cards = [gpu for gpu in stack.gpus if not gpu["integrated"]]
    has_dkms = state["dkms_version"] or _PACKAGE in ctx.installed or ctx.settings.driver_dkms
    if cards and stack.release.expects_dkms and not has_dkms and repository.driver_suite(ctx):
        yield info(
            "driver_in_tree",
            f"The distribution's driver is kept. It works for many, but AMD supports ROCm {stack.release.name} on "
            "this card only with its own.",
            evidence=f"{listed(dict.fromkeys(map(label, cards)))}; kernel {kernel}",
            remedy="Nothing needs to be done if validation passes. For AMD's driver, add -e rocm_driver_dkms=true; "
            "kernel parameters named ttm.* are then named amdttm.*.",
        )
    if len({gpu["pci_address"] for gpu in stack.gpus}) > 1 and state["iommu_translates"]:
        yield warning(
            "iommu_not_passthrough",
            "Training across several GPUs can hang unless the IOMMU is in passthrough mode.",
            evidence="The kernel's command line lacks iommu=pt.",
            remedy="Add it in /etc/default/grub, run sudo update-grub, and reboot.",
        )


def is_recent(kernel: str, minimums: tuple[str, ...]) -> bool:
    def with_build(version: str) -> tuple[int, ...]:
        return numbers(version.replace("-", "."))

    # Ubuntu numbers its OEM builds from 1000, so 6.14.0-37 is not after 6.14.0-1018, and not in its series.
    backports = (each for each in minimums[1:] if series(each) == series(kernel))
    return numbers(kernel) >= numbers(minimums[0]) or any(with_build(kernel) >= with_build(each) for each in backports)
