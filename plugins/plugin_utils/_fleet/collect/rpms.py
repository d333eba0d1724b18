"""Download on the controller the packages that a host's dnf would, from a copy of that host's sources and state."""

from __future__ import annotations

import base64
import io
import os
import re
import shutil
import subprocess
import tarfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ....module_utils._base import processes
from ....module_utils._base.download import download
from ....module_utils._base.errors import UserError
from ....module_utils._base.findings import listed
from ....module_utils._base.host import Host
from ....module_utils._base.owned import rule
from ....module_utils._formats import openpgp
from ....module_utils._observe.detect.dnf import KEYS, REPOSITORIES
from ....module_utils._observe.detect.package_state import RPM_HEADERS
from ....module_utils._system.keys import fetch_key
from ....module_utils._system.packages.base import file_name
from ....module_utils._system.packages.dnf import Dnf, more_repositories
from .store import Store, short

_PROGRAMS = ("dnf", "rpm", "rpm2archive", "createrepo_c")


def collect(store: Store, need: Mapping[str, Any], state: Mapping[str, str], timeout: float) -> dict[str, Path]:
    """Return the files of a repository with what this host lacks, and with what the set had before."""
    if missing := [name for name in _PROGRAMS if not shutil.which(name)]:
        advice = "Install dnf, dnf-plugins-core, rpm and createrepo-c, which Debian and Ubuntu have too."
        raise UserError(f"Collecting for a host with dnf needs {listed(missing)} on the controller.", advice)
    source, files = need["source"], {path: base64.b64decode(data) for path, data in state.items()}
    files |= {each["path"]: each["content"].encode() for each in source["files"]}
    if key := source["key"]:
        files[key["path"]] = openpgp.armour(fetch_key(key["url"], key["fingerprint"]))
    sources = sorted(each for each in files.items() if each[0] != RPM_HEADERS)  # like hosts share their lists
    host = _Copy(store.work / "dnf-host", store.work / f"dnf-{short(sources)}", need["release"], Dnf(timeout))
    host.make(files)
    for first in source["first"]:  # EPEL's package, of which only the sources and the key are needed
        by_url = [download(first, host.cache / file_name(first))] if "://" in first else []
        host.take_sources(by_url or host.checked(host.download([first], host.cache / "first")))
    folder = store.folder / "rpms" / need["folder"]
    found = host.checked(host.download(need["packages"], folder))
    earlier = (store.folder / path for path in store.manifest["sets"].get(need["set"], {}).values())
    packages = {path.name: path for path in (*earlier, *found) if path.suffix == ".rpm"}
    return packages | _index(packages, folder, host)


@dataclass(frozen=True)
class _Copy:
    """A root folder that dnf takes for the host. None of it needs root."""

    root: Path
    cache: Path
    release: str
    dnf: Dnf

    def make(self, files: Mapping[str, bytes]) -> None:
        rule.remove_scratch(self.root)
        self.root.mkdir(mode=0o700)  # a source may hold a password
        self.cache.mkdir(mode=0o700, exist_ok=True)
        for name, data in files.items():
            self._write(name, zlib.decompress(data) if name == RPM_HEADERS else data)
        self._write("/etc/dnf/dnf.conf", b"[main]\n")
        self.run("sh", "-c", 'rpmdb "$0" --importdb < "$1"', self._database(), f"{self.root}{RPM_HEADERS}")

    def take_sources(self, packages: Iterable[Path]) -> None:
        for path in packages:
            with path.open("rb") as stream:
                archive = subprocess.run(["rpm2archive", "-"], stdin=stream, capture_output=True, check=False)
            if archive.returncode:
                raise UserError(f"{path.name} is not a package.", "Check the network and the proxy, then run again.")
            with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as packed:
                for entry in (each for each in packed if each.name.lstrip(".").startswith((KEYS, REPOSITORIES))):
                    if entry.isfile() and (content := packed.extractfile(entry)):
                        self._write(entry.name.lstrip("."), content.read())

    def download(self, names: Sequence[str], folder: Path) -> list[Path]:
        """Download the packages and those of their dependencies that the host lacks, and return the files."""
        folder.mkdir(parents=True, exist_ok=True)
        settings = {"reposdir": f"{self.root}{REPOSITORIES}", "*.skip_if_unavailable": "True"}
        settings |= {"sslcacert": ca} if (ca := os.environ.get("CURL_CA_BUNDLE")) else {}
        place = (f"--installroot={self.root}", f"--releasever={self.release}", f"--setopt=cachedir={self.cache}")
        options = (*place, *(f"--setopt={name}={value}" for name, value in settings.items()))
        more = more_repositories(names, Host(self.root))
        wanted = ("--resolve", "--arch=x86_64", "--arch=noarch", *names)

        def ask(*last: str) -> str:
            outcome = self.dnf.run("dnf", "--assumeyes", *options, *more, "download", *wanted, *last)
            return processes.require_download(outcome, "dnf download", processes.FIX).stdout

        files = [unquote(file_name(url)) for url in re.findall(r"(?m)^\w+://\S+\.rpm$", ask("--url"))]
        if not all((folder / name).exists() for name in files):
            ask(f"--destdir={folder}")
        return [folder / name for name in dict.fromkeys(files)]

    def checked(self, packages: list[Path]) -> list[Path]:
        """Return the packages if the host's keys or the vendor's have signed each. The host will not check again."""
        for key in sorted((self.root / KEYS.lstrip("/")).glob("*")):
            self.dnf.run("rpmkeys", self._database(), "--import", str(key))
        verdicts = self.dnf.run("rpmkeys", self._database(), "--checksig", *map(str, packages)).stdout
        if refused := [path for path in packages if f"{path}: digests signatures OK\n" not in verdicts]:
            for path in refused:
                rule.remove_scratch(path)
            cause = f"No key that this host trusts has signed {listed(path.name for path in refused)}."
            raise UserError(cause, "Check the mirror and the proxy.", id="signing_key_refused")
        return packages

    def run(self, *argv: str) -> str:
        return processes.require(self.dnf.run(*argv), argv[0]).stdout

    def _database(self) -> str:
        return f"--dbpath={self.root}{self.run('rpm', '--eval=%{_dbpath}').strip()}"

    def _write(self, name: str, data: bytes) -> None:
        path = self.root / os.path.normpath(f"/{name}").lstrip("/")  # the name comes from a host
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _index(packages: Mapping[str, Path], folder: Path, host: _Copy) -> dict[str, Path]:
    """Return the metadata of a repository with these packages. It is made once, so a second run changes nothing."""
    index = folder / f"index-{short(sorted(packages))}"
    names = ["repomd.xml", *(f"{kind}.xml.gz" for kind in ("primary", "filelists", "other"))]
    if not all((index / "repodata" / name).exists() for name in names):
        (listing := host.root / "packages").write_text("".join(f"{name}\n" for name in packages))
        index.mkdir(exist_ok=True)
        form = ("--no-database", "--simple-md-filenames", "--general-compress-type=gz")
        host.run("createrepo_c", *form, f"--pkglist={listing}", f"--outputdir={index}", str(folder))
    return {f"repodata/{name}": index / "repodata" / name for name in names}
