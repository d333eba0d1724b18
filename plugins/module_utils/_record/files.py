"""Record what files held before we changed them, and put that back if nobody else has written since."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError
from .._base.owned import rule
from .._formats.openpgp import keys_in
from .._formats.record_file import Record, add, missing_folders
from .._formats.shell_block import block_in, with_block
from .._formats.wslconf import file as wsl
from .._formats.wslconf.editor import effective
from .._formats.wslconf.grammar import parse
from .._formats.wslconf.keys import identity

Entry = dict[str, Any]
SIZE_LIMIT = 4 * 2**20


def note(record: Record, change: Mapping[str, Any]) -> None:
    """Record a file before a change. ``change`` has path, and content, regexp, settings, fingerprint or by_package."""
    path = Path(change["path"])
    coming = _coming(path, change)
    require_small(path)
    now = _read(path)
    has_key = change.get("fingerprint") and keys_in(now or b"") == [change["fingerprint"]]
    if (coming is not None and coming == (now or b"")) or has_key:
        return
    add(record["folders"], *missing_folders(path))
    entry = record["files"].setdefault(str(path), {"backups_before": _backups(path), "written": [], "keys": {}})
    # An edit of our own file is kept as a backup. Putting it back would bring back what the file opens or starts.
    is_from_ours = now is None or _is_ours(entry, now) or now.startswith(b"# Written by gfxlab.rocm. Changes are")
    if "original" not in entry or not is_from_ours:
        entry["original"] = None if now is None else base64.b64encode(now).decode()
    entry |= {name: change[name] for name in ("fingerprint", "by_package", "block") if name in change}
    if coming is not None:
        add(entry["written"], _digest(coming))
    if change.get("block") and coming is not None:
        add(entry.setdefault("blocks", []), _block_digest(coming))
    if "settings" in change and coming is not None:
        _note_keys(entry, now or b"", coming)


def ensure_text(path: Path, change: Mapping[str, Any], *, check_mode: bool) -> dict[str, Any]:
    """Write a file's new content, or replace text in it, after a backup. ``change`` is as for ``note``."""
    require_small(path)
    old, new = _read(path), _coming(path, change) or b""
    is_hidden = "content" in change and old is not None and not path.stat().st_mode & 0o004
    texts = (data.decode("utf-8", "replace") for data in (old or b"", new))
    result: dict[str, Any] = {"changed": new != old or is_hidden, "diff": fileio.diff(path, *texts)}
    if new != old and not check_mode:
        result |= {} if old is None else {"backup_file": str(fileio.back_up(path))}
        path.parent.mkdir(parents=True, exist_ok=True)
        fileio.replace(path, new)
    if "content" in change and not check_mode:
        path.chmod(0o644)  # a plan reads it without root
    return result


def require_small(path: Path) -> None:
    """Raise an error if the file is too large, since the record keeps a copy of each file that we edit."""
    if path.is_file() and path.stat().st_size > SIZE_LIMIT:
        raise UserError(
            f"{path} is larger than {SIZE_LIMIT >> 20} MiB, so it was not changed. Check that it is the right file."
        )


def save_edited(record: Record, paths: Iterable[Path]) -> None:
    """Back up the files whose content is not ours and tell the user, before they are deleted with their package."""
    for path in paths:
        entry = record["files"].get(str(path))
        if not (entry and _is_ours(entry, path.read_bytes())):
            rule.notices.append(
                f"{path} was edited, and its package is removed. Your version is saved as {fileio.back_up(path)}."
            )


def restore(path: Path, entry: Entry, *, check_mode: bool) -> tuple[bool, bool]:
    """Undo our changes to a file. Return whether it changes, and whether somebody else's edit prevents the undo."""
    now, original = _read(path), _original(entry)
    is_ours = bool(entry.get("by_package")) if now is None else _is_ours(entry, now)
    wanted = original if is_ours else now
    has_edited_block = False
    if entry["keys"] and wanted is not None:
        try:
            wanted = _with_old_keys(wanted, entry["keys"])
        except UserError:  # it has since been saved in an encoding that WSL cannot read
            return False, True
    if entry.get("block") and wanted is not None:
        has_edited_block = not is_ours and _block_digest(wanted) not in (_digest(b""), *entry.get("blocks", ()))
        wanted = with_block(wanted.decode("utf-8", "surrogateescape"), "").encode("utf-8", "surrogateescape")
    goes_by_parts = any(entry.get(name) for name in ("keys", "by_package", "block"))
    is_edited = not (is_ours or now in (None, original) or goes_by_parts)
    if check_mode:
        return wanted != now, is_edited

    def is_needless(copy: Path) -> bool:
        return (held := copy.read_bytes()) == wanted or (not is_edited and _is_ours(entry, held))

    backups = set(_backups(path)) - set(entry["backups_before"])
    if has_edited_block:
        rule.notices.append(
            f"Our block in {path} may contain your edits. Your version is saved as {fileio.back_up(path)}."
        )
    if wanted is None:
        rule.remove(path, lambda _: is_ours)
    elif wanted != now:
        fileio.replace(path, wanted)
    for name in backups:
        rule.remove(path.with_name(name), is_needless)
    return wanted != now, is_edited


def _coming(path: Path, change: Mapping[str, Any]) -> bytes | None:
    if "content" in change:
        return str(change["content"]).encode("utf-8", "surrogateescape")
    if "regexp" in change:
        text = re.sub(change["regexp"], change["replace"], path.read_bytes().decode("utf-8", "surrogateescape"))
        return text.encode("utf-8", "surrogateescape")
    if "settings" in change:
        return wsl.merge_file(path, change["settings"], change["defaults"])[1].encode()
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
    """Return the WSL file with old values back in the keys that still have ours. The user's edits stay."""
    values = effective(wsl.Document.decode(data).text)
    ours = (key for name, key in keys.items() if values.get(name) in key["written"] and values.get(name) != key["old"])
    return wsl.put_back(data, ours)


def _is_ours(entry: Entry, data: bytes) -> bool:
    return _digest(data) in entry["written"] or keys_in(data) == [entry.get("fingerprint")]


def _original(entry: Entry) -> bytes | None:
    return None if entry["original"] is None else base64.b64decode(entry["original"])


def _backups(path: Path) -> list[str]:
    """Return the names of the file's backups, as our modules and Ansible's name them."""
    pattern = re.escape(path.name) + r"\.([0-9]{8}-[0-9-]+\.bak|[0-9]+\.[0-9-]+@[0-9:]+~)"
    return sorted(each.name for each in _siblings(path) if re.fullmatch(pattern, each.name))


def _siblings(path: Path) -> Iterator[Path]:
    return path.parent.iterdir() if path.parent.is_dir() else iter(())


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _block_digest(data: bytes) -> str:
    return _digest(block_in(data.decode("utf-8", "replace")).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
