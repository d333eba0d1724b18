"""The apt sources, pin and key for a release or a driver."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import urlsplit

from ....module_utils._catalog.rows import Distribution, Driver, Release, Repository
from ..context import HEADER, Action, Context, Stack, Step

ROUTES_WITH_SOURCE = ("core_sdk", "rocdxg", "legacy_apt")  # amdgpu-install brings its own
_DRIVER_PATH = "/etc/apt/sources.list.d/amdgpu.list"
_PIN_PATH = "/etc/apt/preferences.d/rocm-pin-600"
# Ubuntu's own rocminfo, hipcc and rocm-cmake have higher version numbers than AMD's.
_PIN = "Package: *\nPin: release o=repo.radeon.com\nPin-Priority: 600\n"
Source = tuple[str, str]  # an URL and a suite


def sources(repository: Repository, release: Release, distribution: Distribution) -> list[Source]:
    base = repository.url.rstrip("/")
    if repository.layout == "core_sdk":
        return [(f"{base}/{distribution.name}", "stable")]
    folders = (f"rocm/apt/{release.directory}", *([f"{release.companion}/ubuntu"] if release.companion else []))
    return [(f"{base}/{folder}", distribution.suite) for folder in folders]


def driver_source(repository: Repository, driver: Driver, suite: str) -> Source:
    return f"{repository.url.rstrip('/')}/amdgpu/{driver.name}/ubuntu", suite


def for_rocm(ctx: Context, stack: Stack | None, *, installing: bool) -> Step:
    """``installing`` refreshes the key, which may have been extended since it was stored."""
    return {"pending": False} if ctx.settings.bundle else _for_rocm(ctx, stack, installing=installing)


def to_collect(ctx: Context, stack: Stack | None) -> Step:
    """The same source for the machine that fills a bundle. The host itself gets none."""
    return _for_rocm(replace(ctx, actions=[]), stack, installing=True)


def _for_rocm(ctx: Context, stack: Stack | None, *, installing: bool) -> Step:
    if stack is None or stack.route not in ROUTES_WITH_SOURCE or not ctx.distribution:
        return {"pending": False}
    repository = ctx.catalog.repositories[stack.release.repository]
    found = sources(repository, stack.release, ctx.distribution)
    files = {repository.path: _text(ctx, repository, repository.path, found)}
    if repository.layout == "legacy":
        files[_PIN_PATH] = HEADER + _PIN
    return _step(ctx, repository, files, installing=installing)


def for_driver(ctx: Context, driver: Driver) -> Step:
    repository = ctx.catalog.repositories["legacy"]  # it holds the drivers of every generation
    source = driver_source(repository, driver, ctx.distribution.suite if ctx.distribution else "")
    return _step(ctx, repository, {_DRIVER_PATH: _text(ctx, repository, _DRIVER_PATH, [source])}, installing=True)


def _step(ctx: Context, repository: Repository, files: dict[str, str], *, installing: bool) -> Step:
    key = ctx.catalog.keys[repository.key]
    fingerprint = key.fingerprint.replace(" ", "").upper()
    has_key = ctx.facts["apt"] is not None and ctx.facts["apt"]["keyrings"].get(key.path) == [fingerprint]
    in_place = has_key and all(ctx.has_file(path, text) for path, text in files.items())
    if not in_place:
        ctx.actions.append(Action(f"add the apt repository at {urlsplit(repository.url).hostname}", root=True))
    return {
        "pending": installing or not in_place,
        "key": {"url": key.url, "fingerprint": fingerprint, "path": key.path},
        "files": [{"path": path, "content": text} for path, text in files.items()],
    }


def _text(ctx: Context, repository: Repository, path: str, found: list[Source]) -> str:
    keyring = ctx.catalog.keys[repository.key].path
    if path.endswith(".list"):
        return HEADER + "".join(f"deb [arch=amd64 signed-by={keyring}] {url} {suite} main\n" for url, suite in found)
    return HEADER + "\n".join(
        f"Types: deb\nURIs: {url}/\nSuites: {suite}\nComponents: main\nArchitectures: amd64\nSigned-By: {keyring}\n"
        for url, suite in found
    )
