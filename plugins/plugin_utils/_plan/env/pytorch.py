"""The PyTorch to install, its fix-ups and its variables."""

from __future__ import annotations

from urllib.parse import quote

from ....module_utils._base.findings import listed, warning
from ....module_utils._base.versions import series
from ....module_utils._catalog.rows import WheelSet
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.pins import Pin
from .. import compare
from ..context import Context, Stack
from ..gpu.visibility import OVERRIDE
from ..model import Action, Environment, Planning, Torch
from ..steps import Build, Wheels
from . import locked

_CONDA_BUILDS = ("pytorch", "pytorch-cpu", "pytorch-gpu", "libtorch", "torchvision", "torchaudio", "triton")
PIP_BUILDS = {"torch": "pytorch", "torchvision": "torchvision", "torchaudio": "torchaudio"}  # and conda's names


def for_gpu(ctx: Context, stack: Stack, env: Environment, current: EnvFacts) -> Planning[tuple[Build, Torch]]:
    row, facts = stack.wheels, ctx.facts["env"]
    requirements = [*requirements_of(ctx, row, stack.targets, env.python_version), *locked.sdk_pins(ctx, row)]
    pins = [Pin.parse(text, row.nightly_tag) for text in requirements]
    version = pins[0].version or f"nightly+{row.nightly_tag}"
    from_conda = [name for name in facts["conda_packages"] if name in _CONDA_BUILDS]
    wheels = Wheels(requirements=requirements, index_url=row.url if row.is_index else None, nightly_tag=row.nightly_tag)
    install, fixups = (
        install_action(f"torch {version}", current, row.download_gb, row.disk_gb),
        _fixups(ctx, stack, env),
    )
    if from_conda:
        yield from (install, Action("remove_packages", "conda", f"remove conda's {listed(from_conda)}"))
    build = Build(
        pending=(yield from compare.wheels(facts, wheels, fixups, install)) or bool(from_conda),
        wheels=wheels,
        fixups=fixups,
        conda_absent=from_conda,
        # Where pip has installed over conda, removing conda's package takes files of pip's with it.
        pip_absent=[name for name in PIP_BUILDS if from_conda and "+rocm" in facts["packages"].get(name, "")],
        constraints=["numpy<2"] if row.numpy else [],
        variables=(yield from gpu_variables(ctx, stack)),
    )
    return build, Torch("rocm", version, wheels.index_url, requirements)


def install_action(
    what: str, current: EnvFacts | None, download_gb: float, disk_gb: float, package: str = "torch"
) -> Action:
    old = current["packages"].get(package) if current else None
    text = f"replace {package} {old} by {what}" if old and not what.endswith(old) else f"install {what}"
    return Action("build", "", text, download_gb=download_gb, disk_gb=disk_gb)


def requirements_of(ctx: Context, wheels: WheelSet, targets: list[str], python: str) -> list[str]:
    requirements = []
    for name, _sign, version in (pin.partition("==") for pin in wheels.pins):
        if not (version := version or locked.version_of(ctx, name) or ""):
            requirements.append(name)
        elif not wheels.is_index:
            requirements.append(wheel_url(wheels, name, version, python))
        elif wheels.device_packs and name != "torchaudio":
            requirements.append(f"{name}[{','.join(f'device-{target}' for target in targets)}]=={version}")
        else:
            requirements.append(f"{name}=={version}")
    return [*requirements, *filter(None, [wheels.numpy])]


def wheel_url(wheels: WheelSet, name: str, version: str, python: str) -> str:
    tag = f"cp{series(python).replace('.', '')}"
    return f"{wheels.url.rstrip('/')}/{name}-{quote(version)}-{tag}-{tag}-linux_x86_64.whl"


def _fixups(ctx: Context, stack: Stack, env: Environment) -> list[str]:
    if not ctx.in_wsl:
        return []
    if stack.wheels.device_packs:
        return ["bridge_link"]
    runtime = "link_hsa_runtime" if stack.release.wsl_links_hsa_runtime else "remove_hsa_runtime"
    return [runtime, *(["system_libstdcxx"] if env.type == "conda" else [])]


def gpu_variables(ctx: Context, stack: Stack) -> Planning[dict[str, str | None]]:
    """Return the GPU variables; None unsets one. Always unset an unneeded override, which may hide in .bashrc."""
    variables: dict[str, str | None] = {OVERRIDE: None, **stack.variables}
    if ctx.facts["variables"].get(OVERRIDE, variables[OVERRIDE]) != variables[OVERRIDE]:
        yield warning(
            "override_set",
            f"{OVERRIDE} is set to a value that this plan does not need. It can hide the GPU or crash PyTorch.",
            evidence=f"{OVERRIDE}={ctx.facts['variables'][OVERRIDE]}",
            remedy="Activating the environment corrects it. Remove it from your shell's start-up files as well.",
        )
    return variables
