"""Use mirrors in place of the default download servers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ....module_utils._base.findings import listed
from ....module_utils._base.latest import LATEST
from ....module_utils._catalog.catalog import Catalog
from ....module_utils._catalog.locations import MIRROR_PRESETS
from ....module_utils._catalog.rows import App, Download, Framework, Key, Repository, WheelSet, Zluda
from ....module_utils._observe.detect.apt import PUBLIC_SOURCE
from ..._request.request import EnvRequest, Origin
from ..._request.settings import Settings
from .. import record
from ..context import Context
from ..model import Planning, as_root
from ..steps import Edit, MirrorStep

_MINIFORGE = re.compile(r"^https://github\.com/(conda-forge/miniforge)/releases/download/[^/]+/")
R = TypeVar("R", App, Download, Framework, Key, Repository, WheelSet, Zluda)


def with_preset(env: EnvRequest) -> EnvRequest:
    preset = MIRROR_PRESETS[env.settings.mirror_preset]
    env = env.with_values(Origin.DEFAULT, mirror_apt=preset.apt, mirror_conda=preset.conda, mirror_pip=preset.pip)
    if not preset.hugging_face:
        return env
    # The mirror is somebody else's, and would get the user's token with every request.
    ours = {"HF_ENDPOINT": preset.hugging_face, "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
    variables = {**({} if "HF_ENDPOINT" in env.settings.variables else ours), **env.settings.variables}
    return replace(env, settings=replace(env.settings, variables=variables))


def redirect(catalog: Catalog, settings: Settings) -> Catalog:
    """Return the catalog with its URLs pointing at the mirrors. Fingerprints and checksums stay the same."""
    downloads = _moved(catalog.downloads, settings.mirror_github, r"github\.com")
    if releases := MIRROR_PRESETS[settings.mirror_preset].releases:
        mirrored = rf"{releases}/\1/{LATEST}/"
        downloads = {name: replace(row, url=_MINIFORGE.sub(mirrored, row.url)) for name, row in downloads.items()}
    return replace(
        catalog,
        repositories=_moved(catalog.repositories, settings.mirror_rocm),
        keys=_moved(catalog.keys, settings.mirror_rocm),
        wheels=_moved(catalog.wheels, settings.mirror_torch),
        frameworks=_moved(catalog.frameworks, settings.mirror_torch),
        zludas={
            name: replace(row, index_url=_at(row.index_url, settings.mirror_torch))
            for name, row in _moved(catalog.zludas, settings.mirror_github).items()
        },
        downloads=downloads,
        apps={
            name: replace(row, index_url=_at(row.index_url, settings.mirror_torch, r"[^/]+\.amd\.com"))
            for name, row in _moved(catalog.apps, settings.mirror_github, r"github\.com").items()
        },
    )


def _moved(rows: Mapping[str, R], mirror: str | None, server: str = "[^/]+") -> dict[str, R]:
    if mirror is None:
        return dict(rows)
    return {name: replace(row, url=_at(row.url, mirror, server)) for name, row in rows.items()}


def _at(url: str, mirror: str | None, server: str = "[^/]+") -> str:
    return re.sub(f"^https://{server}", mirror, url) if mirror else url


def plan(ctx: Context) -> Planning[MirrorStep]:
    """Plan the edits that point apt's public sources at the mirror. A private mirror is left alone."""
    mirror, found = ctx.settings.mirror_apt, ctx.facts["apt"]["mirrors"] if ctx.facts["apt"] else {}
    paths = [path for path, servers in found.items() if mirror and servers != [mirror]]
    if paths:
        yield as_root("mirror", str(mirror), f"point {listed(paths)} at {mirror}, with a backup")
    edits = [Edit(path=path, regexp=PUBLIC_SOURCE, replace=rf"\g<start>{mirror}") for path in paths]
    return MirrorStep(edits=edits, record=record.of_files(*edits))
