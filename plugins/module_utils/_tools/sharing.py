"""Write the files and links by which a shared environment is found."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base.owned import rule
from .._base.resource import Difference, Resource
from .._record.note import note
from . import user_files


@dataclass(frozen=True)
class SharedFiles(Resource):
    files: Mapping[str, str]  # their texts
    links: Mapping[str, str]  # their targets

    def compare(self, there: Collection[str]) -> list[Difference]:
        """Return the files and links that are missing. Whatever already has one of the names stays."""
        return [
            Difference(
                "share", path, f"write {path}, for {'module load' if path.endswith('.lua') else 'conda env list'}"
            )
            for path in (*self.files, *self.links)
            if path not in there
        ]

    def differences(self) -> list[Difference]:
        return self.compare(list(filter(os.path.lexists, (*self.files, *self.links))))

    def apply(self, found: Sequence[Difference]) -> None:
        os.umask(0o022)  # they are for all users
        for name in (each.subject for each in found):
            if name in self.files:
                user_files.write(Path(name), self.files[name])
            else:
                note([{"kind": "shortcut", "path": name, "target": self.links[name]}], system=False, check_mode=False)
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                rule.point(Path(name), self.links[name])
