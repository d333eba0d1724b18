"""Installed ROCm packages that cannot stay beside the planned ones. All generations use /opt/rocm."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ....module_utils._base.findings import blocker, listed, some
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.catalog import Catalog
from ....module_utils._catalog.rows import Release
from ....module_utils._formats.facts import Facts
from ....module_utils._observe.detect.dnf import AMD_BUILD
from ..context import Context, Stack, installed_packages
from ..gpu.routes import is_legacy
from ..model import Planning, Stop, as_root

WSL_RUNTIME, BRIDGE = "hsa-runtime-rocr4wsl-amdgpu", "rocdxg-roct"
# Open MPI and OpenCV bring it along. The Core SDK lies in a folder of its own, and the wheels load their own copy.
DISTRIBUTIONS_LIBRARY = "libhsa-runtime64-1"
_ALSO_IN_DISTRIBUTIONS = re.compile(r"(rocm|rocminfo|hipcc|rocm-cmake|rocm-device-libs|libhsa-runtime64-1)$")


def plan(ctx: Context, stack: Stack) -> Planning[list[str]]:
    """Return the conflicting packages to remove first. Block the host unless the user allows their removal."""
    found = among(ctx, stack.release, stack.route, ctx.installed)
    if found and not ctx.settings.remove_conflicts:
        own = system_release(ctx.facts, ctx.catalog)
        keep = f"rocm_version={own.name}" if own and own != stack.release else "rocm_version to its release"
        finding = blocker(
            "rocm_conflict",
            f"Another ROCm is installed, and cannot stay beside ROCm {stack.release.name}.",
            evidence=some(f"{name} {ctx.installed[name]}" for name in found),
            remedy=f"To keep it, set {keep}. Or add -e rocm_remove_conflicts=true to remove these packages and all "
            "that depend on them; a program of your own that needs them then stops working.",
        )
        yield Stop(finding, ("repo", "runtime"))
    elif found:
        yield as_root("remove_packages", " ".join(found), f"remove {listed(found)}, and all that depends on them")
    return found


def system_release(facts: Facts, catalog: Catalog) -> Release | None:
    packages = installed_packages(facts)
    core_sdks = [match[1] + ".0" for name in packages if (match := re.match(r"amdrocm([0-9]+\.[0-9]+)", name))]
    name = ".".join(map(str, numbers(packages.get("rocm-core", ""))[:3])) or max(core_sdks, key=numbers, default="")
    release = catalog.releases.get(name)
    return (
        catalog.releases[release.wsl_instead]
        if release and release.wsl_instead and WSL_RUNTIME in packages
        else release
    )


def among(ctx: Context, release: Release, route: str, installed: Mapping[str, str]) -> list[str]:
    """Return those of the packages that cannot stay beside a release."""
    legacy = is_legacy(ctx, release)

    def conflicts(name: str) -> bool:
        if route == "distro":
            return name.startswith(("rocm-core", "amdrocm"))
        if name == "rocm-core":  # every legacy package depends on it
            return not legacy or numbers(installed[name])[:3] != numbers(release.name)[:3]
        if name == "amdgpu-install":  # its apt sources would offer the old release again
            return "rocm-core" in installed and conflicts("rocm-core")
        if re.fullmatch("rocm-core[0-9.]+", name):
            return not legacy
        if name.startswith("amdrocm"):
            return legacy
        if name in (WSL_RUNTIME, BRIDGE):
            return not ctx.in_wsl or route != {WSL_RUNTIME: "amdgpu_install", BRIDGE: "rocdxg"}[name]
        return is_distributions(name, installed[name]) and (legacy or name != DISTRIBUTIONS_LIBRARY)

    return list(filter(conflicts, sorted(installed)))


def is_distributions(name: str, version: str) -> bool:
    return bool(_ALSO_IN_DISTRIBUTIONS.match(name)) and not AMD_BUILD.search(version)
