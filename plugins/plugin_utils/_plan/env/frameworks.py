"""TensorFlow, ONNX Runtime or JAX in place of PyTorch; or no framework at all."""

from __future__ import annotations

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.versions import series
from ....module_utils._catalog import frameworks
from ....module_utils._env.startup_variables import LOADER_PATH
from ....module_utils._probe.runner import FRAMEWORKS
from .. import compare
from ..context import Context, Stack
from ..model import Action, Environment, Planning, Stop, Torch
from ..steps import Build, Wheels
from .pytorch import gpu_variables, install_action


def plan(ctx: Context, stack: Stack | None, env: Environment) -> Planning[tuple[Build, Torch | None]]:
    name, settings = ctx.settings.framework, ctx.settings
    if name == "none":
        return (yield from _without_framework(ctx, stack)), Torch("none")
    known = [row for row in ctx.catalog.frameworks.values() if row.framework == name]
    rows = [row for row in known if stack and row.rocm == stack.release.name]
    packages, python = ctx.facts["env"]["packages"], series(env.python_version)
    obstacles = {
        "Only its ROCm build is offered, in conda or a venv.": settings.torch_build == "cpu"
        or settings.env_type == "container",
        f"Its pins are known for ROCm {listed(dict.fromkeys(row.rocm for row in known))}, with AMD's wheels.": stack
        and not (rows and stack.wheels.device_packs),
        f"It is built for Python {listed(known[0].pythons, 'or')}.": any(python not in row.pythons for row in rows),
        f"{env.path} has PyTorch, whose ROCm libraries could conflict.": "torch" in packages,
    }
    title = FRAMEWORKS[name].title
    if found := [text for text, holds in obstacles.items() if holds]:
        remedy = "Leave out the settings that ask for something else."
        summary = f"{title} cannot be set up like this."
        yield Stop(blocker("framework_unavailable", summary, evidence=" ".join(found), remedy=remedy), ("pytorch",))
    if found or stack is None:
        return Build(), None
    unlisted = [target for target in stack.targets if target not in rows[-1].targets] + (["WSL"] if ctx.in_wsl else [])
    if unlisted:
        summary, evidence = f"{title} may not work here.", f"No source shows that it works on {listed(unlisted)}."
        yield warning("framework_unlisted", summary, evidence=evidence, remedy="Validation will show whether it works.")

    project, _sign, version = rows[-1].pins[0].partition("==")
    sdk = Wheels(index_url=stack.wheels.url, requirements=[_sdk(stack)])
    installs = [
        Wheels(index_url=settings.mirror_pip, requirements=[f"--extra-index-url {row.url}", *row.limits, *row.pins])
        for row in rows
    ]
    fixups = [*(fixup for row in rows for fixup in row.fixups), *(["bridge_link"] if ctx.in_wsl else [])]
    install = install_action(
        f"{project} {version}", ctx.facts["env"], frameworks.DOWNLOAD_GB, frameworks.DISK_GB, project
    )
    if is_new := packages.get(project) != version:
        yield install
    pending = (yield from compare.wheels(ctx.facts["env"], sdk, fixups, install if is_new else None)) or is_new
    for each in () if is_new else installs:
        options = {"python": f"{env.build_path}/bin/python", "requirements": each.requirements}
        yield from compare.ask(ctx, "pip_packages", options, Action("packages", project, f"install what {title} lacks"))
    site = f"{env.build_path}/lib/python{python}/site-packages"
    folders = (*(folder for row in rows for folder in row.libraries), *frameworks.SDK_LIBRARIES)
    pins = [pin for row in rows for pin in row.pins]
    build = Build(
        pending=pending,
        sdk=sdk,
        installs=installs,
        fixups=fixups,
        constraints=[
            *(pin for pin in pins if "+" not in pin),
            *(limit for row in rows for limit in row.limits),
            *(f"{each}<0" for row in rows for each in row.rivals),
        ],
        variables={
            **(yield from gpu_variables(ctx, stack)),
            LOADER_PATH: ":".join(f"{site}/{each}" for each in folders),
        },
    )
    shown = " with the plugin ".join(dict.fromkeys(pin.partition("==")[2] for pin in reversed(rows[-1].pins)))
    return build, Torch("rocm", shown, rows[-1].url, [*sdk.requirements, *pins])


def _sdk(stack: Stack) -> str:
    return f"rocm[libraries,{','.join(f'device-{target}' for target in stack.targets)}]=={stack.release.name}"


def _without_framework(ctx: Context, stack: Stack | None) -> Planning[Build]:
    """Plan a build with no framework. It has only ROCm's libraries, and those only if an application needs them."""
    if stack is None:
        return Build(variables={})
    sdk, fixups = Wheels(index_url=stack.wheels.url, requirements=[_sdk(stack)]), ["bridge_link"] if ctx.in_wsl else []
    text = f"install the libraries of ROCm {stack.release.name}"
    install = Action("build", "", text, download_gb=frameworks.SDK_DOWNLOAD_GB, disk_gb=frameworks.SDK_DISK_GB)
    pending = yield from compare.wheels(ctx.facts["env"], sdk, fixups, install)
    return Build(pending=pending, sdk=sdk, fixups=fixups, variables=(yield from gpu_variables(ctx, stack)))
