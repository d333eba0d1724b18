"""Find what keeps ordinary users out of a shared environment. Root and the owner do not notice these problems."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from ..._base.host import Host
from ..._formats import sharing
from .contents import site_packages
from .versions import link_of

UNUSABLE = "Ordinary users cannot use this shared environment."
REMEDY = "Open what is closed, with chmod -R a+rX. Correct a modulefile, or delete it and run setup."
_SHOWN = 5


def obstacles(host: Host, env: str) -> list[str]:
    """Describe the first few things that keep other users out. Look only two levels deep into site-packages."""
    link, prefix = link_of(env), Path(os.path.realpath(host.path(env)))
    if not (site := site_packages(prefix)):
        return []
    on_the_way = [each for each in site.parents if host.path("/") in each.parents]
    inside = [site, prefix / "bin", *prefix.glob("bin/python*"), *site.glob("*"), *site.glob("*/*")]
    closed = [path for path in on_the_way if _is_closed(path, stat.S_IXOTH)]
    closed += [path for path in inside if "__pycache__" not in path.parts and _is_closed(path, stat.S_IROTH)]
    return [*(f"{path} is closed to other users." for path in closed), *_dead_ends(host, link)][:_SHOWN]


def groups(prefix: Path) -> set[int]:
    """Return the groups that an administrator may have given the environment to, such as a class."""
    prefix = Path(os.path.realpath(prefix))
    return {path.stat().st_gid for path in (prefix, *prefix.parents) if path.exists()} - {0}


def _is_closed(path: Path, needed: int) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    needed |= stat.S_IXOTH if stat.S_ISDIR(status.st_mode) else 0
    granted = status.st_mode | (status.st_mode >> 3 if status.st_gid else 0)
    return granted & needed != needed


def _dead_ends(host: Host, link: str) -> Iterator[str]:
    for path in (path for path in sharing.paths(link) if path.endswith(".lua")):
        for folder in re.findall(r'^\s*prepend_path\(\s*"PATH",\s*"([^"\\]+)"\s*\)', host.read(path), re.MULTILINE):
            if folder != f"{link}/bin" and not host.exists(folder):
                yield f"{path} leads to {folder}, which is not there."
