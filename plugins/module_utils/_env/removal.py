"""Take an environment, or only our wheels, out again, by the rule in _base/owned/rule.py."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from .._base import fileio
from .._base.host import Host
from .._base.owned import receipts, rule
from .._base.owned.receipts import Receipts
from .._base.owned.rule import Proven, Survey
from .._base.workspace import USER_CACHE
from .._formats import last_validation
from .._observe.detect import jobs
from .._observe.env.contents import (
    INCOMPLETE_MARK,
    Distribution,
    conda_files,
    conda_packages,
    installed,
    is_made_by_another,
    is_unfinished,
    mark_of,
    read_text,
    site_packages,
)
from .._observe.env.listing import ACCEPTED_LINES, BASE, CONDA_SPECS, REQUESTED, asked_of_conda, name_in
from .._probe.speed.kept import FILE as SPEEDS
from . import fixups, history, proven, unfinished

_FAMILY = re.compile(r"torch(vision|audio)?$|(pytorch-)?triton(-rocm)?$|amd-torch|rocm($|-sdk|-bootstrap)")


def is_in_use(prefix: Path) -> bool:
    return any("env" in job["uses"] for job in jobs.observe(Host(), [str(prefix)]))


def added_packages(prefix: Path) -> set[str]:
    """Return the packages that somebody else installed into an environment of ours, without their dependencies."""
    asked = asked_of_conda(prefix) & conda_packages(prefix).keys()
    known, from_conda = installed(prefix), conda_files(prefix)
    requested = set(read_text(prefix / REQUESTED).split())
    ours = _closure(known, filter(_FAMILY.match, known)) | requested
    theirs = {name for name, each in known.items() if name not in ours and each.folder / "METADATA" not in from_conda}
    needed = {name for each in theirs for name in _needs(known[each])}
    return ((asked | (theirs - needed or theirs)) - BASE - requested) | (_own_builds(known, from_conda) - requested)


def add_lines(prefix: Path, name: str, lines: Iterable[str]) -> None:
    """Add lines to the file REQUESTED or CONDA_SPECS, and keep it sorted and free of duplicates."""
    text = "".join(f"{line}\n" for line in sorted({*read_text(prefix / name).splitlines(), *lines}))
    receipts.ensure_texts(prefix, {prefix / name: text}, check_mode=False)


def drop_requested(prefix: Path, names: Collection[str]) -> None:
    """Stop counting these packages as ours, so that one which the user installs later is theirs."""
    text = "".join(f"{name}\n" for name in read_text(prefix / REQUESTED).split() if name not in names)
    receipts.ensure_texts(prefix, {prefix / REQUESTED: text}, check_mode=False)


def forget_requested(prefix: Path) -> None:
    """Delete our notes on an environment that stays: requested packages, history and validation results."""
    history.forget(prefix)
    for path, proof in _validations(prefix):
        rule.remove(path, proof)
    receipts.ensure_texts(
        prefix, {prefix / name: "" for name in (REQUESTED, CONDA_SPECS, ACCEPTED_LINES)}, check_mode=False
    )


def missing_in(other: Path, prefix: Path) -> set[str]:
    """Return the packages that were added to ``prefix`` and that ``other`` lacks, or has as another build."""
    here, there = _builds(prefix), _builds(other)
    return {name for name in added_packages(prefix) if name not in there or there[name] != here.get(name)}


def why_it_stays(prefix: Path, successor: Path | None = None) -> str | None:
    """Return the reason not to remove an environment that we began."""
    if is_made_by_another(prefix):
        return "which was not made by setup"
    if is_unfinished(prefix):
        return None
    added = missing_in(successor, prefix) if successor else added_packages(prefix)
    return f"for your {', '.join(sorted(added))}" if added else None


def survey(prefix: Path) -> Survey:
    found, own = (
        rule.survey(prefix, unfinished.of_attempt(prefix) if is_unfinished(prefix) else _proven(prefix)),
        Receipts(prefix),
    )
    if any(map(own.has, found.others)):  # the receipts are what shows, next time too, that this file was edited
        found.ours = [path for path in found.ours if path != own.path]
    return found


def remove_environment(prefix: Path, *, check_mode: bool, keep_folder: bool = False) -> list[Path]:
    """Delete our files in the environment. Return the paths that are not ours, which stay where they are."""
    found = survey(prefix)
    found.folders = [folder for folder in found.folders if folder != prefix or not keep_folder]
    if not check_mode:
        forget(prefix)
        found.delete()
        rule.remove(mark_of(prefix), rule.is_blank)
    return found.others


def our_wheels(prefix: Path, before: Mapping[str, str]) -> list[str]:
    """Return the PyTorch and ROCm packages installed since ``before``, and new dependencies that only they need."""
    known = installed(prefix)
    own_builds = _own_builds(known, conda_files(prefix))
    if "torch" not in known or not re.search(r"\+(rocm|cpu)", known["torch"].version) or "torch" in own_builds:
        return []
    family = {name for name in known if _FAMILY.match(name) and known[name].version != before.get(name)} - own_builds
    family |= {"torchcodec"} & known.keys() & set(read_text(prefix / REQUESTED).split()) - set(before)
    brought = _closure(known, family) - set(before) - own_builds - {"pip"}
    others = {name: each for name, each in known.items() if name not in family}
    return sorted(family | (brought - _closure(others, set(others) - brought)))


def remove_wheels(prefix: Path, names: Collection[str], *, check_mode: bool) -> list[Path]:
    """Delete the packages' files, except edited ones and those that another package has too. Return the edited ones."""
    site, known = site_packages(prefix), installed(prefix)
    staying = {path for path, _proof in proven.of_pip(each for name, each in known.items() if name not in names)}
    listed = [pair for pair in proven.of_pip(known[name] for name in names) if pair[0] not in staying]
    listed += fixups.proven_in_wheels(site) if site else []
    found = rule.survey(prefix, listed)
    paths = {path for path, _proof in listed}
    sources = {(path.parent / "__pycache__", path.stem) for path in paths if path.suffix == ".py"}
    ours = [path for path in found.ours if path in paths or (path.parent, path.name.partition(".")[0]) in sources]
    if not check_mode:
        Survey(ours, [], list({folder for path in ours for folder in path.parents if site in folder.parents})).delete()
        fixups.restore_libstdcxx(prefix)
    return [path for path in found.others if path in paths]


