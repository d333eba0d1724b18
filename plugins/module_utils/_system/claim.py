"""The host claim: one run at a time on a host, and none while a job runs.

A run spans many connections, so it cannot hold a lock. It leaves its name in a file that a reboot clears.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

from .._base.findings import warning
from .._base.host import Host
from .._observe.detect import claims, jobs


def claim(
    run: Mapping[str, Any],
    env_path: str,
    other_env_paths: Sequence[str] = (),
    *,
    beside_jobs: bool,
    beside_idle: bool = False,
    stopping: Sequence[str] = (),
    lease: int,
    ended: str | None,
    check_mode: bool,
) -> dict[str, Any]:
    """Lock the host for this run, unless a run or a job is in the way. ``ended`` is a finished run's id, or "any"."""
    with _locked(create=not check_mode) as stream:
        holder = _holder(stream)
        if holder and holder["id"] != run["id"] and ended not in (holder["id"], "any"):
            since = time.strftime("%Y-%m-%d %H:%M", time.localtime(holder["since"]))
            finding = warning(
                "host_locked",
                "Another run is changing this machine.",
                evidence=f"{holder['who']} started it at {since}, as process {holder['pid']}.",
                remedy="Wait for it, or use rocm_when_busy=wait. If it was killed, add -e rocm_break_lock=true.",
            )
            return {"changed": False, "claimed": False, "holder": holder, "findings": [finding]}
        found = [] if beside_jobs else jobs.observe(Host(), [env_path, *other_env_paths])
        if running := jobs.in_the_way(found, beside_idle=beside_idle, stopping=stopping):
            return {"changed": False, "claimed": False, "holder": None, "findings": [jobs.busy(running)]}
        if stream and not check_mode:
            _write(stream, json.dumps({**run, "since": time.time(), "until": time.time() + lease}))
    return {"changed": False, "claimed": True, "holder": None, "findings": []}


def release(run: Mapping[str, Any]) -> dict[str, Any]:
    with _locked(create=False) as stream:
        if stream and (_holder(stream) or {}).get("id") == run["id"]:
            _write(stream, "")
    return {"changed": False}


@contextlib.contextmanager
def _locked(*, create: bool) -> Iterator[IO[str] | None]:
    """Open, lock and yield the claim file, or None if absent. Any user may write it; only its maker could delete it."""
    path = claims.path(Host())
    if create:
        umask = os.umask(0)
        with contextlib.suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o666))
        os.umask(umask)
    if not os.path.lexists(path):
        yield None
        return
    with open(path, "r+", errors="replace", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW)) as stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        yield stream


def _holder(stream: IO[str] | None) -> dict[str, Any] | None:
    return claims.holder(stream.read(4096) if stream else "")


def _write(stream: IO[str], text: str) -> None:
    stream.seek(0)
    stream.truncate()
    stream.write(text)
