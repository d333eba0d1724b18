"""The sources, pin and key for a release or a driver, for apt or dnf."""

from __future__ import annotations

import os
from urllib.parse import urlsplit

from ....module_utils._base.findings import listed
from ....module_utils._base.versions import numbers, series
from ....module_utils._catalog.rows import Distribution, Driver, Release, Repository
from ....module_utils._observe.detect import dnf
from .. import record
from ..context import HEADER, Context, Stack, package_facts
from ..model import Planning, as_root
from ..steps import File, RepoStep, SigningKey

ROUTES_WITH_SOURCE = ("core_sdk", "rocdxg", "legacy_apt")  # amdgpu-install brings its own
_DRIVER_PATH = "/etc/apt/sources.list.d/amdgpu.list"
_PIN_PATH = "/etc/apt/preferences.d/rocm-pin-600"
# Ubuntu's own rocminfo, hipcc and rocm-cmake have higher version numbers than AMD's.
_PIN = "Package: *\nPin: release o=repo.radeon.com\nPin-Priority: 600\n"
Source = tuple[str, str]  # an URL, and apt's suite or dnf's id


def sources(repository: Repository, release: Release, distribution: Distribution, suite: str = "") -> list[Source]:
    """Return the apt or dnf sources of a release. ``suite`` is the driver's suite, and only dnf uses it."""
    base = repository.url.rstrip("/")
    if repository.layout == "core_sdk":
        is_rpm = distribution.manager == "dnf"
        url = f"{base}/{distribution.name}"
        return [(f"{url}/x86_64", _stem(repository.path)) if is_rpm else (url, "stable")]
    if distribution.manager == "dnf":
        graphics = [(f"{base}/{release.companion}/el/{suite[2:]}/main/x86_64", "amdgraphics")] if suite else []
        return [(f"{base}/rocm/{distribution.suite}/{release.directory}/main", "rocm"), *graphics]
    folders = (f"rocm/apt/{release.directory}", *([f"{release.companion}/ubuntu"] if release.companion else []))
    return [(f"{base}/{folder}", distribution.suite) for folder in folders]


def driver_suite(ctx: Context) -> str:
    """Return this host's suite in AMD's driver repository. RHEL 9 has one per point release; 8 and 10 do not."""
    suite = ctx.distribution.suite if ctx.distribution and ctx.package_manager else ""
    return f"el{series(ctx.facts['distribution']['version'])}" if suite == "el9" else suite


def driver_source(repository: Repository, driver: Driver, suite: str, *, is_rhel: bool = False) -> Source:
    base = f"{repository.url.rstrip('/')}/amdgpu/{driver.name}"
    if suite.startswith("el"):
        return f"{base}/{'rhel' if is_rhel else 'el'}/{suite[2:]}/main/x86_64", "amdgpu"
    return f"{base}/ubuntu", suite


def driver_source_name(ctx: Context, driver: Driver) -> str:
    """Return the name of the driver's source for the module system_packages: dnf's id, or apt's URL."""
    url, name = _driver_source(ctx, driver)
    return name if ctx.package_manager == "dnf" else url


def for_rocm(ctx: Context, stack: Stack | None, *, installing: bool) -> Planning[RepoStep]:
    """Plan ROCm's repository. With ``installing``, fetch the key again: its expiry may have been extended."""
    if stack is None or stack.route not in ROUTES_WITH_SOURCE or not ctx.distribution:
        return RepoStep()
    repository = ctx.catalog.repositories[stack.release.repository]
    files = _files(
        ctx, repository, repository.path, sources(repository, stack.release, ctx.distribution, driver_suite(ctx))
    )
    if repository.layout == "legacy" and ctx.package_manager != "dnf":
        files[_PIN_PATH] = HEADER + _PIN
    return (yield from _step(ctx, repository, files, installing=installing))


def for_driver(ctx: Context, driver: Driver) -> Planning[RepoStep]:
    return _step(ctx, _of_drivers(ctx), _driver_files(ctx, driver), installing=True)


