"""Whether the packages of an environment's PyTorch fit together, read from their own metadata and lists of files."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..._formats import parts, requirements
from ..._formats.facts import Unmet
from ..._formats.requirements import Requirement
from .contents import absent_files, installed, python_version, windows_python

SHARED_FILE = "_rocm_sdk_libraries/__init__.py"  # empty; every rocm-sdk-device-* owns it, and takes it along
_MAY_BE_GONE = re.compile(r"^/|\.dist-info/|^torch/lib/libhsa-runtime64")  # a fix-up removes the last
Root = tuple[str, str]  # a package, and one of its extras or ""


class Build:
    """The packages that an environment had when this object was created."""

    def __init__(self, prefix: Path) -> None:
        self.prefix, self.known = prefix, installed(prefix)
        self.versions = {name: each.version for name, each in self.known.items()}
        self._is_windows = windows_python(prefix) is not None
        self._platform = requirements.platform_of(python_version(prefix) or "", is_windows=self._is_windows)
        self._lines = functools.cache(self._read)
        self._direct = functools.cache(self._select)

    @property
    def owners(self) -> list[str]:
        """Return the installed packages that pull in the rest: torch and its companions, or rocm without torch."""
        return [name for name in (parts.TRIO if "torch" in self.known else ("rocm",)) if name in self.known]

    def device_extras(self, name: str) -> list[str]:
        markers = " ".join(each.marker for each in self._lines(name)).replace("_", "-")
        return sorted(set(re.findall(r"device-gfx[\w-]+", markers)))

    def needs(self, roots: Iterable[Root]) -> list[Requirement]:
        """Return all requirements of the roots, direct and indirect."""
        queue, seen, found = list(roots), set(), []
        while queue:
            if (root := queue.pop()) not in seen:
                seen.add(root)
                found += self._direct(root)
                queue += [(each.name, extra) for each in self._direct(root) for extra in ("", *each.extras)]
        return list(dict.fromkeys(found))

    def asked_for_by(self, names: Iterable[str]) -> set[str]:
        """Return the names of the packages that these require directly, without any extra."""
        return {each.name for name in names for each in self._direct((name, ""))}

    def unmet(self, roots: Iterable[Root]) -> list[Unmet]:
        """Return the roots' unmet requirements. Do not repeat for an extra one that was found without an extra."""
        found: dict[tuple[str, str], Unmet] = {}
        for root, extra in roots:
            for need in self.needs([(root, extra)]):
                if not self._is_met(need) and (need.name, "") not in found:
                    version = self.versions.get(need.name)
                    unmet = Unmet(name=need.name, wanted=need.wanted, found=version, root=root, extra=extra)
                    found.setdefault((need.name, extra), unmet)
        return list(found.values())

    def extras(self, name: str) -> list[str]:
        markers = " ".join(each.marker for each in self._lines(name))
        return sorted(set(re.findall(r"extra *== *['\"]([\w.-]+)", markers)))

    def may_need(self, roots: Iterable[Root]) -> set[str]:
        """Return their names, and those of all that they ask for on any platform."""
        queue, seen = list(roots), set()
        while queue:
            if (root := queue.pop()) not in seen:
                seen.add(root)
                for each in self._lines(root[0]):
                    if "extra" not in each.marker or each.applies(self._platform, root[1], if_unsure=True):
                        queue += [(each.name, extra) for extra in ("", *each.extras)]
        return {name for name, _extra in seen}

    def is_from_pip(self, name: str) -> bool:
        return _text(self.known[name].folder / "INSTALLER").strip() != "conda"

    def lost(self, name: str) -> dict[str, bool]:
        """Return a package's files that are gone, and whether each was empty.

        A Windows drive is slow to read, so there only packs of kernels are checked whole.
        """
        folder = self.known[name].folder
        form = r"\w+/__init__\.py" if self._is_windows and not parts.kernels_in(name) else r'[^,"\0\n]+'
        record = _text(folder / "RECORD") if self.is_from_pip(name) else ""
        sizes = dict(re.findall(rf"^({form})(?<!\.pyc),[^,\n]*,([0-9]*)$", record, re.MULTILINE))
        gone = (path for path in absent_files(folder.parent, sizes) if not _MAY_BE_GONE.search(path))
        return {path: sizes[path] == "0" or path == SHARED_FILE for path in gone}

    def damaged(self, roots: Iterable[Root]) -> Iterator[tuple[str, dict[str, bool]]]:
        roots = list(roots)
        for name in sorted({name for name, _extra in roots} | {each.name for each in self.needs(roots)}):
            if name in self.known and parts.is_part(name) and (files := self.lost(name)):
                yield name, files

    def _is_met(self, need: Requirement) -> bool:
        """Tell whether a requirement is met. An ordinary library may be newer than asked: that is the user's choice."""
        if (version := self.versions.get(need.name)) is None:
            sees_system = re.search("include-system-site-packages *= *true", _text(self.prefix / "pyvenv.cfg"))
            return bool(sees_system) and not parts.is_part(need.name)
        return need.accepts(version) if parts.is_part(need.name) else not need.finds_too_old(version)

    def _read(self, name: str) -> list[Requirement]:
        return list(
            filter(None, map(requirements.parse, self.known[name].requirements() if name in self.known else ()))
        )

    def _select(self, root: Root) -> list[Requirement]:
        lines = [each for each in self._lines(root[0]) if each.applies(self._platform, root[1])]
        return [each for each in lines if not (root[1] and each.applies(self._platform, ""))]


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:
        return ""
