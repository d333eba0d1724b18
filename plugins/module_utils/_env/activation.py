"""Set variables when an environment is activated, and put the old values back when it is left."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import _files
from .._errors import UserError

_HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"
_ENTER = "etc/conda/activate.d"
_LEAVE = "etc/conda/deactivate.d"
OWN_SCRIPTS = "etc/conda/*activate.d/gfxlab-rocm*.sh"
_HOOK_MARK = "  # gfxlab.rocm\n"


def scripts(variables: Mapping[str, str | None]) -> tuple[str, str]:
    """POSIX shell for entering and for leaving. A value of None unsets the variable."""
    enter, leave = _HEADER, _HEADER
    for name, value in sorted(variables.items()):
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
            raise UserError(f"{name!r} cannot be the name of a variable. Use letters, digits and underscores.")
        saved = f"_GFXLAB_ROCM_OLD_{name}"  # "=value" if it was set, "-" if it was not
        enter += f'[ -n "${{{saved}-}}" ] || {saved}="${{{name}+=${name}}}"\n'
        enter += f'export {saved}="${{{saved}:--}}"\n'
        enter += f"unset {name}\n" if value is None else f"export {name}={shlex.quote(value)}\n"
        leave += f'case "${{{saved}-}}" in -) unset {name} ;; "="*) export {name}="${{{saved}#=}}" ;; esac\n'
        leave += f"unset {saved}\n"
    return enter, leave


def cache_scripts(folder: str) -> tuple[str, str]:
    """Give each user a MIOpen cache in a folder that all may write to. One that another user has made is not used."""
    enter = f"""\
_gfxlab_rocm_cache={shlex.quote(folder.rstrip("/"))}/miopen-$(id -u)
mkdir -m 700 "$_gfxlab_rocm_cache" 2> /dev/null || true
if [ -O "$_gfxlab_rocm_cache" ] && [ ! -L "$_gfxlab_rocm_cache" ]; then
    export MIOPEN_USER_DB_PATH="${{MIOPEN_USER_DB_PATH:-$_gfxlab_rocm_cache}}"
    export MIOPEN_CUSTOM_CACHE_DIR="${{MIOPEN_CUSTOM_CACHE_DIR:-$_gfxlab_rocm_cache}}"
fi
"""
    leave = "".join(
        f'[ "${{{name}-}}" != "${{_gfxlab_rocm_cache-}}" ] || unset {name}\n'
        for name in ("MIOPEN_USER_DB_PATH", "MIOPEN_CUSTOM_CACHE_DIR")
    )
    return _HEADER + enter, _HEADER + leave


def ensure_variables(
    prefix: Path, variables: Mapping[str, str | None], miopen_cache: str | None = None, *, check_mode: bool
) -> dict[str, Any]:
    """A ``miopen_cache`` of None leaves that part as it is, and an empty one removes it."""
    prefix = Path(os.path.realpath(prefix))
    is_venv = (prefix / "pyvenv.cfg").exists()
    if not (is_venv or (prefix / "conda-meta").is_dir() or check_mode):
        raise UserError(f"{prefix} is neither a conda environment nor a venv. Create it first, or correct the path.")
    parts = {"gfxlab-rocm.sh": scripts(variables) if variables else ("", "")}
    if miopen_cache is not None:
        parts["gfxlab-rocm-cache.sh"] = cache_scripts(miopen_cache) if miopen_cache else ("", "")
    wanted = {
        prefix / folder / name: text
        for name, texts in parts.items()
        for folder, text in zip((_ENTER, _LEAVE), texts, strict=True)
    }
    if is_venv:
        activate = prefix / "bin" / "activate"
        in_use = {path.name for path in (*wanted, *prefix.glob(OWN_SCRIPTS)) if wanted.get(path, True)}
        wanted[activate] = _hooked(activate.read_text("utf-8"), prefix, sorted(in_use))

    diffs = []
    for path, text in wanted.items():
        old = path.read_text("utf-8") if path.exists() else ""
        if text == old:
            continue
        diffs.append({"before_header": str(path), "after_header": str(path), "before": old, "after": text})
        if check_mode:
            continue
        if text:
            path.parent.mkdir(parents=True, exist_ok=True)
            _files.replace(path, text.encode())
        else:
            path.unlink()
    return {"changed": bool(diffs), "diff": diffs}


def _hooked(activate: str, prefix: Path, names: Sequence[str]) -> str:
    """A venv has no folders for hooks, so its script gets marked lines for each direction."""
    text = "".join(line for line in activate.splitlines(keepends=True) if not line.endswith(_HOOK_MARK))
    if not names:
        return text
    leave = "".join(f"    . {shlex.quote(str(prefix / _LEAVE / name))}{_HOOK_MARK}" for name in names)
    text = re.sub(r"^deactivate *\(\) *\{\n", lambda match: match[0] + leave, text, count=1, flags=re.MULTILINE)
    enter = "".join(f". {shlex.quote(str(prefix / _ENTER / name))}{_HOOK_MARK}" for name in names)
    return text.removesuffix("\n") + "\n" + enter
