"""The CPU build of PyTorch."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import blocker, info, listed
from ....module_utils._base.versions import numbers, series, starts_with
from ....module_utils._catalog import cpu
from ....module_utils._formats.facts import EnvFacts
from .. import compare
from ..context import Context
from ..model import Environment, Planning, Stop, Torch
from ..steps import Build, CondaCall, Wheels
from . import locked
from .pytorch import PIP_BUILDS, install_action

_ROLES = ("conda", "pytorch")


def plan(ctx: Context, env: Environment, conda: CondaCall | None, current: EnvFacts) -> Planning[tuple[Build, Torch]]:
    if env.type == "container":
        summary, remedy = "The CPU build needs a conda environment or a venv.", "Leave rocm_env_type out."
        evidence = "rocm_env_type is container."
        yield Stop(blocker("cpu_build_needs_conda", summary, evidence=evidence, remedy=remedy), ("pytorch",))
        return Build(), Torch("cpu")
    return (yield from _from_conda(ctx, conda, current) if conda else _from_index(ctx, env, current))


def _from_conda(ctx: Context, conda: CondaCall, current: EnvFacts) -> Planning[tuple[Build, Torch]]:
    facts, chosen = ctx.facts["env"], ctx.settings.torch_version
    in_lock = {entry["name"]: entry["version"] for entry in ctx.lock["conda"]} if ctx.lock else {}
    there = current["packages"].get("torch") if cpu.CONDA_TORCH in current["conda_packages"] else None
    version = in_lock.get("pytorch") or chosen or there or ""
    lacking = {
        name: f"conda-forge has {name} only up to torch {last}."
        for name, last in cpu.CONDA_COMPANIONS.items()
        if numbers(version)[:2] > numbers(last) and name not in facts["conda_packages"]
    }
    if ctx.settings.bundle:
        lacking["torchaudio"] = "A bundle does not hold torchaudio for conda."
    if "pytorch" in in_lock:
        lacking = {name: "The lock has none." for name in cpu.CONDA_COMPANIONS if name not in in_lock}
    elif not set(lacking) <= set(facts["conda_packages"]):
        yield info(
            "cpu_build_incomplete",
            f"This CPU build comes without {listed(lacking)}.",
            evidence=" ".join(lacking.values()),
            remedy=f"To get all three packages, use rocm_env_type=venv, or rocm_torch_version="
            f"{min(cpu.CONDA_COMPANIONS.values(), key=numbers)} without a bundle.",
        )
    # A new version, as for another Python, keeps the torch that the current one has.
    pin = chosen or (
        series(there) if there and facts["path"] != current["path"] and "torch" not in facts["packages"] else ""
    )
    names = [cpu.CONDA_TORCH, *(name for name in cpu.CONDA_COMPANIONS if name not in lacking)]
    specs = [f"{cpu.CONDA_TORCH}={pin}" if pin else cpu.CONDA_TORCH, *names[1:]]
    found = compare.conda(facts, specs)
    if any(each.kind != "damaged" and cpu.CONDA_TORCH in each.subject for each in found):
        yield install_action(listed(specs), current, cpu.CONDA_DOWNLOAD_GB, cpu.CONDA_DISK_GB)
    else:
        yield from (replace(each, kind="build", download_gb=0.1, disk_gb=0.5) for each in found)
    pending = bool(found)
    from_pip = [
        pip for pip, own in PIP_BUILDS.items() if pip in facts["packages"] and own not in facts["conda_packages"]
    ]
    build = Build(
        pending=pending, pip_absent=from_pip if pending else [], conda_present=[*conda.packages, *specs], variables={}
    )
    return build, Torch("cpu", requirements=specs)


def _from_index(ctx: Context, env: Environment, current: EnvFacts) -> Planning[tuple[Build, Torch]]:
    rows = {_public(row.pins[0]): row for row in ctx.catalog.wheels.values() if row.origin == "pytorch"}
    there = current["packages"].get("torch", "") if current["packages"].get("torch", "").endswith("+cpu") else ""
    chosen = ctx.settings.torch_version or locked.version_of(ctx, "torch")
    wanted = chosen or max(cpu.WHEEL_TORCH, there, key=numbers)
    fitting = [each for each, row in rows.items() if series(env.python_version) in row.pythons]
    version = next((each for each in fitting if starts_with(each, wanted)), None)
    if version is None:
        finding = blocker(
            "wheels_unavailable",
            f"No CPU build of torch {wanted} is known for Python {env.python_version}.",
            evidence=f"gfxlab.rocm has {listed(fitting) if fitting else 'none for it'}.",
            remedy="Choose one of those in rocm_torch_version, or use rocm_env_type=conda.",
        )
        yield Stop(finding, _ROLES)
        return Build(), Torch("cpu")
    row = rows[version]
    requirements = [*(f"{pin.partition('+')[0]}+cpu" for pin in row.pins), *filter(None, [row.numpy])]
    wheels = Wheels(requirements=requirements, index_url=f"{row.url.rstrip('/').rpartition('/')[0]}/cpu")
    install = install_action(f"torch {version}+cpu", current, cpu.WHEEL_DOWNLOAD_GB, cpu.WHEEL_DISK_GB)
    pending = yield from compare.wheels(ctx.facts["env"], wheels, (), install)
    build = Build(pending=pending, wheels=wheels, constraints=["numpy<2"] if row.numpy else [], variables={})
    return build, Torch("cpu", f"{version}+cpu", wheels.index_url, requirements)


def _public(pin: str) -> str:
    return pin.partition("==")[2].partition("+")[0]
