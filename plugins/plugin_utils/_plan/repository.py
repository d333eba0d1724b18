"""The apt source, pin and key for a release."""

from __future__ import annotations

import hashlib
from urllib.parse import urlsplit

from ...module_utils._catalog.rows import Distribution, Key, Release, Repository
from .context import Action, Context, Stack, Step

_HEADER = "# Written by gfxlab.rocm. Changes are overwritten.\n"
_PIN_PATH = "/etc/apt/preferences.d/rocm-pin-600"
# Ubuntu's own rocminfo, hipcc and rocm-cmake have higher version numbers than AMD's.
_PIN = "Package: *\nPin: release o=repo.radeon.com\nPin-Priority: 600\n"
ROUTES_WITH_SOURCE = ("core_sdk", "rocdxg")  # amdgpu-install brings its own


def plan(ctx: Context, stack: Stack | None, *, installing: bool) -> Step:
    """``installing`` refreshes the key, which may have been extended since it was stored."""
    if stack is None or stack.route not in ROUTES_WITH_SOURCE or not ctx.distribution or not ctx.facts["apt"]:
        return {"pending": False, "files": []}
    repository = ctx.catalog.repositories[stack.release.repository]
    key = ctx.catalog.keys[repository.key]
    files = {repository.path: _source(repository, stack.release, ctx.distribution, key)}
    if repository.layout == "legacy":
        files[_PIN_PATH] = _PIN
    files = {path: _HEADER + text for path, text in files.items()}

    apt, fingerprint = ctx.facts["apt"], key.fingerprint.replace(" ", "").upper()
    in_place = apt["keyrings"].get(key.path) == [fingerprint] and all(
        apt["files"].get(path) == hashlib.sha256(text.encode()).hexdigest() for path, text in files.items()
    )
    if not in_place:
        ctx.actions.append(Action(f"add the apt repository at {urlsplit(repository.url).hostname}", root=True))
    return {
        "pending": installing or not in_place,
        "key": {"url": key.url, "fingerprint": fingerprint, "path": key.path},
        "files": [{"path": path, "content": text} for path, text in files.items()],
    }


def _source(repository: Repository, release: Release, distribution: Distribution, key: Key) -> str:
    base = repository.url.rstrip("/")
    line = f"deb [arch=amd64 signed-by={key.path}] {base}/{{}} main\n"
    if repository.layout == "legacy":
        folders = (f"rocm/apt/{release.directory}", *([f"{release.companion}/ubuntu"] if release.companion else []))
        return "".join(line.format(f"{folder} {distribution.suite}") for folder in folders)
    if repository.path.endswith(".list"):
        return line.format(f"{distribution.name} stable")
    return (
        f"Types: deb\nURIs: {base}/{distribution.name}/\nSuites: stable\nComponents: main\n"
        f"Architectures: amd64\nSigned-By: {key.path}\n"
    )
