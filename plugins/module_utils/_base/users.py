"""Do a module's work as the user who owns the environment.

``become_user`` does not work here: Ansible skips it when it names the connecting user, which leaves that login's old
groups in force, and between two unprivileged users it needs ACLs that a stock Ubuntu lacks. So the module is started
as root and gives that up here.
"""

from __future__ import annotations

import json
import os
import pwd
import tempfile
import traceback
from collections.abc import Callable, Collection
from typing import TypeVar, cast

from .errors import UserError, explain

T = TypeVar("T")


def run_as(name: str | None, work: Callable[[], T], groups: Collection[int] = ()) -> T:
    """Call ``work`` as the named user, with ``groups`` and those that a new login has. Its result must be JSON."""
    if name is None:
        return work()
    try:
        account = pwd.getpwnam(name)
    except KeyError:
        raise UserError(f"There is no user {name!r} on this machine. Create the account or correct the name.") from None
    if os.geteuid() == 0 and account.pw_uid != 0:
        return _in_child(account, work, groups)
    if account.pw_uid != os.geteuid():
        raise UserError(f"Only root can act as {name!r}. Set become: true on this task.")
    return work()


def _in_child(account: pwd.struct_passwd, work: Callable[[], T], groups: Collection[int]) -> T:
    """Call ``work`` as the user in a child process. The parent stays root, so Ansible can delete its own files."""
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            with os.fdopen(writer, "w") as pipe:
                json.dump(_attempt(account, work, groups), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as incoming:
        answer = incoming.read()
    os.waitpid(pid, 0)
    if not answer:
        raise UserError(f"The process of the user {account.pw_name} was killed. Check free memory and run again.")
    error, result = json.loads(answer)
    if error:
        raise UserError(error)
    return cast(T, result)


def _attempt(account: pwd.struct_passwd, work: Callable[[], T], groups: Collection[int]) -> tuple[str, T | None]:
    try:
        os.initgroups(account.pw_name, account.pw_gid)
        if groups:
            os.setgroups([*os.getgroups(), *groups])
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
        os.chdir("/")
        for name in [name for name in os.environ if name.startswith(("SUDO_", "XDG_", "TMPDIR"))]:
            del os.environ[name]
        os.environ.update(HOME=account.pw_dir, USER=account.pw_name, LOGNAME=account.pw_name)
        tempfile.tempdir = None
        return "", work()
    except (UserError, OSError) as error:
        return explain(error), None
    except Exception:
        return traceback.format_exc(), None
