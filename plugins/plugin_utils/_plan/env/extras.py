"""What the user adds to an environment, and the tools that are pointed at it."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import replace

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._formats.paths import for_owner
from ....module_utils._formats.sharing import plain_name
from ....module_utils._probe.runner import FRAMEWORKS
from ..._request.problems import invalid
from .. import compare
from ..context import Context
from ..model import Action, Environment, Planning, Stop, installing
from ..steps import Kernel, PackagesStep, PipInstall, Steps, ToolsStep
from . import locked, requirements, sharing
from .environment import channels


def packages(ctx: Context, env: Environment, steps: Steps) -> Planning[tuple[PackagesStep, list[str]]]:
    """Return the step without the applications' packages, and the lines that the settings give pip."""
    settings, conda = ctx.settings, steps.conda.conda
    lines = [
        *(yield from requirements.review(ctx, env, steps.pytorch)),
        *(["ipykernel"] if settings.tools_jupyter else []),
    ]
    groups = [(locked.pip_lines(ctx.lock) if ctx.lock else [], False), (lines, True)]
    build_tools = yield from _build_tools(ctx, env)
    if settings.conda_packages and conda is None:
        yield _refusal("rocm_conda_packages needs a conda environment.", "packages")
    if env.type == "container" and (lines or ctx.lock or settings.build_tools):
        names = ("pip_packages", "pip_requirements", "tools_jupyter", "lock", "build_tools")
        given = listed(f"rocm_{name}" for name in names if getattr(settings, name))
        yield _refusal(f"{given} would add to a container's image, which cannot be changed.", "packages")
    step = PackagesStep(
        path=steps.pytorch.path,
        python=steps.pytorch.python,
        system_packages=build_tools,
        conda=replace(conda, packages=settings.conda_packages, channels=channels(settings))
        if conda and settings.conda_packages
        else None,
        pip=[PipInstall(requirements=each, dependencies=deep) for each, deep in groups if each],
        constraints=[*steps.pytorch.build.constraints, *requirements.constraints(ctx, env, steps.pytorch)],
        index_url=settings.mirror_pip,
    )
    return step, lines


def _build_tools(ctx: Context, env: Environment) -> Planning[list[str]]:
    """Plan and return the missing build tools. Only a venv needs Python's headers: conda's Python has its own."""
    missing = (
        ctx.missing("build_tools", *(["python_headers"] if env.type == "venv" else []))
        if ctx.settings.build_tools
        else []
    )
    if missing and not ctx.package_manager:
        yield _refusal(
            "rocm_build_tools needs apt or dnf. Install a compiler, cmake and git with this system's tool.", "packages"
        )
    elif missing:
        yield installing(missing, download_gb=0.1, disk_gb=0.4)
    return missing


