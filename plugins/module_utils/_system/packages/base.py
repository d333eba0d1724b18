"""What system_packages and uninstall need from a package manager. choose.py says which one a host has."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

from ..._base.processes import Outcome


def file_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2]


class Transaction(NamedTuple):
    """A change that is worked out, with dependencies, and not yet made. So it can be recorded first."""

    installs: list[str]
    removes: list[str]
    apply: Callable[[], object]


class PackageManager(Protocol):
    @property
    def warnings(self) -> str:
        """Return the warnings from ``refreshed``. Later errors show them too."""

    def installed(self) -> dict[str, str]:
        """Return the versions of the installed packages, by name. Change nothing."""

    def package_in(self, file: str) -> tuple[str, str]:
        """Return the package's name and version, read from the name of its file."""

    def edited_files(self, names: Sequence[str]) -> list[Path]:
        """Return the files of these packages that differ from what was installed. A removal would delete them."""

    def unneeded(self, names: Sequence[str]) -> list[str]:
        """Return those of the packages that no other package depends on."""

    def refreshed(self) -> PackageManager:
        """Download the package lists and return a manager. A source that cannot be reached is only a warning."""

    def only_from(self, folder: Path) -> PackageManager:
        """Return a manager whose only source is the package files in a folder. The host's own lists stay."""

    def offered(self, source: str, names: Sequence[str]) -> dict[str, str]:
        """Return, by name, what to give ``install`` to get the version in ``source`` (apt's URL or dnf's id)."""

    def install(self, names: Sequence[str]) -> Transaction: ...

    def fetch(self, names: Sequence[str], without: Sequence[str]) -> None:
        """Download into the manager's cache what these packages will need once ``without`` are removed."""

    def install_file(self, path: Path) -> Transaction:
        """Prepare to install a package file, even over a later version, with its own configuration files."""

    def remove(self, names: Sequence[str]) -> Transaction:
        """Prepare to remove the packages, their configuration files, and all packages that depend on them."""

    def run(self, *argv: str) -> Outcome:
        """Run a command that may call the package manager, so that it asks no questions."""

    def was_interrupted(self) -> bool:
        """Tell whether a ``resumable`` block has left packages half installed."""

    def resumable(self, replaced: Collection[str] = ()) -> AbstractContextManager[None]:
        """Return a ``with`` block for package changes, which a later run can finish if it is interrupted.

        It first finishes what an earlier block left half installed, except ``replaced``. What others left stays.
        """
