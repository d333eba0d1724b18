"""Find, start and stop the servers of our applications. This needs neither root nor systemd.

docs/reference/formats.md gives the format of the notes.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..module_utils._base import fileio
from ..module_utils._base.errors import UserError
from ..module_utils._base.host import Host
from ..module_utils._base.owned import rule
from ..module_utils._formats import saved_file
from ..module_utils._formats.record_file import USER_RECORD
from ..module_utils._observe.detect import files
from ..module_utils._observe.env.contents import read_text, windows_python
from ..module_utils._observe.env.listing import APPS
from ..plugin_utils._request import environments
from ..plugin_utils._request.environments import Choice
from ..plugin_utils._request.start_line import Start
from . import entering
from .names import applications

SCHEMA = 1
_SECONDS_TO_END = 30
_SAY_PID = "import os; print('Windows process', os.getpid(), flush=True); "
# Any answer will do but 503, which llama.cpp gives while it loads the model. On Windows, that side has to ask.
_ASK = (
    "import http.client, sys; server = http.client.HTTPConnection(sys.argv[1], int(sys.argv[2]), timeout=5); "
    "server.request('GET', '/'); sys.exit(server.getresponse().status == 503)"
)
_CONNECT = "import socket, sys; socket.create_connection((sys.argv[1], int(sys.argv[2])), 5)"


class Server(NamedTuple):
    env: str
    start: Start  # with the user's arguments
    arguments: Sequence[str]
    folder: str  # in which it was started
    pid: int
    is_by_hand: bool = False  # in a terminal, and not by gfxlab start


def folder_of(env: str) -> Path:
    return (Path.home() / USER_RECORD).with_name("servers") / saved_file.path_for(env).stem


def log_of(env: str, app: str) -> Path:
    return folder_of(env) / f"{app}.log"


def running(env: str) -> list[Server]:
    """Return this user's servers in an environment."""
    found = []
    for start in (each for each in applications(env) if each.port):
        noted = _noted(env, start)
        found += [noted] if noted else list(_by_hand(env, start))
    return found


def services(env: str) -> dict[str, bool]:
    """Return the environment's systemd services, and whether each is running."""
    host = Host()
    return {
        each["name"]: each["name"] in (files.services(host) or ()) for each in files.units(host) if each["env"] == env
    }


def _stat(pid: int | str) -> list[str]:
    """Return the fields of a process from its state on, or none if it has ended."""
    fields = Host().read(f"/proc/{pid}/stat").rpartition(")")[2].split()
    return [] if fields[:1] == ["Z"] else fields


def _identity(pid: int) -> str:
    """Return what tells a process from a later one with its number: the boot, and the time of its start."""
    return f"{Host().read('/proc/sys/kernel/random/boot_id').strip()} {fields[19]}" if (fields := _stat(pid)) else ""


def _noted(env: str, start: Start) -> Server | None:
    with contextlib.suppress(ValueError, LookupError, TypeError, UserError):
        note = json.loads(read_text(folder_of(env) / f"{start.app}.json"))
        if note["schema"] == SCHEMA and note["identity"] and _identity(note["pid"]) == note["identity"]:
            return Server(env, start.filled(note["arguments"]), note["arguments"], note["folder"], note["pid"])
    return None


