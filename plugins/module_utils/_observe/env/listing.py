"""All packages of an environment, so that a plan can say which of them it replaces or leaves behind."""

from __future__ import annotations

import re
from pathlib import Path

from ..._base.owned.receipts import OWN_FOLDER
from ..._formats import parts
from ..._formats.facts import Listing
from .contents import conda_builds, conda_packages, installed, read_text

REQUESTED = f"{OWN_FOLDER}/requested.txt"  # packages that the settings ask for, and so ours to remove
BASE = {"python", "pip", "setuptools", "wheel", "numpy", "pytorch-cpu", "torchvision", "torchaudio"}


def observe(prefix: Path) -> Listing:
    known, builds = installed(prefix), conda_builds(prefix)
    lines = [line for each in known.values() for line in each.requirements()]
    needed = {name_in(line) for line in lines if not re.search("extra *==", line)}
    own = [
        name
        for name in known.keys() - needed
        if not parts.is_part(name) and read_text(known[name].folder / "INSTALLER").strip() in ("pip", "uv")
    ]
    wanted = {*own, *(asked_of_conda(prefix) & builds.keys())} - BASE
    return Listing(
        pip=" ".join(f"{name}={each.version}" for name, each in known.items()),
        conda=" ".join(f"{name}={version}={builds[name]}" for name, version in conda_packages(prefix).items()),
        wanted=" ".join(sorted(wanted)),
        by_hand=" ".join(sorted(wanted - set(read_text(prefix / REQUESTED).split()))),
    )


def asked_of_conda(prefix: Path) -> set[str]:
    lines = re.findall(r"^# update specs: (.*)", read_text(prefix / "conda-meta/history"), re.MULTILINE)
    return {name for line in lines for name in re.findall(r"(?:^\[|, *)['\"](?:[^'\"]*::)?([\w.-]+)", line)}


def name_in(requirement: str) -> str:
    return parts.normalise(re.split(r"[^\w.-]", requirement)[0])
