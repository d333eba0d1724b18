"""The Python environment, and the conda that makes it."""

from __future__ import annotations

import os
from dataclasses import replace

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.versions import numbers, series
from ....module_utils._formats.facts import CondaFacts
from ....module_utils._observe.env import entering
from ..._request.settings import Settings
from .. import compare, record
from ..context import Context, Stack
from ..model import Action, Environment, Notes, Planning, Stop, installing
from ..steps import CondaCall, CondaInstaller, CondaStep
from . import versions
from .versions import Target

_ROLES = ("conda", "pytorch")
_DEFAULT_PYTHON = "3.12"
_FOR_ALL = ("sh", "-c", 'umask 022 && exec "$@"', "sh")
# Both paste the path into scripts as it is. Spaces and other alphabets do no harm.
_REFUSED = {"conda": "'\"$`\\:", "venv": '"$`\\:'}
_DOWNLOAD_GB, _DISK_GB = 0.1, 0.4  # Python and pip, with conda's package cache


def kind(ctx: Context) -> str:
    """Return the kind of environment to use: conda or venv."""
    wanted = ctx.facts["env"]["kind"] if ctx.settings.env_type == "existing" else ctx.settings.env_type
    return "venv" if wanted == "venv" else "conda"


def fixed_python(ctx: Context) -> tuple[str | None, str]:
    """Return the Python version that the plan must use and the reason, or None as the version if it may choose."""
    env, system = ctx.facts["env"], ctx.facts["system_python"]
    if ctx.settings.env_type == "container":
        return None, ""
    if ctx.settings.python_version:
        return ctx.settings.python_version, f"rocm_python_version is {ctx.settings.python_version}."
    if env["python_version"] and not versions.are_kept(ctx):
        return env["python_version"], f"{env['path']} has Python {env['python_version']}."
    if kind(ctx) == "venv" and system:
        return system["version"], f"A venv takes the system's Python, {system['version']}."
    return None, ""


def python_for(ctx: Context, stack: Stack | None) -> str:
    liked = list(filter(None, (ctx.facts["env"]["python_version"], _DEFAULT_PYTHON)))
    allowed = stack.wheels.pythons if stack else liked
    return fixed_python(ctx)[0] or next((each for each in liked if each in allowed), max(allowed, key=numbers))


def channels(settings: Settings) -> list[str]:
    return ["defaults" if settings.conda_distribution == "miniconda" else settings.mirror_conda or "conda-forge"]


def plan(ctx: Context, version: str, target: Target) -> Planning[tuple[CondaStep, Environment]]:
    env, link = ctx.facts["env"], target.current["path"]
    yield from _check_folder(ctx, version)
    step = CondaStep(path=env["path"], link=link, version=target.version, is_upgrade=target.is_upgrade)
    activate = entering.in_bash(link, None)
    if kind(ctx) == "conda":
        conda, installer = yield from _conda(ctx)
        step = replace(step, installer=installer, conda=(yield from _conda_env(ctx, conda, version)))
        activate = entering.in_bash(link, conda)
    elif env["python_version"] is None or "pip" not in env["packages"]:
        step = yield from _with_venv(ctx, step, version)
    if target.version and not target.is_upgrade and env["python_version"]:
        yield Action("link", link, f"point {link} at {env['path']}")
    changes = record.of_conda(step.installer.prefix if step.installer else None)
    if target.version or env["python_version"] is None:
        changes += record.of_environment(env["path"], link if target.version else None)
    owner = ctx.facts["user"]["name"]
    return replace(step, record=changes), Environment(
        link, env["path"], kind(ctx), f"{link}/bin/python", version, owner, activate
    )


def _check_folder(ctx: Context, version: str) -> Notes:
    env, wanted = ctx.facts["env"], ctx.settings.env_type
    if wanted == "existing" and (env["kind"] not in ("conda", "venv") or not env["python_version"]):
        summary = "rocm_env_type is existing, but there is no conda environment or venv with a Python to use."
        remedy = "Set rocm_env_path to its folder, or leave rocm_env_type out to create one."
        yield Stop(blocker("env_missing", summary, evidence=env["path"], remedy=remedy), _ROLES)
    elif env["kind"] not in ("absent", kind(ctx)):
        holds = {"conda": "a conda environment", "venv": "a venv"}.get(env["kind"])
        summary = f"The environment's folder already holds {holds or 'other files'}."
        remedy = f"Choose another rocm_env_path{', or set rocm_env_type=existing' if holds else ''}."
        yield Stop(blocker("env_path_taken", summary, evidence=env["path"], remedy=remedy), _ROLES)
    elif env["python_version"] not in (None, series(version)):
        summary = f"The environment has Python {env['python_version']}; its packages would not work with another."
        remedy = "Choose another rocm_env_path, or leave rocm_python_version out."
        evidence = f"{env['path']}; rocm_python_version is {version}"
        yield Stop(blocker("env_python_mismatch", summary, evidence=evidence, remedy=remedy), _ROLES)
    if env["kind"] == "absent" and (found := [each for each in _REFUSED[kind(ctx)] if each in env["path"]]):
        summary = f"A {kind(ctx)} environment does not work in a path with {listed(found, 'or')} in it."
        remedy = "Choose another rocm_env_name or rocm_env_path. Spaces and Chinese characters are fine."
        yield Stop(blocker("env_path_unusable", summary, evidence=env["path"], remedy=remedy), _ROLES)
    if ctx.in_wsl and ctx.env_is_on_windows_drive:
        summary = "The environment is on a Windows drive, where installing and importing are very slow."
        remedy = "Leave rocm_env_path out, or choose a folder in the Linux file system."
        yield warning("env_on_windows_drive", summary, evidence=env["path"], remedy=remedy)


