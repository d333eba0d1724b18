"""What the role rocm_windows is to do, as steps.py has it for the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class WindowsPython:
    """What makes the environment: a Python, or a conda that may have to be installed."""

    base: str | None = None
    conda: str | None = None
    installer: Mapping[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class SdkInstaller:
    path: str
    installer: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class ZludaFiles:
    sdk: str
    url: str
    sha256: str
    pack: Mapping[str, Any] | None


@dataclass(frozen=True, kw_only=True)
class WindowsBuild:
    requirements: Sequence[str]
    index_url: str
    system_packages: Sequence[str] = ()
    sdk_installer: SdkInstaller | None = None
    zluda: ZludaFiles | None = None


@dataclass(frozen=True, kw_only=True)
class WindowsStep:
    path: str  # the folder to build in
    link: str  # the one that the user knows
    version: str | None  # set in an upgrade, until which another version is current
    python: str
    python_version: str
    maker: WindowsPython
    channel: str
    variables: Mapping[str, str | None]
    build: WindowsBuild
    pending: bool
    guard: bool
    constraints: Sequence[str]
    framework: str
    expected: Mapping[str, Any]
    keep_versions: int
    has_apps: bool
    has_packages: bool
    has_tools: bool
    record: Sequence[Mapping[str, Any]]
