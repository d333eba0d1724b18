"""Keep a keyring for apt or dnf that holds exactly one known key."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.download import download
from .._base.errors import UserError
from .._base.owned import rule
from .._formats import openpgp
from .._formats.openpgp import keys_in


def fetch_key(url: str, fingerprint: str) -> bytes:
    """Download a key and return it in binary form. Raise an error unless it is the expected key and the only one."""
    with tempfile.TemporaryDirectory() as folder:
        received = download(url, Path(folder, "key")).read_bytes()
    try:
        key = openpgp.dearmour(received)
    except ValueError:
        key = b""
    found = keys_in(key)
    if found != [fingerprint]:
        raise UserError(
            f"The signing key at {url} is the wrong key: expected the fingerprint {fingerprint}, found "
            f"{', '.join(found) or 'no key'}. It was refused.",
            "Check whether a proxy or a login page answered. If the vendor has announced a new key, give its "
            "fingerprint in rocm_catalog_extra.",
            id="signing_key_refused",
        )
    return key


def ensure_key(path: Path, url: str, fingerprint: str, *, refresh: bool, check_mode: bool) -> dict[str, Any]:
    fingerprint = fingerprint.replace(" ", "").upper()
    old = path.read_bytes() if path.exists() else b""
    changed = keys_in(old) != [fingerprint]
    if not check_mode and (changed or refresh):
        new = fetch_key(url, fingerprint)
        new = openpgp.armour(new) if path.suffix == ".asc" else new
        changed = new != old
        if changed:
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
                path.parent.chmod(0o755)
            if old:
                fileio.back_up(path)
            fileio.replace(path, new)
            path.chmod(0o644)  # apt reads it as the user _apt
    before = "".join(f"{key}\n" for key in keys_in(old))
    diff = {"before_header": str(path), "after_header": str(path), "before": before, "after": f"{fingerprint}\n"}
    return {"changed": changed, "diff": diff}


def remove_key(path: Path, fingerprint: str, *, check_mode: bool) -> dict[str, Any]:
    if not path.exists():
        return {"changed": False}
    if (found := keys_in(path.read_bytes())) != [fingerprint.replace(" ", "").upper()]:
        cause = f"{path} holds {', '.join(found) or 'no key'}, and not just this key, so it was not removed."
        raise UserError(cause, "Check the path and the fingerprint.")
    rule.remove(path, lambda _path: not check_mode)
    return {"changed": True, "diff": fileio.diff(path, f"{found[0]}\n", "")}
