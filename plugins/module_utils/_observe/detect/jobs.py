"""Programs that use the GPU or an environment. Without root, other users' are seen only in part."""

from __future__ import annotations

import contextlib
import itertools
import os
import pwd
import re
import time
from collections.abc import Iterator, Sequence

from ..._base.findings import Finding, warning
from ..._base.host import Host
from ..._base.workspace import USER_CACHE
from ..._formats.facts import JobFacts

_SHOWN = 5
_KERNELS = ("ipykernel", "ipykernel_launcher")
_SERVERS = re.compile(r"jupyter([-_](lab|notebook|server|console))?|jupyterlab|notebook")
_WATCHED, _FEW_TICKS = 0.5, 2  # seconds; and the hundredths of a second that an idle kernel may use in them
_WORDS = {"gpu": "the GPU", "env": "the environment"}


def observe(host: Host, prefixes: Sequence[str]) -> list[JobFacts]:
    folders = tuple({f"{name}/" for prefix in prefixes for name in (prefix, host.resolve(prefix))})
    on_gpu = host.list("/sys/class/kfd/kfd/proc")  # the driver's own list, which anybody may read
    own, jobs, programs = set(_ancestors(host)), [], {}
    for pid in sorted((name for name in host.list("/proc") if name.isdigit() and name not in own), key=int):
        argv = host.read(f"/proc/{pid}/cmdline").split("\0")
        if not argv[0] or _target(host, f"/proc/{pid}/cwd").endswith(f"/{USER_CACHE}/tmp"):  # or an install of ours
            continue
        uses = {"gpu": pid in on_gpu or _has_gpu_open(host, pid), "env": _runs_in(host, pid, argv, folders)}
        if any(uses.values()):
            used = [name for name in uses if uses[name]]
            jobs.append(JobFacts(pid=int(pid), user=_owner(host, pid), command=_title(argv), uses=used))
            if service := re.search(r"/(rocm-[\w.-]+\.service)$", host.read(f"/proc/{pid}/cgroup"), re.MULTILINE):
                jobs[-1]["service"] = service[1]
            programs[int(pid)] = _program(argv)
    before = {pid: _ticks(host, pid) for pid, program in programs.items() if program in _KERNELS}
    time.sleep(_WATCHED if before else 0)
    for job in jobs:
        first, second = before.get(job["pid"]), _ticks(host, job["pid"])
        is_still = first is not None and second is not None and second - first <= _FEW_TICKS
        job["idle"] = is_still or bool(_SERVERS.fullmatch(programs[job["pid"]]))
    return jobs


def in_the_way(jobs: Sequence[JobFacts], *, beside_idle: bool, stopping: Sequence[str] = ()) -> list[JobFacts]:
    """Return the jobs that block a run: not services it is ``stopping``, nor idle jobs if ``beside_idle``."""
    return [job for job in jobs if not (beside_idle and job.get("idle")) and job.get("service") not in stopping]


def busy(jobs: Sequence[JobFacts]) -> Finding:
    named = [
        f"{job['command']} (process {job['pid']} of {job['user']}) uses {' and '.join(_WORDS[u] for u in job['uses'])}."
        for job in jobs[:_SHOWN]
    ]
    return warning(
        "host_busy",
        "This machine is in use.",
        evidence=" ".join(named) + (f" And {len(jobs) - _SHOWN} more." if len(jobs) > _SHOWN else ""),
        remedy="Wait for it to finish. rocm_when_busy=wait waits for you, and rocm_when_busy=proceed continues anyway.",
    )


def _ancestors(host: Host) -> Iterator[str]:
    """Yield the ids of this process and its ancestors. They are not jobs, though Ansible may run in the environment."""
    pid = str(os.getpid())
    while parent := re.search(r"^PPid:\s*([0-9]+)", host.read(f"/proc/{pid}/status"), re.MULTILINE):
        yield pid
        pid = parent[1]


def _program(argv: Sequence[str]) -> str:
    """Return the name of the module or script that a Python runs."""
    return next((os.path.basename(word) for word in argv[1:] if not word.startswith("-")), "")


def _ticks(host: Host, pid: int) -> int | None:
    """Return the processor time that a sleeping process has used, or None if it runs or waits for a CPU or disk."""
    fields = host.read(f"/proc/{pid}/stat").rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12]) if fields[12:] and fields[0] == "S" else None


def _target(host: Host, link: str) -> str:
    try:
        return os.readlink(host.path(link))
    except OSError:
        return ""


def _has_gpu_open(host: Host, pid: str) -> bool:
    """Tell whether a process has the GPU open. In WSL it must have loaded ROCm too, since others also open /dev/dxg."""
    files = {_target(host, f"/proc/{pid}/fd/{number}") for number in host.list(f"/proc/{pid}/fd")}
    return "/dev/kfd" in files or ("/dev/dxg" in files and "libhsa-runtime" in host.read(f"/proc/{pid}/maps"))


def _runs_in(host: Host, pid: str, argv: Sequence[str], folders: tuple[str, ...]) -> bool:
    """Tell whether a process runs from one of the folders. A venv's Python shows that only by its loaded libraries."""
    program = _target(host, f"/proc/{pid}/exe")
    if program.startswith(folders) or argv[0].startswith(folders):
        return True
    maps = host.read(f"/proc/{pid}/maps") if os.path.basename(program).startswith("python") else ""
    return any(f" {folder}" in maps for folder in folders)


def _owner(host: Host, pid: str) -> str:
    status = host.stat(f"/proc/{pid}")
    with contextlib.suppress(KeyError):
        return pwd.getpwuid(status.st_uid if status else -1).pw_name
    return str(status.st_uid) if status else "nobody"


def _title(argv: Sequence[str]) -> str:
    """Return the names of the program and its script. Leave out the other arguments, which may be secrets."""
    scripts = [word for before, word in itertools.pairwise(argv) if before == "-m" or word.endswith(".py")]
    return " ".join(os.path.basename(word) for word in (argv[0], *scripts[:1]))[:80]
