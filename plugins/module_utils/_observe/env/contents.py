"""What an environment holds, read from its files. Starting pip or conda to ask costs seconds."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._formats.parts import normalise

# Appended to a prefix, it names a file that exists while the collection is still installing conda there.
INCOMPLETE_MARK = ".gfxlab-rocm-incomplete"


@dataclass(frozen=True)
class Distribution:
    version: str
    folder: Path

    def requirements(self) -> list[str]:
        """Return the Requires-Dist lines of the package's metadata."""
        try:
            header = (self.folder / "METADATA").read_text("utf-8", "replace").partition("\n\n")[0]
        except OSError:
            return []
        return re.findall(r"^Requires-Dist: *(.+)$", header, re.MULTILINE)


def read_text(path: Path) -> str:
    """Return a file's text, or "" if the file is missing or may not be read."""
    return path.read_text("utf-8", "surrogateescape") if os.path.isfile(path) and os.access(path, os.R_OK) else ""


def mark_of(prefix: Path) -> Path:
    return Path(f"{prefix}{INCOMPLETE_MARK}")


def is_unfinished(prefix: Path) -> bool:
    """Tell whether we began to make an environment or a conda here, and nobody has finished one here since."""
    if not os.path.exists(mark_of(prefix)):
        return False
    has_conda = any(os.path.exists(prefix / name) for name in ("bin/conda", "Scripts/conda.exe"))
    is_venv = os.path.exists(prefix / "pyvenv.cfg")
    # Only on Windows does our own venv get a mark. It holds no more than pip then.
    is_used_venv = is_venv and (not windows_python(prefix) or bool(set(installed(prefix)) - {"pip", "setuptools"}))
    has_envs = has_conda and any(not name.startswith(".") for name in _names(prefix / "envs"))
    return not (is_made_by_another(prefix) or is_used_venv or has_envs)


def is_made_by_another(prefix: Path) -> bool:
    """Tell whether somebody else made this environment, judging by conda's history and by pyvenv.cfg."""
    command = re.search("^# cmd: (.*)", read_text(prefix / "conda-meta/history"), re.MULTILINE)
    is_ours = command is None or re.search(" create --yes --prefix .* --override-channels", command[1])
    return not is_ours or bool(re.search("^(uv|virtualenv) = ", read_text(prefix / "pyvenv.cfg"), re.MULTILINE))


def python_version(prefix: Path) -> str | None:
    if windows_python(prefix):
        return _windows_version(prefix)
    site = site_packages(prefix)
    return site.parent.name.removeprefix("python").rstrip("t") if site else None


def windows_python(prefix: Path) -> Path | None:
    """Return the python.exe of a venv, a conda environment or an installed Python, or None if there is none."""
    return next(filter(os.path.isfile, (prefix / "Scripts/python.exe", prefix / "python.exe")), None)


def prefix_of(python: Path) -> Path:
    return python.parent if python.suffix == ".exe" and python.parent.name != "Scripts" else python.parent.parent


def _windows_version(prefix: Path) -> str | None:
    with contextlib.suppress(OSError):
        if match := re.search(
            rb"^version(?:_info)? *= *(3\.[0-9]+)", (prefix / "pyvenv.cfg").read_bytes(), re.MULTILINE
        ):
            return match[1].decode()
    return next((f"3.{m[1]}" for name in _names(prefix) if (m := re.fullmatch(r"python3([0-9]+)\.dll", name))), None)


def site_packages(prefix: Path) -> Path | None:
    """Return the site-packages folder, or None. Skip conda's link lib/python3.1, and an older Python's leftovers."""
    if windows_python(prefix):
        return prefix / "Lib/site-packages"
    names = [name for name in _names(prefix / "lib") if re.fullmatch(r"python3\.[0-9]+t?", name)]
    found = [name for name in names if not os.path.islink(prefix / "lib" / name)]
    own = os.path.basename(os.path.realpath(prefix / "bin" / "python"))
    if not found or not (os.path.exists(prefix / "bin" / "python") or prefix.name == ".local"):  # pip install --user
        return None
    return prefix / "lib" / (own if own in found else max(found, key=lambda name: (len(name), name))) / "site-packages"


def distributions(site: Path) -> dict[str, Distribution]:
    matches = (re.fullmatch(r"([^~-][^-]*)-([^-]+).*\.(dist|egg)-info", name) for name in _names(site))
    return {normalise(match[1]): Distribution(match[2], site / match[0]) for match in matches if match}


def installed(prefix: Path) -> dict[str, Distribution]:
    site = site_packages(prefix)
    return distributions(site) if site else {}


def versions_in(prefix: Path) -> dict[str, str]:
    return {name: each.version for name, each in installed(prefix).items()}


def absent_files(root: Path, names: Iterable[str]) -> list[str]:
    """Return those of the files under ``root`` that are gone. Each folder is read once, which is faster than stat."""
    listing = functools.cache(lambda folder: set(_names(root / folder)))
    return [name for name in names if (parts := name.rpartition("/"))[2] not in listing(parts[0])]


def conda_builds(prefix: Path) -> dict[str, str]:
    matches = (re.fullmatch(r"(.+)-[^-]+-([^-]+)\.json", name) for name in _names(prefix / "conda-meta"))
    return {match[1]: match[2] for match in matches if match}


def conda_records(prefix: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(prefix.glob("conda-meta/*.json")):
        with contextlib.suppress(OSError, ValueError):
            yield json.loads(path.read_bytes())


def conda_files(prefix: Path) -> set[Path]:
    return {prefix / name for record in conda_records(prefix) for name in record.get("files", ())}


def conda_packages(prefix: Path) -> dict[str, str]:
    matches = (re.fullmatch(r"(.+)-([^-]+)-[^-]+\.json", name) for name in _names(prefix / "conda-meta"))
    return {match[1]: match[2] for match in matches if match}


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
