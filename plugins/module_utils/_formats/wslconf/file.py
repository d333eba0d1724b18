"""Apply settings to a WSL configuration file on disk."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._base import fileio
from ..._base.errors import UserError
from ..._base.findings import listed
from ..._base.resource import Difference, Resource
from .editor import edit, effective
from .grammar import parse
from .keys import TEXT, WSL_CONF, WSLCONFIG, Request, requests

SIZE_LIMIT = 1024 * 1024
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le"}


@dataclass(frozen=True)
class Document:
    text: str
    mark: bytes = b""

    @classmethod
    def decode(cls, data: bytes) -> Document:
        """Decode a file's bytes. Keep bytes that are not UTF-8, such as comments in a Windows code page, unchanged."""
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        try:
            text = data[len(mark) :].decode(*_codec(mark))
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text or data.startswith(codecs.BOM_UTF16_BE):
            raise UserError("is in an encoding that WSL cannot read. Save it as UTF-8, then run again.")
        return cls(text, mark)

    def encode(self) -> bytes:
        return self.mark + self.text.encode(*_codec(self.mark))


def _codec(mark: bytes) -> tuple[str, str]:
    return ("utf-16-le", "surrogatepass") if mark == codecs.BOM_UTF16_LE else ("utf-8", "surrogateescape")


def merge(
    data: bytes, settings: Mapping[str, Any], defaults: Mapping[str, Any], *, wsl_conf: bool
) -> tuple[Document, Document, list[str]]:
    """Apply settings to a file's bytes. Return it before and after, and warnings. Messages lack the file's name."""
    table = WSL_CONF if wsl_conf else WSLCONFIG
    wanted = requests(settings, table)
    before = Document.decode(data)
    taken = {*effective(before.text), *(request.identity for request in wanted)}
    wanted += [request for request in requests(defaults, table) if request.identity not in taken]

    newline = "\r\n" if "\r\n" in before.text or not (before.text or wsl_conf) else "\n"
    text = before.text
    for request in wanted:
        text = edit(text, request, newline)

    errors = _syntax_errors(before.text)
    if wsl_conf and before.mark:
        raise UserError("starts with a byte order mark, so WSL ignores all of it. Save it as plain UTF-8.")
    if wsl_conf and errors:
        raise UserError(f"has a syntax error in {errors[0]}. WSL stops reading there. Correct or remove that line.")
    warnings = [f"has a syntax error in {error}. WSL skips that line; it was not changed." for error in errors]
    warnings += [
        f"gets [{request.section}] {request.key}, which this collection does not know. Check its spelling."
        for request in wanted
        if not request.known
    ]
    return before, Document(text, before.mark), warnings


def put_back(data: bytes, keys: Iterable[Mapping[str, Any]]) -> bytes:
    """Return the file with each key set back to its ``old`` value. That is the user's own, so it is not checked."""
    document = Document.decode(data)
    text, newline = document.text, "\r\n" if "\r\n" in document.text else "\n"
    for each in keys:
        text = edit(text, Request(each["section"], each["key"], each["old"], TEXT, known=True), newline)
    return Document(text, document.mark).encode()


def is_wsl_conf(path: Path) -> bool:
    return path.name.lower().endswith("wsl.conf")


def _syntax_errors(text: str) -> list[str]:
    errors, number = [], 1
    for line in parse(text):
        if line.kind == "invalid":
            errors.append(f"line {number} ({printable(line.text).strip()[:80]})")
        number += line.text.count("\n")
    return errors


def printable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def merge_file(
    path: Path, settings: Mapping[str, Any], defaults: Mapping[str, Any]
) -> tuple[Document, Document, list[str]]:
    """Read a file and return what ``merge`` makes of it. Refuse a file that is too large without reading it."""
    wsl_conf = is_wsl_conf(path)
    requests(settings, WSL_CONF if wsl_conf else WSLCONFIG)
    requests(defaults, WSL_CONF if wsl_conf else WSLCONFIG)
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist. Check the path, and that the drive is mounted.")
    exists = path.exists()
    if exists and path.stat().st_size > SIZE_LIMIT:
        raise UserError(f"{path} is larger than 1 MiB, which is too large for a WSL configuration. Check the path.")
    try:
        return merge(path.read_bytes() if exists else b"", settings, defaults, wsl_conf=wsl_conf)
    except UserError as error:
        raise UserError(f"{path} {error}") from None


@dataclass(frozen=True)
class WslConfig(Resource):
    path: Path
    settings: Mapping[str, Any]
    defaults: Mapping[str, Any]
    backup: bool = True

    def differences(self) -> list[Difference]:
        before, after, _warnings = merge_file(self.path, self.settings, self.defaults)
        old, new = effective(before.text), effective(after.text)
        wanted = (key for each in (self.settings, self.defaults) for keys in each.values() for key in keys)
        changing = {name.rpartition(".")[2] for name in {*old, *new} if old.get(name) != new.get(name)}
        keys = listed(dict.fromkeys(key for key in wanted if key.lower() in changing)) or "its keys"
        return [] if after == before else [Difference("wsl", str(self.path), f"set {keys} in {self.path}")]

    def diff(self) -> dict[str, str]:
        before, after, _warnings = merge_file(self.path, self.settings, self.defaults)
        return fileio.diff(self.path, before.text, after.text)

    def apply(self, found: Sequence[Difference]) -> dict[str, Any]:
        result = {"backup_file": str(fileio.back_up(self.path))} if self.backup and self.path.exists() else {}
        fileio.replace(self.path, merge_file(self.path, self.settings, self.defaults)[1].encode())
        return result

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        warnings = [f"{self.path} {each}" for each in merge_file(self.path, self.settings, self.defaults)[2]]
        result = super().ensure(check_mode=check_mode)
        return {**result, "restart_required": result["changed"], "warnings": warnings}
