"""The servers that a plan will download from, each with advice for when it cannot be reached."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...module_utils._catalog.locations import DOCKER_HUB
from ...module_utils._formats.facts import Facts
from .._request.settings import Settings
from .context import manager_of
from .model import EnvPlan, HostPlan
from .steps import Steps
from .windows_step import WindowsStep

_CHINA = "In China, set rocm_mirror_preset=tuna."
_NO_MIRROR = (
    "AMD's servers have no known public mirror. Run gfxlab collect on a machine that reaches them, and name its folder "
    "in rocm_bundle. For a mirror of your own, set {}."
)
_GITHUB = "Name a mirror of GitHub in rocm_mirror_github."


@dataclass(frozen=True)
class Server:
    url: str | None  # or a conda channel. None for the one that the client is set to use
    needed_for: str
    way_round: str
    client: str = ""  # apt, dnf, pip or conda, whose own settings then apply
    program: str | None = None  # that pip's Python, or that conda
    package: str = ""  # one that this index must have
    windows: str | None = None  # a Python of Windows to ask from
    certain: bool = True  # false where the download may take a way that cannot be tried here


def needed(facts: Facts, plan: HostPlan, settings: Settings) -> list[Server]:
    """Return the servers that the plan will download from. The list is empty for a host that is already set up."""
    if not settings.check_servers or not any(action.download_gb or action.needs_root for action in plan.actions):
        return []
    if settings.bundle and not plan.envs[0].steps.windows:
        return []  # the plan has read it
    found = dict.fromkeys(server for env in plan.envs for server in _of_env(facts, env))
    # What a clone needs was installed on this host before, so pip and conda may well have it at hand.
    return [
        replace(each, certain=False) if settings.env_clone and each.client in ("pip", "conda") else each
        for each in found
    ]


def _of_env(facts: Facts, env: EnvPlan) -> Iterator[Server]:
    steps = env.steps
    yield from _of_system(facts, env)
    downloads = {action.kind for action in env.actions if action.download_gb}
    yield from _of_apps(env, downloads)
    if steps.windows:
        yield from _of_windows(facts, steps.windows, downloads)
        return
    if installer := steps.conda.installer:
        yield _conda_installer(installer.url)
    if (conda := steps.conda.conda) and (
        downloads & {"create", "packages"} or ("build" in downloads and steps.pytorch.build.conda_present)
    ):
        yield _channel(conda.channels[0], conda.executable)
    if "build" in downloads:
        yield from _of_wheels(steps)
    if steps.container.pending and (image := steps.container.image):
        registry = image.partition("/")[0]
        registry = registry if "." in registry and registry != "docker.io" else DOCKER_HUB
        way = "Name a mirror's image in rocm_container_image. The engine's own mirrors and proxy were not tried."
        yield Server(f"https://{registry}/v2/", "the image", way, certain=False)


def _of_system(facts: Facts, env: EnvPlan) -> Iterator[Server]:
    steps, amd = env.steps, _NO_MIRROR.format("rocm_mirror_rocm")
    installs = steps.runtime.packages or steps.runtime.installer or steps.driver.packages
    manager = manager_of(facts) if installs or any(each.kind == "system_packages" for each in env.actions) else None
    if manager == "dnf":
        yield Server(None, "system packages", "For a mirror, change baseurl in the files in /etc/yum.repos.d.", "dnf")
    elif manager:
        mirror = next((action.subject for action in env.actions if action.kind == "mirror"), None)
        url = mirror and f"{mirror}/{'debian' if facts['distribution']['id'] == 'debian' else 'ubuntu'}/"
        yield Server(url, "system packages", f"{_CHINA} For another mirror, set rocm_mirror_apt.", "apt")
    for source in (steps.repo, steps.driver.source):
        if source.key and installs:
            yield Server(source.key.url, "AMD's packages", amd, manager or "")
        for url in (name for name in source.first if "://" in name):
            yield Server(url, "EPEL", "Add EPEL from a mirror by hand; setup then uses that one.", "dnf")
    if deb := steps.runtime.deb:
        url = deb["url"]
        yield Server(url, url.rpartition("/")[2], _GITHUB if "/releases/download/" in url else amd)


def _of_wheels(steps: Steps) -> Iterator[Server]:
    build, amd = steps.pytorch.build, _NO_MIRROR.format("rocm_mirror_torch")
    needs_index = bool(steps.packages.pip)
    for wheels in filter(None, (build.wheels, build.sdk, *build.installs)):
        if url := wheels.index_url or next((each for each in wheels.requirements if each.startswith("http")), None):
            yield Server(
                url,
                "the wheels",
                amd,
                "pip",
                package="torch" if wheels is build.wheels and url == wheels.index_url else "",
            )
        needs_index |= not wheels.index_url
    if needs_index:
        yield _general_index(steps)


def _general_index(steps: Steps) -> Server:
    way = f"{_CHINA} For another mirror, set rocm_mirror_pip."
    return Server(steps.pytorch.general_index_url, "Python packages", way, "pip", "/usr/bin/python3", "pip")


def _of_apps(env: EnvPlan, downloads: set[str]) -> Iterator[Server]:
    new = {action.subject for action in env.actions if action.kind == "app"}
    for app in (each for each in env.steps.apps.files if each.name in new):
        if app.url:
            yield Server(app.url, app.name, _GITHUB)
        if app.overrides and app.index_url:
            yield Server(app.index_url, app.name, "For a mirror of your own, set rocm_mirror_torch.", "pip")
    if "app" in downloads and env.steps.packages.pip and not env.steps.windows:
        yield _general_index(env.steps)


def _of_windows(facts: Facts, step: WindowsStep, downloads: set[str]) -> Iterator[Server]:
    """Yield the Windows step's servers. Files are fetched in WSL; pip's and conda's are tried from Windows."""
    if step.maker.installer:
        yield _conda_installer(step.maker.installer["url"])
    if step.pending and step.build.zluda:
        yield Server(step.build.zluda.url, "ZLUDA", _GITHUB)
    way = "AMD's wheels have no known public mirror, and a bundle holds none for Windows. For a mirror of your own, "
    own = [Server(step.build.index_url, "the wheels", f"{way}set rocm_mirror_torch.")] if "build" in downloads else []
    own += (
        [_channel(step.channel, None)] if "create" in downloads and step.maker.conda and "://" in step.channel else []
    )
    pythons = facts["windows"]["pythons"] if facts["windows"] else []
    python = step.maker.base or next((each["path"] for each in pythons), None)
    yield from (replace(each, windows=python, certain=python is not None) for each in own)


def _conda_installer(url: str) -> Server:
    return Server(url, "conda's installer", f"{_CHINA} Or set rocm_mirror_github, or rocm_env_type=venv.")


def _channel(channel: str, conda: str | None) -> Server:
    return Server(channel, "Python", f"{_CHINA} For another mirror, set rocm_mirror_conda.", "conda", conda)
