"""AMD's DKMS driver: installing it, upgrading it, and keeping it built for the kernels that may boot."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....module_utils._base.findings import Finding, blocker, info, listed, warning
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import Driver
from ....module_utils._formats.facts import DriverFacts
from ....module_utils._observe.detect import dnf
from ..._request.problems import invalid
from ..context import Context, Stack
from ..model import Notes, Planning, Stop, as_root, collect
from ..steps import DriverStep
from . import repository

PACKAGE = "amdgpu-dkms"
_FIRMWARE = "amdgpu-dkms-firmware"
_KEEP = "leave rocm_driver_dkms out to keep the distribution's driver"


def plan(ctx: Context, stack: Stack, state: DriverFacts) -> Planning[DriverStep]:
    current, pin = installed_driver(ctx.installed), ctx.settings.driver_version
    is_installed, step = PACKAGE in ctx.installed, DriverStep()
    if pin and pin not in ctx.catalog.drivers:
        remedy = f"Give one of {listed(ctx.catalog.drivers, 'or')}, in quotes. For another, add a row to the catalog."
        yield Stop(invalid("rocm_driver_version", repr(pin), remedy), ("driver",))
        return step
    if not ctx.settings.driver_dkms:
        yield from _left_alone(ctx, stack, current)
    elif driver := (yield from _wanted(ctx, stack, current)):
        packages = yield from _headers(ctx, state, driver)
        step = replace((yield from _install(ctx, driver, packages)), earlier=_earlier(ctx, current))
        if is_installed:
            verb = "downgrade" if numbers(driver.name) < numbers(current) else "upgrade"
            text = f"{verb} the kernel driver from {current or ctx.installed[PACKAGE]} to {driver.name}"
            text += f", and install {listed(packages)}" if packages else ""
        else:
            text = f"install {listed(step.packages)} (driver {driver.name}), in place of the distribution's driver"
        yield as_root("driver", driver.name, text)
    may_reboot = ctx.settings.driver_reboot
    if step.packages:
        return replace(step, needs_reboot=True, may_reboot=may_reboot)
    if not is_installed:
        return step
    step, lacking = yield from _modules(ctx, state, ctx.catalog.drivers.get(current))
    # Setup reboots only into a kernel that has the driver.
    is_safe = _newest(state) not in lacking
    needs_reboot = state["dkms_newer_than_boot"] or ctx.facts["kernel"] in step.build_for
    return replace(step, needs_reboot=needs_reboot, may_reboot=may_reboot and is_safe)


def _install(ctx: Context, driver: Driver, headers: Sequence[str]) -> Planning[DriverStep]:
    source = yield from repository.for_driver(ctx, driver)
    exact = {"source": repository.driver_source_name(ctx, driver), "name": [PACKAGE, _FIRMWARE]}
    return DriverStep(packages=[*headers, PACKAGE], source=source, exact=exact)


def _earlier(ctx: Context, current: str) -> DriverStep | None:
    """Return the step that restores the current driver, or None if the catalog does not know its source."""
    if PACKAGE not in ctx.installed:
        return DriverStep(absent=[PACKAGE, _FIRMWARE])
    row = ctx.catalog.drivers.get(current)
    return collect(_install(ctx, row, ()))[0] if row and repository.driver_suite(ctx) in row.suites else None


def installed_driver(packages: Mapping[str, str]) -> str:
    """Return the release of the installed DKMS driver, or "" if the package versions do not show it.

    1:7.1.9.31600000-2407772 and the firmware's 31.60.0.0 are 31.60. Before 30.10, 6.10.5.60401 is its ROCm's 6.4.1.
    """
    for version in (packages.get(name, "").partition("-")[0] for name in (PACKAGE, _FIRMWARE) if PACKAGE in packages):
        for form in (r"\.(\d\d)(\d\d)(\d\d)\d\d$", r"\.(\d)(\d\d)(\d\d)$", r"(?:^|[.:])([3-9]\d)\.(\d0)(?:\.(\d+))?"):
            if found := re.search(form, version):
                return ".".join(str(int(part or 0)) for part in found.groups()).removesuffix(".0")
    return ""


def _served_by(ctx: Context, stack: Stack) -> Driver | None:
    drivers = (ctx.catalog.drivers[name] for name in stack.release.drivers)
    return next((driver for driver in drivers if repository.driver_suite(ctx) in driver.suites), None)


def _left_alone(ctx: Context, stack: Stack, current: str) -> Notes:
    if ctx.settings.driver_version:
        summary = "rocm_driver_version has no effect, because setup does not manage this machine's driver."
        remedy = "For AMD's driver, also set rocm_driver_dkms=true."
        yield info("dkms_pin_unused", summary, evidence="rocm_driver_dkms is false.", remedy=remedy)
    if current and (best := _served_by(ctx, stack)) and numbers(current) < numbers(best.name):
        summary = f"The kernel driver is older than the one that AMD pairs with ROCm {stack.release.name}."
        remedy = "To upgrade it, run setup with rocm_driver_dkms=true. The new driver needs a reboot."
        make = warning if stack.release.expects_dkms else info
        yield make("dkms_outdated", summary, evidence=f"{current} is installed, and not {best.name}.", remedy=remedy)


def _wanted(ctx: Context, stack: Stack, current: str) -> Planning[Driver | None]:
    """Return the driver to install, or None. Only rocm_driver_version can replace a newer driver."""
    pin, is_installed = ctx.settings.driver_version, PACKAGE in ctx.installed
    if all(ctx.catalog.gpus[target].integrated for target in stack.targets):
        if not is_installed:
            summary = "AMD supports its APUs only with the distribution's driver, so DKMS is not installed."
            yield warning("dkms_not_for_apu", summary, evidence=listed(stack.targets), remedy="None is needed.")
        return None
    driver = ctx.catalog.drivers[pin] if pin else _served_by(ctx, stack)
    if pin and pin not in stack.release.drivers:
        paired = listed(stack.release.drivers, "or") or "no driver of the catalog"
        summary = f"The pinned kernel driver is not the one that AMD pairs with ROCm {stack.release.name}."
        remedy = "Nothing needs to be done if validation passes. Otherwise leave rocm_driver_version out."
        yield info("dkms_not_paired", summary, evidence=f"The pin is {pin}; AMD names {paired}.", remedy=remedy)
    if is_installed and (driver is None or current == driver.name):
        return None
    if driver is None or repository.driver_suite(ctx) not in driver.suites:
        yield Stop(_unavailable(ctx, stack), ("driver",))
        return None
    if is_installed and not current:
        if pin:  # then only our own source tells that the pin has been followed
            return None if repository.has_driver_source(ctx, driver) else driver
        summary = "The version of the installed DKMS driver does not say which release it is, so it is kept."
        remedy = f'To replace it, set rocm_driver_version="{driver.name}".'
        yield warning("dkms_version_unknown", summary, evidence=ctx.installed[PACKAGE], remedy=remedy)
        return None
    return driver if pin or numbers(current) < numbers(driver.name) else None


def _unavailable(ctx: Context, stack: Stack) -> Finding:
    pin, suite = ctx.settings.driver_version, repository.driver_suite(ctx)
    offered = [name for name, row in ctx.catalog.drivers.items() if suite in row.suites]
    what = f"Driver {pin} is not known to exist" if pin else f"No DKMS driver is known for ROCm {stack.release.name}"
    remedy = (
        f'Choose a later release, or set rocm_driver_version="{offered[-1]}", or {_KEEP}.'
        if offered
        else f"AMD builds it for Ubuntu, Debian, and RHEL with its rebuilds. Here, {_KEEP}."
    )
    evidence = ctx.facts["distribution"]["name"] or "An unknown distribution"
    return blocker("dkms_unavailable", f"{what} on this distribution.", evidence=evidence, remedy=remedy)


def _order(kernel: str) -> tuple[int, ...]:
    return numbers(kernel.replace("-", "."))


def _newest(state: DriverFacts) -> str:
    """Return the newest installed kernel, which will run after a reboot."""
    return max(state["kernels"], key=_order)


def _is_too_new(kernel: str, driver: Driver) -> bool:
    return numbers(kernel)[:2] > numbers(driver.newest_kernel)


def _missing_headers(ctx: Context, state: DriverFacts, kernels: Sequence[str]) -> list[str]:
    lacking = (name for name in dict.fromkeys(kernels) if not state["kernels"][name])
    return [dnf.headers_for(name) if ctx.package_manager == "dnf" else f"linux-headers-{name}" for name in lacking]


def _headers(ctx: Context, state: DriverFacts, driver: Driver) -> Planning[list[str]]:
    """Return the kernel packages that the driver needs. Block if installing it would fail or leave no driver."""
    running, newest = ctx.facts["kernel"], _newest(state)
    # DKMS builds for every kernel that has headers, and one failure fails the package.
    if too_new := [name for name in state["kernels"] if _is_too_new(name, driver)]:
        summary = f"Driver {driver.name} is not known to build for kernels after {driver.newest_kernel}."
        remedy = f"Choose a later release, or {_KEEP}."
        yield Stop(blocker("dkms_kernel_too_new", summary, evidence=listed(too_new), remedy=remedy), ("driver",))
    headers = _missing_headers(ctx, state, (running, newest))
    if gone := [name for name in headers if name not in state["installable"]]:
        summary = f"DKMS needs kernel headers that are not installed and that {ctx.package_manager} does not offer."
        remedy = "Run sudo apt update. If the kernel is no longer the current one, upgrade it and reboot."
        yield Stop(blocker("dkms_headers_missing", summary, evidence=listed(gone), remedy=remedy), ("driver",))
    # A DKMS module that runs under Secure Boot shows that the key is enrolled.
    if state["secure_boot"] and not (ctx.settings.driver_key_enrolled or state["dkms_version"]):
        summary = "Secure Boot would refuse the DKMS driver, and leave the machine without one."
        remedy = f"Enroll DKMS's key at the console and set rocm_driver_key_enrolled=true, or {_KEEP}."
        yield Stop(blocker("dkms_secure_boot", summary, evidence="Secure Boot is on.", remedy=remedy), ("driver",))
    if state["encrypted_disks"] and ctx.distribution and ctx.distribution.name == "ubuntu2604":
        summary = (
            "On Ubuntu 26.04 this driver has been seen to replace dracut, after which a disk could not be unlocked."
        )
        remedy = "Install cryptsetup-initramfs before the reboot."
        yield warning("dkms_encrypted_disk", summary, evidence="/etc/crypttab has entries.", remedy=remedy)
    if ctx.package_manager == "dnf":  # unasked, dkms would bring the one for the repository's newest kernel
        has_matched = numbers(ctx.facts["distribution"]["version"]) >= (9,) and "uek" not in newest
        return [*headers, *([f"kernel-devel-matched-{newest}"] if has_matched and not state["kernels"][newest] else [])]
    extra = f"linux-modules-extra-{running}"  # does not exist for 7.0 kernels
    return [*headers, *([extra] if extra in state["installable"] and PACKAGE not in ctx.installed else [])]


def _modules(ctx: Context, state: DriverFacts, driver: Driver | None) -> Planning[tuple[DriverStep, list[str]]]:
    """Plan the module's build for the running and newer kernels. Also return the kernels left without it."""
    lacking = [name for name in state.get("without_module", ()) if _order(name) >= _order(ctx.facts["kernel"])]
    fixable: list[str] = []
    for kernel in lacking:
        headers = _missing_headers(ctx, state, [kernel])
        if driver and _is_too_new(kernel, driver):
            why = f"Driver {driver.name} is not known to build for kernels after {driver.newest_kernel}."
            remedy = "Keep booting the older kernel, and remove this one. Or set a later rocm_driver_version."
        elif ctx.settings.driver_dkms and not set(headers) <= set(state["installable"]):
            why = f"{listed(headers)} is not installed, and {ctx.package_manager} does not offer it."
            remedy = "Run sudo apt update, then setup. Until then, do not boot that kernel."
        else:
            why = f"{listed(headers)} is not installed." if headers else "Its build has failed, or has not run."
            remedy = "Before the next reboot, run setup with rocm_driver_dkms=true, which builds it."
            fixable += [kernel] * ctx.settings.driver_dkms
        summary = f"Kernel {kernel} is installed without AMD's driver module, so it starts without that driver."
        yield warning("dkms_module_missing", summary, evidence=why, remedy=remedy)
    if not fixable:
        return DriverStep(), lacking
    headers = _missing_headers(ctx, state, fixable)
    text = (f"install {listed(headers)}, and " if headers else "") + f"build the driver's module for {listed(fixable)}"
    yield as_root("driver_module", " ".join(fixable), text)
    return DriverStep(packages=headers, build_for=fixable), [name for name in lacking if name not in fixable]
