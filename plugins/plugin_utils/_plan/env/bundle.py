"""The sets of files that a plan needs, for the playbook collect; and their names, for the roles that install them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from ....module_utils._base.findings import Finding, blocker, listed, some, warning
from ....module_utils._base.versions import series
from ....module_utils._formats.cache import request_key
from ..context import Context, Stack
from ..model import Planning, Stop, as_json, collect
from ..steps import Bundles, CollectStep, PipInstall, Steps
from ..system import repository
from . import requirements
from .environment import channels


def plan(ctx: Context, stack: Stack | None, steps: Steps, python: str) -> Planning[tuple[CollectStep, Bundles]]:
    needs, obstacle = dict(_needs(ctx, stack, steps, series(python))), _obstacle(ctx, steps)
    step = CollectStep(needs=needs, obstacle=obstacle)
    source, sha256 = ctx.settings.bundle, ctx.settings.bundle_sha256 or ""
    if not source:
        return step, Bundles()
    if obstacle:
        yield Stop(obstacle, ("driver", "runtime", "container", "packages"))
    if source.startswith("http:") and not sha256:
        summary = "The bundle comes over plain HTTP, so it could be replaced during the download."
        yield warning("bundle_unpinned", summary, evidence=source, remedy="Set rocm_bundle_sha256.")
    return step, Bundles(
        **{kind: {"source": source, "sha256": sha256, "set": need["set"]} for kind, need in needs.items()}
    )


def _is_not_a_file(line: str) -> bool:
    """Tell whether a pip line names something that a bundle cannot hold as a file. A wheel's URL is fine."""
    return bool(re.match(r"-[erc]|--(edit|req|con)|/", line) or re.search(r"^(?!-).*://(?!\S+\.whl\b)", line))


def _obstacle(ctx: Context, steps: Steps) -> Finding | None:
    lines = (line for each in steps.packages.pip for line in each.requirements)
    found = {
        "amdgpu-install, which chooses its own packages": steps.runtime.installer,
        "the DKMS driver": steps.driver.packages,
        "a container image": steps.container.pending,
        "a package from a repository or a folder": any(map(_is_not_a_file, lines)),
        "another framework than PyTorch": steps.pytorch.build.installs,
    }
    if not any(found.values()):
        return None
    return blocker(
        "bundle_unsupported",
        "A bundle cannot hold all that this plan needs.",
        evidence=f"It needs {listed(name for name, holds in found.items() if holds)}.",
        remedy="Choose settings without that, or give this machine a proxy or mirrors instead.",
    )


def _needs(ctx: Context, stack: Stack | None, steps: Steps, python: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each kind of files that the plan needs, with its set. A set's name must not change during an install."""
    conda, build, extra = steps.conda, steps.pytorch.build, steps.packages
    packages = [*steps.runtime.packages, *conda.system_packages, *steps.apps.system_packages, *extra.system_packages]
    packages = list(dict.fromkeys([*packages, *steps.runtime.compiler]))
    if packages or steps.runtime.deb:
        yield "system", _of_system(ctx, stack, packages, steps.runtime.deb)
    if installer := conda.installer:
        name = urlsplit(installer.url).path.rpartition("/")[2]
        yield "installer", {"set": f"installer {name}", "url": installer.url, "sha256": installer.sha256}

    call = conda.conda
    base = list(call.packages) if call and call.locked else [call.packages[0] if call else f"python={python}", "pip"]
    how = {
        "channels": list(call.channels) if call else channels(ctx.settings),
        "accept_terms": ctx.settings.conda_accept_terms,
        "glibc": ctx.facts["glibc"],
    }
    for_cpu = [spec for spec in build.conda_present if spec != "torchaudio"]  # as in the bundles of 0.1.0
    specs, name = base, ""
    for kind, wanted in (
        ("conda", call and base),
        ("cpu", for_cpu),
        ("extra_conda", extra.conda and extra.conda.packages),
    ):
        if wanted:
            specs = list(dict.fromkeys([*specs, *wanted]))
            shown = f"lock {request_key(specs)}" if call and call.locked else " ".join(specs)
            yield kind, {"set": f"conda {shown} for glibc {how['glibc']}", "packages": specs, **how}
    own_python = {"packages": base, **how}
    if wheels := build.wheels or build.sdk:
        targets = f" {' '.join(sorted(stack.targets))}" if stack and stack.wheels.device_packs else ""
        title = f"{stack.wheels.name}{targets}" if stack and build.wheels else wheels.requirements[0]
        name, more = f"wheels {title} for Python {python}", {"general_index_url": steps.pytorch.general_index_url}
        yield "wheels", {"set": name, **vars(wheels), **more, "python": own_python}
    apps = [each for each in steps.apps.files if each.url or each.overrides]
    if apps:
        files = [f"{each.name} {each.url.rpartition('/')[2]} {each.sha256}" for each in apps]
        key = request_key([*files, *(part for each in apps for part in (*each.overlays, *each.overrides))])
        words = f"the files of {listed(each.name for each in apps)}"
        yield (
            "apps",
            {"set": f"apps {key} for Python {python}", "words": words, "apps": as_json(apps), "python": own_python},
        )

    def of_pip(installs: Sequence[PipInstall], constraints: Sequence[str], index: str | None) -> dict[str, Any]:
        lines = [line for each in installs for line in each.requirements]
        return {
            "set": f"packages {request_key(lines, name, *specs, *constraints)} for Python {python}",
            "words": f"a set of wheels for {some(requirements.names(lines))}",
            "installs": as_json(installs),
            "constraints": constraints,
            "overrides": [pin for each in apps for pin in each.overrides],
            "index_url": index,
            "build": name,
            "python": {"packages": specs, **how},
        }

    if reader := steps.pytorch.audio.pip:
        need = of_pip([PipInstall(requirements=reader, dependencies=True)], (), steps.pytorch.general_index_url)
        yield "audio", {**need, "set": f"{' '.join(reader)} with {name}", "python": own_python}
    if extra.pip:
        yield "packages", of_pip(extra.pip, extra.constraints, extra.index_url)


def _of_system(ctx: Context, stack: Stack | None, packages: list[str], deb: object) -> dict[str, Any]:
    distribution, kind = ctx.facts["distribution"], "rpms" if ctx.package_manager == "dnf" else "debs"
    release = distribution["version"].partition(".")[0]
    system = f"{distribution['id']}-{release if kind == 'rpms' else distribution['codename']}"
    route = f" {stack.route} {stack.release.name} {' '.join(sorted(stack.targets))}" if stack else ""
    return {
        "set": f"{kind} for {system}{route}",
        "words": f"the system packages {some(packages)}" if packages else "WSL's GPU library",
        "kind": kind,
        "folder": system,
        "release": release,
        "packages": packages,
        "deb": deb,
        "source": as_json(collect(repository.for_rocm(ctx, stack, installing=True))[0]),  # the host itself gets none
    }
