"""Keep the installed ROCm and torch where rocm_version=auto would choose older ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ....module_utils._base.findings import blocker
from ....module_utils._base.versions import numbers, series
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.pins import same_version
from ..._request.request import Origin
from ..context import GPU_ROLES, Context
from ..model import Planning, Stop

Versions = tuple[str, str]  # of ROCm and of torch; the latter is empty where it is not known


def keep(ctx: Context, env: EnvFacts | None, choose: Callable[[Context], Versions | None]) -> Planning[Context]:
    """Return a context in which auto does not downgrade, or block. ``choose`` gives a context's versions or None."""
    if ctx.settings.version != "auto" or env is None or (have := _installed(ctx, env)) is None:
        return ctx

    def is_older(found: Versions) -> bool:
        is_free = ctx.settings.framework == "pytorch" and not ctx.settings.torch_version
        older_torch = is_free and () < numbers(found[1]) < numbers(have[1])
        return numbers(found[0]) < numbers(have[0]) or older_torch

    if (automatic := choose(ctx)) and not is_older(automatic):
        return ctx
    for values in _like(ctx, have):
        trial = replace(ctx, request=ctx.request.with_values(Origin.INSTALLED, **values))
        if (found := choose(trial)) and not is_older(found):
            return trial
    if automatic:
        finding = blocker(
            "auto_would_downgrade",
            "The environment is newer than what these settings allow, and auto never downgrades.",
            evidence=f"{env['path']} has {_words(have)}. The settings lead to {_words(automatic)}.",
            remedy=f"To downgrade, add -e rocm_version={automatic[0]}. To keep it, choose another rocm_env_name.",
        )
        yield Stop(finding, (*GPU_ROLES, "conda"))
    return ctx


def _installed(ctx: Context, env: EnvFacts) -> Versions | None:
    packages = env["packages"]
    for row in (row for row in ctx.catalog.wheels.values() if row.url == env.get("image")):
        return row.rocm, row.pins[0].partition("==")[2]
    # Where a CUDA build has displaced torch, its companions still tell.
    for name in ("torch", "torchvision", "torchaudio"):
        if tag := re.search(r"\+rocm([0-9]+(\.[0-9]+)+)", packages.get(name, "")):
            return tag[1], packages[name] if name == "torch" else ""
    return (packages["rocm-sdk-core"], "") if "rocm-sdk-core" in packages else None


def _like(ctx: Context, have: Versions) -> Iterator[dict[str, str]]:
    """Yield settings that may lead to the installed versions, the most exact first."""
    rocm, torch = have
    for row in ctx.catalog.wheels.values():
        if row.origin != "image" and same_version(row.pins[0], f"torch=={torch}"):
            yield {"version": row.rocm, "torch_source": row.origin, "torch_version": series(torch)}
    if ".dev" in torch:
        yield {"version": rocm, "torch_source": "pytorch_nightly"}
    yield {"version": rocm}


def _words(versions: Versions) -> str:
    return f"ROCm {versions[0]}" + (f" with torch {versions[1]}" if versions[1] else "")
