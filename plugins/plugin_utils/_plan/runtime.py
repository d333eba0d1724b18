"""The system packages of each route."""

from __future__ import annotations

from urllib.parse import urlsplit

from ...module_utils._findings import blocker, info
from ...module_utils._versions import numbers, series
from . import conflicts
from .context import Action, Context, Stack, Step, listed
from .repository import ROUTES_WITH_SOURCE

_CORE_SDK_NEEDS = ("libatomic1", "libquadmath0")  # the wheels too
_LEGACY_NEEDS = ("python3-setuptools", "python3-wheel")
_CACHE = "/var/cache/gfxlab-rocm"
# Every use case pulls in the DKMS driver unless told not to.
_WSL_INSTALLER = ["amdgpu-install", "-y", "--usecase=wsl,rocm", "--no-dkms"]


def plan(ctx: Context, stack: Stack | None) -> tuple[Step, list[Action]]:
    """The actions are returned, because the repository's comes between the removal and them."""
    step: Step = {"pending": False, "remove": [], "packages": [], "deb": None, "installer": None, "actions": []}
    if stack is None:
        return step, []
    if stack.route != "wheels":
        step["remove"] = conflicts.plan(ctx, stack)
    # Removing rocm-core takes every legacy package with it.
    gone = {*step["remove"], *(("rocm", conflicts.WSL_RUNTIME) if "rocm-core" in step["remove"] else ())}
    present = set(ctx.installed) - gone

    needs, rocm = _packages(ctx, stack)
    step["packages"] = [name for name in (*needs, *rocm) if name not in present]
    actions = []
    if step["packages"]:
        count = len(set(rocm) - present)
        actions.append(_sized(ctx, stack, f"install {listed(step['packages'])}", count))
    if stack.route == "amdgpu_install" and not {conflicts.WSL_RUNTIME, "rocm"} <= present:
        step["deb"], step["installer"] = _installer_file(ctx, stack), _WSL_INSTALLER
        actions.append(_sized(ctx, stack, f"run {' '.join(_WSL_INSTALLER)}", 1))
    bridge = ctx.catalog.downloads["rocdxg"]
    has_bridge = conflicts.BRIDGE in present and numbers(ctx.installed[conflicts.BRIDGE]) >= numbers(bridge.version)
    if stack.route == "rocdxg" and not has_bridge:
        step["deb"] = _package_file(bridge.url, bridge.sha256)
        actions.append(Action(f"install the WSL bridge {conflicts.BRIDGE} {bridge.version}", root=True))

    step["pending"] = bool(actions or step["remove"])
    step["actions"] = [action.text for action in actions]
    step["update_lists"] = stack.route not in ROUTES_WITH_SOURCE  # there, rocm_repo has just done it
    if step["pending"]:
        _check_dpkg(ctx)
    return step, actions


def _packages(ctx: Context, stack: Stack) -> tuple[tuple[str, ...], list[str]]:
    """What comes from the distribution, and what comes from AMD."""
    if stack.route == "wheels":
        if ctx.facts["apt"]:
            return _CORE_SDK_NEEDS, []
        finding = info(
            "system_libraries_unchecked",
            "This host has no apt, so two libraries that the wheels need are not installed for it.",
            evidence=ctx.facts["distribution"]["name"],
            remedy="If importing torch fails, install libatomic and libquadmath.",
        )
        ctx.find(finding)
        return (), []
    if stack.route == "amdgpu_install":
        return (), []
    if ctx.catalog.repositories[stack.release.repository].layout == "legacy":
        return _LEGACY_NEEDS, ["rocm"]
    every_target = f"amdrocm{series(stack.release.name)}"
    return _CORE_SDK_NEEDS, [] if every_target in ctx.installed else [f"{every_target}-{t}" for t in stack.targets]


def _sized(ctx: Context, stack: Stack, text: str, count: int) -> Action:
    if not count:
        return Action(text, root=True)
    repository = ctx.catalog.repositories[stack.release.repository]
    return Action(text, root=True, download_gb=repository.download_gb * count, disk_gb=repository.disk_gb * count)


def _installer_file(ctx: Context, stack: Stack) -> Step:
    release, suite = stack.release, ctx.distribution.suite if ctx.distribution else ""
    base = ctx.catalog.repositories["legacy"].url.rstrip("/")
    url = f"{base}/amdgpu-install/{release.directory}/ubuntu/{suite}/amdgpu-install_{release.installer}_all.deb"
    return _package_file(url, "")  # AMD publishes no checksum of it


def _package_file(url: str, sha256: str) -> Step:
    name = urlsplit(url).path.rpartition("/")[2]
    return {"name": name, "url": url, "checksum": f"sha256:{sha256}" if sha256 else "", "path": f"{_CACHE}/{name}"}


def _check_dpkg(ctx: Context) -> None:
    if ctx.facts["apt"] and (unfinished := ctx.facts["apt"]["unfinished"]):
        finding = blocker(
            "dpkg_interrupted",
            "An earlier installation was interrupted or is still running, and apt cannot go on.",
            evidence=f"Not fully installed: {', '.join(unfinished[:8])}",
            remedy="If apt is running, wait for it. Otherwise run sudo dpkg --configure -a, then sudo apt -f install.",
        )
        ctx.find(finding, ("runtime",))
