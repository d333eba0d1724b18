"""./run --install: put the command gfxlab on PATH, where there is neither pipx nor uv. run.ps1 uses it."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from plugins.module_utils._base.errors import UserError

from .workspace import CHECKOUT, say

_PARTS = ("run", "galaxy.yml", "docs", "meta", "playbooks", "plugins", "roles", "tools/__init__.py", "tools/launcher")


def install() -> Path:
    """Copy what the command needs out of the clone, and link to it. Return what to start as gfxlab."""
    store = Path.home() / ".local/share/gfxlab-rocm/command"
    link = Path("/usr/local/bin" if os.geteuid() == 0 else Path.home() / ".local/bin", "gfxlab")
    if os.path.lexists(link) and store.resolve() not in link.resolve().parents:
        raise UserError(f"{link} is there already, as from pipx or uv.", "Update it with that tool, or remove it.")
    copy = store / _checksum(CHECKOUT)
    if not copy.exists():
        store.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            for name in _files(CHECKOUT):
                (target := Path(scratch, "copy", name)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(CHECKOUT / name, target)
            Path(scratch, "copy/run").chmod(0o755)
            Path(scratch, "copy").rename(copy)
    if link.resolve() != (copy / "run").resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(copy / "run")
        is_found = str(link.parent) in os.environ.get("PATH", "").split(os.pathsep)
        say(f"The command gfxlab is in {link.parent}." + ("" if is_found else " A new Linux terminal will find it."))
    for old in store.iterdir():
        if old != copy and old.name == _checksum(old) and _files(old) == _files(old, ("",)):  # as we have made it
            shutil.rmtree(old)
    return link


def _files(root: Path, parts: tuple[str, ...] = _PARTS) -> list[Path]:
    found = (path for part in parts for path in (root / part, *(root / part).rglob("*")))
    return sorted(path.relative_to(root) for path in found if path.is_file() and "__pycache__" not in path.parts)


def _checksum(root: Path) -> str:
    total = hashlib.sha256()
    for name in _files(root):
        total.update(os.fsencode(name) + hashlib.sha256((root / name).read_bytes()).digest())
    return total.hexdigest()[:12]
