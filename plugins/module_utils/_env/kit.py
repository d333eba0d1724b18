"""What the collection leaves in an environment for daily work: the pin guard, and the command rocm-check."""

from __future__ import annotations

import hashlib
import inspect
import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from .._base import errors, findings, host, processes, versions
from .._base.owned import receipts, rule
from .._base.owned.receipts import OWN_FOLDER
from .._formats import last_validation
from .._observe.env.contents import windows_python
from .._observe.env.versions import link_of
from .._observe.env.versions import store as store_of
from .._observe.inspect import startup
from .._probe import (
    applications,
    checks,
    command,
    expectation,
    failures,
    frameworks,
    login,
    operations,
    program,
    runner,
    stored,
    together,
    verdict,
)
from . import activation, guard, hooks, venv_program
from .separate import separate
from .startup_guard import make_uv_ask_again

COMMAND = "bin/rocm-check"
_WINDOWS_COMMAND = "Scripts/rocm-check.cmd"
_PROGRAM = f"{OWN_FOLDER}/check"
# Read on import: after a change of user, the module's own files are out of reach.
SOURCES = {
    f"gfxlab_rocm/{module.__name__.rpartition('module_utils.')[2].replace('.', '/')}.py": inspect.getsource(module)
    for module in (
        *(applications, *applications.MODULES),
        *(errors, findings, processes, versions, host, startup, last_validation),
        *(checks, command, expectation, failures, frameworks, login, operations, program, runner, stored, verdict),
        *(together, venv_program),
    )
}
_MAIN = "import sys\n\nfrom gfxlab_rocm._probe.command import main\n\nsys.exit(main())\n"
# With the code that writes our other files, so that a plan sees when any of them is outdated.
_WRITERS = (activation, guard, hooks, sys.modules[__name__])
_ALL = (sorted(SOURCES.items()), sorted(hooks.SOURCES.items()), list(map(inspect.getsource, _WRITERS)))
CHECK_VERSION = hashlib.sha256(repr(_ALL).encode()).hexdigest()[:12]


def ensure_kit(
    prefix: Path, *, guarded: bool, constraints: Sequence[str], check: Mapping[str, Any] | None, check_mode: bool
) -> dict[str, Any]:
    """``check`` holds the device and the framework that the command tests, and what it expects. None removes it."""
    prefix = activation.resolved(prefix, check_mode=check_mode)
    held = guard.constraints(prefix, constraints) if guarded else []
    is_new = bool(held) and not (prefix / guard.CONSTRAINTS).exists()
    result = receipts.ensure_texts(
        prefix, {**guard.files(prefix, held), **_command(prefix, check)}, check_mode=check_mode
    )
    if not check_mode:
        rule.remove_if_empty([prefix / OWN_FOLDER, *(prefix / OWN_FOLDER).glob("**/"), prefix / "share"])
        if result["changed"]:  # an earlier release left the files linked, in the kept versions too
            store = store_of(Path(link_of(str(prefix))))
            for each in {prefix, *(each.resolve() for each in store.glob("[0-9]*"))}:
                separate(each)
        if is_new:
            make_uv_ask_again(str(prefix))
    result["diff"] = [each for each in result["diff"] if not each["after_header"].endswith(".py")]  # too long to show
    return {**result, "held": held}


def _command(prefix: Path, check: Mapping[str, Any] | None) -> dict[Path, str]:
    options = [f"--{name}={check[name]}" for name in ("device", "framework")] if check else []
    wanted = dict.fromkeys((prefix / _PROGRAM).glob("**/*.py"), "")  # an earlier release had its files elsewhere
    wanted |= {prefix / _PROGRAM / name: text for name, text in {**SOURCES, "__main__.py": _MAIN}.items()}
    wanted |= _launchers(prefix, options)
    if not windows_python(prefix):
        wanted |= hooks.files(prefix, "venv", link_of(str(prefix)))
    wanted |= hooks.files(prefix, "path", *(("Scripts", "Library/bin", ".") if windows_python(prefix) else ("bin",)))
    if not check or check.get("expected"):  # without one, what setup has planned stays
        plan = {**check["expected"], "framework": check["framework"]} if check else {}
        wanted[prefix / stored.FILE] = json.dumps(plan, indent=1, sort_keys=True) + "\n"
    return wanted if check else dict.fromkeys(wanted, "")


def _launchers(prefix: Path, options: Sequence[str]) -> dict[Path, str]:
    header = f"# Written by gfxlab.rocm. Changes are overwritten.\n# Version {CHECK_VERSION}"
    if python := windows_python(prefix):  # cmd.exe reads the file in its own code page, so that holds no path
        parts = (f'"%~dp0..\\{PureWindowsPath(each)}"' for each in (python.relative_to(prefix), _PROGRAM))
        call = " ".join([" -B -Xutf8 ".join(parts), *options])
        return {prefix / _WINDOWS_COMMAND: f"{header.replace('#', '@rem')}\n@{call} %*\n"}
    own, maker = shlex.quote(str(prefix / "bin/python")), prefix / _PROGRAM / "gfxlab_rocm/_env/venv_program.py"
    check = shlex.join(["-B", str(prefix / _PROGRAM), *options])
    return {
        # A venv on top of this environment names its own Python.
        prefix / COMMAND: f'#!/bin/sh\n{header}\npython={own}\nexec "${{_GFXLAB_ROCM_PYTHON:-$python}}" {check} "$@"\n',
        prefix / "bin/rocm-venv": (
            f'#!/bin/sh\n{header}\nexec {own} {shlex.join(["-I", "-B", str(maker), link_of(str(prefix))])} "$@"\n'
        ),
    }
