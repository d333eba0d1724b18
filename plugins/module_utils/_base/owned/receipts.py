"""The files that we have put into an environment or a conda, and that no package lists.

Each has the fingerprints of what we wrote there. docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from .. import fileio
from ..errors import UserError
from . import rule
from .proofs import fingerprint, has_fingerprint, is_start_of
from .rule import Proven

SCHEMA = 1
OWN_FOLDER = "share/gfxlab-rocm"
RECEIPTS = f"{OWN_FOLDER}/receipts.json"
# Release 0.1.0 kept no receipts. It wrote exactly these files, and overwrote any change to them on each run.
_FIRST_RELEASE = re.compile(
    r"etc/conda/(de)?activate\.d/gfxlab-rocm(-cache|-guard)?\.sh|.*/_gfxlab_rocm_(guard|variables|zluda)\.(py|pth)"
    rf"|{OWN_FOLDER}/((constraints|requested|zluda/release)\.txt|zluda/(cu|nv|nccl|zluda)\w*\.dll|check/__main__\.py"
    r"|check/gfxlab_rocm/(_errors|_findings|_process|_probe/(command|frameworks|program|runner|verdict))\.py)"
)
_PLACES = (
    "etc/conda/*activate.d/*",
    "lib/python3*/site-packages/_gfxlab_rocm_*",
    "Lib/site-packages/_gfxlab_rocm_*",
    f"{OWN_FOLDER}/**/*",
    "bin/rocm-check",
    "bin/rocm-venv",
)


class Receipts:
    def __init__(self, prefix: Path) -> None:
        self.prefix, self.path = prefix, prefix / RECEIPTS
        self.files: dict[str, list[str]] = {}
        if self.path.exists():
            try:
                stored = json.loads(self.path.read_bytes())
                self.files, is_newer = dict(stored["files"]), stored["schema"] > SCHEMA
            except (ValueError, LookupError, TypeError):
                raise UserError(f"{self.path} is damaged. Move it away, then run again.") from None
            if is_newer:
                raise UserError(f"{self.path} was written by a newer release of the collection. Update the collection.")

    def proof(self, path: Path) -> bool:
        name = self._name(path)
        if name in self.files:
            return has_fingerprint(self.files[name])(path)
        if name == "bin/rocm-check":
            return path.read_bytes().startswith(b"#!/bin/sh\n# Written by gfxlab.rocm.")
        return bool(_FIRST_RELEASE.fullmatch(name))

    def has(self, path: Path) -> bool:
        return self._name(path) in self.files

    def proven(self) -> Iterator[Proven]:
        paths = {path for pattern in _PLACES for path in self.prefix.glob(pattern) if not path.is_dir()}
        yield from ((path, self.proof) for path in (*paths, *(self.prefix / name for name in self.files)))
        yield self.path, Path.is_file

    def adopt(self, paths: Iterable[Path]) -> None:
        """Record these files as ours, with their present content. Use it only for files that we have just made."""
        self.files |= {self._name(path): [fingerprint(path)] for path in paths}
        self._save()

    def within(self, folder: Path) -> list[Path]:
        return [self.prefix / name for name in self.files if name.startswith(f"{self._name(folder)}/")]

    def move_in(self, sources: Mapping[Path, Path]) -> None:
        """Record files as ours, then move them into place. ``sources`` maps each new path to where the file is."""
        for path in sources:
            rule.make_room(path, self.prefix, self.proof, is_start_of(sources[path]))
        self.files |= {self._name(path): [fingerprint(source)] for path, source in sources.items()}
        self._save()
        for path, source in sources.items():
            rule.move_aside(source, path)

    def write(self, wanted: Mapping[Path, bytes | None]) -> None:
        """Write our files; None deletes one. Save the receipts first, so an interruption leaves no file without one."""
        if not wanted:
            return
        for path in (path for path in wanted if not rule.holds(path, self.proof)):
            rule.make_room(path, self.prefix)
        coming = {path: sha256(data).hexdigest() for path, data in wanted.items() if data is not None}
        self.files |= {self._name(path): [fingerprint(path), digest] for path, digest in coming.items()}
        self._save()
        for path, data in wanted.items():
            if data is None:
                rule.remove(path, self.proof)
                self.files.pop(self._name(path), None)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                fileio.replace(path, data, 0o777 if data.startswith(b"#!") else 0o666)
                self.files[self._name(path)] = [coming[path]]
        self._save()

    def _name(self, path: Path) -> str:
        return str(path.relative_to(self.prefix))

    def _save(self) -> None:
        if self.files:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps({"schema": SCHEMA, "files": self.files}, indent=1, sort_keys=True)
            fileio.replace(self.path, text.encode() + b"\n")
        elif self.path.exists():
            rule.remove(self.path, Path.is_file)
            rule.remove_if_empty([self.path.parent, self.path.parent.parent])


def ensure_texts(prefix: Path, wanted: Mapping[Path, str], *, check_mode: bool) -> dict[str, Any]:
    """Write our own text files in an environment. An empty text deletes one, and ``#!`` makes one executable.

    A venv's bin/activate is the user's too. The caller changes only our marked lines in it.
    """
    receipts, activate = Receipts(prefix), prefix / "bin/activate"
    old = {path: path.read_text("utf-8", "replace") if path.is_file() else "" for path in wanted}
    # A file that only has the name of one of ours is not in the way of a removal.
    due = {
        path: text
        for path, text in wanted.items()
        if (text != old[path] if text else receipts.has(path) or (old[path] and rule.holds(path, receipts.proof)))
    }
    if not check_mode:
        own = {path: text.encode() or None for path, text in due.items() if path != activate}
        receipts.write({path: data for path, data in own.items() if data})
        if activate in due:  # between the two, so that it never calls what is not there
            fileio.replace(activate, due[activate].encode())
        receipts.write({path: None for path, data in own.items() if not data})
    return {"changed": bool(due), "diff": [fileio.diff(path, old[path], text) for path, text in due.items()]}
