"""apt-get and dpkg, without questions and in English. base.py describes the methods."""

from __future__ import annotations

import contextlib
import os
import pwd
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..._base import processes, progress
from ..._base.download import sha256_of
from ..._base.errors import UserError
from ..._base.host import Host
from ..._base.owned import rule
from ..._formats import record_file
from ..._observe.detect.apt import AT_WORK, UNFINISHED, states
from .base import Transaction

_STATUS = "/var/lib/dpkg/status"
_ARCHIVES = "/var/cache/apt/archives"
_LOCK_SECONDS = 600  # a fresh Ubuntu runs its own updates in the background
_KEEP_CONFIGURATION = ("DPkg::Options::=--force-confdef", "DPkg::Options::=--force-confold")
_REPLACE_CONFIGURATION = ("DPkg::Options::=--force-confnew", "DPkg::Options::=--force-confmiss")
# Ubuntu's needrestart would restart the services that use an updated library.
_VARIABLES = {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C", "NEEDRESTART_SUSPEND": "1"}


@dataclass(frozen=True)
class Apt:
    timeout: float
    options: Sequence[str] = (f"DPkg::Lock::Timeout={_LOCK_SECONDS}", "Acquire::Retries=3", *_KEEP_CONFIGURATION)
    variables: Mapping[str, str] = field(default_factory=dict)
    warnings: str = ""
    state_file = _STATUS

    def installed(self) -> dict[str, str]:
        found = states(Host().read(_STATUS))
        return {name: version for name, state, version in found if state not in ("not-installed", "config-files")}

    def package_in(self, file: str) -> tuple[str, str]:
        name, version = [*file.split("_"), ""][:2]
        return name, version

    def edited_files(self, names: Sequence[str]) -> list[Path]:
        listing = self.run("dpkg", "--verify", "--verify-format=rpm", *names).stdout if names else ""
        return list(filter(Path.is_file, map(Path, re.findall(r"^..5.{6} [c ] (/.*)", listing, re.MULTILINE))))

    def unneeded(self, names: Sequence[str]) -> list[str]:
        """Return the packages that apt would autoremove if only these were marked as installed automatically."""
        with tempfile.TemporaryDirectory() as folder:
            aside = (f"--option=Dir::State::extended_states={folder}/extended_states", f"--option=Dir::Cache={folder}")
            processes.require(self.run("apt-mark", *aside, "auto", *names), "apt-mark")
            weak = (f"--option=APT::AutoRemove::{kind}Important=false" for kind in ("Recommends", "Suggests"))
            output = self._get("autoremove", "--simulate", "--option=Dir::Log=" + folder, *aside, *weak)
        return [name for name in names if name in _simulated("Remv", output)]

    def refreshed(self) -> Apt:
        deadline = time.monotonic() + min(_LOCK_SECONDS, self.timeout)
        while "Could not get lock" in (outcome := self._try("update")).stderr and time.monotonic() < deadline:
            time.sleep(2)
        return replace(self, warnings=processes.Outcome(0, stderr=outcome.stderr).tail(6))

    def only_from(self, folder: Path) -> Apt:
        """Return an Apt with the folder as its only source. It is unsigned: the bundle's manifest was checked."""
        stanzas = []
        for path in sorted(folder.glob("*.deb")):
            outcome = self.run("dpkg-deb", "--field", str(path))
            fields = processes.require(outcome, "dpkg-deb", "Run the playbook collect again.").stdout
            stanzas.append(f"{fields}Filename: ./{path.name}\nSize: {path.stat().st_size}\nSHA256: {sha256_of(path)}\n")
        (folder / "Packages").write_text("\n".join(stanzas), "utf-8")
        (folder / "bundle.list").write_text(f"deb [trusted=yes] {folder.as_uri()} ./\n")
        (folder / "lists/partial").mkdir(parents=True)
        sources = (f"Dir::Etc::SourceList={folder}/bundle.list", "Dir::Etc::SourceParts=-")
        caches = (f"Dir::State::Lists={folder}/lists", "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache=")
        return replace(self, options=(*self.options, *sources, *caches))

    def offered(self, source: str, names: Sequence[str]) -> dict[str, str]:
        """Return ``name=version`` by name, for the latest version in the source. apt lists the latest first."""
        listing = self.run("apt-cache", *(f"--option={each}" for each in self.options), "madison", *names).stdout
        rows = re.findall(r"^ *(\S+) \| +(\S+) \| (\S+?)/? ", listing, re.MULTILINE)
        return {name: f"{name}={version}" for name, version, url in reversed(rows) if url == source.rstrip("/")}

    def install(self, names: Sequence[str]) -> Transaction:
        return self._transaction(
            "install", *(["--allow-downgrades"] if any("=" in name for name in names) else []), *names
        )

    def fetch(self, names: Sequence[str], without: Sequence[str]) -> None:
        """Download the packages, as apt would if those in ``without`` were already removed."""
        gone = tuple(f"Package: {name}\n" for name in (self.remove(without).removes if without else ()))
        stanzas = (each for each in Host().read(_STATUS).split("\n\n") if not each.startswith(gone))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "status").write_text("\n\n".join(stanzas), "utf-8")
            aside = (f"Dir::State::status={folder}/status", "Dir::Cache::pkgcache=")
            replace(self, options=(*self.options, *aside))._watched("install", "--download-only", *names)

    def install_file(self, path: Path) -> Transaction:
        """Prepare to install a .deb with its own configuration. amdgpu-install must replace hand-written sources."""
        options = [*(each for each in self.options if each not in _KEEP_CONFIGURATION), *_REPLACE_CONFIGURATION]
        return replace(self, options=options)._transaction("install", "--allow-downgrades", str(path))

    def remove(self, names: Sequence[str]) -> Transaction:
        return self._transaction("purge", *names)

    def run(self, *argv: str) -> processes.Outcome:
        return processes.run(argv, timeout=self.timeout, env={**os.environ, **_VARIABLES, **self.variables})

    def was_interrupted(self) -> bool:
        return os.path.exists(AT_WORK)

    @contextlib.contextmanager
    def resumable(self, replaced: Collection[str] = ()) -> Iterator[None]:
        if self.was_interrupted():
            self.run("dpkg", "--configure", "--pending")  # it fails on what is only half unpacked, which comes next
            if broken := [name for name in _unfinished() if name not in replaced]:
                self._get("install", "--fix-broken", "--reinstall", *broken)
        with record_file.editing(record_file.location(system=True)):  # which makes the folder, and records that
            if not _unfinished():
                Path(AT_WORK).touch()
        try:
            yield
        finally:
            if not _unfinished():
                rule.remove(Path(AT_WORK), rule.is_blank)

    def copy_of_host(self, root: Path, files: Mapping[str, bytes]) -> Apt:
        """Copy a host's apt files under ``root``, and return an Apt for them. Paths in sources lead into the copy."""
        if not shutil.which("apt-get"):
            raise UserError("Collecting system packages needs apt on the controller. Run collect on Ubuntu or Debian.")
        root.mkdir(mode=0o700, exist_ok=True)  # a source may hold a password
        for folder in ("var/lib/apt/lists/partial", "var/cache/apt/archives/partial", "etc/apt/apt.conf.d"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            moved = re.sub(rb"(?<=[=:\s,])/(?=(etc|usr)/)", lambda match: bytes(root) + match[0], data)
            _write(root, name, moved if name.endswith((".list", ".sources")) else data)
        settings = {"Dir": f"{root}/", "Dir::State::status": f"{root}{_STATUS}", "APT::Architecture": "amd64"}
        text = "".join(f'{name} "{value}";\n' for name, value in settings.items())
        outer = Path(os.environ.get("APT_CONFIG") or os.devnull).read_bytes()
        user = pwd.getpwuid(os.geteuid()).pw_name  # apt's own user cannot reach a folder in a home
        options = (
            "Acquire::Retries=3",
            "Acquire::Languages=none",
            "Debug::NoLocking=true",
            f"APT::Sandbox::User={user}",
        )
        return Apt(self.timeout, options, {"APT_CONFIG": str(_write(root, "apt.conf", text.encode() + outer))})

    def download(self, names: Sequence[str], folder: Path) -> dict[str, Path]:
        """Download the files that installing these packages needs. Return their paths by their names in a bundle."""
        (folder / "partial").mkdir(parents=True, exist_ok=True)
        # Asked with an empty cache, it names every file, also those that are in the folder already.
        listing = self._get("install", "--print-uris", *names)
        self._get("install", "--download-only", f"--option=Dir::Cache::Archives={folder}", *names)
        rule.remove(folder / "lock", rule.is_blank)
        rule.remove_scratch(folder / "partial")
        files = re.findall(r"^'(?!file:)\S+' (\S+\.deb) ", listing, re.MULTILINE)
        return {name.replace("%", "_"): folder / name for name in files}

    def _transaction(self, *arguments: str) -> Transaction:
        output = self._get(*arguments, "--simulate")
        return Transaction(
            _simulated("Inst", output), _simulated("Remv|Purg", output), lambda: self._watched(*arguments)
        )

    def _watched(self, *arguments: str) -> str:
        def sizes() -> dict[Path, int]:
            found = re.findall(
                r"^'http\S+' (\S+\.deb) ([0-9]+) ", self._try(*arguments, "--print-uris").stdout, re.MULTILINE
            )
            return {Path(_ARCHIVES, name): int(size) for name, size in found}

        with progress.watching(sizes, "running dpkg"):
            return self._get(*arguments)

    def _try(self, *arguments: str) -> processes.Outcome:
        return self.run("apt-get", "--yes", "--quiet", *(f"--option={each}" for each in self.options), *arguments)

    def _get(self, *arguments: str) -> str:
        require = processes.require_download if arguments[0] == "install" else processes.require
        remedy = f"{processes.FIX}\n{self.warnings}".strip()
        return require(self._try(*arguments), f"apt-get {arguments[0]}", remedy).stdout


def _simulated(verbs: str, output: str) -> list[str]:
    return re.findall(rf"^(?:{verbs}) ([^\s:]+)", output, re.MULTILINE)


def _unfinished() -> list[str]:
    return [name for name, state, _version in states(Host().read(_STATUS)) if state in UNFINISHED]


def _write(root: Path, name: str, data: bytes) -> Path:
    path = root / os.path.normpath(f"/{name}").lstrip("/")  # the name comes from a host, and must not lead outside
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
