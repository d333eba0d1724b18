"""The lock file: all that an environment holds. docs/reference/formats.md gives the format."""

from __future__ import annotations

from typing import TypedDict

SCHEMA = 1


class CondaEntry(TypedDict):
    name: str
    version: str
    build: str
    channel: str


class PipEntry(TypedDict):
    name: str
    version: str
    url: str | None  # for a package that did not come from an index


class Lock(TypedDict):
    schema: int
    type: str  # conda or venv
    python: str
    conda: list[CondaEntry]
    pip: list[PipEntry]
    local: list[str]  # packages that came from a folder or a file of that host, and so are not locked
