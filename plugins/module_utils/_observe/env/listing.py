"""All packages of an environment, so that a plan can say which of them it replaces or leaves behind."""

from __future__ import annotations

import contextlib
import glob
import hashlib
import json
import re
from pathlib import Path

from ..._base.owned.receipts import OWN_FOLDER
from ..._formats import parts
from ..._formats.facts import Listing
from .contents import absent_files, conda_builds, conda_packages, installed, read_text

REQUESTED = f"{OWN_FOLDER}/requested.txt"  # packages that the settings ask for, and so ours to remove
CONDA_SPECS = f"{OWN_FOLDER}/conda-specs.txt"  # what conda has accepted, and only conda can judge
ACCEPTED_LINES = f"{OWN_FOLDER}/pip-lines.txt"  # the same for pip: a line's checksum, and the packages that came
APPS = f"{OWN_FOLDER}/apps"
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
    accepted = read_text(prefix / CONDA_SPECS)
    return Listing(
        pip=" ".join(f"{name}={each.version}" for name, each in known.items()),
        conda=" ".join(f"{name}={version}={builds[name]}" for name, version in conda_packages(prefix).items()),
        wanted=" ".join(sorted(wanted)),
        by_hand=" ".join(sorted(wanted - set(read_text(prefix / REQUESTED).split()))),
        apps=" ".join(apps(prefix)),
        conda_damaged=" ".join(name for name, note in conda_losses(prefix).items() if note not in accepted),
        conda_accepted=accepted,
    )


def versions(listing: str) -> dict[str, str]:
    """Read a listing's ``pip`` or ``conda``. A version of conda's ends in "=" and its build."""
    return {name: rest for name, _sign, rest in (word.partition("=") for word in listing.split())}


def apps(prefix: Path) -> list[str]:
    return sorted(Path(name).stem for name in glob.glob("*.json", root_dir=prefix / APPS))


def conda_losses(prefix: Path) -> dict[str, str]:
    """Return the packages that conda was asked for and that lack files, each with a line that names the loss."""
    found, builds, asked = {}, conda_builds(prefix), asked_of_conda(prefix) - {"python", "pip"}
    for name, version in (each for each in conda_packages(prefix).items() if each[0] in asked):
        with contextlib.suppress(ValueError, LookupError):
            files = json.loads(read_text(prefix / f"conda-meta/{name}-{version}-{builds[name]}.json"))["files"]
            gone = absent_files(prefix, (each for each in files if not each.endswith(".pyc")))
            if gone and not any(each.endswith(("/METADATA", "PKG-INFO")) for each in gone):  # or pip has replaced it
                found[name] = f"{name}\tlacks\t{hashlib.sha256(repr(gone).encode()).hexdigest()[:12]}"
    return found


def asked_of_conda(prefix: Path) -> set[str]:
    lines = re.findall(r"^# update specs: (.*)", read_text(prefix / "conda-meta/history"), re.MULTILINE)
    return {name for line in lines for name in re.findall(r"(?:^\[|, *)['\"](?:[^'\"]*::)?([\w.-]+)", line)}


def name_in(requirement: str) -> str:
    return parts.normalise(re.split(r"[^\w.-]", requirement)[0])
