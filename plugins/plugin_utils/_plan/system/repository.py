"""The apt sources, pin and key for a release or a driver."""

from __future__ import annotations

from urllib.parse import urlsplit

from ....module_utils._base.findings import listed
from ....module_utils._catalog.rows import Distribution, Driver, Release, Repository
from .. import record
from ..context import HEADER, Context, Stack
from ..model import Planning, as_root
from ..steps import File, RepoStep, SigningKey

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


def for_rocm(ctx: Context, stack: Stack | None, *, installing: bool) -> Planning[RepoStep]:
    """``installing`` refreshes the key, which may have been extended since it was stored."""
    if stack is None or stack.route not in ROUTES_WITH_SOURCE or not ctx.distribution:
        return RepoStep()
    repository = ctx.catalog.repositories[stack.release.repository]
    found = sources(repository, stack.release, ctx.distribution)
    files = {repository.path: _text(ctx, repository, repository.path, found)}
    if repository.layout == "legacy":
        files[_PIN_PATH] = HEADER + _PIN
    return (yield from _step(ctx, repository, files, installing=installing))


def for_driver(ctx: Context, driver: Driver) -> Planning[RepoStep]:
    repository = ctx.catalog.repositories["legacy"]  # it holds the drivers of every generation
    source = driver_source(repository, driver, ctx.distribution.suite if ctx.distribution else "")
    return _step(ctx, repository, {_DRIVER_PATH: _text(ctx, repository, _DRIVER_PATH, [source])}, installing=True)


def _step(ctx: Context, repository: Repository, files: dict[str, str], *, installing: bool) -> Planning[RepoStep]:
    key = ctx.catalog.keys[repository.key]
    fingerprint = key.fingerprint.replace(" ", "").upper()
    has_key = ctx.facts["apt"] is not None and ctx.facts["apt"]["keyrings"].get(key.path) == [fingerprint]
    in_place = has_key and all(ctx.has_file(path, text) for path, text in files.items())
    if not in_place:
        replaced = [path for path, text in files.items() if path in ctx.facts["files"] and not ctx.has_file(path, text)]
        text = f"add the apt repository at {urlsplit(repository.url).hostname}"
        yield as_root(
            "repository", " ".join(files), text + f", in place of what is in {listed(replaced)}" * bool(replaced)
        )
    wanted = [File(path=path, content=text) for path, text in files.items()]
    changes = [{"kind": "file", "path": key.path, "fingerprint": fingerprint}, *record.of_files(*wanted)]
    pending, signing_key = installing or not in_place, SigningKey(url=key.url, fingerprint=fingerprint, path=key.path)
    return RepoStep(pending=pending, key=signing_key, files=wanted, record=changes if pending else ())


def _text(ctx: Context, repository: Repository, path: str, found: list[Source]) -> str:
    keyring = ctx.catalog.keys[repository.key].path
    if path.endswith(".list"):
        return HEADER + "".join(f"deb [arch=amd64 signed-by={keyring}] {url} {suite} main\n" for url, suite in found)
    return HEADER + "\n".join(
        f"Types: deb\nURIs: {url}/\nSuites: {suite}\nComponents: main\nArchitectures: amd64\nSigned-By: {keyring}\n"
        for url, suite in found
    )
