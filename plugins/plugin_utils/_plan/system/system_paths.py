"""Let the loader and the shell find a system ROCm from AMD."""

from __future__ import annotations

from ..context import HEADER, Context, Stack
from ..model import Planning, as_root
from ..steps import File

_LOADER = {"/etc/ld.so.conf.d/rocm.conf": f"{HEADER}/opt/rocm/lib\n/opt/rocm/lib64\n"}
_PROFILE = {
    "/etc/profile.d/rocm.sh": (
        f'{HEADER}export ROCM_PATH=/opt/rocm\ncase ":$PATH:" in\n'
        '    *:/opt/rocm/bin:*) ;;\n    *) export PATH="$PATH:/opt/rocm/bin" ;;\nesac\n'
    )
}


def plan(ctx: Context, stack: Stack) -> Planning[list[File]]:
    if stack.route in ("wheels", "container", "distro"):  # nothing is in /opt/rocm
        return []
    wanted = {**_LOADER, **_PROFILE} if ctx.settings.runtime_paths else {}
    if stack.wheels.needs_system_rocm and not ctx.in_wsl:  # in WSL the bridge's package does this
        wanted |= _LOADER
    files = [File(path=path, content=text) for path, text in wanted.items() if not ctx.has_file(path, text)]
    for file in files:
        yield as_root("file", file.path, f"{'replace' if file.path in ctx.facts['files'] else 'write'} {file.path}")
    return files
