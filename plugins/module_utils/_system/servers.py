"""Check that the servers a plan needs can be reached, each in the way of the program that will download from it."""

from __future__ import annotations

import inspect
import json
import re
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .._base import connection_program, interop, reach, reach_program
from .._base.findings import Finding
from .._base.host import Host
from .._observe import clients

Server = Mapping[str, Any]
_TO_PREPARE = 3.0  # seconds of the limit that a program may take to name its server
_PROGRAM = inspect.getsource(connection_program) + re.sub(
    r"(?m)^from (__future__|\.).*", "", inspect.getsource(reach_program)
)


def check(servers: Sequence[Server]) -> dict[str, Any]:
    deadline = time.monotonic() + reach_program.SECONDS
    host = Host(timeout=_TO_PREPARE)
    with ThreadPoolExecutor(max(1, len(servers))) as pool:
        answers = list(pool.map(lambda server: _ask(host, server, deadline), servers))
    asked = [(server, answer) for server, answer in zip(servers, answers, strict=True) if answer]
    findings: dict[tuple[str, str], Finding] = {}
    for server, answer in sorted(asked, key=lambda pair: not _is_certain(pair[0], pair[1]["cause"])):
        if answer["cause"]:
            found = reach.finding(
                answer, server["needed_for"], server["way_round"], None if server["windows"] else host
            )
            if _is_certain(server, answer["cause"]):
                found["remedy"] += " To try all the same, add -e rocm_check_servers=false."
            else:
                found["severity"] = "warning"
            is_proxys = answer["cause"] in ("proxy_absent", "proxy_password", "proxy_socks")
            findings.setdefault((answer["cause"], answer["proxy" if is_proxys else "host"]), found)
    return {"asked": sorted({answer["host"] for _server, answer in asked}), "findings": list(findings.values())}


def _is_certain(server: Server, cause: str) -> bool:
    """Tell whether the real download would fail too. It waits longer, has logins, and on Windows more certificates."""
    may_pass = cause in ("timeout", "forbidden") or (cause == "certificate" and server["windows"])
    return server["certain"] and not may_pass


def _ask(host: Host, server: Server, deadline: float) -> dict[str, str] | None:
    url, client, program = server["url"], server["client"], server["program"]
    if server["windows"]:
        return _ask_from_windows(server["windows"], clients.plain(host, url)["url"], deadline)
    if client == "apt":
        question = clients.apt(host, url)
    elif client == "dnf":
        question = clients.dnf(host, url)
    elif client == "pip":
        question = clients.pip(host, url, program, server["package"])
    elif client == "conda":
        question = clients.conda(host, url, program)
    else:
        question = clients.plain(host, url)
    return (question and reach_program.ask_all([question], deadline - time.monotonic())[0]) or None


def _ask_from_windows(python: str, url: str, deadline: float) -> dict[str, str] | None:
    """Try the URL with a Windows Python, and return the answer. Windows has its own DNS, proxy and certificates."""
    question = f"{{'url': {url!r}, 'ca_files': list(filter(None, [os.environ.get('PIP_CERT')]))}}"
    call = f"import json, os\nprint(json.dumps(ask_all([{question}], {deadline - time.monotonic() - 1})[0]))"
    with tempfile.TemporaryDirectory() as scratch:
        argv = [python, "-I", "-c", f"{_PROGRAM}\n{call}"]
        outcome = interop.run(argv, timeout=deadline - time.monotonic(), cwd=Path(scratch))
    return dict(json.loads(outcome.stdout)) if outcome.ok else None
