"""What the user adds to an environment, and the tools that are pointed at it."""

from __future__ import annotations

import hashlib
import os
import re
import shlex

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._formats.paths import for_owner
from ..context import Action, Context, Step
from . import locked
from .environment import channels

_BUILD_TOOLS = ("build-essential", "cmake", "git")
_IMPORTS = {"pytorch": "torch", "tensorflow": "tensorflow", "onnxruntime": "onnxruntime"}
_SHOWN = 6


def packages(ctx: Context, env: Step, conda: Step | None, pytorch: Step) -> Step:
    """The step of the role rocm_packages."""
    settings = ctx.settings
    lines = [*settings.pip_requirements, *settings.pip_packages, *["ipykernel"] * settings.tools_jupyter]
    groups = [(locked.pip_lines(ctx.lock) if ctx.lock else [], False), (lines, True)]
    step = {
        **ctx.as_user,
        "path": pytorch["path"],
        "python": pytorch["python"],
        "apt": _build_tools(ctx, env),
        "conda": conda and {**conda, "channels": channels(settings)},
        "conda_packages": list(settings.conda_packages),
        "pip": [{"requirements": each, "dependencies": deep} for each, deep in groups if each],
        "constraints": pytorch["constraints"],
        "index_url": settings.mirror_pip,
    }
    step["wanted"] = bool(step["apt"] or step["conda_packages"] or step["pip"])
    if settings.conda_packages and conda is None:
        _refuse(ctx, "rocm_conda_packages needs a conda environment.", "packages")
    if settings.env_type == "container" and (step["pip"] or settings.build_tools):
        _refuse(ctx, "A container's image cannot be added to.", "packages")
    if ctx.lock:
        ctx.actions.append(
            Action(f"see to {len(ctx.lock['conda']) + len(ctx.lock['pip'])} locked packages", certain=False)
        )
    if names := [line.split()[0] for line in (*settings.conda_packages, *lines) if not line.startswith("-")]:
        shown = [*names[:_SHOWN], f"{len(names) - _SHOWN} more"] if len(names) > _SHOWN else names
        ctx.actions.append(Action(f"see to {listed(shown)}", certain=False))
    return step


def _build_tools(ctx: Context, env: Step) -> list[str]:
    """conda's Python brings its own headers."""
    wanted = [*_BUILD_TOOLS, *["python3-dev"] * (env["type"] == "venv")] if ctx.settings.build_tools else []
    missing = [name for name in wanted if name not in ctx.installed]
    if missing and not ctx.facts["apt"]:
        _refuse(
            ctx, "rocm_build_tools needs apt. Install a compiler, cmake and git with this system's tool.", "packages"
        )
    elif missing:
        ctx.actions.append(Action(f"install {listed(missing)}", root=True, download_gb=0.1, disk_gb=0.4))
    return missing


def tools(ctx: Context, env: Step) -> Step:
    """The step of the role rocm_tools. They get the path that stays across upgrades."""
    settings, owner = ctx.settings, ctx.facts["user"]
    vscode, shell, folders = (
        [for_owner(path, owner) for path in paths]
        for paths in (settings.tools_vscode_folders, settings.tools_shell_files, settings.tools_folders)
    )
    kernel = _kernel(ctx, env) if settings.tools_jupyter else None
    texts = [
        *([f"keep the Jupyter kernel {kernel['name']} registered"] if kernel else []),
        *(f"keep VS Code's interpreter set in {path}" for path in vscode),
        *(f"keep the activation in {path}" for path in shell),
        *([f"see to {listed(folders)}"] if folders else []),
    ]
    ctx.actions += [Action(text, certain=False) for text in texts]
    if settings.env_type == "container" and (vscode or shell):
        _refuse(ctx, "A container has no interpreter on the host for VS Code or a shell.", "tools")
    if foreign := [path for path in shell if path.endswith((".fish", "cshrc"))]:
        _refuse(ctx, f"{listed(foreign)} is not for bash or zsh.", "tools")
    if ctx.in_wsl and (slow := [path for path in folders if re.match("/mnt/[a-z](/|$)", path)]):
        summary = "A data folder is on a Windows drive, where reading many files is very slow."
        ctx.find(
            warning("folder_on_windows_drive", summary, evidence=listed(slow), remedy="Choose one such as ~/data.")
        )
    # Only where somebody types: scp and Ansible read .bashrc too.
    script = f"case $- in *i*) if [ -x {shlex.quote(env['python'])} ]; then {env['activate']}; fi ;; esac"
    return {
        **ctx.as_user,
        "wanted": bool(texts),
        "python": env["python"],
        "kernel": kernel,
        "vscode": vscode,
        "shell": [{"path": path, "script": script} for path in shell],
        "folders": folders,
        "record": [{"kind": "folder", "path": path} for path in folders],
    }


def _kernel(ctx: Context, env: Step) -> Step:
    """Jupyter takes few characters in a name, and any in a title."""
    title = os.path.basename(env["path"])
    name = re.sub("[^a-z0-9._-]+", "-", title.lower()).strip("-.")
    if name != title:
        name = f"{name or 'rocm'}-{hashlib.sha256(title.encode()).hexdigest()[:6]}"
    cell = f"import {_IMPORTS[ctx.settings.framework]} as framework; print(framework.__version__)"
    return {
        "name": name,
        "title": f"Python ({title})",
        "cell": cell,
        "for_all": ctx.settings.env_shared and env["user"] == "root",
    }


def _refuse(ctx: Context, evidence: str, role: str) -> None:
    summary, remedy = "A setting does not go with this kind of environment or host.", "Leave it out."
    ctx.find(blocker("extras_unavailable", summary, evidence=evidence, remedy=remedy), (role,))
