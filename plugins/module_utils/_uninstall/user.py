"""Undo a user's record, or one environment in it."""

from __future__ import annotations

import os
import pwd
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.errors import UserError
from .._base.host import Host
from .._base.owned import receipts, rule
from .._base.workspace import USER_CACHE
from .._env import application, installer, removal, unfinished
from .._env.kit import Kit
from .._env.variables import Variables
from .._formats import record_file
from .._formats.record_file import Record
from .._observe.detect.images import is_absent
from .._observe.env import known, versions
from .._observe.env.contents import (
    INCOMPLETE_MARK,
    is_made_by_another,
    is_unfinished,
    mark_of,
    read_text,
    site_packages,
    windows_python,
)
from .._observe.env.listing import REQUESTED
from . import choice, undo
from .undo import Undo
from .windows import undo_windows

_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".config/fish/config.fish")
_SECONDS = 600


def undo_user(
    path: str | None = None, name: str | None = None, *, with_packages: bool = False, check_mode: bool
) -> dict[str, Any]:
    """Undo all that setup did for this user. With a ``path`` or a ``name``, undo only that environment."""
    location, is_one = record_file.location(system=False), bool(path or name)
    record, kept = record_file.of_user(), location.with_name(record_file.KEPT)
    run = Undo(choice.one_environment(record, path, name) if is_one else record, check_mode)
    if not (location.exists() or kept.exists()):
        return undo.nothing()
    environments = {Path(each): entry for each, entry in run.record["environments"].items()}
    if used := [str(prefix) for prefix in environments if prefix.is_dir() and removal.is_in_use(prefix)]:
        raise UserError(f"A program is running in {', '.join(used)}, so nothing was removed. Stop it, and run again.")

    undo_windows(run, environments)
    gone = [prefix for prefix, entry in environments.items() if _environment(run, prefix, entry, with_packages)]
    for link in [] if check_mode else map(Path, run.record["links"]):
        # A link stays while it leads to files of the user's.
        rule.remove(link, lambda dead: bool(versions.current(dead)) and not dead.exists())
        rule.remove(versions.store(link) / "previous", lambda dead: dead.is_symlink() and not dead.exists())
    for link, target in run.record["shortcuts"].items():
        _shortcut(run, Path(link), target)
    run.restore_files()  # before conda, which stays if a start-up file names it
    for prefix in map(Path, run.record["condas"]):
        undo_conda(run, prefix, gone)
    for engine, image in run.record["images"]:
        _image(run, engine, image)
    holders = (unfinished.holder_of(Path(each)) for each in (*environments, *run.record["condas"]))
    run.kept += [f"{holder}, with files from an attempt that did not finish" for holder in holders if holder.exists()]
    was_recorded = location.exists()
    ours = (prefix for prefix, entry in environments.items() if entry["made"] and not is_made_by_another(prefix))
    if not check_mode:
        _list_kept(kept, run.record, [str(prefix) for prefix in ours if prefix not in gone])
    if str(Path.home() / ".conda") in run.record["folders"] and not (check_mode or is_one):
        rule.remove(Path.home() / ".conda/environments.txt", rule.is_blank)
    result = run.finish_part(location) if is_one else run.finish(location, Path.home() / USER_CACHE)
    result["environments"] = list(dict.fromkeys(known.in_record(run.record)))
    result["whole_for"] = [] if is_one else [pwd.getpwuid(os.geteuid()).pw_name]
    return {**result, "changed": was_recorded or bool(run.undone)}


def _list_kept(path: Path, undone: Record, prefixes: list[str]) -> None:
    """Note the environments that stay for the user's packages, so that status lists them and uninstall finds them."""
    staying = {key: undone[key] for key in ("condas", "condas_with_receipts", "folders") if prefixes}
    staying["environments"] = {prefix: undone["environments"][prefix] for prefix in prefixes}
    staying["links"] = [link for link in undone["links"] if link in map(versions.link_of, prefixes)]
    with record_file.editing(path) as record:
        record_file.take_out(record, {key: undone[key] for key in ("environments", "links")})
        record_file.put_in(record, staying)
    if not record["environments"]:
        with record_file.editing(path.with_name("record.json")) as main:  # the conda and the folders go with that
            record_file.put_in(main, {key: record[key] for key in ("condas", "condas_with_receipts", "folders")})
        rule.remove(path, Path.is_file)


