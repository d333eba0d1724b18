"""What every part of the planner reads."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...module_utils._catalog.catalog import Catalog
from ...module_utils._catalog.rows import Distribution, Release, WheelSet
from ...module_utils._catalog.system_packages import NEEDS, RPM_NAMES
from ...module_utils._formats.facts import AptFacts, DnfFacts, Facts, GpuFacts
from ...module_utils._formats.lock import Lock, checksums
from .._request.request import EnvRequest
from .._request.settings import Settings
from .steps import TaskOptions

GPU_ROLES = ("repo", "driver", "runtime", "pytorch", "container")
HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"
_LIKE_RHEL = ("rhel", "rocky", "almalinux", "centos", "oracle")


class ReleaseUnfit(Exception):
    """One release does not fit this host. Another may."""

    def __init__(self, id: str, summary: str, evidence: str, advice: str = "") -> None:
        super().__init__(summary)
        self.id, self.summary, self.evidence, self.advice = id, summary, evidence, advice


@dataclass(frozen=True)
class Stack:
    """The ROCm and the PyTorch that an environment is to get."""

    gpus: list[GpuFacts]  # the detected GPUs that will be used
    targets: list[str]
    release: Release
    route: str
    wheels: WheelSet
    variables: dict[str, str]


@dataclass(frozen=True)
class Context:
    facts: Facts  # with this environment as their ``env``
    request: EnvRequest
    catalog: Catalog
    lock: Lock | None = None  # from a file, or of the environment to clone

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def in_wsl(self) -> bool:
        """Tell whether the host is WSL or a container on WSL. Both reach the GPU in the same way."""
        return self.facts["wsl_kernel"]

    @property
    def env_is_on_windows_drive(self) -> bool:
        return self.facts["disks"]["env"]["type"] in ("9p", "drvfs", "virtiofs")

    @property
    def distribution(self) -> Distribution | None:
        """Return the distribution whose packages this host uses. For a derivative, that is its base."""
        found = self.facts["distribution"]
        if self.package_manager == "dnf":
            name = f"rhel{found['version'].partition('.')[0]}" if found["id"] in _LIKE_RHEL else found["id"]
            row = self.catalog.distributions.get(name)
            return row if row and row.manager == "dnf" else None
        codename = found["base_codename"]
        return next((row for row in self.catalog.distributions.values() if row.codename == codename), None)

    @property
    def package_manager(self) -> str | None:
        """Return "apt" or "dnf", or None if the host has no package manager that we can use."""
        return manager_of(self.facts)

    @property
    def lacks_epel(self) -> bool:
        found = self.facts.get("dnf")
        return bool(found and not found["has_epel"] and self.facts["distribution"]["id"] in _LIKE_RHEL)

    @property
    def installed(self) -> dict[str, str]:
        return installed_packages(self.facts)

    def missing(self, *needs: str) -> list[str]:
        return missing_packages(self.facts, *needs)

    def has_file(self, path: str, text: str) -> bool:
        return self.facts["files"].get(path) == hashlib.sha256(text.encode()).hexdigest()

    def has_device(self, path: str) -> bool:
        return any(device["path"] == path for device in self.facts["devices"])

    def task_options(self, slowest: int = 0) -> TaskOptions:
        user, settings = self.facts["user"], self.settings
        longest = max(settings.download_timeout, settings.validate_timeout, settings.tune_timeout, slowest)
        return TaskOptions(
            user=user["name"],
            become=not user["is_current"],
            timeout=settings.download_timeout,
            async_timeout=longest + 60,
            checksums=checksums(self.lock["conda"]) | checksums(self.lock["pip"]) if self.lock else {},
        )


def runs_as(ctx: Context, wheels: WheelSet, target: str) -> str | None:
    """Return the target whose kernels a GPU would use: its own, or under an override another's; or None."""
    if target in wheels.targets:
        return target
    other = ctx.catalog.gpus[target].runs_as
    return other if other in wheels.targets and wheels.targets_confirmed and not ctx.in_wsl else None


def manager_of(facts: Facts) -> str | None:
    return "apt" if facts["apt"] else "dnf" if facts.get("dnf") else None


def package_facts(facts: Facts) -> AptFacts | DnfFacts | None:
    return facts["apt"] or facts.get("dnf")


def installed_packages(facts: Facts) -> dict[str, str]:
    return found["packages"] if (found := package_facts(facts)) else {}


def own_names(facts: Facts, names: Iterable[str]) -> list[str]:
    """Translate apt's package names into those of this host's package manager."""
    if manager_of(facts) != "dnf":
        return list(names)
    table, python = RPM_NAMES, facts["system_python"]
    if python and python["path"] != "/usr/bin/python3":  # one beside the system's own, as on RHEL 9
        table = {**table, "python3-dev": (f"python{python['version']}-devel",)}
    return list(dict.fromkeys(own for name in names for own in table.get(name, (name,))))


def missing_packages(facts: Facts, *needs: str) -> list[str]:
    """Return the system packages missing for needs such as "compiler". Without a package manager, use apt's names."""
    present = {*installed_packages(facts), *own_names(facts, facts["build_files"])}
    return [name for name in own_names(facts, (each for need in needs for each in NEEDS[need])) if name not in present]


def set_ones(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if value is not None}
