"""Set variables when an environment is activated, and put the old values back when it is left."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import _files
from .._errors import UserError

_HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"
_ENTER = "etc/conda/activate.d/gfxlab-rocm.sh"
_LEAVE = "etc/conda/deactivate.d/gfxlab-rocm.sh"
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


def ensure_variables(prefix: Path, variables: Mapping[str, str | None], *, check_mode: bool) -> dict[str, Any]:
    is_venv = (prefix / "pyvenv.cfg").exists()
    if not (is_venv or (prefix / "conda-meta").is_dir() or check_mode):
        raise UserError(f"{prefix} is neither a conda environment nor a venv. Create it first, or correct the path.")
    texts = scripts(variables) if variables else ("", "")
    wanted = dict(zip((prefix / _ENTER, prefix / _LEAVE), texts, strict=True))
    if is_venv:
        activate = prefix / "bin" / "activate"
        wanted[activate] = _hooked(activate.read_text("utf-8"), prefix if variables else None)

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


def _hooked(activate: str, prefix: Path | None) -> str:
    """A venv has no folders for hooks, so its script gets one marked line for each direction."""
    text = "".join(line for line in activate.splitlines(keepends=True) if not line.endswith(_HOOK_MARK))
    if prefix is None:
        return text
    leave = f"    . {shlex.quote(str(prefix / _LEAVE))}{_HOOK_MARK}"
    text = re.sub(r"^deactivate *\(\) *\{\n", lambda match: match[0] + leave, text, count=1, flags=re.MULTILINE)
    return text.removesuffix("\n") + f"\n. {shlex.quote(str(prefix / _ENTER))}{_HOOK_MARK}"
