"""The file with an environment's saved settings, as far as it can be read without a YAML parser.

docs/reference/formats.md gives the format.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from .._base.errors import UserError
from .._base.owned import rule

SCHEMA = 1
_ADVICE = "# Saved by gfxlab.rocm. You may edit this file, or give it to ansible-playbook with -e @<file>.\n"
_MARK = re.compile(r"^# gfxlab\.rocm: (\{.*\})\s*$", re.MULTILINE)
_SIZE_LIMIT = 2**20


@dataclass(frozen=True)
class SavedFile:
    path: Path
    body: str = ""
    env: str | None = None  # None if there is no file, or if its second line is gone
    is_windows: bool = False
    is_edited: bool = False
    text: str = field(default="", compare=False)  # with our two comments, which the body lacks

    def line_of(self, index: int) -> int:
        """Return the file's number for a line of the body, which counts from 0."""
        lines = self.body.split("\n")
        return max(len(self.text.split("\n")) - len(lines), 0) + min(index, len(self.body.rstrip().split("\n")) - 1) + 1


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "gfxlab-rocm")
    return Path(os.environ.get("GFXLAB_ROCM_CONFIG") or usual).absolute()


def path_for(env: str) -> Path:
    """Return the path of an environment's settings. Outside the default folder add a hash, since names may repeat."""
    parent, name = os.path.split(env)
    parent = os.path.realpath(parent)
    is_usual = parent == os.path.realpath(Path.home() / ".conda/envs")
    return folder() / (f"{name}.yml" if is_usual else f"{name}-{_digest(parent)[:6]}.yml")


def earlier_of(path: Path) -> Path:
    """Return the path of the settings' history, from which a rollback takes them."""
    return path.parent / ".earlier" / f"{path.stem}.json"


def remove(file: SavedFile) -> bool:
    """Delete the settings' history, and their file unless somebody edited it. Return whether the file is gone."""
    rule.remove(earlier := earlier_of(file.path), lambda path: "states" in json.loads(path.read_bytes()))
    is_gone = rule.remove(file.path, lambda path: not read(path).is_edited)
    rule.remove_if_empty([file.path.parent, earlier.parent])
    return is_gone


def read(path: Path) -> SavedFile:
    try:
        with open(path, "rb") as stream:
            data = stream.read(_SIZE_LIMIT + 1)
    except (FileNotFoundError, NotADirectoryError):
        return SavedFile(path)
    except OSError as error:
        raise UserError(f"The saved settings in {path} cannot be read: {error.strerror}.", "Move it away.") from None
    if len(data) > _SIZE_LIMIT:
        raise UserError(f"{path} is too large for saved settings.", "Move it away.")
    text = data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n")
    body = _MARK.sub("", text).replace(_ADVICE, "").lstrip("\n")
    try:
        mark = json.loads(next(iter(_MARK.findall(text)), "{}"))
        if mark["format"] > SCHEMA:
            raise UserError(f"{path} was written by a newer release of the collection. Update the collection.")
        is_edited = mark["sum"] != _digest(body)
        return SavedFile(path, body, str(mark["environment"]), mark["side"] == "windows", is_edited, text)
    except (ValueError, LookupError, TypeError):
        return SavedFile(path, body, is_edited=True, text=text)


def every() -> list[SavedFile]:
    """Return the saved settings of all environments. Skip unreadable files, and copies that the user keeps there."""
    found = []
    for path in sorted(folder().glob("*.yml")):
        try:
            found.append(read(path))
        except UserError:
            continue
    return [each for each in found if each.env and path_for(each.env) == each.path]


def text_of(env: str, body: str, *, is_windows: bool) -> str:
    mark = {"format": SCHEMA, "environment": env, "side": "windows" if is_windows else "linux", "sum": _digest(body)}
    return f"{_ADVICE}# gfxlab.rocm: {json.dumps(mark)}\n{body}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
