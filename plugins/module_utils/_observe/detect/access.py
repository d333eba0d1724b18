"""The user who will own the environment, and the device files that this user must open."""

from __future__ import annotations

import grp
import os
import pwd
import stat

from ..._base.host import Host
from ..._formats.facts import DeviceFacts, GroupFacts, UserFacts
from ..._formats.record_file import USER_RECORD


def user(host: Host, name: str | None) -> UserFacts:
    """Return the facts about a user. Without a name, take the connecting user, or the one who called sudo."""
    caller = host.environ.get("SUDO_USER") if os.geteuid() == 0 else None
    try:
        account = pwd.getpwnam(name or caller or "") if name or caller else pwd.getpwuid(os.geteuid())
    except KeyError:
        unknown = name or caller or str(os.geteuid())
        return UserFacts(
            name=unknown,
            exists=False,
            home="/",
            home_readable=True,
            is_local=False,
            groups=[],
            is_current=False,
            login_is_stale=False,
        )
    gids = set(os.getgrouplist(account.pw_name, account.pw_gid))
    home, record = account.pw_dir, f"{account.pw_dir}/{USER_RECORD}"
    is_current = account.pw_uid == os.geteuid() and caller in (None, account.pw_name)
    return UserFacts(
        name=account.pw_name,
        exists=True,
        home=account.pw_dir,
        home_readable=all(os.access(host.path(path), os.R_OK) or not host.may_exist(path) for path in (home, record)),
        is_local=_is_listed(host, "/etc/passwd", account.pw_name),
        groups=sorted(map(_group_name, gids)),
        is_current=is_current,
        login_is_stale=is_current and account.pw_uid != 0 and not gids <= {os.getegid(), *os.getgroups()},
    )


def group(host: Host, name: str | None) -> GroupFacts | None:
    try:
        found = grp.getgrnam(name or "")
    except KeyError:
        return None
    return GroupFacts(name=found.gr_name, gid=found.gr_gid, is_local=_is_listed(host, "/etc/group", found.gr_name))


def _is_listed(host: Host, database: str, name: str) -> bool:
    return f"\n{name}:" in f"\n{host.read(database)}"


def devices(host: Host) -> list[DeviceFacts]:
    render_nodes = [f"/dev/dri/{name}" for name in host.list("/dev/dri") if name.startswith("renderD")]
    return [
        DeviceFacts(
            path=path, group=_group_name(status.st_gid), gid=status.st_gid, mode=f"{stat.S_IMODE(status.st_mode):04o}"
        )
        for path in ("/dev/dxg", "/dev/kfd", *render_nodes)
        if (status := host.stat(path))
    ]


def _group_name(gid: int) -> str:
    try:
        return grp.getgrgid(gid).gr_name
    except KeyError:
        return str(gid)