def forget(prefix: Path) -> None:
    """Remove the environment from conda's list in ~/.conda/environments.txt."""
    listing = Path.home() / ".conda/environments.txt"
    lines = read_text(listing).splitlines(keepends=True)
    if (kept := [line for line in lines if line.strip() != str(prefix)]) != lines:
        fileio.replace(listing, "".join(kept).encode("utf-8", "surrogateescape"))


def _proven(prefix: Path) -> Iterator[Proven]:
    yield from proven.of_conda(prefix)
    yield from proven.of_pip(installed(prefix).values())
    yield from proven.of_venv(prefix)
    yield from Receipts(prefix).proven()
    yield from fixups.proven(prefix)
    yield from history.own_proven(prefix)
    yield from _validations(prefix)
    yield prefix / f"pip{INCOMPLETE_MARK}", rule.is_blank


def _validations(prefix: Path) -> list[Proven]:
    folder = prefix / last_validation.OF_USERS
    of_users = (folder / "-", *folder.glob("[0-9]*.json"), *folder.glob("[0-9]*.jsonl"))
    return [(path, Path.is_file) for path in (prefix / last_validation.FILE, prefix / SPEEDS, *of_users)]


def _builds(prefix: Path) -> dict[str, str]:
    """Return each package's version. For a package that the user built, append where it came from."""
    known = installed(prefix)
    builds = {**conda_packages(prefix), **{name: each.version for name, each in known.items()}}
    for name in _own_builds(known, conda_files(prefix)):
        builds[name] += read_text(known[name].folder / "direct_url.json")
    return builds


def _own_builds(known: Mapping[str, Distribution], from_conda: set[Path]) -> set[str]:
    """Return the packages installed from the user's own file, folder or repository. No index can supply them again."""

    def is_own(origin: Path) -> bool:
        try:
            source = json.loads(origin.read_bytes())
            is_local = source["url"].startswith("file:") and f"/{USER_CACHE}/" not in source["url"]  # not a bundle's
            return (is_local or "vcs_info" in source) and origin not in from_conda
        except (OSError, ValueError, LookupError, TypeError):
            return False

    return {name for name, each in known.items() if is_own(each.folder / "direct_url.json")}


def _closure(known: Mapping[str, Distribution], names: Iterable[str]) -> set[str]:
    found, queue = set(), list(names)
    while queue:
        if (name := queue.pop()) not in found and name in known:
            found.add(name)
            queue += _needs(known[name])
    return found


def _needs(distribution: Distribution) -> list[str]:
    lines = (line for line in distribution.requirements() if not re.search(r"extra *==", line))
    return list(map(name_in, lines))
