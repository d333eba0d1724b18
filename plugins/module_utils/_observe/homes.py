"""The homes on a host, and which of them hold a record."""

from __future__ import annotations

import contextlib
import os
import pwd
from pathlib import Path
from typing import NamedTuple

from .._formats.record_file import KEPT, USER_RECORD

_PEOPLE = range(1000, 2**32)
_NOBODY = 65534


class Home(NamedTuple):
    path: Path
    owner: str  # a number if the account is gone
    has_account: bool

    @property
    def records(self) -> list[Path]:
        main = self.path / USER_RECORD
        return [path for path in (main, main.with_name(KEPT)) if os.path.isfile(path)]

    @property
    def is_closed(self) -> bool:
        return not os.access(self.path, os.R_OK | os.X_OK)


def every(base: Path = Path("/home")) -> list[Home]:
    """Return the homes of root, of people and of any account with a record.

    A directory often does not list its users, and last term's have no account. So ``base`` is searched too.
    """
    accounts = {Path(each.pw_dir): each for each in reversed([pwd.getpwuid(os.geteuid()), *pwd.getpwall()])}
    homes = {path: Home(path, each.pw_name, True) for path, each in accounts.items() if os.path.isdir(path)}
    others = [path for path in _folders(base) if path not in homes]
    # As in /home/DOMAIN/user.
    others += [path for folder in others if _uid(folder) == 0 for path in _folders(folder) if path not in homes]
    for path in (path for path in others if _uid(path) != 0):
        homes[path] = Home(path, owner := owner_of(path), not owner.isdecimal())
    people = {path for path, each in accounts.items() if each.pw_uid == 0 or each.pw_uid in _PEOPLE}
    people -= {path for path, each in accounts.items() if each.pw_uid == _NOBODY}
    return sorted(home for path, home in homes.items() if path in people or path in others or home.records)


def owner_of(path: Path) -> str:
    try:
        return pwd.getpwuid(_uid(path)).pw_name
    except KeyError:
        return str(_uid(path))


def _uid(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_uid
    return 0


def _folders(parent: Path) -> list[Path]:
    with contextlib.suppress(OSError), os.scandir(parent) as entries:
        return [Path(entry.path) for entry in entries if entry.is_dir(follow_symlinks=False)]
    return []
