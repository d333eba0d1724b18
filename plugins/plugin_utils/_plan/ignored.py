"""Settings that the user has given, and that have no effect on this environment or host."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...module_utils._base.findings import Finding, blocker, info, listed, warning
from .._request.request import Origin
from .._request.settings import NAMES, ROLES
from .context import Context
from .model import EnvPlan, Notes

_GPU = "version gfx_targets torch_source visible_devices native_route experimental_flash_attention"
_FOR_WINDOWS = """
version torch_version gfx_targets python_version visible_devices max_split_size_mb experimental_flash_attention
variables check_disk download_timeout catalog_extra proxy no_proxy ca_file mirror_preset mirror_conda mirror_torch
mirror_github mirror_pip env_guard lock upgrade pip_packages pip_requirements conda_packages tools_jupyter
tune_command tune_timeout check_servers pip_adapt framework apps apps_listen keep_versions
""".split()


class _Case(NamedTuple):
    holds: object
    reason: str
    names: str  # one that ends in _ stands for all that begin so
    make: Callable[..., Finding] = warning  # info where an inventory may simply mean it for other hosts


def check(ctx: Context, env: EnvPlan) -> Notes:
    left = [name for name in ctx.request.origin if ctx.request.origin[name] == Origin.GIVEN]
    for case in _on_windows(ctx, env) if ctx.request.side == "windows" else _on_linux(ctx, env):
        patterns = case.names.split() if case.holds else []
        names = [
            name
            for name in left
            if any(name == each or (each[-1] == "_" and name.startswith(each)) for each in patterns)
        ]
        left = [name for name in left if name not in names]
        if names:
            shown = listed(f"rocm_{name}" for name in names)
            remedy = (
                "Leave it out, or use gfxlab setup."
                if case.make is blocker
                else "Leave it out, unless it is meant for another machine or playbook."
            )
            summary = f"{shown} {'has' if len(names) == 1 else 'have'} no effect here."
            yield case.make("setting_ignored", summary, evidence=case.reason, remedy=remedy)


def _on_linux(ctx: Context, env: EnvPlan) -> list[_Case]:
    settings, kind = ctx.settings, env.env and env.env.type
    in_image = "python_version torch_source upgrade keep_versions env_guard miopen_cache_dir"
    in_image += " conda_executable conda_distribution"
    native_only = "native_route runtime_usecases driver_key_enrolled driver_reboot access_udev_group access_everyone"
    native_only += " driver_apu_memory"
    return [
        _Case(settings.torch_build == "cpu", "The CPU build uses no GPU.", _GPU),
        _Case(
            settings.torch_build == "cpu",
            "The CPU build needs no ROCm.",
            "runtime_ driver_ access_ remove_conflicts",
            info,
        ),
        _Case(settings.framework != "pytorch", "The framework is not PyTorch.", "torch_version validate_deep"),
        _Case(kind == "container", "A container's image is used as it is.", in_image),
        _Case(kind != "container", "rocm_env_type is not container.", "container_"),
        _Case(kind == "venv", "A venv needs no conda.", "conda_executable conda_distribution mirror_conda", info),
        _Case(settings.env_type == "existing", "An existing environment is changed in place.", "upgrade keep_versions"),
        _Case(ctx.in_wsl, "This machine is in WSL.", native_only, info),
        _Case(ctx.facts["platform"] not in ("wsl1", "wsl2"), "This machine is not a WSL distro.", "wsl_", info),
        _Case(env.route not in (None, "amdgpu_install"), f"The install method is {env.route}.", "runtime_usecases"),
        _Case(
            env.route in ("wheels", "container", "distro"),
            "There is no /opt/rocm with this install method.",
            "runtime_paths",
        ),
        _Case(not settings.driver_dkms, "rocm_driver_dkms is not set.", "driver_key_enrolled", info),
        _Case(not settings.bundle, "rocm_bundle is not set.", "bundle_sha256"),
        _Case(True, "This is the Linux side. For the Windows side, use gfxlab windows.", "windows_", info),
    ]


def _on_windows(ctx: Context, env: EnvPlan) -> list[_Case]:
    settings, offer = ctx.settings, "On the Windows side, only PyTorch for the GPU is offered."
    in_linux = (each for each in NAMES.values() if {*each.metadata["roles"]} & {*ROLES, "setup"})
    others = " ".join(
        each.name for each in in_linux if each.name not in _FOR_WINDOWS and not each.name.startswith("validate_")
    )
    return [
        _Case(settings.framework not in ("pytorch", "none"), offer, "framework", blocker),
        _Case(settings.torch_build == "cpu", offer, "torch_build", blocker),
        _Case(env.route == "zluda", "ZLUDA works with only one version of torch.", "version torch_version upgrade"),
        _Case(env.route == "windows_wheels", "This build needs no HIP SDK.", "windows_hip_ windows_rocblas_"),
        _Case(True, "This is the Windows side. For the Linux side, use gfxlab setup.", others),
    ]
