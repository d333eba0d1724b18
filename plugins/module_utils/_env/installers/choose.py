"""Which program installs wheels. pip is the only one that is supported."""

from __future__ import annotations

from pathlib import Path

from .base import Installer, Source
from .pip import Pip


def wheel_installer(python: Path, scratch: Path, timeout: float, source: Source, *, compile: bool = True) -> Installer:
    return Pip(python, scratch, timeout, source, compile)
