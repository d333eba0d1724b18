"""Which Python makes the environment on the Windows side."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence

from ....module_utils._base.findings import blocker, listed
from ....module_utils._base.interop import windows_path
from ....module_utils._base.versions import series
from ....module_utils._formats.facts import WindowsFacts
from ....module_utils._observe.detect.windows import system_drive
from ..context import Context
from ..model import Action, Blocked, Environment, Planning
from ..windows_step import WindowsPython
from .versions import Target


def allowed(ctx: Context, offered: Sequence[str]) -> list[str]:
    asked = ctx.settings.python_version and series(ctx.settings.python_version)
    return [each for each in offered if asked in (None, each)]


def plan(
    ctx: Context, windows: WindowsFacts, target: Target, offered: Sequence[str]
) -> Planning[tuple[WindowsPython, Environment]]:
    """Choose the Python or conda that makes the environment, and return both. Prefer what the current one has."""
    settings, found, usable = ctx.settings, target.env, allowed(ctx, offered)
    path, exists = found["path"], found["kind"] != "absent"
    if found["kind"] == "other":
        summary, remedy = "The environment's folder already holds other files.", "Choose another rocm_windows_env_path."
        raise Blocked(blocker("env_path_taken", summary, evidence=path, remedy=remedy))
    liked = [each for each in (target.current["python_version"], "3.12", *reversed(usable)) if each in usable]
    bases = [each for version in liked for each in windows["pythons"] if each["version"] == version]
    if not usable or (exists and found["python_version"] not in usable) or (settings.windows_python and not bases):
        evidence = f"{path} has {found['python_version']}." if exists else settings.windows_python
        remedy = "Choose another rocm_windows_env_path, or leave rocm_windows_python and rocm_python_version out."
        summary = f"This PyTorch needs Python {listed(usable or offered, 'or')}."
        evidence = evidence if usable and evidence else f"{settings.python_version} is asked for."
        raise Blocked(blocker("python_unsupported", summary, evidence=evidence, remedy=remedy))
    needs_conda = settings.conda_packages or (ctx.lock and ctx.lock["conda"]) or target.current["kind"] == "conda"
    if exists:
        kind, version, maker = found["kind"], str(found["python_version"]), WindowsPython()
    elif bases and (settings.windows_python or not needs_conda):
        kind, version, maker = "venv", bases[0]["version"], WindowsPython(base=bases[0]["path"])
        yield Action("create", "", f"create a venv with {windows_path(maker.base, windows['drives'])}")
    else:
        kind, version, maker = "conda", str(liked[0]), (yield from _conda(ctx, windows))
        yield Action("create", "", "create the conda environment", download_gb=0.1, disk_gb=0.4)
    link, owner = target.current["path"], ctx.facts["user"]["name"]
    python = f"{link}/{'Scripts/' * (kind == 'venv')}python.exe"
    shown = windows_path(python, windows["drives"]) or ""
    call = "& '{}'".format(re.sub("(['\u2018-\u201b])", r"\1\1", shown))
    return maker, Environment(link, path, kind, python, version, owner, call, windows_python=shown)


def _conda(ctx: Context, windows: WindowsFacts) -> Planning[WindowsPython]:
    """Return a conda, or plan to install Miniforge. Its installer refuses paths with spaces or other alphabets."""
    if windows["condas"]:
        return WindowsPython(conda=windows["condas"][0])
    home, row = windows["profile"], ctx.catalog.downloads["miniforge-windows"]
    if not re.fullmatch("[A-Za-z0-9_./-]+", home):
        own = hashlib.sha256(home.encode()).hexdigest()[:8]
        home = f"{system_drive(windows['drives'], home)}/ProgramData/gfxlab-rocm-{own}"
    text = f"install Miniforge {row.version} into {windows_path(f'{home}/miniforge3', windows['drives'])}"
    yield Action("conda", home, text, "home", download_gb=row.download_gb, disk_gb=row.disk_gb)
    return WindowsPython(conda=f"{home}/miniforge3/Scripts/conda.exe", installer={"url": row.url, "sha256": row.sha256})
