"""A small wheel that gives a project's .venv what setup gives an environment: variables, a fix-up and a check.

uv runs nothing after an install, and removes what the project does not name. So these come as a dependency.
"""

from __future__ import annotations

import hashlib
import inspect
import io
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from pathlib import Path

from .._env import kit, startup_project, startup_variables

NAME = "gfxlab-rocm-project"
COMMAND = "rocm-project-check"
_STEM = NAME.replace("-", "_")
PATTERN = f"{_STEM}-*.whl"
# Read on import: after a change of user, the module's own files are out of reach.
_HOOKS = {
    f"_{_STEM}.py": inspect.getsource(startup_project),
    f"_{_STEM}_variables.py": inspect.getsource(startup_variables),
}


def build(variables: Mapping[str, str | None], *, link_bridge: bool) -> tuple[str, bytes]:
    """Return the wheel's file name and content. Its .pth file is ASCII, as Python reads it in the locale's encoding."""
    chosen = dict(sorted(variables.items()))
    calls = f"import _{_STEM}; _{_STEM}.link_bridge()\n" * link_bridge
    calls += f"import os, sys, _{_STEM}_variables as hook; hook.apply(os.path.realpath(sys.prefix), {chosen!a})\n"
    return _packed({name: text.encode() for name, text in {**kit.SOURCES, **_HOOKS, f"_{_STEM}.pth": calls}.items()})


def is_ours(path: Path) -> bool:
    """Tell whether this is a wheel that we built and nobody changed. Its name holds the hash of its files."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}
    except zipfile.BadZipFile:
        return False
    return _packed(files) == (path.name, path.read_bytes())


def _packed(files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Return the name and bytes of a wheel of these files. Its version is their hash, so that uv notices a change."""
    version = f"1+h{hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:12]}"
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {version}\nLicense: GPL-3.0-or-later\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: gfxlab.rocm\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": f"[console_scripts]\n{COMMAND} = gfxlab_rocm._probe.command:main\n",
    }
    folder = f"{_STEM}-{version}.dist-info"
    content = {**dict(sorted(files.items())), **{f"{folder}/{name}": text.encode() for name, text in about.items()}}
    rows = (
        f"{name},sha256={urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for name, data in content.items()
    )
    record = "".join([*rows, f"{folder}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in {**content, f"{folder}/RECORD": record}.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data)
    return f"{_STEM}-{version}-py3-none-any.whl", stream.getvalue()
