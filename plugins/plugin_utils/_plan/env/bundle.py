"""The sets of files that a plan needs, for the playbook collect; and their names, for the roles that install them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from ....module_utils._base.findings import Finding, blocker, listed, warning
from ....module_utils._base.versions import series
from ..context import Context, Stack, Step
from ..system import repository
from .environment import channels

_KINDS = ("debs", "installer", "conda", "cpu", "wheels")


def plan(ctx: Context, stack: Stack | None, steps: Mapping[str, Step], python: str) -> Step:
    """Returns what to collect, and gives the installing steps their key ``bundles``."""
    needs, settings = dict(_needs(ctx, stack, steps, series(python))), ctx.settings
    options = {
        kind: {"source": settings.bundle, "sha256": settings.bundle_sha256 or "", "set": needs[kind]["set"]}
        for kind in (needs if settings.bundle else ())
    }
    for role in ("runtime", "conda", "pytorch"):
        steps[role]["bundles"] = {**dict.fromkeys(_KINDS), **options}
    obstacle = _obstacle(steps)
    if settings.bundle and obstacle:
        ctx.find(obstacle, ("driver", "runtime", "container", "packages"))
    if settings.bundle and settings.bundle.startswith("http:") and not settings.bundle_sha256:
        summary = "The bundle comes over plain HTTP, where anybody on the way could replace it."
        ctx.find(warning("bundle_unpinned", summary, evidence=settings.bundle, remedy="Set rocm_bundle_sha256."))
    return {"needs": needs, "obstacle": obstacle, "miniforge": ctx.catalog.downloads["miniforge"]}


def _obstacle(steps: Mapping[str, Step]) -> Finding | None:
    found = {
        "amdgpu-install, which chooses its own packages": steps["runtime"]["installer"],
        "the DKMS driver": steps["driver"]["packages"],
        "a container image": steps["container"]["pending"],
        "further or locked packages": steps["packages"]["wanted"],
        "another framework than PyTorch": steps["pytorch"]["installs"],
    }
    if not any(found.values()):
        return None
    return blocker(
        "bundle_unsupported",
        "A bundle cannot hold all that this plan needs.",
        evidence=f"It needs {listed(name for name in found if found[name])}.",
        remedy="Choose settings without that, or give this host a proxy or mirrors instead.",
    )


def _needs(ctx: Context, stack: Stack | None, steps: Mapping[str, Step], python: str) -> Iterator[tuple[str, Step]]:
    """A set's name may not depend on how far an install has come."""
    runtime, conda, pytorch = steps["runtime"], steps["conda"], steps["pytorch"]
    if (packages := [*runtime["packages"], *conda["apt"]]) or runtime["deb"]:
        yield "debs", _debs(ctx, stack, packages, runtime)
    if installer := conda["installer"]:
        name = urlsplit(installer["url"]).path.rpartition("/")[2]
        yield "installer", {"set": f"installer {name}", "url": installer["url"], "sha256": installer["sha256"]}

    base = [conda["conda"]["packages"][0] if conda["conda"] else f"python={python}", "pip"]
    how = {
        "channels": channels(ctx.settings),
        "accept_terms": ctx.settings.conda_accept_terms,
        "glibc": ctx.facts["glibc"],
    }
    for kind, specs in (("conda", conda["conda"] and base), ("cpu", pytorch["conda_present"])):
        if specs:
            specs = list(dict.fromkeys([*base, *specs]))
            yield kind, {"set": f"conda {' '.join(specs)} for glibc {how['glibc']}", "packages": specs, **how}
    if stack and (wheels := pytorch["wheels"]):
        targets = f" {' '.join(sorted(stack.targets))}" if stack.wheels.device_packs else ""
        name = f"wheels {stack.wheels.name}{targets} for Python {python}"
        interpreter = {"packages": base, **how}
        yield (
            "wheels",
            {"set": name, **wheels, "general_index_url": pytorch["general_index_url"], "python": interpreter},
        )


def _debs(ctx: Context, stack: Stack | None, packages: list[str], runtime: Step) -> Step:
    system = "-".join(ctx.facts["distribution"][name] for name in ("id", "codename"))
    route = f" {stack.route} {stack.release.name} {' '.join(sorted(stack.targets))}" if stack else ""
    return {
        "set": f"debs for {system}{route}",
        "folder": system,
        "packages": packages,
        "deb": runtime["deb"],
        "source": repository.to_collect(ctx, stack),
    }
