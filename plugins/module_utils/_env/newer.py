"""Find the newer versions of an environment's packages that its requirements and its build allow."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._base.resource import Difference
from .._formats.requirement_lines import is_option, package_in
from .._observe.env.contents import prefix_of, versions_in
from . import guard
from .installers.base import Source
from .installers.pip import Pip

_SECONDS = 900


def find(
    python: str, requirements: Sequence[str], names: Sequence[str], constraints: Sequence[str], index_url: str | None
) -> list[Difference]:
    """Ask the index, and return a pin for each installed package that would be replaced.

    The packages in ``names`` may move, with what they need. The other packages of the lines keep their versions.
    """
    prefix = prefix_of(Path(python))
    versions = versions_in(prefix)
    lines = [line for line in requirements if is_option(line) or "/" not in line]  # a URL has one version
    listed = {found[0].name for line in lines if not is_option(line) and (found := package_in(line))}
    by_url = {found[0].name for line in requirements if line not in lines and (found := package_in(line))}
    free = (set(names) & versions.keys()) - by_url
    held = [f"{name}=={versions[name]}" for name in sorted((listed - free) & versions.keys())]
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-") as scratch:
        pip = Pip(Path(python), Path(scratch), _SECONDS, Source(index_url, with_user_indexes=not index_url))
        newest = pip.newest([*lines, *sorted(free - listed)], [*guard.constraints(prefix), *constraints, *held])
    return [
        Difference("newer", f"{name}=={version}", f"replace {name} {versions[name]} by {version}", True)
        for name, version in sorted(newest.items())
        if versions.get(name, version) != version
    ]
