"""Make another version of an environment the current one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .._errors import UserError
from . import removal, versions
from .contents import site_packages


def ensure_current(link: Path, version: str, *, replace: bool, check_mode: bool) -> dict[str, Any]:
    """``version`` is a number, or "previous"."""
    old, store = versions.current(link), versions.store(link)
    is_rollback = version == "previous"
    new = (versions.previous(link) or old) if is_rollback else version
    if old is None and os.path.lexists(link) and not is_rollback:
        raise UserError(f"{link} is not a link to a version, and was left alone. Move it away, or choose another path.")
    if not replace and old in versions.numbers(link):
        new = old
    result: dict[str, Any] = {"changed": new != old, "version": new, "left_behind": [], "kept": []}
    result["diff"] = {"before": f"{link} -> {old}\n", "after": f"{link} -> {new}\n"}
    if new is None or new == old or check_mode:
        return result
    if site_packages(store / new) is None:
        raise UserError(f"{store / new} has no Python, so {link} was not switched to it. Run setup.")

    if old and not is_rollback:
        _point(store / "previous", old)
    _point(link, f"{store.name}/{new}")
    if is_rollback:  # so that a second rollback does not come forward again
        (store / "previous").unlink()
        return result
    theirs = removal.added_packages(store / old) if old else set()
    result["left_behind"] = sorted(theirs - removal.added_packages(store / new))
    older = [store / name for name in versions.numbers(link) if replace and name not in (old, new)]
    result["kept"] = [reason for prefix in older if (reason := _prune(prefix))]
    return result


def _point(link: Path, target: str) -> None:
    draft = link.with_name(f"{link.name}.new-link")
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    os.replace(draft, link)


def _prune(prefix: Path) -> str | None:
    if removal.is_in_use(prefix):
        return f"{prefix}, which is in use"
    if added := removal.added_packages(prefix):
        return f"{prefix}, which has your {', '.join(sorted(added))}"
    return f"your files in {prefix}" if removal.remove_environment(prefix, check_mode=False) else None
