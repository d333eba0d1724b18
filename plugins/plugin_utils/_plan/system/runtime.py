"""The system packages of each route."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import blocker, info, listed
from ....module_utils._base.versions import numbers, series
from ....module_utils._catalog.rows import Distribution, Release
from ....module_utils._observe.detect.apt import AT_WORK
from ..._request.settings import invalid
from ..context import Action, Context, Stack, Step
from ..gpu.routes import is_legacy
from . import conflicts, system_paths
from .repository import ROUTES_WITH_SOURCE

_CORE_SDK_NEEDS = ("libatomic1", "libquadmath0")  # the wheels too
_LEGACY_NEEDS = ("python3-setuptools", "python3-wheel")
_LEGACY_METAS = ("rocm", "rocm-hip-libraries", "rocm-hip-sdk")
# Which packages a use case brings is the installer's secret, so its last finished command is noted here.
_RECEIPT = "/var/lib/gfxlab-rocm/amdgpu-install"
# Not dkms, which is rocm_driver's to check first; nor workstation and amf, which come with a licence to accept.
_LEGACY_USECASES = (
    "rocm rocmdev rocmdevtools lrt opencl openclsdk hip hiplibsdk openmpsdk mllib mlsdk asan graphics multimedia "
    "multimediasdk"
).split()
_CORE_SDK_USECASES = ["rocm", "graphics"]


def plan(ctx: Context, stack: Stack | None) -> tuple[Step, list[Action]]:
    """The actions are returned, because the repository's comes between the removal and them."""
    step: Step = {"pending": False, "remove": [], "packages": [], "deb": None, "installer": None, "actions": []}
    step["files"] = []
    if stack is None or stack.route == "container":
        return step, []
    if stack.route != "wheels":
        step["remove"] = conflicts.plan(ctx, stack)
    # Removing rocm-core takes every legacy package with it.
    dependants = (*_LEGACY_METAS, conflicts.WSL_RUNTIME) if "rocm-core" in step["remove"] else ()
    present = set(ctx.installed) - {*step["remove"], *dependants}

    needs, rocm = _packages(ctx, stack)
    step["packages"] = [name for name in (*needs, *rocm) if name not in present]
    actions = []
    if step["packages"]:
        large = [name for name in step["packages"] if name in _LEGACY_METAS[:2] or name.startswith("amdrocm")]
        actions.append(_sized(ctx, stack, f"install {listed(step['packages'])}", len(large) * bool(rocm)))
    if stack.route == "amdgpu_install":
        actions += _plan_installer(ctx, stack, step, present)
    bridge = ctx.catalog.downloads["rocdxg"]
    has_bridge = conflicts.BRIDGE in present and numbers(ctx.installed[conflicts.BRIDGE]) >= numbers(bridge.version)
    if stack.route == "rocdxg" and not has_bridge:
        step["deb"] = {"url": bridge.url, "sha256": bridge.sha256}
        actions.append(Action(f"install the WSL bridge {conflicts.BRIDGE} {bridge.version}", root=True))

    step["pending"] = bool(actions or step["remove"])
    step["actions"] = [action.text for action in actions]
    step["files"], writes = system_paths.plan(ctx, stack)
    return step, [*actions, *writes]


def _packages(ctx: Context, stack: Stack) -> tuple[list[str], list[str]]:
    """What comes from the distribution, and what comes from AMD."""
    dev_tools = ctx.settings.runtime_dev_tools
    if not ctx.facts["apt"]:
        finding = info(
            "system_libraries_unchecked",
            "This host has no apt, so two libraries that the wheels need are not installed for it.",
            evidence=ctx.facts["distribution"]["name"] or "There is no dpkg database.",
            remedy="If importing torch fails, install libatomic and libquadmath.",
        )
        ctx.find(finding)
        return [], []
    needs = [] if stack.wheels.origin == "amd_legacy" else list(_CORE_SDK_NEEDS)
    if stack.route == "distro" and ctx.distribution:
        return [*needs, *ctx.distribution.own_rocm, *(ctx.distribution.own_dev_tools if dev_tools else ())], []
    if stack.route not in ROUTES_WITH_SOURCE:
        return needs, []
    if is_legacy(ctx, stack.release):
        return [*needs, *_LEGACY_NEEDS], legacy_packages(stack.release, dev_tools=dev_tools)
    names = core_sdk_packages(stack.release, stack.targets, dev_tools=dev_tools)
    return needs, [name for name in names if name.rpartition("-")[0] not in ctx.installed]  # that is, for all targets


