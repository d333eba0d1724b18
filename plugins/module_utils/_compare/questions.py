"""Answer a plan's questions: the comparisons that need more than the facts."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._base.errors import UserError, explain, redact
from .._base.resource import Difference, Resource, from_options
from .._env import newer, releases
from .._env.application import Application
from .._env.packages import PipPackages
from .._env.surplus import Surplus
from .._formats.bundle import Bundle
from .._formats.wslconf.file import WslConfig
from .._project import choice, lists, package
from .._system.images import Image
from .._tools.group_folder import GroupFolder
from .._tools.kernel import JupyterKernel
from .._tools.things import ShellBlock, VscodeInterpreter
from .._windows.zluda import Zluda

RESOURCES: dict[str, type[Resource]] = {
    "pip_packages": PipPackages,
    "env_app": Application,
    "env_surplus": Surplus,
    "jupyter_kernel": JupyterKernel,
    "group_folder": GroupFolder,
    "shell_block": ShellBlock,
    "vscode_interpreter": VscodeInterpreter,
    "wsl_config": WslConfig,
    "container_image": Image,
    "windows_zluda": Zluda,
}
# What the plan needs to know, and no module changes.
LOOKUPS: dict[str, Callable[..., dict[str, Any]]] = {
    "project": lists.read,
    "dependencies": lambda folder: {"lines": package.read(Path(folder)).requires},
    "resolution": choice.choose,
    "release": releases.newest,
    "bundle": lambda source, sha256: Bundle(source, sha256, "").survey(),
}


def answer(module: str, options: Mapping[str, Any]) -> Any:
    """Return the differences that a module would find, or what a lookup has found."""
    if module not in LOOKUPS:
        return _differences(module, options)
    try:
        return LOOKUPS[module](**options)
    except (UserError, OSError) as error:
        return {"error": explain(error)}


def _differences(module: str, options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return a module's differences. A comparison that fails is one too, of the kind "unknown"."""
    os.environ["_GFXLAB_ROCM_CHECK_MODE"] = "1"  # so that an environment's Python makes no folders as it starts
    try:
        if module == "file":  # Ansible's own, for a folder
            path = options["path"]
            found = [] if os.path.isdir(path) else [Difference("folder", path, f"create {path}")]
        elif module == "newer":  # no module: the plan turns the answer into pins for pip_packages
            found = newer.find(**options)
        else:
            found = from_options(RESOURCES[module], options).differences()
    except (UserError, OSError) as error:
        found = [Difference("unknown", "", " ".join(explain(error).split())[:200])]
    return [{**asdict(each), "text": redact(each.text), "subject": redact(each.subject)} for each in found]
