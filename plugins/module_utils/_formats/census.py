"""All that setup has made on a host, for any user. Reports and audits store it, so keys may only be added."""

from __future__ import annotations

from typing import TypedDict


class Venv(TypedDict):
    """A user's own venv that has one of our environments underneath."""

    path: str
    owner: str
    python: str  # such as 3.12
    version: str | None  # the version's folder that it is tied to; None if it follows upgrades


class Environment(TypedDict):
    path: str
    owner: str
    bytes: int | None  # with its older versions; None if it was not counted in time
    torch: str
    changed: str  # the day on which a package last came or went
    venvs: list[Venv]


class Census(TypedDict):
    environments: list[Environment]
    unread: list[str]  # the users whose homes are closed, or were not searched in time
    machine: str  # tells it from another machine of the same name; may be empty
