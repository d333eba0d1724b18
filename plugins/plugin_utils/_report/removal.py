"""The summary of an uninstall: what is gone, what stays, and whose venvs stop working."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils._base.findings import some
from .._request.wording import command


def rows(results: Mapping[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Yield each label with its texts. The census in ``found`` is from before, so check mode says the same."""
    undone, kept, gone, whole_for = (
        [each for part in results["parts"] for each in part.get(name, [])]
        for name in ("undone", "kept", "environments", "whole_for")
    )
    census, staying, user = results["found"]["census"], results["found"]["staying"], results["user"]
    others = [each for each in census["environments"] if each["path"] not in gone]
    of_users = [text for name, texts in staying["users"].items() if name not in whole_for for text in texts]
    of_system = [] if any(part.get("is_whole") for part in results["parts"]) else staying["system"]
    of_system = [text for text in of_system if text not in undone]
    stays = [*(f"the environment {each['path']} of {each['owner']}" for each in others), *of_users, *of_system]
    venvs = [(venv, each["path"]) for each in census["environments"] if each["path"] in gone for venv in each["venvs"]]
    yield "To undo" if results["dry_run"] else "Undone", undone
    yield "Kept", kept
    yield "Stays", [*stays, *(f"{path}, if it holds files" for path in results["folders"])]
    breaks = [f"{venv['path']} of {venv['owner']}, which is built on {path}" for venv, path in venvs]
    yield "Would break" if results["dry_run"] else "Broken", breaks
    if (unread := [name for name in census["unread"] if name != "root"]) and gone:
        yield "Not seen", [f"what {some(unread)} have in their homes; --become shows it"]
    everything = "--all-users" if command() else "-e rocm_uninstall_all_users=true"
    own = "uninstall --all" if command() else "uninstall without rocm_env_name and rocm_env_path"
    with_packages = "--with-packages" if command() else "-e rocm_uninstall_packages=true"
    has_others = any(name not in (user, *whole_for) for name in staying["users"])
    is_for_all = any("refused" in part for part in results["parts"])
    steps = {
        f"To remove it with your packages, run the same command with {with_packages}": any(
            re.match("the environment .*, for your ", text) for text in kept
        ),
        f"To remove what stays too, run uninstall with {everything}": has_others and not is_for_all,
        f"To remove what stays too, run {own}": stays and not (has_others or whole_for or is_for_all),
    }
    yield "Next", [text for text, holds in steps.items() if holds]
