"""Find every environment that setup has made on a host, whoever owns it, and the users' venvs on top of them."""

from __future__ import annotations

import contextlib
import glob
import hashlib
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .._base.errors import UserError
from .._base.owned.receipts import OWN_FOLDER
from .._formats import record_file, sharing, wish_file
from .._formats.census import Census, Environment, Venv
from .env import known, versions
from .env.contents import read_text, site_packages, versions_in
from .homes import Home, owner_of

SECONDS = 60  # for the search, and again for the sizes
_DEPTH, _LARGEST = 4, 64 * 2**20
_MARK = "gfxlab-rocm-base"  # see _env/venv_program.py, also for the next
_NOTED = ".local/state/gfxlab-rocm/venvs"
_NOT_SEARCHED = frozenset(".cache .git .vscode-server node_modules pkgs site-packages".split())


def observe(homes: Sequence[Home], near: Sequence[str] = (), *, with_sizes: bool = True) -> Census:
    """Return the census. Environments are known from the records, and by their files in /opt and beside ``near``."""
    venvs: list[tuple[str, Venv]] = []
    unread, deadline = [], time.monotonic() + SECONDS
    for home in homes:
        venvs += _venvs(home.path, deadline)
        unread += [home.owner] if home.is_closed or time.monotonic() > deadline else []
    recorded = [path for home in homes for path in _recorded(home)]
    wished = (env for wish in wish_file.parse(read_text(Path(wish_file.PATH))) for env in wish["envs"])
    linked = (os.readlink(each) for each in glob.glob(f"{sharing.CONDA_FOLDER}/*") if os.path.islink(each))
    beside = (each for path in ("/opt/*", *near) for each in glob.glob(f"{glob.escape(os.path.dirname(path))}/*"))
    others = [*wished, *linked, *beside, *(base for base, _venv in venvs)]
    named = [*recorded, *(path for path in others if os.path.isdir(f"{path}/{OWN_FOLDER}/check"))]
    paths = {os.path.realpath(path): path for path in reversed(named) if os.path.isdir(path) and known.exists(path)}
    found, deadline = [], time.monotonic() + SECONDS
    for real, path in paths.items():
        on_top = {os.path.realpath(each["path"]): each for base, each in venvs if os.path.realpath(base) == real}
        size = count([Path(real), versions.store(Path(path))], deadline) if with_sizes else None
        found.append(_environment(path, size, on_top.values()))
    identity = read_text(Path("/etc/machine-id")).strip()
    machine = identity and hashlib.sha256(f"gfxlab.rocm {identity}".encode()).hexdigest()[:12]
    return Census(environments=sorted(found, key=lambda each: each["path"]), unread=unread, machine=machine)


def count(roots: Sequence[Path], deadline: float = float("inf")) -> int | None:
    """Return the bytes in these folders, or None at the deadline. A file with several names counts once."""
    queue, seen, sizes = list(map(str, roots)), set(), {}
    while queue:
        if time.monotonic() > deadline:
            return None
        if (folder := queue.pop()) in seen:
            continue
        seen.add(folder)
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    queue.append(entry.path)
                else:
                    sizes[entry.inode()] = entry.stat(follow_symlinks=False).st_size
    return sum(sizes.values())


def _environment(path: str, size: int | None, venvs: Iterable[Venv]) -> Environment:
    prefix = Path(path)
    changed = time.gmtime((site_packages(prefix) or prefix).stat().st_mtime)
    return Environment(
        path=_shown(path),
        owner=owner_of(prefix),
        bytes=size,
        torch=versions_in(prefix).get("torch", ""),
        changed=time.strftime("%Y-%m-%d", changed),
        venvs=[{**each, "path": _shown(each["path"])} for each in sorted(venvs, key=lambda each: each["path"])],
    )


def _is_small_file(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.is_file() and path.stat().st_size <= _LARGEST
    return False


def _shown(name: str) -> str:
    """Return a user's path in valid UTF-8, which Ansible demands of a result."""
    return name.encode("utf-8", "replace").decode()


def _recorded(home: Home) -> list[str]:
    found = []
    for path in filter(_is_small_file, home.records):
        with contextlib.suppress(UserError, OSError, AttributeError, TypeError):  # a user's file stops no audit
            found += known.in_record(record_file.read(path))
    return found


def _venvs(home: Path, deadline: float) -> Iterator[tuple[str, Venv]]:
    """Yield each venv in a home or noted there, with the path of the environment that it was made from."""
    noted = glob.glob(f"{glob.escape(str(home))}/{_NOTED}/*")
    queue = [(str(home), _DEPTH), *((os.path.realpath(each), 0) for each in noted)]
    while queue and time.monotonic() < deadline:
        folder, depth = queue.pop()
        if _is_small_file(config := Path(folder, "pyvenv.cfg")):
            values = dict(line.partition(" = ")[::2] for line in read_text(config).splitlines())
            base = values.get(_MARK) or os.path.dirname(values.get("home", ""))
            link, python = versions.link_of(base), values.get("version") or values.get("version_info", "")
            series, version = ".".join(python.split(".")[:2]), None if link == base else base
            yield link, Venv(path=folder, owner=owner_of(Path(folder)), python=series, version=version)
        elif depth and not os.path.isdir(f"{folder}/conda-meta"):
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                inside = (each for each in entries if each.name not in _NOT_SEARCHED)
                queue += [(each.path, depth - 1) for each in inside if each.is_dir(follow_symlinks=False)]
