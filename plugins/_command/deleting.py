"""The commands that delete. On a terminal, each first shows what would go, and asks."""

from __future__ import annotations

from pathlib import Path

import click

from ..module_utils._base.progress import amount
from ..module_utils._env import rollback as undoing
from ..module_utils._observe import cache
from ..module_utils._observe.env import known
from ..plugin_utils._request import environments, wording
from ..plugin_utils._request.values import BOOLEAN
from . import playbook, servers, serving, sizes, translate
from .given import Given
from .names import tell
from .terminal import confirm, is_interactive, row, say


def _must_ask(given: Given, *, yes: bool) -> bool:
    return is_interactive() and not (yes or given.is_dry or given.has_inventory)


def _declined() -> int:
    say("Nothing was changed.")
    return 1


def rollback(*, name: str | None, yes: bool) -> int:
    given, choice = translate.choose("rollback", translate.begin("rollback", {}), name)
    if choice and _must_ask(given, yes=yes):
        found = undoing.ensure(Path(choice.path), "undone", "", with_build=False, check_mode=True)
        for number, line in enumerate(found["lines"] if found["goes_back"] else ()):
            say(row("" if number else "Would", line.removeprefix(f"{choice.path}: ")))
        if found["goes_back"] and not confirm("Go back?", default=False):
            return _declined()
    return translate.run("rollback", given, choice, yes=yes)


def prune(*, name: str | None, yes: bool) -> int:
    given = translate.choose("prune", translate.begin("prune", {}), name)[0]
    if not _must_ask(given, yes=yes):
        return playbook.run("prune", given)
    return playbook.run("prune", given, agree=lambda: confirm("Remove that?", default=False) or not _declined())


def uninstall(*, name: str | None, yes: bool, is_all: bool, all_users: bool, with_packages: bool) -> int:
    own = {"rocm_uninstall_packages": with_packages or None, "rocm_uninstall_all_users": all_users or None}
    given = translate.begin("uninstall", own)
    is_all = is_all or BOOLEAN.read(given.settings.get("rocm_uninstall_all_users") or False)
    if is_all and name:
        raise click.UsageError(f"Give either {'--all-users' if all_users else '--all'} or --name.")
    among = {} if given.has_inventory else environments.by_name()
    is_named = bool(name or {"rocm_env_name", "rocm_env_path", "rocm_windows_env_path"} & given.variables.keys())
    if (
        wording.command() != "./run"
        and not (is_named or is_all or given.has_inventory)
        and given.settings.keys() & {"rocm_framework", "rocm_env_type"}
    ):
        raise click.UsageError("Those settings do not choose what to remove. Give --name or --all.")
    given, choice = translate.choose("uninstall", given, name) if is_named else (given, None)
    if not (is_named or is_all or given.settings.keys() & {"rocm_user", "rocm_envs", "rocm_env_shared"}):
        found = environments.unnamed(among)
        # With the last environment, all else goes too. ./run is documented to take all without a name.
        if len(among) > 1 and (wording.command() != "./run" or (found and found.reason == "activated")):
            choice = tell(environments.require(None, among))
        elif len(among) == 1 and found:
            tell(found)
    paths = [choice.path] if choice else [] if is_named or "rocm_user" in given.settings else list(among.values())
    given = translate.for_choice(given, choice, is_whole=True)
    if given.is_dry or given.has_inventory:
        return playbook.run("uninstall", given)

    def agree() -> bool:
        for path in paths:
            say(row("Size", f"{amount(sizes.of(path))} in {path}"))
        if not (choice or is_named) and (size := cache.size(Path.home())):
            say(row("Size", f"{amount(size.downloads)} of downloads in the cache"))
        return confirm("Remove all of that?", default=False) or not _declined()

    with serving.resting(paths, yes=yes, others_too=False):
        status = playbook.run("uninstall", given, agree=agree if _must_ask(given, yes=yes) else None)
    for path in (path for path in paths if not known.exists(path)):
        servers.forget(path)
    sizes.forget()
    return status
