"""Which packs of kernels an environment has, whose they are, and which of them are left over."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..._formats import parts
from ..._formats.facts import Pack
from .build import Build

MARK = "gfxlab-rocm.txt"  # in the metadata of a pack that we have installed


def survey(build: Build) -> list[Pack]:
    """List the installed kernel packs and their state. Leave out those that a package outside the build needs."""
    asked = build.asked_for_by(name for name in build.known if not parts.is_part(name))
    names = [name for name in sorted(build.known) if parts.kernels_in(name) and name not in asked]
    current = [name for name in names if not _is_outdated(build, name)]
    brings: dict[str, set[str]] = {}
    for owner in build.owners if names else ():
        for extra in build.device_extras(owner):
            brings.setdefault(extra, set()).update(each.name for each in build.needs([(owner, extra)]))
    for name in current:
        brings.get(f"device-{parts.kernels_in(name)}", set()).add(name)
    kept = set(current) - ours(build)
    kept = kept.union(*(brings.get(f"device-{parts.kernels_in(name)}", ()) for name in kept))
    return [
        Pack(
            name=name,
            extras=sorted(extra for extra in brings if name in brings[extra]),
            state="outdated" if name not in current else "kept" if name in kept else "ours",
        )
        for name in names
    ]


def surplus(packs: Iterable[Pack], extras: Collection[str]) -> list[str]:
    """Return the packs that the planned extras do not need. If they name no GPU, our up-to-date packs stay."""
    wanted = {extra for extra in extras if extra.startswith("device-")}

    def is_needed(pack: Pack) -> bool:
        for_all = "device-all" in wanted or (not wanted and pack["state"] == "ours")
        return bool(pack["extras"] if for_all else wanted & set(pack["extras"]))

    return [pack["name"] for pack in packs if pack["state"] != "kept" and not is_needed(pack)]


def _is_outdated(build: Build, name: str) -> bool:
    versions, owner = build.versions, name.partition("-device-")[0].removeprefix("amd-")
    if owner == "rocm-sdk":
        return versions[name] != versions.get("rocm-sdk-libraries", versions[name])
    if owner in versions:
        return versions[name] != versions[owner]
    return versions[name].partition("+")[2] != versions.get("torch", "").partition("+")[2]


def ours(build: Build) -> set[str]:
    """Return the names of the packs that we installed and that nobody has installed again since."""
    return {name for name, each in build.known.items() if (each.folder / MARK).is_file()}
