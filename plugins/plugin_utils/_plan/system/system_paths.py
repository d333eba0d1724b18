"""Let the loader and the shell find a system ROCm from AMD."""

from __future__ import annotations

from ..context import HEADER, Action, Context, Stack, Step

_LOADER = {"/etc/ld.so.conf.d/rocm.conf": f"{HEADER}/opt/rocm/lib\n/opt/rocm/lib64\n"}
_PROFILE = {
    "/etc/profile.d/rocm.sh": (
        f'{HEADER}export ROCM_PATH=/opt/rocm\ncase ":$PATH:" in\n'
        '    *:/opt/rocm/bin:*) ;;\n    *) export PATH="$PATH:/opt/rocm/bin" ;;\nesac\n'
    )
}


def plan(ctx: Context, stack: Stack) -> tuple[list[Step], list[Action]]:
    if stack.route in ("wheels", "container", "distro"):  # nothing is in /opt/rocm
        return [], []
    wanted = {**_LOADER, **_PROFILE} if ctx.settings.runtime_paths else {}
    if stack.wheels.needs_system_rocm and not ctx.in_wsl:  # in WSL the bridge's package does this
        wanted |= _LOADER
    files = [{"path": path, "content": text} for path, text in wanted.items() if not ctx.has_file(path, text)]
    return files, [Action(f"write {file['path']}", root=True) for file in files]
