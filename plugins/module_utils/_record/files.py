"""Files in the record: what they held, and putting that back where nobody else has written since."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .. import _files
from .._signing_key import keys_in
from .._tools.shell_block import with_block
from .._wslconf import file as wsl
from .._wslconf.editor import effective
from .._wslconf.grammar import parse
from .._wslconf.keys import identity
from .file import Record, add, missing_folders

Entry = dict[str, Any]


def note(record: Record, change: Mapping[str, Any]) -> None:
    """A change has a path, and the content, a replacement, WSL settings, a fingerprint or the mark by_package."""
    path = Path(change["path"])
    now = _read(path)
    coming = _coming(path, now or b"", change)
    has_key = change.get("fingerprint") and keys_in(now or b"") == [change["fingerprint"]]
    if (coming is not None and coming == (now or b"")) or has_key:
        return
    add(record["folders"], *missing_folders(path))
    entry = record["files"].setdefault(str(path), {"backups_before": _backups(path), "written": [], "keys": {}})
    if "original" not in entry or not (now is None or _is_ours(entry, now)):
        entry["original"] = None if now is None else base64.b64encode(now).decode()
    entry |= {name: change[name] for name in ("fingerprint", "by_package", "block") if name in change}
    if coming is not None:
        add(entry["written"], _digest(coming))
    if "settings" in change and coming is not None:
        _note_keys(entry, now or b"", coming)


def restore(path: Path, entry: Entry, *, check_mode: bool) -> tuple[bool, bool]:
    """Whether the file changes, and whether somebody else's edit stands in the way."""
    now, original = _read(path), _original(entry)
    is_ours = bool(entry.get("by_package")) if now is None else _is_ours(entry, now)
    wanted = original if is_ours else now
    if entry["keys"] and wanted is not None:
        wanted = _with_old_keys(wanted, entry["keys"])
    if entry.get("block") and wanted is not None:
        wanted = with_block(wanted.decode("utf-8", "surrogateescape"), "").encode("utf-8", "surrogateescape")
    goes_by_parts = any(entry.get(name) for name in ("keys", "by_package", "block"))
    is_edited = not (is_ours or now in (None, original) or goes_by_parts)
    if not check_mode:
        if wanted is None:
            path.unlink(missing_ok=True)
        elif wanted != now:
            _files.replace(path, wanted)
        for backup in (path.with_name(name) for name in _backups(path) if name not in entry["backups_before"]):
            if (held := backup.read_bytes()) == wanted or (not is_edited and _is_ours(entry, held)):
                backup.unlink()
    return wanted != now, is_edited


def _coming(path: Path, now: bytes, change: Mapping[str, Any]) -> bytes | None:
    if "content" in change:
        return str(change["content"]).encode("utf-8", "surrogateescape")
    if "regexp" in change:
        text = re.sub(change["regexp"], change["replace"], now.decode("utf-8", "surrogateescape"))
        return text.encode("utf-8", "surrogateescape")
    if "settings" in change:
        return wsl.merge(now, change["settings"], change["defaults"], wsl_conf=wsl.is_wsl_conf(path))[1].encode()
    return None


def _note_keys(entry: Entry, now: bytes, coming: bytes) -> None:
    texts = [wsl.Document.decode(data).text for data in (now, coming)]
    old, new = map(effective, texts)
    for line in (line for text in texts for line in parse(text) if line.kind == "setting"):
        name = identity(line.section, line.key)
        if old.get(name) != new.get(name):
            key = entry["keys"].setdefault(name, {"section": line.section, "key": line.key, "old": old.get(name)})
            add(key.setdefault("written", []), new.get(name))


def _with_old_keys(data: bytes, keys: Mapping[str, Any]) -> bytes:
    """Users edit these files too, so each key that still has our value goes back by itself."""
    values = effective(wsl.Document.decode(data).text)
    ours = (key for name, key in keys.items() if values.get(name) in key["written"] and values.get(name) != key["old"])
    return wsl.put_back(data, ours)


def _is_ours(entry: Entry, data: bytes) -> bool:
    return _digest(data) in entry["written"] or keys_in(data) == [entry.get("fingerprint")]


def _original(entry: Entry) -> bytes | None:
    return None if entry["original"] is None else base64.b64decode(entry["original"])


def _backups(path: Path) -> list[str]:
    """Named as our modules and Ansible's name them."""
    pattern = re.escape(path.name) + r"\.([0-9]{8}-[0-9-]+\.bak|[0-9]+\.[0-9-]+@[0-9:]+~)"
    return sorted(each.name for each in _siblings(path) if re.fullmatch(pattern, each.name))


def _siblings(path: Path) -> Iterator[Path]:
    return path.parent.iterdir() if path.parent.is_dir() else iter(())


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
