"""apt-get, without questions and in English."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..._base import processes
from ..._observe.detect.apt import UNFINISHED, states

_LOCK_SECONDS = 600  # a fresh Ubuntu runs its own updates in the background
_OPTIONS = (
    f"DPkg::Lock::Timeout={_LOCK_SECONDS}",
    "Acquire::Retries=3",
    "DPkg::Options::=--force-confdef",
    "DPkg::Options::=--force-confold",
)
# Ubuntu's needrestart would restart the services that use an updated library.
_VARIABLES = {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C", "NEEDRESTART_SUSPEND": "1"}


def _states() -> Iterator[tuple[str, str, str]]:
    status = Path("/var/lib/dpkg/status")
    return states(status.read_text("utf-8", "replace") if status.exists() else "")


def installed() -> dict[str, str]:
    return {name: version for name, state, version in _states() if state not in ("not-installed", "config-files")}


def unfinished() -> list[str]:
    return [name for name, state, _ in _states() if state in UNFINISHED]


@dataclass(frozen=True)
class Apt:
    timeout: float
    options: Sequence[str] = _OPTIONS

    def run(self, *argv: str) -> processes.Outcome:
        return processes.run(argv, timeout=self.timeout, env={**os.environ, **_VARIABLES})

    def attempt(self, *arguments: str) -> processes.Outcome:
        return self.run("apt-get", "--yes", "--quiet", *(f"--option={each}" for each in self.options), *arguments)

    def get(self, *arguments: str, context: str = "") -> str:
        remedy = f"Mend what it reports below, then run again.\n{context}".strip()
        return processes.require(self.attempt(*arguments), f"apt-get {arguments[0]}", remedy).stdout

    def update(self) -> str:
        """Returns its complaints. A dead source of somebody else's is no reason to stop."""
        deadline = time.monotonic() + min(_LOCK_SECONDS, self.timeout)
        while "Could not get lock" in (outcome := self.attempt("update")).stderr and time.monotonic() < deadline:
            time.sleep(2)
        return processes.Outcome(0, stderr=outcome.stderr).tail(6)

    def edited_files(self, names: Sequence[str]) -> list[Path]:
        """The files of those packages that differ from what was installed. A purge would delete them."""
        listing = self.run("dpkg", "--verify", "--verify-format=rpm", *names).stdout if names else ""
        return list(filter(Path.is_file, map(Path, re.findall(r"^..5.{6} [c ] (/.*)", listing, re.MULTILINE))))

    def unneeded(self, names: Sequence[str]) -> list[str]:
        """Those of the packages that no other depends on. apt is asked as if only these were automatic."""
        with tempfile.TemporaryDirectory() as folder:
            aside = (f"--option=Dir::State::extended_states={folder}/extended_states", f"--option=Dir::Cache={folder}")
            processes.require(self.run("apt-mark", *aside, "auto", *names), "apt-mark", "Mend what it reports.")
            weak = (f"--option=APT::AutoRemove::{kind}Important=false" for kind in ("Recommends", "Suggests"))
            output = self.get("autoremove", "--simulate", "--option=Dir::Log=" + folder, *aside, *weak)
        orphans = re.findall(r"^Remv ([^\s:]+)", output, re.MULTILINE)
        return [name for name in names if name in orphans]
