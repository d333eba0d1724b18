"""The system packages of each route."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ....module_utils._base.findings import blocker, info
from ....module_utils._base.versions import numbers, series
from ....module_utils._catalog.rows import Distribution, Release
from ....module_utils._observe.detect.apt import AT_WORK
from ..._request.problems import invalid
from .. import record
from ..context import Context, Stack
from ..gpu.routes import is_legacy
from ..model import Notes, Planning, Stop, actions_in, as_root, collect, installing
from ..steps import File, RepoStep, RuntimeStep
from . import conflicts, repository, system_paths
from .repository import ROUTES_WITH_SOURCE

_LEGACY_METAS = ("rocm", "rocm-hip-libraries", "rocm-hip-sdk")
# Which packages a use case brings is the installer's secret, so its last finished command is noted here.
_RECEIPT = "/var/lib/gfxlab-rocm/amdgpu-install"
# Not dkms, which is rocm_driver's to check first; nor workstation and amf, which come with a licence to accept.
_LEGACY_USECASES = (
    "rocm rocmdev rocmdevtools lrt opencl openclsdk hip hiplibsdk openmpsdk mllib mlsdk asan graphics multimedia "
    "multimediasdk"
).split()
_CORE_SDK_USECASES = ["rocm", "graphics"]
# amdgpu-install's package overwrites these, and takes them along when it is purged.
_OF_INSTALLER = (
    "/etc/apt/sources.list.d/rocm.list",
    "/etc/apt/sources.list.d/amdgpu.list",
    "/etc/apt/keyrings/rocm.gpg",
)


def plan(ctx: Context, stack: Stack | None) -> Planning[tuple[RuntimeStep, RepoStep]]:
    if is_interrupted := AT_WORK in ctx.facts["files"]:  # the module system_packages does that before anything else
        yield as_root("system_packages", "interrupted", "finish the system packages of an interrupted run")
    if stack is None or stack.route == "container":
        return RuntimeStep(installs=is_interrupted), RepoStep()
    remove = [] if stack.route == "wheels" else (yield from conflicts.plan(ctx, stack))
    step, installs = collect(_installs(ctx, stack, remove))
    step = replace(step, remove=remove, installs=is_interrupted or bool(actions_in(installs)))
    repo = RepoStep() if ctx.settings.bundle else (yield from repository.for_rocm(ctx, stack, installing=step.pending))
    yield from installs
    files, ldconfig = yield from system_paths.plan(ctx, stack)
    by_package = [{"kind": "file", "path": path, "by_package": True} for path in _OF_INSTALLER if step.installer]
    changes = [*record.of_files(*files), *by_package, *record.of_files(step.receipt)]
    return replace(step, files=files, ldconfig=ldconfig, record=changes), repo


def _installs(ctx: Context, stack: Stack, remove: Sequence[str]) -> Planning[RuntimeStep]:
    # Removing rocm-core takes every legacy package with it.
    dependants = (*_LEGACY_METAS, conflicts.WSL_RUNTIME) if "rocm-core" in remove else ()
    present = set(ctx.installed) - {*remove, *dependants}
    needs, rocm = yield from _packages(ctx, stack)
    step = RuntimeStep(packages=[*needs, *(name for name in rocm if name not in present)])
    if step.packages:
        large = [name for name in step.packages if name in _LEGACY_METAS[:2] or name.startswith("amdrocm")]
        yield installing(step.packages, **_sizes(ctx, stack, len(large) if rocm else 0))
    if stack.route == "amdgpu_install":
        return (yield from _with_installer(ctx, stack, step, present))
    bridge = ctx.catalog.downloads["rocdxg"]
    old = ctx.installed[conflicts.BRIDGE] if conflicts.BRIDGE in present else ""
    if stack.route == "rocdxg" and numbers(old) < numbers(bridge.version):
        text = f"install WSL's GPU library {conflicts.BRIDGE} {bridge.version}" + (f" in place of {old}" if old else "")
        yield as_root("system_packages", conflicts.BRIDGE, text)
        return replace(step, deb={"url": bridge.url, "sha256": bridge.sha256})
    return step


def _packages(ctx: Context, stack: Stack) -> Planning[tuple[list[str], list[str]]]:
    """Return two lists of packages: the missing ones from the distribution, and those from AMD."""
    dev_tools = ctx.settings.runtime_dev_tools
    if not ctx.package_manager:
        yield info(
            "system_libraries_unchecked",
            "This machine has neither apt nor dnf, so two libraries that the wheels need are not installed for it.",
            evidence=ctx.facts["distribution"]["name"] or "There is no database of packages.",
            remedy="If importing torch fails, install libatomic and libquadmath.",
        )
        return [], []
    needs = [] if stack.wheels.origin == "amd_legacy" else ctx.missing("wheel_libraries")
    if stack.route == "distro" and ctx.distribution:
        own = (*ctx.distribution.own_rocm, *(ctx.distribution.own_dev_tools if dev_tools else ()))
        return [*needs, *(name for name in own if name not in ctx.installed)], []
    if stack.route not in ROUTES_WITH_SOURCE:
        return needs, []
    if is_legacy(ctx, stack.release):
        return [*needs, *ctx.missing("legacy_rocm_tools")], legacy_packages(stack.release, dev_tools=dev_tools)
    names = core_sdk_packages(stack.release, stack.targets, ctx.package_manager, dev_tools=dev_tools)
    return needs, [name for name in names if name.rpartition("-")[0] not in ctx.installed]  # that is, for all targets


def legacy_packages(release: Release, *, dev_tools: bool) -> list[str]:
    whole = "rocm" if numbers(release.name) >= (6,) else "rocm-hip-libraries"  # as AMD's guides of the time say
    return [whole, *(["rocm-hip-sdk"] if dev_tools else [])]


def core_sdk_packages(release: Release, targets: Sequence[str], manager: str, *, dev_tools: bool) -> list[str]:
    stems = ["amdrocm", *(["amdrocm-core-devel" if manager == "dnf" else "amdrocm-core-dev"] if dev_tools else [])]
    return [f"{stem}{series(release.name)}-{target}" for stem in stems for target in targets]


def _sizes(ctx: Context, stack: Stack, count: int) -> dict[str, float]:
    if not count:
        return {}
    row = ctx.catalog.repositories[stack.release.repository]
    return {"download_gb": row.download_gb * count, "disk_gb": row.disk_gb * count}


def _with_installer(ctx: Context, stack: Stack, step: RuntimeStep, present: set[str]) -> Planning[RuntimeStep]:
    usecases = yield from _usecases(ctx, stack)
    # Every use case pulls in the DKMS driver unless told not to.
    argv = ["amdgpu-install", "-y", f"--usecase={','.join(usecases)}", "--no-dkms"]
    if not is_legacy(ctx, stack.release):
        argv.append(f"--gfxversion={stack.targets[0] if len(stack.targets) == 1 else 'all'}")
    receipt = f"{stack.release.name}: {' '.join(argv)}\n"
    if ctx.in_wsl and not ctx.settings.runtime_dev_tools and {conflicts.WSL_RUNTIME, "rocm"} <= present:
        return step  # installed by hand, as AMD's guide says
    has_rocm = any(name == "rocm-core" or name.startswith("amdrocm") for name in present)
    if ctx.has_file(_RECEIPT, receipt) and has_rocm and (conflicts.WSL_RUNTIME in present or not ctx.in_wsl):
        return step
    if ctx.distribution:
        url = installer_url(ctx.catalog.repositories["legacy"].url, stack.release, ctx.distribution)
        step = replace(step, deb={"url": url, "sha256": ""})  # AMD publishes no checksum of it
    yield as_root("amdgpu_install", stack.release.name, f"run {' '.join(argv)}", **_sizes(ctx, stack, 1))
    return replace(step, installer=argv, receipt=File(path=_RECEIPT, content=receipt))


def _usecases(ctx: Context, stack: Stack) -> Planning[list[str]]:
    legacy = is_legacy(ctx, stack.release)
    known = _LEGACY_USECASES if legacy else _CORE_SDK_USECASES
    wanted = ["wsl", "rocm"] if ctx.in_wsl else list(ctx.settings.runtime_usecases)
    if not ctx.in_wsl and not (wanted and set(wanted) <= set(known)):
        remedy = f"Give any of {', '.join(known)}. For the kernel driver, set rocm_driver_dkms=true."
        yield Stop(invalid("rocm_runtime_usecases", repr(wanted), remedy), ("runtime",))
    if ctx.settings.runtime_dev_tools and not legacy:
        remedy = "Set rocm_native_route=core_sdk: no use case of this installer is known to bring them."
        yield Stop(invalid("rocm_runtime_dev_tools", "The install method is amdgpu_install.", remedy), ("runtime",))
    return list(dict.fromkeys([*wanted, *(["hiplibsdk"] if ctx.settings.runtime_dev_tools else [])]))


def installer_url(base: str, release: Release, distribution: Distribution) -> str:
    name = f"amdgpu-install_{release.installer}_all.deb"
    return f"{base.rstrip('/')}/amdgpu-install/{release.directory}/ubuntu/{distribution.suite}/{name}"


def check_dpkg(ctx: Context) -> Notes:
    if ctx.facts["apt"] and AT_WORK not in ctx.facts["files"] and (unfinished := ctx.facts["apt"]["unfinished"]):
        finding = blocker(
            "dpkg_interrupted",
            "An earlier installation was interrupted or is still running, and apt cannot continue.",
            evidence=f"Not fully installed: {', '.join(unfinished[:8])}",
            remedy="If apt is running, wait for it. Otherwise run sudo dpkg --configure -a, then sudo apt -f install.",
        )
        yield Stop(finding, ("runtime", "driver"))