def has_driver_source(ctx: Context, driver: Driver) -> bool:
    return all(ctx.has_file(path, text) for path, text in _driver_files(ctx, driver).items())


def _of_drivers(ctx: Context) -> Repository:
    return ctx.catalog.repositories["legacy"]  # it holds the drivers of every generation


def _driver_source(ctx: Context, driver: Driver) -> Source:
    return driver_source(_of_drivers(ctx), driver, driver_suite(ctx), is_rhel=ctx.facts["distribution"]["id"] == "rhel")


def _driver_files(ctx: Context, driver: Driver) -> dict[str, str]:
    return _files(ctx, _of_drivers(ctx), _DRIVER_PATH, [_driver_source(ctx, driver)])


def _step(ctx: Context, repository: Repository, files: dict[str, str], *, installing: bool) -> Planning[RepoStep]:
    key, key_path, found = ctx.catalog.keys[repository.key], _key_path(ctx, repository), package_facts(ctx.facts)
    fingerprint = key.fingerprint.replace(" ", "").upper()
    has_key = found is not None and found["keyrings"].get(key_path) == [fingerprint]
    in_place = has_key and all(ctx.has_file(path, text) for path, text in files.items())
    pending = installing or not in_place
    first = (yield from _epel(ctx)) if pending else []
    if not in_place:
        replaced = [path for path, text in files.items() if path in ctx.facts["files"] and not ctx.has_file(path, text)]
        text = f"add the {ctx.package_manager or 'apt'} repository at {urlsplit(repository.url).hostname}"
        yield as_root(
            "repository", " ".join(files), text + (f", in place of what is in {listed(replaced)}" if replaced else "")
        )
    wanted = [File(path=path, content=text) for path, text in files.items()]
    changes = [{"kind": "file", "path": key_path, "fingerprint": fingerprint}, *record.of_files(*wanted)]
    signing_key = SigningKey(url=key.url, fingerprint=fingerprint, path=key_path)
    return RepoStep(pending=pending, first=first, key=signing_key, files=wanted, record=changes if pending else ())


def _epel(ctx: Context) -> Planning[list[str]]:
    """Return the package that adds EPEL if the host lacks it. AMD's packages need some from there, like dkms."""
    if not ctx.lacks_epel:
        return []
    yield as_root("repository", "epel", "add the repository EPEL, which AMD's packages need")
    if ctx.facts["distribution"]["id"] in ("rhel", "oracle"):
        return [ctx.catalog.downloads[f"epel{numbers(ctx.facts['distribution']['version'])[0]}"].url]
    return ["epel-release"]


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _key_path(ctx: Context, repository: Repository) -> str:
    path = ctx.catalog.keys[repository.key].path
    return f"{dnf.KEYS}/{_stem(path)}.asc" if ctx.package_manager == "dnf" else path


def _files(ctx: Context, repository: Repository, path: str, found: list[Source]) -> dict[str, str]:
    """Return the source file's path and text. ``path`` is for apt; dnf's file gets the same name, as AMD says."""
    key = _key_path(ctx, repository)
    if ctx.package_manager == "dnf":
        # On RHEL, one repository that cannot be reached would otherwise stop every update.
        options = f"enabled=1\nskip_if_unavailable=1\ngpgcheck=1\ngpgkey=file://{key}\n"
        options += "priority=50\n" if repository.layout == "legacy" else ""
        stanzas = (f"[{name}]\nname={name}\nbaseurl={url}\n{options}" for url, name in found)
        return {f"{dnf.REPOSITORIES}/{_stem(path)}.repo": HEADER + "\n".join(stanzas)}
    if path.endswith(".list"):
        return {
            path: HEADER + "".join(f"deb [arch=amd64 signed-by={key}] {url} {suite} main\n" for url, suite in found)
        }
    stanzas = (
        f"Types: deb\nURIs: {url}/\nSuites: {suite}\nComponents: main\nArchitectures: amd64\nSigned-By: {key}\n"
        for url, suite in found
    )
    return {path: HEADER + "\n".join(stanzas)}
