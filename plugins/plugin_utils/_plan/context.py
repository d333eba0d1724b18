"""What every part of the planner reads, and where it records what it finds."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.findings import Finding
from ...module_utils._catalog.catalog import Catalog
from ...module_utils._catalog.rows import Distribution, Release, WheelSet
from ...module_utils._formats.facts import Facts, GpuFacts
from ...module_utils._formats.lock import Lock
from .._request.settings import Settings

Step = dict[str, Any]
GPU_ROLES = ("repo", "driver", "runtime", "pytorch", "container")
HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"


class Blocked(Exception):
    """Raised where nothing more can be decided about the GPU."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding["summary"])
        self.finding = finding


class Misfit(Exception):
    """One release does not fit this host. Another may."""

    def __init__(self, id: str, summary: str, evidence: str, advice: str = "") -> None:
        super().__init__(summary)
        self.id, self.summary, self.evidence, self.advice = id, summary, evidence, advice


@dataclass(frozen=True)
class Stack:
    """The ROCm and the PyTorch that a host is to get."""

    gpus: list[GpuFacts]  # the detected GPUs that will be used
    targets: list[str]
    release: Release
    route: str
    wheels: WheelSet
    variables: dict[str, str]


@dataclass(frozen=True)
class Action:
    """Something that setup will do, as the user is told beforehand."""

    text: str
    root: bool = False
    download_gb: float = 0.0
    disk_gb: float = 0.0
    disk: str = "system"  # a key of the facts' disks
    certain: bool = True  # false where only the module can tell whether anything is to be done


@dataclass
class Context:
    facts: Facts
    settings: Settings
    catalog: Catalog
    findings: list[tuple[Finding, Iterable[str]]] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    lock: Lock | None = None

    def find(self, finding: Finding, roles: Iterable[str] = ()) -> None:
        """Any blocker blocks the host. A role that is used alone is stopped only by those that name it."""
        self.findings.append((finding, roles))

    @property
    def in_wsl(self) -> bool:
        """True in a container on WSL too: it reaches the GPU the same way."""
        return self.facts["wsl_kernel"]

    @property
    def env_is_on_windows_drive(self) -> bool:
        return self.facts["disks"]["env"]["type"] in ("9p", "drvfs", "virtiofs")

    @property
    def distribution(self) -> Distribution | None:
        """The distribution whose packages this host takes, which for a derivative is its base."""
        codename = self.facts["distribution"]["base_codename"]
        return next((row for row in self.catalog.distributions.values() if row.codename == codename), None)

    @property
    def installed(self) -> dict[str, str]:
        return self.facts["apt"]["packages"] if self.facts["apt"] else {}

    def has_file(self, path: str, text: str) -> bool:
        return self.facts["files"].get(path) == hashlib.sha256(text.encode()).hexdigest()

    def has_device(self, path: str) -> bool:
        return any(device["path"] == path for device in self.facts["devices"])

    @property
    def as_user(self) -> Step:
        """How a task acts as the environment's owner."""
        user = self.facts["user"]
        return {"user": user["name"], "become": not user["is_current"], "timeout": self.settings.download_timeout}