def tools(ctx: Context, env: Environment) -> Planning[ToolsStep]:
    """Plan the Jupyter kernel, VS Code, shell files and folders. They use the path that stays across upgrades."""
    settings = ctx.settings
    vscode, shell, folders = (
        [for_owner(path, ctx.facts["user"]) for path in given]
        for given in (settings.tools_vscode_folders, settings.tools_shell_files, settings.tools_folders)
    )
    # Only where somebody types: scp and Ansible read .bashrc too.
    test = f"[ -x {shlex.quote(env.python)} ]"
    test += ' && [ "$(id -u)" != 0 ]' if any(path.startswith("/etc/") for path in shell) else ""
    script = f"case $- in *i*) if {test}; then {env.activate}; fi ;; esac" if shell else ""
    if kernel := _kernel(ctx, env) if settings.tools_jupyter else None:
        whole = Action("kernel", kernel.name, f"register the Jupyter kernel {kernel.name}", replaces=False)
        is_new = (
            bool(env.windows_python) and not ctx.facts["env"]["python_version"]
        )  # only that Python knows the folder
        yield from compare.ask(ctx, "jupyter_kernel", {"python": env.python, **vars(kernel)}, whole, is_new=is_new)
    for path in vscode:
        whole = Action("vscode", path, f"set VS Code's interpreter in {path}", replaces=False)
        yield from compare.ask(ctx, "vscode_interpreter", {"folder": path, "python": env.python}, whole)
    for path in shell:
        whole = Action("shell", path, f"write the lines that activate the environment into {path}", replaces=False)
        yield from compare.ask(ctx, "shell_block", {"path": path, "script": script}, whole)
    for path in folders:
        yield from compare.ask(
            ctx, "file", {"path": path}, Action("folder", path, f"create {path}", "home", replaces=False)
        )
    gid = yield from _for_class(ctx, folders)
    unwanted = yield from _unwanted(ctx, env, shell)
    if env.type == "container" and (vscode or shell):
        name = "rocm_tools_vscode_folders" if vscode else "rocm_tools_shell_files"
        yield _refusal(f"{name} needs an interpreter on the machine, and a container has none.", "tools")
    if unsupported := [path for path in shell if path.endswith((".fish", "cshrc"))]:
        yield _refusal(f"rocm_tools_shell_files has {listed(unsupported)}, which is not for bash or zsh.", "tools")
    if ctx.in_wsl and (slow := [path for path in folders if re.match("/mnt/[a-z](/|$)", path)]):
        summary = "A data folder is on a Windows drive, where reading many files is very slow."
        yield warning("folder_on_windows_drive", summary, evidence=listed(slow), remedy="Choose one such as ~/data.")
    return ToolsStep(
        python=env.python,
        sharing=(yield from sharing.plan(ctx, env)),
        kernel=kernel,
        vscode=vscode,
        shell_files=shell,
        shell_script=script,
        unwanted=unwanted,
        folders=folders,
        gid=gid,
        record=[{"kind": "folder", "path": path} for path in folders],
    )


def _for_class(ctx: Context, folders: list[str]) -> Planning[int | None]:
    """Plan that the group which gets the GPU may write to a shared environment's folders. Return its number."""
    settings, group = ctx.settings, ctx.facts["group"]
    if not (settings.env_shared and settings.access_udev_group and folders):
        return None
    if settings.class_group not in (None, settings.access_udev_group):
        remedy = "Leave it out: the class gets the GPU."
        yield Stop(invalid("rocm_access_udev_group", "It is not rocm_class_group.", remedy), ("access", "tools"))
    for path in folders if group else ():
        whole = Action("group_folder", path, f"let the class write to {path}", replaces=False)
        yield from compare.ask(ctx, "group_folder", {"path": path, "gid": group and group["gid"]}, whole)
    return group["gid"] if group else None


def _unwanted(ctx: Context, env: Environment, shell_files: list[str]) -> Planning[list[str]]:
    """Return the files of this environment's kernel and shell blocks that the settings no longer ask for."""
    request, name, found = ctx.request, plain_name(env.path), {}
    for path in (
        each["path"]
        for each in ctx.facts["record"].get("tools", ())
        if each["python"] in (env.python, env.windows_python)
    ):
        if not path.endswith("/kernel.json"):
            if not (request.only_adds or path in shell_files):
                found[path] = f"remove the lines that activate the environment from {path}"
        elif path.endswith(f"/{name}/kernel.json") and request.ends("tools_jupyter"):
            found[path] = f"remove the Jupyter kernel {name}"
    yield from (Action("unwanted", path, text, replaces=False) for path, text in found.items())
    return list(found)


def _kernel(ctx: Context, env: Environment) -> Kernel:
    title, name = os.path.basename(env.path), plain_name(env.path)
    cell = f"import {FRAMEWORKS[ctx.settings.framework].module} as framework; print(framework.__version__)"
    return Kernel(
        name=name, title=f"Python ({title})", cell=cell, for_all=ctx.settings.env_shared and env.user == "root"
    )


def _refusal(evidence: str, role: str) -> Stop:
    summary, remedy = "A setting cannot be used with this kind of environment or machine.", "Leave it out."
    return Stop(blocker("extras_unavailable", summary, evidence=evidence, remedy=remedy), (role,))
