"""The files by which the users of a shared environment find it."""

from __future__ import annotations

import hashlib
import json
import os
import re

# Lmod's default search path has the first on Debian and Ubuntu, and the second on RHEL and Fedora.
MODULE_FOLDERS = ("/etc/lmod/modules", "/etc/modulefiles")
CONDA_FOLDER = "/usr/local/share/gfxlab-rocm/envs"


def plain_name(env: str) -> str:
    """Return the environment's name in the few characters that Jupyter and the command module accept."""
    title = os.path.basename(env)
    name = re.sub("[^a-z0-9._-]+", "-", title.lower()).strip("-.")
    return name if name == title else f"{name or 'rocm'}-{hashlib.sha256(title.encode()).hexdigest()[:6]}"


def own_module_folder(env: str) -> str:
    return os.path.join(os.path.dirname(env), "modulefiles")


def modulefile(env: str, folder: str) -> tuple[str, str]:
    """Return the path and text of the Lmod file. It sets only PATH, so it stays right after upgrades and rollbacks."""
    description = 'whatis("Python and PyTorch for AMD GPUs. To add packages: rocm-venv FOLDER")'
    programs = json.dumps(f"{env}/bin", ensure_ascii=False)
    return f"{folder}/{plain_name(env)}.lua", f'-- {_header(env)}\n{description}\nprepend_path("PATH", {programs})\n'


def condarc(env: str) -> tuple[str, str]:
    """Return the path and text of the file that lets every conda, mamba and micromamba find shared environments."""
    return f"/etc/conda/condarc.d/gfxlab-{plain_name(env)}.yml", f"# {_header(env)}\nenvs_dirs: [{CONDA_FOLDER}]\n"


def conda_link(env: str) -> str:
    return f"{CONDA_FOLDER}/{plain_name(env)}"


def paths(env: str) -> list[str]:
    modulefiles = (modulefile(env, folder)[0] for folder in (*MODULE_FOLDERS, own_module_folder(env)))
    return [*modulefiles, condarc(env)[0], conda_link(env)]


def _header(env: str) -> str:
    """Return the first comment of our files. It names the interpreter, by which uninstall finds the files."""
    return f"Written by gfxlab.rocm, for {json.dumps(f'{env}/bin/python')}. If you edit it, it is left alone."
