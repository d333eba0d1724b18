"""Let the loader and the shell find a system ROCm from AMD."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._catalog.rows import WheelSet
from ....module_utils._formats.wish_file import LOADER, PROFILE
from ....module_utils._uninstall.wishes import Wishes
from ..context import HEADER, Context, Stack
from ..model import Planning, as_root
from ..steps import File
from . import wishes

_LOADER = {LOADER: f"{HEADER}/opt/rocm/lib\n/opt/rocm/lib64\n"}
_PROFILE = {
    PROFILE: (
        f'{HEADER}export ROCM_PATH=/opt/rocm\ncase ":$PATH:" in\n'
        '    *:/opt/rocm/bin:*) ;;\n    *) export PATH="$PATH:/opt/rocm/bin" ;;\nesac\n'
    )
}


def plan(ctx: Context, stack: Stack) -> Planning[tuple[list[File], bool]]:
    """Return the files to write, and whether the loader's cache must be made anew.

    The wheels in AMD's legacy folders load the system's libraries by name. Among AMD's packages, only that for OpenCL
    tells the loader where they are, so setup does not depend on it.
    """
    wanted = _wanted(ctx, stack)
    is_needed = bool(wanted) and needs_loader(stack.wheels, in_wsl=ctx.in_wsl)
    files = [File(path=path, content=text) for path, text in wanted.items() if not ctx.has_file(path, text)]
    for file in files:
        yield as_root("file", file.path, f"{'replace' if file.path in ctx.facts['files'] else 'write'} {file.path}")
    is_stale = is_needed and not ctx.facts["loader_has_rocm"]
    if is_stale and not files:
        yield as_root("file", "/etc/ld.so.cache", "run ldconfig, so that ROCm's libraries are found")
    return files, is_stale or bool(files)


def asked_for(ctx: Context, stack: Stack | None, new: Sequence[File]) -> Planning[Wishes | None]:
    """Note the files that this environment asks for, and give up the others."""
    wanted = _wanted(ctx, stack) if stack else {}
    unwanted = [
        path for path in (LOADER, PROFILE) if path not in wanted and wishes.is_given_up(ctx, path, "runtime_paths")
    ]
    return (yield from wishes.plan(ctx, list(wanted), unwanted, [file.path for file in new]))


def _wanted(ctx: Context, stack: Stack) -> dict[str, str]:
    if stack.route in ("wheels", "container", "distro"):  # nothing is in /opt/rocm
        return {}
    if ctx.settings.runtime_paths:
        return {**_LOADER, **_PROFILE}
    return _LOADER if needs_loader(stack.wheels, in_wsl=ctx.in_wsl) else {}


def needs_loader(wheels: WheelSet, *, in_wsl: bool) -> bool:
    """Tell whether the wheels load the system's ROCm by name. In WSL, even legacy wheels that bring ROCm do."""
    return wheels.needs_system_rocm or (in_wsl and wheels.origin == "amd_legacy")
