"""What is wrong with an environment's ROCm build, according to the facts; and what that means for a plan."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..._formats import parts
from ..._formats.facts import Health, Lost, Pack, Unmet
from ..._formats.pins import Pin
from . import fixups, packs
from .build import Build
from .contents import INCOMPLETE_MARK

_SHOWN = 3
_OUR_BUILDS = re.compile(r"\+(.*rocm|cpu$|cu118$)")  # the last is for ZLUDA


HEALTHY = Health(unmet=[], lost=[], packs=[])


def observe(prefix: Path) -> Health:
    """Return the build's unmet requirements, lost files and packs. A device extra counts only if its pack is there."""
    build = Build(prefix)
    is_interrupted = os.path.exists(prefix / f"pip{INCOMPLETE_MARK}")
    found = Health(
        unmet=[], lost=[], packs=packs.survey(build), fixups=fixups.due(prefix), is_interrupted=is_interrupted
    )
    if not _OUR_BUILDS.search(build.versions.get("torch", "")) and "rocm" not in build.owners:
        return found
    extras = sorted({f"device-{kernels}" for name in build.known if (kernels := parts.kernels_in(name))})
    roots = [(owner, extra) for extra in ("", "libraries", *extras) for owner in build.owners]
    lost = [Lost(name=name, files=list(files)[:_SHOWN]) for name, files in build.damaged(roots)]
    return {**found, "unmet": build.unmet(roots), "lost": lost}


def extras_of(pins: Sequence[Pin]) -> set[str]:
    return {extra for pin in pins for extra in pin.extras}


def owner_among(pins: Sequence[Pin], versions: Mapping[str, str]) -> Pin | None:
    """Return the pin that says which GPUs the environment is for: torch, or rocm if there is no torch."""
    named = {pin.name: pin for pin in pins}
    return named.get("torch") or (None if "torch" in versions else named.get("rocm"))


def describe(unmet: Unmet) -> str:
    return unmet["name"] + unmet["wanted"] + (f" in place of {unmet['found']}" if unmet["found"] else "")


def unmet_for(health: Health, pins: Sequence[Pin]) -> list[Unmet]:
    roots = {(pin.name, extra) for pin in pins for extra in ("", *pin.extras)}
    return list({each["name"]: each for each in health["unmet"] if (each["root"], each["extra"]) in roots}.values())


def lost_for(health: Health, pins: Sequence[Pin]) -> list[Lost]:
    """Return the packages that have lost files, except the packs for GPUs that the pins do not ask for."""
    others = {pack["name"] for pack in health["packs"] if not extras_of(pins) & set(pack["extras"])}
    return [each for each in health["lost"] if each["name"] not in others]


def surplus_for(health: Health, pins: Sequence[Pin], versions: Mapping[str, str]) -> list[str]:
    """Predict which packs will be left over once the pins are installed."""
    if (owner := owner_among(pins, versions)) is None:
        return []
    old, new = versions.get(owner.name, ""), owner.version

    def will_be_outdated(name: str) -> bool:
        is_same_rocm = "+" in new and old.partition("+")[2] == new.partition("+")[2]
        return owner.is_replaced_in(versions) and not (name.startswith("rocm-sdk") and is_same_rocm)

    later: list[Pack] = [
        {**pack, "state": "outdated"} if will_be_outdated(pack["name"]) else pack for pack in health["packs"]
    ]
    named = {parts.pack_of(pin.name, extra) for pin in pins for extra in pin.extras}
    return [name for name in packs.surplus(later, extras_of(pins)) if name not in named]
