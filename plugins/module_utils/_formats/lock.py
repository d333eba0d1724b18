"""The lock file: all that an environment holds. docs/reference/formats.md gives the format."""

from __future__ import annotations

from typing import Annotated, Any, TypedDict

SCHEMA = 3  # 1 had no Origin, and 2 no settings


class Origin(TypedDict, total=False):
    """The file that a package was installed from, where that is known."""

    file: str
    sha256: Annotated[str, "[0-9a-f]{64}"]
    size: int
    file_url: str


class CondaEntry(Origin):
    name: str
    version: str
    build: str
    channel: str


class PipEntry(Origin):
    name: str
    version: str
    url: str | None  # for a package that did not come from an index


class Release(TypedDict):
    """A release of an application that an update has chosen."""

    version: Annotated[str, r"[0-9]+(\.[0-9]+)+"]
    sha256: Annotated[str, "[0-9a-f]{64}"]
    packages: list[str]


class _LaterLock(TypedDict, total=False):
    settings: dict[str, Any]  # those that belong to the set-up, and not to the machine
    releases: dict[str, Release]  # by application


class Lock(_LaterLock):
    schema: int
    type: str  # conda or venv
    python: str
    conda: list[CondaEntry]
    pip: list[PipEntry]
    local: list[str]  # packages that came from a folder or a file of that host, and so are not locked


def checksums(entries: list[CondaEntry] | list[PipEntry]) -> dict[str, str]:
    """Return the SHA-256 of each entry that has one, by file name."""
    return {entry["file"]: entry["sha256"] for entry in entries if "file" in entry and "sha256" in entry}