def legacy_packages(release: Release, *, dev_tools: bool) -> list[str]:
    whole = "rocm" if numbers(release.name) >= (6,) else "rocm-hip-libraries"  # as AMD's guides of the time say
    return [whole, *(["rocm-hip-sdk"] if dev_tools else [])]


def core_sdk_packages(release: Release, targets: Sequence[str], *, dev_tools: bool) -> list[str]:
    stems = ("amdrocm", "amdrocm-core-dev") if dev_tools else ("amdrocm",)
    return [f"{stem}{series(release.name)}-{target}" for stem in stems for target in targets]


def _sized(ctx: Context, stack: Stack, text: str, count: int) -> Action:
    if not count:
        return Action(text, root=True)
    repository = ctx.catalog.repositories[stack.release.repository]
    return Action(text, root=True, download_gb=repository.download_gb * count, disk_gb=repository.disk_gb * count)


def _plan_installer(ctx: Context, stack: Stack, step: Step, present: set[str]) -> list[Action]:
    # Every use case pulls in the DKMS driver unless told not to.
    argv = ["amdgpu-install", "-y", f"--usecase={','.join(_usecases(ctx, stack))}", "--no-dkms"]
    if not is_legacy(ctx, stack.release):
        argv.append(f"--gfxversion={stack.targets[0] if len(stack.targets) == 1 else 'all'}")
    receipt = f"{stack.release.name}: {' '.join(argv)}\n"
    if ctx.in_wsl and not ctx.settings.runtime_dev_tools and {conflicts.WSL_RUNTIME, "rocm"} <= present:
        return []  # installed by hand, as AMD's guide says
    has_rocm = any(name == "rocm-core" or name.startswith("amdrocm") for name in present)
    if ctx.has_file(_RECEIPT, receipt) and has_rocm and (conflicts.WSL_RUNTIME in present or not ctx.in_wsl):
        return []
    if ctx.distribution:
        url = installer_url(ctx.catalog.repositories["legacy"].url, stack.release, ctx.distribution)
        step["deb"] = {"url": url, "sha256": ""}  # AMD publishes no checksum of it
    step["installer"], step["receipt"] = argv, {"path": _RECEIPT, "content": receipt}
    return [_sized(ctx, stack, f"run {' '.join(argv)}", 1)]


def _usecases(ctx: Context, stack: Stack) -> list[str]:
    legacy = is_legacy(ctx, stack.release)
    known = _LEGACY_USECASES if legacy else _CORE_SDK_USECASES
    wanted = ["wsl", "rocm"] if ctx.in_wsl else list(ctx.settings.runtime_usecases)
    if not ctx.in_wsl and not (wanted and set(wanted) <= set(known)):
        remedy = f"Give any of {', '.join(known)}. For the kernel driver, set rocm_driver_dkms=true."
        ctx.find(invalid("rocm_runtime_usecases", repr(wanted), remedy), ("runtime",))
    if ctx.settings.runtime_dev_tools and not legacy:
        remedy = "Set rocm_native_route=core_sdk: no use case of this installer is known to bring them."
        ctx.find(invalid("rocm_runtime_dev_tools", "The route is amdgpu_install.", remedy), ("runtime",))
    return list(dict.fromkeys([*wanted, *(["hiplibsdk"] if ctx.settings.runtime_dev_tools else [])]))


def installer_url(base: str, release: Release, distribution: Distribution) -> str:
    name = f"amdgpu-install_{release.installer}_all.deb"
    return f"{base.rstrip('/')}/amdgpu-install/{release.directory}/ubuntu/{distribution.suite}/{name}"


def finish_interrupted(ctx: Context, step: Step) -> None:
    """The module system_packages does that before anything else."""
    if AT_WORK in ctx.facts["files"]:
        ctx.actions.insert(0, action := Action("finish the system packages of an interrupted run", root=True))
        step |= {"pending": True, "actions": [action.text, *step["actions"]]}


def check_dpkg(ctx: Context) -> None:
    if ctx.facts["apt"] and AT_WORK not in ctx.facts["files"] and (unfinished := ctx.facts["apt"]["unfinished"]):
        finding = blocker(
            "dpkg_interrupted",
            "An earlier installation was interrupted or is still running, and apt cannot go on.",
            evidence=f"Not fully installed: {', '.join(unfinished[:8])}",
            remedy="If apt is running, wait for it. Otherwise run sudo dpkg --configure -a, then sudo apt -f install.",
        )
        ctx.find(finding, ("runtime", "driver"))