def _conda(ctx: Context) -> Planning[tuple[CondaFacts, CondaInstaller | None]]:
    """Return the conda to use, and its installer if it is not installed yet."""
    settings, name = ctx.settings, ctx.settings.conda_distribution
    if name == "miniconda" and not settings.conda_accept_terms:
        finding = blocker(
            "conda_terms_not_accepted",
            "Miniconda and its channel come with Anaconda's terms, which only you can accept.",
            evidence="rocm_conda_distribution is miniconda.",
            remedy="Read them and set rocm_conda_accept_terms=true, or leave the setting out to use conda-forge.",
        )
        yield Stop(finding, _ROLES)
    if found := ctx.facts["conda"]:
        return found, None
    prefix = f"{'/opt' if settings.env_shared else ctx.facts['user']['home'].rstrip('/')}/{name}3"
    if settings.conda_executable or " " in prefix or ctx.facts["machine"] != "x86_64":
        finding = blocker(
            "conda_unavailable",
            "There is no conda to use, and none can be installed.",
            evidence=f"{settings.conda_executable} is not a program."
            if settings.conda_executable
            else f"The installer needs x86_64 and a path without spaces; this is {ctx.facts['machine']} and {prefix}.",
            remedy="Set rocm_conda_executable to a conda, mamba or micromamba, or set rocm_env_type=venv.",
        )
        yield Stop(finding, _ROLES)
    row = ctx.catalog.downloads[name]
    text = f"install {name.capitalize()} {row.version} into {prefix}"
    yield Action("conda", prefix, text, "home", download_gb=row.download_gb, disk_gb=row.disk_gb)
    installer = CondaInstaller(prefix=prefix, url=row.url, sha256=row.sha256)
    return CondaFacts(executable=f"{prefix}/bin/conda", base=prefix), installer


def _conda_env(ctx: Context, conda: CondaFacts, version: str) -> Planning[CondaCall]:
    env = ctx.facts["env"]
    pending = env["python_version"] is None
    if pending:
        text = f"create the conda environment with {conda['executable'].rpartition('/')[2]}"
        yield Action("create", "", text, download_gb=_DOWNLOAD_GB, disk_gb=_DISK_GB)
    locked = ctx.lock["conda"] if ctx.lock else []
    specs = [f"{entry['name']}={entry['version']}={entry['build']}" for entry in locked]
    others = [entry["channel"] for entry in locked if entry["channel"] != "conda-forge"]
    packages = specs or [f"python={version}", *([] if "pip" in env["packages"] else ["pip"])]
    yield from () if pending or env["kind"] != "conda" else compare.conda(env, packages)
    return CondaCall(
        pending=pending,
        locked=bool(specs),
        executable=conda["executable"],
        packages=packages,
        channels=list(dict.fromkeys([*channels(ctx.settings), *others])),
        accept_terms=ctx.settings.conda_accept_terms,
    )


def _with_venv(ctx: Context, step: CondaStep, version: str) -> Planning[CondaStep]:
    env, system, user = ctx.facts["env"], ctx.facts["system_python"], ctx.facts["user"]
    if system is None or (env["python_version"] is None and system["version"] != series(version)):
        summary = f"A venv is made from the system's Python, which is not {version}."
        evidence = f"{system['path']} is {system['version']}." if system else "There is no /usr/bin/python3."
        remedy = "Leave rocm_python_version out, or use rocm_env_type=conda."
        yield Stop(blocker("venv_python_mismatch", summary, evidence=evidence, remedy=remedy), _ROLES)
        return step
    if ctx.package_manager and not system["can_make_venv"] and (needed := ctx.missing("venv")):
        yield installing(needed)
        step = replace(step, system_packages=needed)
    if env["python_version"] is not None:
        return step
    yield Action("create", "", "create the venv")
    as_owner = [] if user["is_current"] else ["runuser", "-u", user["name"], "--"]
    making = [system["path"], "-m", "venv", f"--prompt={os.path.basename(step.link)}", env["path"]]
    return replace(step, venv=[*as_owner, *(_FOR_ALL if ctx.settings.env_shared else ()), *making])
