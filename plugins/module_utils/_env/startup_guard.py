"""Keep pip and uv from replacing the environment's ROCm packages.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.

pip runs in this Python and is handed the constraints here. uv reads no setting from an environment. It only asks the
interpreter to describe itself, and caches the answer. So that question is answered only for a uv that has the
constraints, and such a uv keeps its answers in a cache of its own.
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import os
import sys

SWITCH = "GFXLAB_ROCM_GUARD"
UV_CACHE = "uv/gfxlab-rocm"


class _Watcher:
    """An import hook that finds nothing. It tells when an installer starts, however that was called."""

    def __init__(self, constraints: str, held: str) -> None:
        self.constraints, self.held = constraints, held

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pip._internal" and self._constrain("PIP_CONSTRAINT") and "install" in sys.argv:
            way_out = f"To install another build anyway, put {SWITCH}=off before the command."
            print(f"gfxlab.rocm keeps {self.held}, the build for this AMD GPU. {way_out}", file=sys.stderr)
        elif name == "uv":
            self._constrain("UV_CONSTRAINT")
            cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
            os.environ["UV_CACHE_DIR"] = f"{cache}/{UV_CACHE}"

    def _constrain(self, variable: str) -> bool:
        given = os.environ.get(variable, "").split()
        os.environ[variable] = " ".join(dict.fromkeys([*given, self.constraints]))
        return self.constraints not in given


def apply(constraints: str, held: str) -> None:
    """``constraints`` is the URL of the file: both tools split a path at its spaces."""
    if "from python.get_interpreter_info import" not in " ".join(getattr(sys, "orig_argv", ())):
        if os.environ.get(SWITCH) != "off":
            sys.meta_path.insert(0, _Watcher(constraints, held))
    elif constraints not in os.environ.get("UV_CONSTRAINT", "") or UV_CACHE not in os.environ.get("UV_CACHE_DIR", ""):
        print(
            f"gfxlab.rocm: uv could replace {held}, the build for this AMD GPU, with one that cannot use the GPU.\n"
            "Activate the environment first, or use its pip. Setup with rocm_env_guard=false turns this off. "
            "[torch_held]",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)
