"""The line that a user types to work in an environment."""

from __future__ import annotations

import re
import shlex

from ..._formats.facts import CondaFacts


def in_bash(path: str, conda: CondaFacts | None) -> str:
    """Return the bash command that activates an environment (a venv if ``conda`` is None). It needs no conda init."""
    if conda is None:
        return f"source {shlex.quote(path + '/bin/activate')}"
    if conda["base"]:
        return f"source {shlex.quote(conda['base'] + '/bin/activate')} {shlex.quote(path)}"
    executable, name = shlex.quote(conda["executable"]), conda["executable"].rpartition("/")[2]
    hook = "shell.bash hook" if name == "conda" else "shell hook --shell bash"
    return f'eval "$({executable} {hook})" && {name} activate {shlex.quote(path)}'


def in_powershell(python: str) -> str:
    return "& '{}'".format(re.sub("(['\u2018-\u201b])", r"\1\1", python))


def image_of(launcher: str) -> str:
    """Return the image that a container's launcher script runs, or ""."""
    match = re.search(r'--workdir="\$PWD" -- \\\n +([\w./:@-]+)', launcher)
    return match[1] if match else ""
