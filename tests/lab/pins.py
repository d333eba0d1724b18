"""The versions of what the lab downloads, so that a new release elsewhere changes no test.

Usage: python -m tests.lab.pins, with the test tools' Python, takes the newest versions. Then delete the lab's cache.
"""

import json
import os
import sys
from pathlib import Path

from plugins.module_utils._env.cache import uv_program

from .cache import HERE, sh

FOLDER = HERE.parent / "pins"
_CONDA = FOLDER / "conda.txt"
_COMMAND = ["ansible-core", "click"]
# For each list: what is wanted, and uv's options.
_PIP = {
    "tools": ((HERE.parent / "requirements.txt").read_text().splitlines(), "--universal --python-version=3.11"),
    "publishing": (["antsibull-changelog", "antsibull-docs", "galaxy-importer"], "--universal --python-version=3.11"),
    "index-3.13": ([*_COMMAND, "hatchling", "uv"], "--python-version=3.13"),
    "index-3.12": ([*_COMMAND, "ipykernel", f"uv=={uv_program.VERSION}"], "--python-version=3.12"),
}


def of_pip(name):
    return (FOLDER / f"{name}.txt").read_text().splitlines()


def of_conda(micromamba, wanted):
    """Return the arguments for exactly the pinned packages. What has no pins yet gets them."""
    known, key = _conda_lines(), " ".join(wanted)
    if key not in known:
        _pin(micromamba, [key])
    return [*(word for word in wanted if word.startswith("--")), *_conda_lines()[key].split()]


def _conda_lines():
    return dict(line.split(": ") for line in _CONDA.read_text().splitlines())


def _pin(micromamba, keys):
    lines = _conda_lines()
    for key in keys:
        command = (
            "create",
            "--dry-run",
            "--json",
            "--yes",
            "--name=pins",
            "--override-channels",
            "--channel=conda-forge",
        )
        found = json.loads(sh(micromamba, *command, *key.split()))["actions"]["LINK"]
        lines[key] = " ".join(sorted(f"{each['name']}={each['version']}={each['build']}" for each in found))
    _CONDA.write_text("".join(f"{key}: {lines[key]}\n" for key in sorted(lines)))


def main():
    from .supplies import micromamba

    for name, (wanted, options) in _PIP.items():
        command = (Path(sys.executable).with_name("uv"), "pip", "compile", "-", "--no-header", "--no-annotate")
        text = sh(*command, *options.split(), input="\n".join(wanted), env={**os.environ, "UV_NATIVE_TLS": "1"})
        (FOLDER / f"{name}.txt").write_text(text)
    _pin(micromamba(), list(_conda_lines()))


if __name__ == "__main__":
    main()
