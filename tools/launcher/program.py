"""The venv in which the command gfxlab runs from this clone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from plugins._command import ansible_environment

from .workspace import CACHE, collection_path, ensure_venv

# The same as in pyproject.toml, which Python 3.10 cannot read.
DEPENDENCIES = ("ansible-core>=2.16", "click>=8.1")
FOR_WINDOWS = ("pywinrm", "pypsrp<1")  # the connections winrm and psrp
# In place of the current folder, whose files must not be imported.
_START = """\
import sys
sys.path[0], sys.pycache_prefix, sys.dont_write_bytecode = sys.argv.pop(1), sys.argv.pop(1), False
from ansible_collections.gfxlab.rocm.plugins._command.main import main
sys.exit(main())
"""


def venv(arguments: Sequence[str] = ()) -> Path:
    """Return the bin folder of the venv for this command line. Install it first if needed."""

    def network() -> dict[str, Any]:
        from .arguments import network_settings

        return network_settings(arguments)

    if list(arguments[:1]) == ["bootstrap"] and not {"-h", "--help"} & set(arguments):
        return ensure_venv("ansible-windows", [*DEPENDENCIES, *FOR_WINDOWS], network)
    return ensure_venv("ansible-core", DEPENDENCIES, network)


def hand_over(arguments: Sequence[str], name: str) -> NoReturn:
    """Become the command gfxlab, which is to call itself by this name. Its bytecode goes into the cache."""
    python, folders = str(venv(arguments) / "python"), (str(collection_path()), str(CACHE / "bytecode"))
    os.execve(python, [python, "-c", _START, *folders, *arguments], {**os.environ, "GFXLAB_ROCM_COMMAND": name})


def environment() -> dict[str, str]:
    """Return the environment in which Ansible finds this clone as the collection."""
    return ansible_environment.variables(collection_path())
