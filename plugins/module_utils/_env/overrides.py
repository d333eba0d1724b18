"""Install a pin in place of the one that torch asks for, as AMD's guide for vLLM does with Triton.

torch's own metadata then gets the new pin too. Otherwise each later install, and doctor, would bring the old one back.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from .._base import fileio
from .._base.workspace import workspace
from .._formats.parts import normalise
from .._observe.env.contents import installed, prefix_of, versions_in
from . import guard
from .installers.base import Source
from .installers.choose import wheel_installer


def is_due(prefix: Path, pins: Sequence[str]) -> bool:
    known, wanted = installed(prefix), _versions(pins)
    is_missing = any(name not in known or known[name].version != wanted[name] for name in wanted)
    return is_missing or (bool(wanted) and "torch" in known and _repin(known["torch"].folder, wanted, check_mode=True))


def install(python: Path, pins: Sequence[str], source: Source, timeout: float) -> None:
    prefix, wanted = prefix_of(python), _versions(pins)
    with guard.following(prefix), workspace() as scratch:
        if missing := [f"{name}=={new}" for name, new in wanted.items() if versions_in(prefix).get(name) != new]:
            wheel_installer(python, scratch, timeout, source).install(missing, dependencies=False)
        if torch := installed(prefix).get("torch"):
            _repin(torch.folder, wanted, check_mode=False)


def _versions(pins: Sequence[str]) -> dict[str, str]:
    return {normalise(name): version for name, _sign, version in (pin.partition("==") for pin in pins)}


def _repin(folder: Path, wanted: dict[str, str], *, check_mode: bool) -> bool:
    def repinned(found: re.Match[bytes]) -> bytes:
        version = wanted.get(normalise(found[2].decode()))
        return found[1] + found[2] + f"=={version}".encode() if version else found[0]

    old = (folder / "METADATA").read_bytes()
    new = re.sub(rb"(?m)^(Requires-Dist: )([\w.-]+) ?\(?[=~<>][^;\r\n]*", repinned, old)
    if new != old and not check_mode:
        record, digest = folder / "RECORD", base64.urlsafe_b64encode(hashlib.sha256(new).digest()).rstrip(b"=")
        listed, row = record.stat(), rb"\1,sha256=%s,%d" % (digest, len(new))
        fileio.replace(record, re.sub(rb"(?m)^([^/]+\.dist-info/METADATA),[^\r\n]*", row, record.read_bytes()))
        os.utime(record, ns=(listed.st_atime_ns, listed.st_mtime_ns))  # its time tells which files were edited later
        fileio.replace(folder / "METADATA", new)
    return new != old