def _by_hand(env: str, start: Start) -> Iterator[Server]:
    """Yield the processes that the application's own command has started, which are known by their arguments."""
    notes = json.loads(read_text(Path(env, APPS, f"{start.app}.json")) or "{}")
    if not (words := notes.get("commands", {}).get(start.words[0])) or environments.is_on_windows(env):
        return
    local = [word.removeprefix("local:") for word in words if word.startswith("local:")]  # these come last, or not
    words = [
        word.replace("{data}", os.path.expanduser(notes["data"])) for word in words if not word.startswith("local:")
    ]
    inside = f"(?:{re.escape(env)}|{re.escape(os.path.realpath(env))})/[^\0]*"
    form = re.compile(re.sub(r"\\\{\w+\\\}", lambda _gap: inside, re.escape("\0".join(words))) + "\0(.*)", re.DOTALL)
    host = Host()
    for pid in filter(str.isdecimal, host.list("/proc")):
        if (match := form.fullmatch(host.read(f"/proc/{pid}/cmdline"))) and "/rocm-" not in host.read(
            f"/proc/{pid}/cgroup"
        ):
            with contextlib.suppress(OSError, UserError):  # it has just ended, or was given its model in another way
                arguments = [word for word in match[1].split("\0")[:-1] if word not in local]
                if os.stat(f"/proc/{pid}").st_uid == os.geteuid():
                    yield Server(
                        env, start.filled(arguments), arguments, os.readlink(f"/proc/{pid}/cwd"), int(pid), True
                    )


def launch(choice: Choice, start: Start, arguments: Sequence[str], folder: str) -> Server:
    """Start a server in a session of its own, so that it outlives the terminal. The earlier log is kept once."""
    log = log_of(choice.path, start.app)
    log.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if log.exists():
        log.replace(log.with_suffix(".log.old"))
    call = entering.command(choice, start.words, prelude=_SAY_PID)
    with log.open("wb") as stream:
        process = subprocess.Popen(
            call.argv,
            env={**call.variables, "PYTHONUNBUFFERED": "1"},
            cwd=folder if os.path.isdir(folder) else Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            start_new_session=True,
        )
    note = {"schema": SCHEMA, "pid": process.pid, "identity": _identity(process.pid), "arguments": list(arguments)}
    fileio.replace(log.with_suffix(".json"), json.dumps({**note, "folder": folder}).encode(), mode=0o600)
    return Server(choice.path, start, arguments, folder, process.pid)


def answers(env: str, start: Start) -> bool:
    return _holds(env, _ASK, start.host, str(start.port))


def port_is_taken(env: str, start: Start) -> bool:
    return _holds(env, _CONNECT, start.host, str(start.port))


def _holds(env: str, code: str, *arguments: str) -> bool:
    """Tell whether the code succeeds on the environment's side of WSL."""
    python = windows_python(Path(env)) or sys.executable
    done = subprocess.run([python, "-I", "-S", "-c", code, *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    return done.returncode == 0


def processes_of(server: Server) -> set[int]:
    """Return the server's process and those that it has started."""
    stats = {int(pid): fields for pid in Host().list("/proc") if pid.isdecimal() and (fields := _stat(pid))}
    found = {server.pid} & stats.keys()
    found |= {pid for pid in stats if int(stats[pid][3]) == server.pid and not server.is_by_hand}  # its session
    while more := {pid for pid in stats if int(stats[pid][1]) in found} - found:
        found |= more
    return found


def end(server: Server) -> None:
    """Ask a server to end, and kill what is left of it after a while."""
    own = {pid: _identity(pid) for pid in processes_of(server)}
    log = log_of(server.env, server.start.app)
    if environments.is_on_windows(server.env) and (pid := re.match(r"Windows process ([0-9]+)", read_text(log))):
        _holds(
            server.env, "import subprocess, sys; subprocess.call(['taskkill', '/T', '/F', '/PID', sys.argv[1]])", pid[1]
        )
    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline = time.monotonic() + _SECONDS_TO_END
        for each in (each for each in own if _identity(each) == own[each]):
            with contextlib.suppress(ProcessLookupError):
                os.kill(each, number)
        while any(own[each] and _identity(each) == own[each] for each in own) and time.monotonic() < deadline:
            time.sleep(0.05)


def forget(env: str) -> None:
    """Delete the notes and logs of an environment that is gone."""
    folder = folder_of(env)
    for note in folder.glob("*.json"):
        for suffix in (".log", ".log.old", ".json"):
            rule.remove(note.with_suffix(suffix), Path.is_file)
    rule.remove_if_empty([folder, folder.parent, folder.parent.parent])
