"""Which package manager a host has. apt is the only one that is supported."""

from __future__ import annotations

from .apt import Apt
from .base import PackageManager


def package_manager(timeout: float) -> PackageManager:
    return Apt(timeout)
