"""Undo the records of all users, each as its owner."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from .._base.errors import UserError
from .._base.owned import rule
from .._base.users import run_as
from .._formats import saved_file
from .._observe.homes import Home

Result = dict[str, Any]


def undo_everyone(homes: Sequence[Home], undo_user: Callable[[], Result], *, check_mode: bool) -> Result:
    """Call ``undo_user`` as each user who may have a record. One who is refused stops none of the others."""
    if os.geteuid() != 0:
        raise UserError("Only root can uninstall for all users. Set become: true on this task.")

    def with_notices() -> Result:
        rule.notices.clear()
        result = undo_user()
        for file in (each for each in saved_file.every() if each.env in result.get("environments", ())):
            if file.is_edited:
                result["kept"].append(f"the saved settings {file.path}, which were edited")
            else:
                result["undone"].append(f"the saved settings {file.path}")
            if not check_mode:
                saved_file.remove(file)
        return {**result, "warnings": list(rule.notices)}

    total: Result = {name: [] for name in ("undone", "kept", "warnings", "environments", "whole_for", "refused")}
    changed = False
    # A home on a network disk may be closed to root as well.
    for home in (home for home in homes if home.records or (home.is_closed and home.has_account)):
        if not home.has_account:
            total["kept"].append(f"what setup has made in {home.path}, since its owner has no account any more")
            continue
        try:
            result = run_as(home.owner, with_notices)
        except UserError as error:
            total["refused"].append(f"Nothing was removed for {home.owner}: {error}")
            continue
        changed |= result["changed"]
        for name in total.keys() & result.keys():
            total[name] += result[name]
    rule.notices.clear()
    return {
        **total,
        "changed": changed,
        "diff": {"before": "".join(f"{each}\n" for each in total["undone"]), "after": ""},
    }
