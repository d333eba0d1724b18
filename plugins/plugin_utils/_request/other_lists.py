"""Files that people take for requirements files, because they list packages too."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ...module_utils._base.errors import UserError

_FREEZE = "Where it was made, run pip list --format=freeze > requirements.txt and give that file."
_PROJECT = (
    "For a uv project, use gfxlab project with its folder. Otherwise put its dependencies into a requirements file."
)
# A line that only such a file has; what the file is; what to do.
_KINDS = (
    (
        r"(channels|dependencies|prefix) ?:( .*)?",
        "conda's environment.yml",
        "Put its conda packages into rocm_conda_packages, less Python, PyTorch and CUDA, and those under pip: into "
        "rocm_pip_packages.",
    ),
    (r"@EXPLICIT", "the output of conda list --explicit", _FREEZE),
    (r"[\w.-]+=[0-9][^=\s]*=\w+", "the output of conda list --export", _FREEZE),
    (r"Package Version( .*)?|-{4,} -{4,}[ -]*", "the output of pip list", _FREEZE),
    (r"[\w.-]+ [0-9]\S* (pypi_0|\w*[a-z0-9]_[0-9]+\w*)( \S+)?", "the output of conda list", _FREEZE),
    (r"\[\[package\]\]|\[\[packages\]\]", "a lock file in TOML", _PROJECT),
    (r"\[(project|build-system|tool\.[\w.-]+)\]", "a pyproject.toml", _PROJECT),
    (r"\[(dev-)?packages\]", "a Pipfile", "Run pipenv requirements > requirements.txt and give that file."),
    (r'\{|\[? ?\{ ?".*', "JSON", f"A file from gfxlab freeze belongs in rocm_lock. Any other list: {_FREEZE}"),
)
_SIGNS = re.compile("|".join(f"(?P<kind{number}>{kind[0]})" for number, kind in enumerate(_KINDS)), re.IGNORECASE)


def refuse(path: Path, lines: Sequence[str]) -> None:
    if match := next(filter(None, map(_SIGNS.fullmatch, lines)), None):
        _sign, what, advice = _KINDS[int(str(match.lastgroup).removeprefix("kind"))]
        raise UserError(f"{path} is {what}, which pip cannot install from. {advice}")
