"""Delete from the wheel cache what no environment uses, or everything. Environments keep their links to the files."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..._base.owned import rule
from ..._base.owned.rule import Proven
from ..._base.progress import amount
from ..._base.workspace import workspace
from ..._formats import cache
from ..._formats.pins import same_version
from ..._observe import cache as observed
from ..._observe.env.contents import installed
from . import unpacked
from .links import Link, release_of
from .store import PAGE, Store
from .uv_program import FOLDER as PROGRAMS

_OF_UV = re.compile(r"[a-z-]+-v[0-9]+|\.lock|\.gitignore|\.tmp\w+|CACHEDIR\.TAG|uv-[0-9.]+(\.\w+\.tmp)?")
_OF_DOWNLOADS = re.compile(rf"[0-9a-f]{{{cache.SHORT}}}/({PAGE}|.+\.(whl|tar\.gz|zip)\.part(\.map)?)")


def prune(*, everything: bool, check_mode: bool) -> dict[str, Any]:
    folder, before = Path.home() / cache.FOLDER, observed.size(Path.home())
    removed: list[str] = []
    freed, kept, is_noted = 0, [], bool(cache.read(folder)["files"])
    if folder.is_dir():
        with contextlib.nullcontext() if check_mode else workspace():
            store = Store()
            files, archives = _unused(store, everything=everything)
            begun = sorted(map(str, folder.glob("*/*.part")))
            removed = [Path(each).name for each in (*files, *begun)]
            freed = sum(_own_bytes(folder / each) for each in (*files, *archives, *begun))
            if everything or not set(store.notes["files"]) - set(files):
                kept = clear(check_mode=check_mode)
            elif not check_mode:
                _remove(store, files, archives)
    verb = "Pruning would free" if check_mode else "Pruning has freed"
    lines = [
        f"The wheel cache in {folder} {'has' if check_mode else 'had'} {before}."
        if before
        else "The wheel cache is empty."
    ]
    if removed or freed:
        lines += [f"{verb} {amount(freed)}, in {len(removed)} download{'s' * (len(removed) != 1)}."]
    elif before and not (everything or kept):
        lines += ["Environments use all of it. To remove it anyway, add -e rocm_prune_all=true. They keep working."]
    lines += [f"Kept, since they may be yours: {rule.named(kept, folder)}."] if kept else []
    if kept and not is_noted:
        lines += [f"The cache's notes do not show that we downloaded them. If none is yours, delete {folder}."]
    diff = {"before": "".join(f"{name}\n" for name in sorted(removed)), "after": ""}
    return {"changed": bool(removed or freed), "freed_bytes": freed, "removed": removed, "lines": lines, "diff": diff}


def clear(*, check_mode: bool) -> list[Path]:
    """Delete all that is ours in the cache. Return the other paths, which stay."""
    store = Store()
    of_uv = [path for name in (unpacked.FOLDER, PROGRAMS) for path in store.folder.glob(f"{name}/*")]
    ours = [path for path in of_uv if _OF_UV.fullmatch(path.name)]
    proven = [*_proven(store, store.notes["files"]), *((path, Path.is_file) for path in ours)]
    found = rule.survey(store.folder, [*proven, (store.folder / cache.NOTES, Path.is_file)])
    others = [path for path in found.others if path not in ours and not (path.is_dir() and not os.listdir(path))]
    if not check_mode:
        for path in ours:
            rule.remove_scratch(path)
        found.delete()
        rule.remove_if_empty([*store.folder.glob("*"), store.folder])
    return others


def _unused(store: Store, *, everything: bool) -> tuple[list[str], list[str]]:
    prefixes = [] if everything else map(Path, store.notes["environments"])
    used = [release_of(name, each.version) for prefix in prefixes for name, each in installed(prefix).items()]

    def is_used(name: str, version: str) -> bool:
        return any(name == own and same_version(version, its) for own, its in used)

    files = {path: Link.to(path).release for path in store.notes["files"]}
    used += [files[path] for path, each in store.notes["files"].items() if used and each["for_tools"]]
    archives = {path: release_of(each["name"], each["version"]) for path, each in store.notes["unpacked"].items()}
    return [path for path in files if not is_used(*files[path])], [p for p in archives if not is_used(*archives[p])]


def _remove(store: Store, files: list[str], archives: list[str]) -> None:
    for path, proof in _proven(store, files):
        rule.remove(path, proof)
    for name in archives:
        unpacked.drop(store, name)
    store.notes["files"] = {path: each for path, each in store.notes["files"].items() if path not in files}
    store.notes["environments"] = list(filter(os.path.isdir, store.notes["environments"]))
    store.notes["conda"] = {}  # so that the next environment gets the newest Python
    store.save()


def _proven(store: Store, files: Iterable[str]) -> Iterator[Proven]:
    yield from ((store.folder / name, store.proof) for name in files)
    paths = store.folder.glob("*/*")
    yield from ((path, Path.is_file) for path in paths if _OF_DOWNLOADS.fullmatch(f"{path.parent.name}/{path.name}"))


def _own_bytes(path: Path) -> int:
    """Return the bytes that deleting the path would free. Files that an environment links to do not count."""
    paths = [path, *(Path(inner, name) for inner, _folders, names in os.walk(path) for name in names)]
    statuses = (each.lstat() for each in paths if each.is_file())
    return sum(min(status.st_size, status.st_blocks * 512) for status in statuses if status.st_nlink == 1)
