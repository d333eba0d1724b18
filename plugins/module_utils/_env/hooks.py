"""Code of ours that an environment's Python runs as it starts."""

from __future__ import annotations

import inspect

from . import startup_guard, startup_path, startup_variables, startup_venv, startup_writable, startup_zluda

# Read on import: after a change of user, the module's own files are out of reach.
SOURCES = {
    each.__name__.rpartition("_")[2]: inspect.getsource(each)
    for each in (startup_guard, startup_path, startup_variables, startup_venv, startup_writable, startup_zluda)
}


def texts(site: str, hook: str, arguments: tuple[object, ...] = ()) -> dict[str, str]:
    """Return a hook's two files in the folder ``site``. Without arguments they are empty, which removes them."""
    name = f"_gfxlab_rocm_{hook}"
    call = f"import {name}; {name}.apply{arguments!a}\n"  # ASCII, since a .pth file is read in the locale's encoding
    files = {f"{site}/{name}.py": SOURCES[hook], f"{site}/{name}.pth": call} if site else {}
    return files if arguments else dict.fromkeys(reversed(files), "")
