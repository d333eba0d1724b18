"""Set variables when an environment is activated, and put the old values back when it is left."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from .._base.errors import UserError
from .._formats.facts import Layout
from .._observe.env.contents import windows_python
from .._observe.env.kit import ENTER, HOOK_MARK, LEAVE, SCRIPTS, hook_line
from .startup_variables import JOBS, LOADER_PATH, SELECTORS

_HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"
_SAVED = "_GFXLAB_ROCM_OLD_"
VARIABLE_NAME = "[A-Za-z_][A-Za-z0-9_]*"


def scripts(variables: Mapping[str, str | None]) -> tuple[str, str]:
    """Return the POSIX shell scripts that set the variables on activation and restore them after. None unsets one."""
    words = {name: None if value is None else shlex.quote(value) for name, value in variables.items()}
    if words.get(LOADER_PATH):
        words[LOADER_PATH] = f'{words[LOADER_PATH]}"${{{LOADER_PATH}:+:${LOADER_PATH}}}"'
    selectors = {name: words.pop(name) for name in SELECTORS if name in words}
    (enter, leave), (choose, release) = scripts_of_words(words), _selecting(selectors)
    return enter + choose, leave + release


def _selecting(words: Mapping[str, str | None]) -> tuple[str, str]:
    """Return the scripts that set and restore the variables that select GPUs, as startup_variables.overruled does.

    A job inherits the variables of the shell that has submitted it, and conda leaves before it enters again. So
    leaving undoes only a choice that was made in the same job, and that is still in force.
    """
    job, given = "".join(f"${{{name}-}}" for name in JOBS), "".join(f"${{{name}+1}}" for name in SELECTORS)
    unsetting, setting, leave = "", "", ""
    for name, word in words.items():
        mark, state, (change, undo) = f"_GFXLAB_ROCM_SET_{name}", f'"{job}=${{{name}-}}"', _changing(name, word)
        block = f"then\n{change}export {mark}={state}\nfi\n"
        if word is None:
            unsetting += f'if [ -z "{job}" ]; {block}'
        elif name == SELECTORS[0]:
            setting += f'if [ -z "$_gfxlab_rocm_given" ] || [ -z "{job}${{{name}+1}}" ]; {block}'
        else:
            setting += f'if [ -z "$_gfxlab_rocm_given" ]; {block}'
        leave += f'[ "${{{mark}-}}" = {state} ] || unset {_SAVED}{name}\n{undo}unset {mark}\n'
    return unsetting + (setting and f'_gfxlab_rocm_given="{given}"\n{setting}unset _gfxlab_rocm_given\n'), leave


def scripts_of_words(words: Mapping[str, str | None]) -> tuple[str, str]:
    """Return the scripts that set and restore variables whose values are already written in the shell's syntax."""
    pairs = [_changing(name, word) for name, word in sorted(words.items())]
    return _HEADER + "".join(enter for enter, _leave in pairs), _HEADER + "".join(leave for _enter, leave in pairs)


def _changing(name: str, word: str | None) -> tuple[str, str]:
    if not re.fullmatch(VARIABLE_NAME, name):
        raise UserError(f"{name!r} is not a valid variable name. Use letters, digits and underscores.")
    saved = f"{_SAVED}{name}"  # "=value" if it was set, "-" if it was not
    enter = f'[ -n "${{{saved}-}}" ] || {saved}="${{{name}+=${name}}}"\nexport {saved}="${{{saved}:--}}"\n'
    enter += f"unset {name}\n" if word is None else f"export {name}={word}\n"
    leave = f'case "${{{saved}-}}" in -) unset {name} ;; "="*) export {name}="${{{saved}#=}}" ;; esac\n'
    return enter, f"{leave}unset {saved}\n"


def cache_scripts(folder: str) -> tuple[str, str]:
    """Return scripts that give each user a MIOpen cache in a shared folder. A cache that another made is not used."""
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


def script_texts(layout: Layout, name: str, texts: tuple[str, str] | None) -> dict[str, str]:
    """Return a script's files for entering and for leaving. None removes them, and Windows has none."""
    paths = () if layout["windows_python"] else (f"{ENTER}/{name}", f"{LEAVE}/{name}")
    return dict(zip(paths, texts or ("", ""), strict=False))


def with_hooks(prefix: Path, wanted: Mapping[Path, str]) -> dict[Path, str]:
    """Add a venv's bin/activate to these files, with marked lines that call our scripts. It has no folder for hooks."""
    activate = prefix / "bin/activate"
    if windows_python(prefix) or not (prefix / "pyvenv.cfg").exists():
        return dict(wanted)
    text = without_hooks(activate.read_text("utf-8"))
    if names := [name for name in SCRIPTS if wanted.get(path := prefix / ENTER / name, path.exists())]:
        leave = "".join(f"    {hook_line(prefix / LEAVE / name)}" for name in names)
        text = re.sub(r"^deactivate *\(\) *\{\n", lambda match: match[0] + leave, text, count=1, flags=re.MULTILINE)
        text = text.removesuffix("\n") + "\n" + "".join(hook_line(prefix / ENTER / name) for name in names)
    return {**wanted, activate: text}


def without_hooks(activate: str) -> str:
    return "".join(line for line in activate.splitlines(keepends=True) if not line.endswith(HOOK_MARK))
