"""Choose how the system's part of ROCm is installed, if at all."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import listed
from ....module_utils._catalog.rows import Release, WheelSet
from ..context import Context, ReleaseUnfit
from . import wsl_gpu

_WHEELS_ONLY = "Leave rocm_native_route out: the default wheels bring their own ROCm."


def check_wsl_release(ctx: Context, release: Release, targets: Sequence[str]) -> None:
    if not release.wsl_route:
        evidence = "Only some releases have a WSL runtime that can be installed."
        raise ReleaseUnfit("release_not_for_wsl", f"ROCm {release.name} cannot be set up in WSL.", evidence)
    for gpu in (ctx.catalog.gpus[target] for target in targets):
        if not wsl_gpu.drives(release, gpu):
            evidence = f"WSL support for {gpu.name} began with ROCm {gpu.wsl_since}."
            raise ReleaseUnfit(
                "release_too_old_for_gpu", f"ROCm {release.name} does not know this GPU in WSL.", evidence
            )


def in_wsl(ctx: Context, release: Release) -> str:
    if ctx.settings.env_type == "container":
        if not is_legacy(ctx, release):
            return "container"  # these images hold the bridge
        if release.wsl_route != "rocdxg":
            summary = f"The image for ROCm {release.name} cannot reach the GPU in WSL."
            raise ReleaseUnfit(
                "release_not_for_wsl", summary, "It needs WSL's GPU library librocdxg, which came with 7.2.1."
            )
    advice = "In Windows, wsl --install Ubuntu-24.04 adds a distro beside this one."
    _require_distribution(ctx, release.wsl_distributions, f"ROCm {release.name} in WSL", advice)
    return release.wsl_route


def native(ctx: Context, release: Release, wheels: WheelSet) -> str:
    settings, own = ctx.settings, "legacy_apt" if is_legacy(ctx, release) else "core_sdk"
    route = settings.native_route
    needs_system = wheels.needs_system_rocm or settings.runtime_dev_tools
    if route == "auto":
        has_only_own = ctx.distribution and not ctx.distribution.suite and not wheels.needs_system_rocm  # Fedora
        route = "wheels" if not needs_system else "distro" if has_only_own else own
    if wheels.needs_system_rocm and route in ("wheels", "distro"):
        evidence = f"{wheels.pins[0]} holds no ROCm libraries."
        raise ReleaseUnfit("route_unavailable", "These wheels need AMD's system ROCm.", evidence, _WHEELS_ONLY)
    if route == "wheels":
        if needs_system:
            summary = "Development tools come with a system ROCm, and the install method wheels installs none."
            raise ReleaseUnfit(
                "route_unavailable", summary, "rocm_runtime_dev_tools is true.", "Leave rocm_native_route out."
            )
        return "container" if settings.env_type == "container" else route
    if route == "distro":
        _check_distro_route(ctx)
        return route

    if not (release.repository and release.distributions):
        summary = f"ROCm {release.name} has no system packages that can be installed here."
        raise ReleaseUnfit("route_unavailable", summary, "It is a preview, or a release for WSL alone.", _WHEELS_ONLY)
    if route not in (own, "amdgpu_install"):
        summary = f"ROCm {release.name} cannot be installed with the method {route}."
        raise ReleaseUnfit(
            "route_unavailable", summary, f"Its install method is {own}.", f"Set rocm_native_route={own}."
        )
    has_own = ctx.distribution and ctx.distribution.own_rocm and not wheels.needs_system_rocm
    advice = _WHEELS_ONLY + (" For the distribution's own ROCm, set it to distro." if has_own else "")
    _require_distribution(ctx, release.distributions, f"The install method {route} for ROCm {release.name}", advice)
    if route == "amdgpu_install":
        _check_installer(ctx, release, own)
    return route


def is_legacy(ctx: Context, release: Release) -> bool:
    return bool(release.repository) and ctx.catalog.repositories[release.repository].layout == "legacy"


def _require_distribution(ctx: Context, names: Sequence[str], what: str, advice: str) -> None:
    if not (ctx.distribution and ctx.distribution.name in names and ctx.package_manager):
        titles = listed((ctx.catalog.distributions[name].title for name in names), "or")
        found = ctx.facts["distribution"]["name"] or "An unknown distribution"
        raise ReleaseUnfit("distribution_unsupported", f"{what} needs {titles}.", found, advice)


def _check_distro_route(ctx: Context) -> None:
    offering = [row.name for row in ctx.catalog.distributions.values() if row.own_rocm]
    _require_distribution(ctx, offering, "The install method distro", _WHEELS_ONLY)
    if ctx.settings.runtime_dev_tools and ctx.distribution and not ctx.distribution.own_dev_tools:
        summary = f"{ctx.distribution.title} has no hipcc of its own."
        raise ReleaseUnfit(
            "route_unavailable", summary, "rocm_runtime_dev_tools is true.", "Leave rocm_native_route out."
        )


def _check_installer(ctx: Context, release: Release, own: str) -> None:
    advice = f"Set rocm_native_route={own}, which installs the same packages."
    if not release.installer:
        summary = f"The file name of amdgpu-install for ROCm {release.name} is not known."
        raise ReleaseUnfit("route_unavailable", summary, "AMD's file names cannot be predicted.", advice)
    if ctx.facts["distribution"]["id"] not in ("ubuntu", "debian"):
        summary = "The install method amdgpu_install is only for Ubuntu and Debian themselves."
        raise ReleaseUnfit("route_unavailable", summary, ctx.facts["distribution"]["name"], advice)