def _environment(run: Undo, prefix: Path, entry: Mapping[str, Any], with_packages: bool) -> bool:
    """Remove an environment, and return whether it is gone. One with the user's packages loses only what we added."""
    goes_anyway = with_packages and not is_made_by_another(prefix)
    reason = removal.why_it_stays(prefix) if entry["made"] and not goes_anyway else None
    if entry["made"] and not reason:
        was_there = prefix.is_dir()
        left = removal.remove_environment(prefix, keep_folder=entry.get("had_folder", False), check_mode=run.check_mode)
        run.undone += [f"the environment {prefix}"] if was_there else []
        run.kept += [f"your files in {prefix}: {rule.named(left, prefix)}"] if left else []
        return True
    # In an environment that the user has made in place of ours, even a ROCm build may be theirs.
    is_replaced = entry["made"] and is_made_by_another(prefix) and not (prefix / receipts.OWN_FOLDER).exists()
    names = [] if is_replaced else removal.our_wheels(prefix, entry["before"])
    if names:
        run.undone.append(f"{len(names)} wheels in {prefix}")
        if edited := removal.remove_wheels(prefix, names, check_mode=run.check_mode):
            run.kept.append(f"files of those wheels that you have edited, in {prefix}: {rule.named(edited, prefix)}")
    if site_packages(prefix) and not run.check_mode:
        # In one that we have made, the packages that we added stay ours: they are no reason to keep it next time.
        still_ours = set(read_text(prefix / REQUESTED).split()) - set(names) if reason and not is_replaced else ()
        removal.forget_requested(prefix)
        removal.add_lines(prefix, REQUESTED, still_ours)
    if site_packages(prefix) and _remove_scripts(prefix, check_mode=run.check_mode):
        run.undone.append(f"our activation scripts in {prefix}")
    if reason:
        run.kept.append(f"the environment {prefix}, {reason}")
    elif "torch" in names and "torch" in entry["before"]:
        run.kept.append(f"{prefix}, now without a torch: before setup it had {entry['before']['torch']}")
    if not run.check_mode:
        for mark in (mark_of(prefix), prefix / f"pip{INCOMPLETE_MARK}"):
            rule.remove(mark, rule.is_blank)
    return False


def _shortcut(run: Undo, link: Path, target: str) -> None:
    if rule.holds(link, lambda path: str(path.readlink()) == target):
        run.undone.append(str(link))
        rule.remove(link, lambda _path: not run.check_mode)


def _remove_scripts(prefix: Path, *, check_mode: bool) -> bool:
    results = [
        Variables(prefix, {}, "").ensure(check_mode=check_mode),
        Kit(prefix, guard=False).ensure(check_mode=check_mode),
    ]
    for compiled in [] if check_mode else (site_packages(prefix) or prefix).glob("__pycache__/_gfxlab_rocm_*"):
        rule.remove(compiled, rule.is_bytecode)
    return application.remove(prefix, None, check_mode=check_mode) or any(result["changed"] for result in results)


def undo_conda(run: Undo, prefix: Path, gone: list[Path]) -> None:
    """Remove the conda that we installed. If the user has started to use it, keep all of it, as a part is useless."""
    found = installer.survey(prefix)
    theirs = [path for path in found.others if path not in gone]
    if is_unfinished(prefix) or not prefix.is_dir():
        run.kept += [f"files in {prefix} that may be yours: {rule.named(theirs, prefix)}"] if theirs else []
    elif reason := _why_conda_stays(run, prefix, gone, theirs):
        run.kept.append(f"{prefix}, because {reason}")
        found = rule.Survey()
    run.undone += [str(prefix)] if found.ours else []
    if not run.check_mode:
        if found.ours:
            removal.forget(prefix)
        found.delete()
        rule.remove(mark_of(prefix), rule.is_blank)


def _why_conda_stays(run: Undo, prefix: Path, gone: list[Path], theirs: list[Path]) -> str | None:
    host = Host()
    listed = map(Path, filter(str.strip, host.read(f"{Path.home()}/.conda/environments.txt").splitlines()))
    others = [each for each in listed if each not in (prefix, *gone) and each.is_dir() and not windows_python(prefix)]
    lacks_receipts = str(prefix) in run.record["condas_with_receipts"] and not (prefix / receipts.RECEIPTS).exists()
    reasons = {
        "it was not installed by setup": mark_of(prefix).exists() or lacks_receipts,
        "other environments may need it": others,
        "you have installed into it": host.read(f"{prefix}/conda-meta/history").count("==> ") > 1,
        "your shell's start-up files use it": any(
            str(prefix) in host.read(f"{Path.home()}/{name}") for name in _START_UP
        ),
        f"it contains your files: {rule.named(theirs, prefix)}": theirs,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _image(run: Undo, engine: str, name: str) -> None:
    if is_absent(engine, name):
        return
    if run.check_mode or processes.run([engine, "image", "rm", "--", name], timeout=_SECONDS).ok:
        run.undone.append(f"the image {name}")
    else:
        run.kept.append(f"the image {name}, which a container needs")
