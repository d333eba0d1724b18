"""Undo a user's record: environments, conda, images and files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import _files, _process
from .._detect.host import Host
from .._env import hooks, removal, versions
from .._env.activation import ensure_variables
from .._env.contents import INCOMPLETE_MARK, site_packages, windows_python
from .._env.kit import ensure_kit
from .._errors import UserError
from .._image import is_absent
from .._workspace import USER_CACHE
from . import file, undo
from .undo import Undo
from .undo_windows import undo_windows

_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".config/fish/config.fish")
_SHOWN, _SECONDS = 5, 600


def undo_user(*, check_mode: bool) -> dict[str, Any]:
    path = file.location(system=False)
    if not path.exists():
        return undo.nothing()
    run = undo.begin(path, check_mode=check_mode)
    environments = {Path(name): entry for name, entry in run.record["environments"].items() if os.path.isdir(name)}
    if used := [str(prefix) for prefix in environments if removal.is_in_use(prefix)]:
        raise UserError(f"A program is running in {', '.join(used)}, so nothing was removed. End it, and run again.")

    undo_windows(run, environments)
    for name in () if check_mode else set(run.record["environments"]) - set(map(str, environments)):
        Path(f"{name}{INCOMPLETE_MARK}").unlink(missing_ok=True)  # of one that never came to be
    gone = [prefix for prefix, entry in environments.items() if _environment(run, prefix, entry)]
    for link in map(Path, run.record["links"]):
        _link(run, link, gone)
    run.restore_files()  # before conda, which stays if a start-up file names it
    for prefix in map(Path, run.record["condas"]):
        _conda(run, prefix, gone)
    for engine, name in run.record["images"]:
        _image(run, engine, name)
    listing = Path.home() / ".conda/environments.txt"
    if str(listing.parent) in run.record["folders"] and not check_mode and not _environments_listed():
        listing.unlink(missing_ok=True)
    return run.finish(path, Path.home() / USER_CACHE)


def _environment(run: Undo, prefix: Path, entry: Mapping[str, Any]) -> bool:
    """Whether it is gone. One that holds the user's packages loses only our wheels."""
    added = (
        removal.added_packages(prefix) if entry["made"] and not os.path.exists(f"{prefix}{INCOMPLETE_MARK}") else set()
    )
    if entry["made"] and not added:
        run.undone.append(f"the environment {prefix}")
        if left := removal.remove_environment(prefix, check_mode=run.check_mode):
            shown = ", ".join(str(path.relative_to(prefix)) for path in left[:_SHOWN])
            run.kept.append(f"{len(left)} file(s) in {prefix} that no package owns: {shown}")
        return True
    if names := removal.our_wheels(prefix, entry["before"]):
        run.undone.append(f"{len(names)} wheels in {prefix}")
        if not run.check_mode:
            removal.remove_wheels(prefix, names)
    if site_packages(prefix) and _remove_scripts(prefix, check_mode=run.check_mode):
        run.undone.append(f"our activation scripts in {prefix}")
    if added:
        run.kept.append(f"the environment {prefix}, for your {', '.join(sorted(added)[:_SHOWN])}")
    elif "torch" in names and "torch" in entry["before"]:
        run.kept.append(f"{prefix}, now without a torch: before setup it had {entry['before']['torch']}")
    return False


def _remove_scripts(prefix: Path, *, check_mode: bool) -> bool:
    if not check_mode:
        removal.forget_requested(prefix)
    if windows_python(prefix):
        return bool(_files.ensure_texts(hooks.files(prefix, "variables"), check_mode=check_mode)["changed"])
    variables = ensure_variables(prefix, {}, "", check_mode=check_mode)
    kit = ensure_kit(prefix, guarded=False, constraints=(), check=None, check_mode=check_mode)
    for compiled in [] if check_mode else prefix.glob("lib/*/site-packages/__pycache__/_gfxlab_rocm_*"):
        compiled.unlink()
    return bool(variables["changed"] or kit["changed"])


def _link(run: Undo, link: Path, gone: list[Path]) -> None:
    for each in (link, versions.store(link) / "previous"):
        is_dead = not each.exists() or Path(os.path.realpath(each)) in gone
        if each.is_symlink() and is_dead and not run.check_mode:
            each.unlink()


def _conda(run: Undo, prefix: Path, gone: list[Path]) -> None:
    """Once the user has taken it up, it is theirs."""
    if not prefix.is_dir():
        return
    host = Host()
    others = [name for name in _environments_listed() if Path(name) not in (prefix, *gone) and os.path.isdir(name)]
    reasons = {
        "other environments may need it": (others and not windows_python(prefix)) or host.glob(str(prefix), "envs/*"),
        "you have installed into it": host.read(f"{prefix}/conda-meta/history").count("==> ") > 1,
        "your shell starts it": any(str(prefix) in host.read(f"{Path.home()}/{name}") for name in _START_UP),
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), None):
        run.kept.append(f"{prefix}, because {reason}")
        return
    run.undone.append(str(prefix))
    if not run.check_mode:
        removal.forget(prefix)
        shutil.rmtree(prefix)
        Path(f"{prefix}{INCOMPLETE_MARK}").unlink(missing_ok=True)


def _image(run: Undo, engine: str, name: str) -> None:
    if is_absent(engine, name):
        return
    if run.check_mode or _process.run([engine, "image", "rm", "--", name], timeout=_SECONDS).ok:
        run.undone.append(f"the image {name}")
    else:
        run.kept.append(f"the image {name}, which a container needs")


def _environments_listed() -> list[str]:
    return [line for line in Host().read(f"{Path.home()}/.conda/environments.txt").splitlines() if line.strip()]
