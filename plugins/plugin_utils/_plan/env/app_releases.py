"""Newer releases of an application than the catalog's. update chooses one, and the environment or a lock keeps it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....module_utils._base.findings import blocker, info
from ....module_utils._base.versions import numbers
from ....module_utils._catalog.rows import App
from ....module_utils._env import releases
from ....module_utils._env.fit import Fit
from ....module_utils._formats import parts
from ....module_utils._formats.requirement_lines import is_option, package_in
from ....module_utils._formats.requirements import platform_of
from .. import compare
from ..context import Context
from ..model import Action, Planning

_UPDATED = "update"  # as a row's source


def adopt(ctx: Context, noted: Sequence[Mapping[str, Any]]) -> Planning[Context]:
    """Return the context with the rows of newer releases in its catalog. A URL that the user has given wins."""
    rows, edit = dict(ctx.catalog.apps), ctx.request.edit
    for row in (rows[name] for name in ctx.settings.apps if name in rows):
        has_own_url = "url" in ctx.settings.catalog_extra.get("apps", {}).get(row.name, ())
        if has_own_url or not (row.requirements and releases.version_in(row.url)):
            continue
        installed = next((each.get("release") for each in noted if each.get("name") == row.name), None)
        locked = ctx.lock.get("releases", {}).get(row.name) if ctx.lock else None
        rows[row.name] = _at(ctx, _at(ctx, row, installed), locked)
        if edit.verb == "update" and row.name in (edit.names or [row.name]):
            rows[row.name] = yield from _newest(ctx, rows[row.name])
    return replace(ctx, catalog=replace(ctx.catalog, apps=rows))


def to_note(row: App) -> dict[str, Any]:
    release = {"version": releases.version_in(row.url), "sha256": row.sha256, "packages": row.packages}
    return {"release": release} if row.source == _UPDATED else {}


def _at(ctx: Context, row: App, release: Mapping[str, Any] | None) -> App:
    """Return the row for a release, if that is newer. Its lines for torch and for CUDA are left out."""
    if not release or numbers(release["version"]) <= numbers(releases.version_in(row.url)):
        return row
    fit = Fit((), platform_of("", is_windows=ctx.request.side == "windows"), ctx.catalog.alternatives.values())
    named = ((line, package_in(line)) for line in release["packages"] if not is_option(line))
    conflicts = {line: fit.conflict(line) for line, found in named if found and not parts.is_part(found[0].name)}
    lines = [
        new
        for line, each in conflicts.items()
        for new in ([line] if not each or each.instead is None else each.instead)
    ]
    url = releases.url_for(row.url, release["version"])
    return replace(row, url=url, sha256=release["sha256"], packages=tuple(lines), source=_UPDATED)


def _newest(ctx: Context, row: App) -> Planning[App]:
    found, old = (
        (yield from compare.look_up(ctx, "release", {"url": row.url, "requirements": row.requirements})),
        releases.version_in(row.url),
    )
    if found and "error" in found:
        remedy = "Check the network. In China, name a mirror of GitHub in rocm_mirror_github."
        yield blocker(
            "update_unknown", f"The releases of {row.label} cannot be read.", evidence=found["error"], remedy=remedy
        )
        return row
    if (new := _at(ctx, row, found)) is not row:
        yield Action("release", row.name, f"replace {row.label} {old} by {found['version']}", role="apps")
    elif found:
        yield info(
            "nothing_newer", f"There is no newer release of {row.label}.", evidence=f"It is {old}.", remedy="Nothing."
        )
    return new
