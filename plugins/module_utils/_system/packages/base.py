"""What system_packages, uninstall and collect need from a package manager. choose.py says which one a host has."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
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
    def state_file(self) -> str:
        """Of the files that ``copy_of_host`` takes, the one that lists what is installed."""

    @property
    def warnings(self) -> str:
        """What ``refreshed`` has complained of. Later errors show it too."""

    def installed(self) -> dict[str, str]:
        """Versions by name. It only reads."""

    def package_in(self, file: str) -> tuple[str, str]:
        """The name and the version, from a package file's name."""

    def edited_files(self, names: Sequence[str]) -> list[Path]:
        """The files of those packages that differ from what was installed. A removal would delete them."""

    def unneeded(self, names: Sequence[str]) -> list[str]:
        """Those of the packages that no other package depends on."""

    def refreshed(self) -> PackageManager:
        """After downloading the package lists. A source that cannot be reached is only a warning."""

    def only_from(self, folder: Path) -> PackageManager:
        """With the package files of a folder as its only source. The host's own lists stay."""

    def offered(self, source: str, names: Sequence[str]) -> dict[str, str]:
        """For those of the packages that one source has, the words by which ``install`` takes that very version.

        The source is apt's URL, or dnf's id.
        """

    def install(self, names: Sequence[str]) -> Transaction: ...

    def fetch(self, names: Sequence[str], without: Sequence[str]) -> None:
        """Download into the manager's own cache what these will need once ``without`` are removed."""

    def install_file(self, path: Path) -> Transaction:
        """Also over a later version, and with the package's own configuration files."""

    def remove(self, names: Sequence[str]) -> Transaction:
        """With their configuration files, and with all that depend on them."""

    def run(self, *argv: str) -> Outcome:
        """A command that may call the package manager, without questions."""

    def was_interrupted(self) -> bool:
        """Whether a ``resumable`` block has left packages half installed."""

    def resumable(self, replaced: Collection[str] = ()) -> AbstractContextManager[None]:
        """Finishes what an earlier block left half installed, unless this one replaces or removes it.

        What somebody else left is not touched.
        """

    def copy_of_host(self, root: Path, files: Mapping[str, bytes]) -> PackageManager:
        """One that resolves as another host would, given that host's files by path. It works only under ``root``."""

    def download(self, names: Sequence[str], folder: Path) -> dict[str, Path]:
        """The files that installing these would download, by their names in a bundle."""
