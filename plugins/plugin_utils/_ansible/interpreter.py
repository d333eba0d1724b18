"""Find a Python for our modules on a host whose python3 is too old, as that of RHEL 9 is."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

OLDEST = (3, 10)
_FACT = "discovered_interpreter_python"
_NAMES = ("python3.12", "python3.11", "python3.13", "python3.14", "python3.10")  # first those that all Ansibles know
_VERSION = shlex.quote("import sys; print('%d.%d' % sys.version_info[:2])")


class Pythons(NamedTuple):
    version: str  # of the one that Ansible has used; empty if it does not run
    newer: str  # the path of one that would do
    has_dnf: bool

    @property
    def is_too_old(self) -> bool:
        return tuple(map(int, re.findall("[0-9]+", self.version))) < OLDEST


def discovered(variables: Mapping[str, Any]) -> str:
    return str(variables.get("ansible_facts", {}).get(_FACT, ""))


def using(python: str, variables: dict[str, Any]) -> dict[str, Any]:
    """Return a task's variables or result, with the fact that makes Ansible run the next modules with ``python``."""
    return (
        {**variables, "ansible_facts": {**variables.get("ansible_facts", {}), _FACT: python}} if python else variables
    )


def question(current: str) -> str:
    """Return a shell script that finds the host's Pythons, as no module can run. ``current`` may have arguments."""
    paths = " ".join(f"/usr/bin/{name} {name}" for name in _NAMES)
    return (
        f'echo "version=$({shlex.join(shlex.split(current))} -c {_VERSION} 2>/dev/null)"; '
        f'for name in {paths}; do "$name" -c "" 2>/dev/null && echo "newer=$(command -v "$name")" && break; done; '
        "[ ! -x /usr/bin/dnf ] || echo dnf=yes"
    )


def read(answer: str) -> Pythons | None:
    """Parse the output of the script from ``question``. Return None if the shell did not answer."""
    found = dict(re.findall(r"^(version|newer|dnf)=([^\r\n]*)", answer, re.MULTILINE))
    return Pythons(found["version"], found.get("newer", ""), "dnf" in found) if "version" in found else None


def advice(current: str, found: Pythons, *, is_given: bool) -> str:
    state = f"is Python {found.version}" if found.version else "does not run"
    steps = []
    if not found.newer:
        steps.append(
            "On the machine, run sudo dnf install python3.12. It goes beside the system's own Python."
            if found.has_dnf
            else "Install one on the machine, such as python3.12."
        )
    if is_given:
        steps.append(f"Set ansible_python_interpreter to {found.newer or 'that Python'}, or leave it out.")
    return " ".join(
        [f"gfxlab.rocm needs Python 3.10 or later on the machine, and {current} {state}. Nothing was changed.", *steps]
    )
