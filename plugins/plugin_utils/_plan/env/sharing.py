"""How users find an environment by its name: a shared one by Lmod and in conda's list, their own in micromamba's."""

from __future__ import annotations

import hashlib
import os
import shlex

from ....module_utils._base.findings import info, listed
from ....module_utils._formats import sharing
from ....module_utils._tools.sharing import SharedFiles
from .. import compare
from ..context import Context
from ..model import Action, Environment, Planning
from ..steps import Sharing


def plan(ctx: Context, env: Environment) -> Planning[Sharing]:
    found = ctx.facts.get("sharing")
    if not (found and ctx.settings.env_shared) or env.type == "container":
        return (yield from _for_micromamba(ctx, env))
    is_root, name = env.user == "root", sharing.plain_name(env.path)
    searched = found["module_folder"] if is_root else None
    folder = searched or sharing.own_module_folder(env.path)
    (modulefile, lua), (condarc, yaml) = sharing.modulefile(env.path, folder), sharing.condarc(env.path)
    link, wanted = sharing.conda_link(env.path), {modulefile: lua}
    if is_root and env.type == "conda":
        wanted |= {condarc: yaml, link: env.path}
    links = {link: env.path} if link in wanted else {}
    files = {path: text for path, text in wanted.items() if path != link}
    yield from (missing := compare.actions(SharedFiles(files, links).compare(found["files"])))
    digests = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in wanted.items()}
    if foreign := [path for path in wanted if found["files"].get(path, digests[path]) != digests[path]]:
        summary = "A file that is to lead users to this environment is somebody else's, and is left alone."
        remedy = "Check that it leads there. To get ours, move it away and run setup."
        yield info("shared_env_file_kept", summary, evidence=listed(foreign), remedy=remedy)
    if not is_root:
        yield info(
            "shared_env_not_listed",
            "Other users do not find this environment in conda's list, in Jupyter or in Lmod's own folder.",
            evidence=f"Only root may write there, and its owner is {env.user}.",
            remedy=f"Add {folder} to MODULEPATH. Or leave rocm_user out, so that root owns it.",
        )
    load = f"module load {name}" if searched else f"module use {shlex.quote(folder)} && module load {name}"
    commands = {modulefile: load, link: f"conda activate {name}"}
    return Sharing(
        files=files if missing else {},
        links=links if missing else {},
        commands=[command for path, command in commands.items() if path in wanted and path not in foreign],
    )


def _for_micromamba(ctx: Context, env: Environment) -> Planning[Sharing]:
    """Plan the link by which micromamba finds an environment in conda's folder by its name."""
    mamba, (folder, name) = ctx.facts.get("mamba"), os.path.split(env.path)
    if not mamba or ctx.settings.env_type != "conda" or not folder.endswith("/.conda/envs") or name in mamba["names"]:
        return Sharing()
    yield Action("share", name, f"let micromamba activate {name} by its name", replaces=False)
    return Sharing(links={f"{mamba['folder']}/{name}": env.path})
