"""dnf 4 or 5, and rpm, without questions and in English. base.py describes the methods."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from ..._base import processes
from ..._base.errors import UserError
from ..._base.host import Host
from ..._base.owned import rule
from ..._catalog.system_packages import ONLY_IN_EPEL
from ..._formats import record_file
from ..._formats.openpgp import keys_in
from ..._observe.detect import dnf
from ..._observe.detect.apt import AT_WORK
from ..._observe.detect.files import rocm_files
from .base import Transaction

_KEY = "gpg-pubkey-"  # rpm lists each key that it trusts as a package
_EPEL, _BUNDLE = "epel-release", "gfxlab-bundle"
_OF_AMD = ("amdrocm", "amdgpu", "rocm")
_BUILDER = re.compile(r"crb|powertools|ol[0-9]+_codeready_builder|codeready-builder-for-rhel-[0-9]+-(x86_64|rhui)-rpms")
# Otherwise dnf would also remove what the user has installed as a dependency, and now uses.
_ONLY_THESE = ("--disablerepo=*", "--setopt=clean_requirements_on_remove=False")


@dataclass(frozen=True)
class Dnf:
    timeout: float
    warnings: str = ""
    options: Sequence[str] = ()  # those that make a bundle the only source

    def installed(self) -> dict[str, str]:
        return {name: each.version for name, each in self._packages().items()}

    def edited_files(self, names: Sequence[str]) -> list[Path]:
        listing = self.run("rpm", "--verify", "--nodeps", "--noscripts", *names).stdout if names else ""
        return list(filter(Path.is_file, map(Path, re.findall(r"^..5.{6} +[a-z]? (/.*)", listing, re.MULTILINE))))

    def unneeded(self, names: Sequence[str]) -> list[str]:
        """Return the packages that no other package needs. A signing key is needed while an AMD package stays."""
        going = [name for name in names if not name.startswith(_KEY)]
        while going and not (outcome := self.run("rpm", "--erase", "--test", "--allmatches", *going)).ok:
            needed = self._providers(re.findall(r"^\t(.+) is needed by ", outcome.stderr, re.MULTILINE))
            if not needed & set(going):
                processes.require(outcome, "rpm --erase --test")
            going = [name for name in going if name not in needed]
        if _EPEL in going and self._names("--all", "vendor=Fedora Project") - set(going):
            going.remove(_EPEL)  # the user's own packages get their updates from it
        is_trusted = any(name.startswith(_OF_AMD) and name not in going for name in self.installed())
        return [name for name in names if name in going or (name.startswith(_KEY) and not is_trusted)]

    def refreshed(self) -> Dnf:
        outcome = self._try("makecache", "--refresh")
        complaints = re.findall(r"^.*(?:error|failed|ignoring|status code).*", outcome.stderr, re.I | re.MULTILINE)
        return replace(self, warnings=processes.Outcome(0, stderr="\n".join(complaints)).tail(6))

    def offered(self, source: str, names: Sequence[str]) -> dict[str, str]:
        form = r"--queryformat=%{name} %{name}-%{epoch}:%{version}-%{release}\n"
        listing = self._dnf("repoquery", "--quiet", f"--repo={source}", "--latest-limit=1", form, *names)
        return dict(re.findall(r"^(\S+) (\S+)$", listing, re.MULTILINE))

    def install(self, names: Sequence[str]) -> Transaction:
        """Prepare to install the packages. List our signing keys too, since dnf imports them on first use."""
        found = self._transaction("install", *(() if self.options else more_repositories(names, Host())), *names)
        host = Host()
        ours = [key.lower() for path in rocm_files(host, dnf.KEYS) for key in keys_in(host.read_bytes(path))]
        return found._replace(installs=[*found.installs, *(f"{_KEY}{key[-8:]}" for key in ours)])

    def fetch(self, names: Sequence[str], without: Sequence[str]) -> None:
        self._dnf("install", "--downloadonly", "--allowerasing", *more_repositories(names, Host()), *names)

    def remove(self, names: Sequence[str]) -> Transaction:
        keys, packages = ([name for name in names if name.startswith(_KEY) == is_key] for is_key in (True, False))
        found = self._transaction("remove", *_ONLY_THESE, *packages) if packages else Transaction([], [], list)

        def apply() -> None:
            found.apply()
            if keys:
                processes.require(self.run("rpm", "--erase", "--allmatches", *keys), "rpm --erase")

        return found._replace(apply=apply)

    def run(self, *argv: str) -> processes.Outcome:
        return processes.run(argv, timeout=self.timeout, env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C"})

    def was_interrupted(self) -> bool:
        return os.path.exists(AT_WORK)

    @contextlib.contextmanager
    def resumable(self, replaced: Collection[str] = ()) -> Iterator[None]:
        """Reinstall what an interrupted run installed, then run the block. rpm does not note unfinished scripts."""
        mark = Path(AT_WORK)
        with record_file.editing(record_file.location(system=True)) as record:  # which makes the folder
            ours = [name for name in (*record["packages"], "amdgpu-dkms") if not name.startswith(_KEY)]
        if mark.exists():
            since, found = int(mark.stat().st_mtime), self._packages()
            if doubtful := sorted({name for name in ours if name in found and found[name].time >= since} - {*replaced}):
                self._dnf("reinstall", *more_repositories(doubtful, Host()), *doubtful)
        mark.touch()
        before = self._packages()
        try:
            yield
        except UserError:
            if self._packages() == before:
                rule.remove(mark, rule.is_blank)
            raise
        rule.remove(mark, rule.is_blank)

    def package_in(self, file: str) -> NoReturn:
        _needs_apt("Installing a .deb file")

    def install_file(self, path: Path) -> NoReturn:
        _needs_apt("Installing a .deb file")

    def only_from(self, folder: Path) -> Dnf:
        """Return a Dnf with the folder as its only source. collect checked the signatures, and the manifest holds."""
        settings = (f"--setopt={_BUNDLE}.{each}" for each in ("gpgcheck=0", "module_hotfixes=1"))
        source = (f"--repofrompath={_BUNDLE},{folder}", f"--repo={_BUNDLE}", f"--setopt=cachedir={folder}/cache")
        return replace(self, options=(*source, *settings))

    def _packages(self) -> dict[str, dnf.Package]:
        if (found := dnf.installed(Host(timeout=self.timeout))) is None:
            raise UserError("rpm cannot read its database.", "Run sudo rpm --rebuilddb, then run the command again.")
        return found

    def _providers(self, requirements: Sequence[str]) -> set[str]:
        """Return the installed packages that meet requirements, such as a name with a version or (a if b)."""
        words = (word for each in requirements for word in each.split())
        # Without the condition's own brackets; those of libc.so.6()(64bit) are part of the name.
        names = {re.sub(r"^\(*((?:[^()]|\([^()]*\))*).*", r"\1", word) for word in words}
        return self._names("--whatprovides", "--", *filter(None, names))

    def _names(self, *query: str) -> set[str]:
        listing = self.run("rpm", "--query", r"--queryformat=%{NAME} %{VERSION}-%{RELEASE} %{ARCH}\n", *query).stdout
        return {dnf.full_name(*row) for row in re.findall(r"^(\S+) (\S+) (\S+)$", listing, re.MULTILINE)}

    def _transaction(self, *arguments: str) -> Transaction:
        outcome = self._try(*arguments, answer="--assumeno")
        if "Transaction Summary" not in outcome.stdout + outcome.stderr:  # with it, the status is that of a refusal
            self._require(outcome, arguments[0])
        return Transaction(*changes_in(outcome.stdout), lambda: self._dnf(*arguments))

    def _try(self, *arguments: str, answer: str = "--assumeyes") -> processes.Outcome:
        """Run dnf and return its outcome. Pass rocm_ca_file as an option, since dnf ignores the variable for it."""
        trust = [f"--setopt=sslcacert={name}" for name in [os.environ.get("CURL_CA_BUNDLE")] if name]
        return self.run("dnf", answer, "--setopt=*.skip_if_unavailable=True", *trust, *self.options, *arguments)

    def _dnf(self, *arguments: str) -> str:
        return self._require(self._try(*arguments), arguments[0]).stdout

    def _require(self, outcome: processes.Outcome, command: str) -> processes.Outcome:
        require = processes.require if command == "remove" else processes.require_download
        return require(outcome, f"dnf {command}", f"{processes.FIX}\n{self.warnings}".strip())


def changes_in(table: str) -> tuple[list[str], list[str]]:
    """Return the packages that dnf's transaction table installs and removes. A long name wraps its row."""
    installs: list[str] = []
    removes = re.findall(r"^ {2,}replacing +(\S+?)(?:\.(?:x86_64|noarch))?\s", table, re.MULTILINE)
    parts = re.split(r"^(\w+)[ \w/]*:$", table.partition("Transaction Summary")[0], flags=re.MULTILINE)
    for verb, rows in zip(parts[1::2], parts[2::2], strict=True):
        found = re.findall(r"^ (\S+)\s+(x86_64|noarch|i686)\s+(\S+)", rows, re.MULTILINE)
        names = [dnf.full_name(name, version, arch) for name, arch, version in found]
        if verb == "Removing":
            removes += names
        elif verb != "Skipping":
            installs += names
    return installs, [name for name in removes if name not in installs]


def more_repositories(names: Sequence[str], host: Host) -> list[str]:
    """Return options that enable EPEL and CodeReady Builder for one command, if the packages need them."""
    if not any(name.startswith((*_OF_AMD, *ONLY_IN_EPEL)) for name in names):
        return []
    known = dict(dnf.repositories(host))
    return [f"--enablerepo={name}" for name in known if _BUILDER.fullmatch(name) or dnf.is_epel(name)]


def _needs_apt(what: str) -> NoReturn:
    raise UserError(f"{what} needs apt, and this machine has dnf.", "Use Ubuntu or Debian for it.")
