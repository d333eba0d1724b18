"""The files that pip, conda and venv have put into a folder, by their own lists and templates."""

from __future__ import annotations

import base64
import contextlib
import csv
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .._base import interop
from .._base.host import Host
from .._base.owned import rule
from .._base.owned.proofs import as_listed, is_start_of
from .._base.owned.rule import Proof, Proven
from .._observe.env.contents import Distribution, python_version, read_text
from .activation import without_hooks

_CACHED = re.compile(r"urls(\.txt)?|[\w.-]+-[\w.+!]+-[\w.+]+\.(conda|tar\.bz2)(\.partial)?")
_VENV_SETTINGS = re.compile(
    r"((home|version|executable|command|prompt) = .*\n|include-system-site-packages = false\n)+"
)
_VENV_IGNORE = re.compile(r"# Created by venv; .*\n\*\n")


def of_pip(distributions: Iterable[Distribution]) -> Iterator[Proven]:
    for record in filter(Path.is_file, (each.folder / "RECORD" for each in distributions)):
        listed_at = record.stat().st_mtime
        for name, checksum, *_rest in ([*row, ""] for row in csv.reader(read_text(record).splitlines()) if row):
            known = re.fullmatch(r"sha256=([\w-]{43})", checksum, re.ASCII)
            sha256 = base64.urlsafe_b64decode(f"{known[1]}=").hex() if known else None
            yield Path(os.path.normpath(record.parent.parent / name)), as_listed(listed_at, sha256)


def of_conda(prefix: Path) -> Iterator[Proven]:
    """Yield each path that conda installed, with its proof. conda-meta/pinned and conda-meta/state are the user's."""
    for path in prefix.glob("conda-meta/*-*-*.json"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            record, listed_at = json.loads(path.read_bytes()), path.stat().st_mtime
            entries = (
                each for each in record.get("paths_data", {}).get("paths", ()) if each.get("path_type") == "hardlink"
            )
            sums = {each["_path"]: each.get("sha256_in_prefix") for each in entries}
            yield from ((prefix / name, as_listed(listed_at, sums.get(name))) for name in record["files"])
            yield path, Path.is_file
    yield from ((prefix / "conda-meta" / name, Path.is_file) for name in ("history", "created_at"))
    yield prefix / ".messages.txt", rule.is_blank  # micromamba leaves it after a package's post-link script


def of_package_cache(pkgs: Path) -> Iterator[Proven]:
    """Yield each path in conda's package cache with its proof. conda puts packages at the top, mamba by channel."""
    yield from ((path, Path.is_file) for path in pkgs.glob("cache/**/*"))
    for name, inner, files in os.walk(pkgs):
        folder = Path(name)
        if (folder / "info/paths.json").is_file():
            inner.clear()
            yield from _of_unpacked(folder)
        else:
            yield from ((folder / each, Path.is_file) for each in files if _CACHED.fullmatch(each))
            yield from ((folder / each, rule.is_blank) for each in files if each.endswith(".lock"))


def _of_unpacked(folder: Path) -> Iterator[Proven]:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        names = [each["_path"] for each in json.loads((folder / "info/paths.json").read_bytes())["paths"]]
        proof = as_listed((folder / "info/repodata_record.json").stat().st_mtime)
        yield from ((path, proof) for path in (*folder.glob("info/**/*"), *(folder / name for name in names)))


def of_venv(prefix: Path) -> Iterator[Proven]:
    """Yield each path that venv made, with its proof. venv keeps no list, so compare its scripts with its templates."""
    settings = read_text(prefix / "pyvenv.cfg")
    if not (home := re.search("^home = (.*)", settings, re.MULTILINE)):
        return
    version = python_version(prefix)
    yield prefix / "pyvenv.cfg", _matches(_VENV_SETTINGS)
    yield prefix / ".gitignore", _matches(_VENV_IGNORE)
    links = ("lib64", "bin/python", "bin/python3", f"bin/python{version}", "bin/\N{MATHEMATICAL ITALIC SMALL PI}thon")
    yield from ((prefix / name, Path.is_symlink) for name in links)
    yield from (
        (prefix / folder / "-", rule.is_blank) for folder in ("include", "Include", "lib", "Lib")
    )  # may be empty
    if on_windows := interop.linux_path(home[1], interop.drives(Host())):
        scripts, templates = prefix / "Scripts", list(Path(on_windows).glob("Lib/venv/scripts/*/*"))
        programs = [each for each in (*templates, *Path(on_windows).glob("*.exe")) if each.suffix == ".exe"]
        yield from ((scripts / name, is_start_of(each)) for name in ("python.exe", "pythonw.exe") for each in programs)
    else:
        scripts, templates = prefix / "bin", list(Path(home[1]).parent.glob(f"lib*/python{version}/venv/scripts/*/*"))
    yield from ((scripts / each.name, _is_made_from(each)) for each in templates if "activate" in each.name.lower())


def _matches(pattern: re.Pattern[str]) -> Proof:
    return lambda path: bool(pattern.fullmatch(read_text(path)))


def _is_made_from(template: Path) -> Proof:
    def proof(path: Path) -> bool:
        parts = re.split(r"__VENV_[A-Z_]+?__", read_text(template).rstrip("\n"))
        return bool(re.fullmatch(".*".join(map(re.escape, parts)), without_hooks(read_text(path)).rstrip("\n")))

    return proof
