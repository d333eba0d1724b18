"""Questions to web servers, repositories, package indexes and registries. Each raises UserError for a no."""

from __future__ import annotations

import contextlib
import gzip
import hashlib
import http.client
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urlencode
from urllib.request import Request, urlopen

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.versions import numbers
from plugins.module_utils._catalog.rows import Key
from plugins.module_utils._system.keys import fetch_key

_MANIFESTS = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


@dataclass(frozen=True)
class WheelFile:
    version: str
    python: str
    abi: str

    def fits(self, python: str) -> bool:
        minor = numbers(python)[1]
        stable_abi = self.abi == "abi3" and int(self.python.removeprefix("cp3")) <= minor
        return stable_abi or "py3" in self.python.split(".") or self.abi == f"cp3{minor}"


@contextlib.contextmanager
def _opened(url: str, method: str = "GET", headers: Mapping[str, str] | None = None) -> Iterator[Any]:
    request = Request(url, method=method, headers={"User-Agent": "gfxlab.rocm", **(headers or {})})
    try:
        with urlopen(request, timeout=60) as response:
            yield response
    except (OSError, http.client.HTTPException) as error:
        raise UserError(f"{url}: {error}") from error


def _get(url: str) -> bytes:
    with _opened(url) as response:
        return bytes(response.read())


def exists(url: str, headers: Mapping[str, str] | None = None) -> None:
    with _opened(url, "HEAD", headers):
        pass


def sha256(url: str) -> str:
    return hashlib.sha256(_get(url)).hexdigest()


@cache
def signing_key(key: Key) -> bytes:
    return fetch_key(key.url, key.fingerprint.replace(" ", "").upper())


@cache
def apt_packages(url: str, suite: str, key: Key) -> frozenset[str]:
    """Return the package names in an apt suite. Raise UserError unless the key has signed the suite."""
    folder = f"{url}/dists/{suite}"
    with tempfile.TemporaryDirectory() as scratch:
        keyring = Path(scratch, "key.gpg")
        keyring.write_bytes(signing_key(key))
        command = ["gpgv", "--homedir", scratch, "--keyring", str(keyring), "--output", "-"]
        try:
            verified = subprocess.run(command, input=_get(f"{folder}/InRelease"), capture_output=True)
        except FileNotFoundError:
            raise UserError("Checking a signature needs gpgv. Install it.") from None
    if verified.returncode:
        raise UserError(f"{folder}/InRelease is not signed by the key {key.name}.")
    listing = "main/binary-amd64/Packages"
    packed = f"{listing}.gz".encode() in verified.stdout
    text = gzip.decompress(_get(f"{folder}/{listing}.gz")) if packed else _get(f"{folder}/{listing}")
    return frozenset(re.findall(r"^Package: (\S+)", text.decode("utf-8", "replace"), re.MULTILINE))


@cache
def rpm_packages(url: str) -> frozenset[str]:
    """Return the package names in an rpm repository. The packages' own signatures are not checked."""
    listing = re.search(r'href="([^"]*primary\.xml\.gz)"', _get(f"{url}/repodata/repomd.xml").decode())
    if not listing:
        raise UserError(f"{url} has no list of packages in gzip's format.")
    return frozenset(re.findall(r"<name>([^<]+)</name>", gzip.decompress(_get(f"{url}/{listing[1]}")).decode()))


@cache
def wheel_files(index: str, project: str, on_windows: bool = False) -> tuple[WheelFile, ...]:
    """Return the project's wheels in the index that suit x86_64 Linux, or Windows with ``on_windows``."""
    platform = "win_amd64" if on_windows else r"[\w.]*linux[\w.]*x86_64"
    page = unquote(_get(f"{index.rstrip('/')}/{project}/").decode("utf-8", "replace"))
    names = re.findall(rf"\w+-([\w.+!]+)-([\w.]+)-(\w+)-(?:any|{platform})\.whl", page)
    return tuple(WheelFile(*parts) for parts in names)


def image(reference: str) -> None:
    host, _, rest = reference.partition("/")
    name, _, tag = rest.rpartition(":")
    url = f"https://{'registry-1.docker.io' if host == 'docker.io' else host}/v2/{name}/manifests/{tag}"
    headers = {"Accept": ", ".join(_MANIFESTS)}
    try:
        exists(url, headers)
    except UserError as error:  # a registry answers 401, and names the place that hands out tokens
        challenge = error.__cause__.headers["WWW-Authenticate"] if isinstance(error.__cause__, HTTPError) else None
        fields = dict(re.findall(r'(\w+)="(.*?)"', challenge or ""))
        if "realm" not in fields:
            raise
        query = urlencode({"service": fields.get("service", ""), "scope": f"repository:{name}:pull"})
        token = json.loads(_get(f"{fields['realm']}?{query}"))["token"]
        exists(url, {**headers, "Authorization": f"Bearer {token}"})
