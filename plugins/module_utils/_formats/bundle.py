"""A bundle: a folder of downloads with a manifest. This is its format, and how a host takes files from it.

The manifest has ``files``, each with its ``sha256`` and ``size``, and ``sets``. A set is what one install needs: it
maps the names under which apt, dnf, conda or pip expect the files to their paths in the bundle. ``packages`` has the
system packages that each set was collected for.
"""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .._base.client import Client
from .._base.download import checksum_error, download, sha256_of
from .._base.errors import UserError

SCHEMA = 1
MANIFEST = "manifest.json"
_SECONDS = 60
BUNDLE_OPTION = {
    "type": "dict",
    "options": {
        "source": {"type": "str", "required": True},
        "sha256": {"type": "str", "default": ""},
        "set": {"type": "str", "required": True},
    },
}


def read_manifest(path: Path) -> dict[str, Any]:
    return _parsed(path.read_bytes())


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(data)
        if manifest["schema"] > SCHEMA:
            raise UserError(f"The bundle has format {manifest['schema']}, which is newer. Update the collection.")
        files = {name: each["sha256"] for name, each in manifest["files"].items()}
        names = [name for each in manifest["sets"].values() for pair in each.items() for name in pair]
        is_valid = all(
            re.fullmatch("[0-9a-f]{64}", files[n]) for each in manifest["sets"].values() for n in each.values()
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        is_valid = False
    if not is_valid or any(name.startswith("/") or ".." in name.split("/") for name in (*files, *names)):
        raise UserError(f"The bundle's {MANIFEST} is damaged. Delete it, and run the playbook collect again.")
    return manifest


@dataclass(frozen=True)
class Bundle:
    source: str  # a URL, or a folder on the host
    sha256: str  # of the manifest, if it is pinned
    set: str

    @classmethod
    def from_option(cls, option: dict[str, str] | None) -> Bundle | None:
        return cls(**option) if option else None

    def stage(self, folder: Path, downloads: Path) -> Path:
        """Fill a folder with links to the set's files. All are checked before any is used."""
        files = self._files(downloads)
        folder.mkdir()
        for name, (stored, sha256) in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(self._file(stored, sha256, downloads))
        return folder

    def listing(self, downloads: Path) -> dict[str, tuple[str, str]]:
        """Return the URL and the checksum of each file in the set, for a caller that fetches and checks them."""
        return {name: (self._url(stored), sha256) for name, (stored, sha256) in self._files(downloads).items()}

    def survey(self) -> dict[str, Any]:
        """Return what the bundle holds, for a plan. It writes nothing, and asks a server once."""
        url, client = self._url(MANIFEST), Client(timeout=_SECONDS, retries=False)

        def read() -> bytes:
            with client.open(url) as response:
                return b"".join(client.chunks(url, response))

        data = client.retried(url, read)
        if self.sha256 and hashlib.sha256(data).hexdigest() != self.sha256.lower():
            return {"changed": self._changed()}
        manifest = _parsed(data)
        copies = {name: Path(self.source, name) for name in manifest["files"] if "://" not in self.source}
        sizes = {name: each.get("size") for name, each in manifest["files"].items()}
        lost = {name for name, path in copies.items() if not path.is_file() or path.stat().st_size != sizes[name]}
        return {
            "sets": {name: sorted(lost.intersection(files.values())) for name, files in manifest["sets"].items()},
            "packages": manifest.get("packages", {}),
            "wheels": sorted({Path(name).name.partition("-")[0] for name in sizes if name.endswith(".whl")}),
        }

    def _changed(self) -> tuple[str, str]:
        return (
            f"The bundle at {self.source} is not the one that rocm_bundle_sha256 names.",
            "If collect has run since, take the checksum that it has shown. Else copy the bundle again.",
        )

    def _files(self, downloads: Path) -> dict[str, tuple[str, str]]:
        try:
            manifest = read_manifest(self._file(MANIFEST, self.sha256, downloads))
        except UserError as error:
            if not (self.sha256 and "checksum mismatch" in error.cause):
                raise
            raise UserError(*self._changed(), id="bundle_changed") from None
        if self.set not in manifest["sets"]:
            raise UserError(
                f"The bundle at {self.source} has nothing for {self.set!r}. Run the playbook collect with this host "
                "and the same settings.",
                id="bundle_lacks_set",
            )
        return {name: (each, manifest["files"][each]["sha256"]) for name, each in manifest["sets"][self.set].items()}

    def _url(self, name: str) -> str:
        return (
            f"{self.source.rstrip('/')}/{quote(name)}"
            if "://" in self.source
            else self._file(name, "", Path()).as_uri()
        )

    def _file(self, name: str, sha256: str, downloads: Path) -> Path:
        if "://" in self.source:
            return download(self._url(name), downloads / name, sha256)
        path = Path(self.source, name).absolute()
        if not path.is_file():
            raise UserError(f"{path} is missing. Check rocm_bundle, and that the whole folder was copied.")
        if sha256 and (found := sha256_of(path)) != sha256.lower():
            raise checksum_error(path, found, sha256, "Copy the file again.")
        return path
