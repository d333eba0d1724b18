"""TensorFlow or ONNX Runtime in place of PyTorch."""

from __future__ import annotations

from ....module_utils._base.findings import blocker, listed, warning
from ....module_utils._base.versions import series
from ....module_utils._catalog import frameworks
from ....module_utils._env.startup_variables import LOADER_PATH
from ....module_utils._formats.pins import Pin
from ....module_utils._probe.runner import FRAMEWORKS
from ..context import Action, Context, Stack, Step
from . import wheel_upkeep
from .pytorch import NOTHING, gpu_variables


def plan(ctx: Context, stack: Stack | None, env: Step) -> tuple[Step, Step | None]:
    """The step of the role rocm_pytorch, and the build as the plan describes it to others."""
    name, settings = ctx.settings.framework, ctx.settings
    known = [row for row in ctx.catalog.frameworks.values() if row.framework == name]
    rows = [row for row in known if stack and row.rocm == stack.release.name]
    packages, python = ctx.facts["env"]["packages"], series(env["python_version"])
    obstacles = {
        "Only its ROCm build is offered, in conda or a venv.": settings.torch_build == "cpu"
        or settings.env_type == "container",
        f"Its pins are known for ROCm {listed(dict.fromkeys(row.rocm for row in known))}, with AMD's wheels.": stack
        and not (rows and stack.wheels.device_packs),
        f"It is built for Python {listed(known[0].pythons, 'or')}.": any(python not in row.pythons for row in rows),
        f"{env['path']} has PyTorch, whose ROCm libraries could clash.": "torch" in packages,
    }
    title = FRAMEWORKS[name][0]
    if found := [text for text, holds in obstacles.items() if holds]:
        remedy = "Leave out the settings that choose otherwise."
        summary = f"{title} cannot be set up like this."
        ctx.find(blocker("framework_unavailable", summary, evidence=" ".join(found), remedy=remedy), ("pytorch",))
    if found or stack is None:
        return NOTHING, None
    unlisted = [target for target in stack.targets if target not in rows[-1].targets] + ["WSL"] * ctx.in_wsl
    if unlisted:
        summary, evidence = f"{title} may not work here.", f"No source shows that it works on {listed(unlisted)}."
        ctx.find(warning("framework_unlisted", summary, evidence=evidence, remedy="Validation will tell."))

    project, _, version = rows[-1].pins[0].partition("==")
    if pending := packages.get(project) != version:
        text = f"install {project} {version}"
        ctx.actions.append(Action(text, download_gb=frameworks.DOWNLOAD_GB, disk_gb=frameworks.DISK_GB, disk="env"))
    sdk = f"rocm[libraries,{','.join(f'device-{target}' for target in stack.targets)}]=={stack.release.name}"
    if not pending and (lacking := Pin.parse(sdk).shortfall(packages)):
        pending = True
        ctx.actions.append(Action(f"install {listed(lacking)}", disk="env"))
    pending |= wheel_upkeep.plan(ctx, ctx.facts["env"], [Pin.parse(sdk)])
    installs = [
        {"index_url": settings.mirror_pip or "", "requirements": [f"--extra-index-url {row.url}", *row.pins]}
        for row in rows
    ]
    site = f"{env['build_path']}/lib/python{python}/site-packages"
    folders = (*(folder for row in rows for folder in row.libraries), *frameworks.SDK_LIBRARIES)
    pins = [pin for row in rows for pin in row.pins]
    step = {
        **NOTHING,
        "pending": pending,
        "sdk": {"index_url": stack.wheels.url, "requirements": [sdk]},
        "installs": installs,
        "fixups": [*(fixup for row in rows for fixup in row.fixups), *(["bridge_link"] if ctx.in_wsl else [])],
        "constraints": [
            *(pin for pin in pins if "+" not in pin),
            *(f"{each}<0" for row in rows for each in row.rivals),
        ],
        "variables": {**gpu_variables(ctx, stack), LOADER_PATH: ":".join(f"{site}/{folder}" for folder in folders)},
    }
    shown = " with the plugin ".join(pin.partition("==")[2] for pin in reversed(rows[-1].pins))
    return step, {"index_url": rows[-1].url, "requirements": [sdk, *pins], "build": "rocm", "version": shown}
