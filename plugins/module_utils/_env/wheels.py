"""Install exactly the requested PyTorch wheels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base.errors import UserError
from .._base.findings import listed
from .._base.resource import Difference, Resource
from .._base.workspace import workspace
from .._formats import parts
from .._formats.bundle import Bundle
from .._formats.facts import Health
from .._formats.pins import Pin
from .._observe.env import health, packs
from .._observe.env.build import Build, Root
from .._observe.env.contents import prefix_of, site_packages, versions_in
from .._observe.env.fixups import due as fixups_due
from . import fixups, pack_marks
from .installers.base import INTERRUPTED, Installer, Source, forget_half_installed
from .installers.choose import wheel_installer

BUILD = "build"  # the subject of the difference that a requested wheel is missing
_COMPANIONS = ("torchvision", "torchaudio")


@dataclass(frozen=True)
class TorchWheels(Resource):
    python: Path
    requirements: Sequence[str]
    index_url: str | None = None
    nightly_tag: str | None = None
    fixups: Sequence[str] = ()
    present: bool = True
    timeout: float = 0
    general_index_url: str | None = None
    bundle: Bundle | None = None
    compile: bool = True
    checksums: Mapping[str, str] = field(default_factory=dict)

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    @property
    def pins(self) -> list[Pin]:
        return [Pin.parse(text, self.nightly_tag or "") for text in self.requirements]

    def compare(self, versions: Mapping[str, str], state: Health) -> list[Difference]:
        pins, texts = self.pins, {}
        if not self.present:
            names = [pin.name for pin in pins if pin.name in versions]
            return [Difference("remove_packages", "pip", f"remove pip's {listed(names)}", True)] if names else []
        if missing := [item for pin in pins for item in pin.shortfall(versions)]:
            texts[BUILD] = f"install {listed(missing)}"
        if not missing and (unmet := health.unmet_for(state, pins)):
            texts["unmet"] = f"install {listed(map(health.describe, unmet))}, which {unmet[0]['root']} needs"
        if not missing and (lost := health.lost_for(state, pins)):
            texts["lost"] = f"restore the missing files of {listed(each['name'] for each in lost)}"
        if surplus := health.surplus_for(state, pins, versions):
            texts["surplus"] = f"remove {listed(surplus)}, which no planned GPU needs"
        found = [Difference("wheels", subject, text, True) for subject, text in texts.items()]
        found += [INTERRUPTED] if pins and state.get("is_interrupted") else []
        due = (name for name in self.fixups if name in state.get("fixups", ()))
        return [*found, *(Difference("fixup", name, f"apply the fix {name}", True) for name in due)]

    def differences(self) -> list[Difference]:
        if self.present and not self.index_url and any(pin.name == "torch" and not pin.is_url for pin in self.pins):
            raise UserError("Give index_url, or torch as the URL of a wheel. A general index has only the CUDA build.")
        return self.compare(self.listing(), health.observe(self.prefix))

    def listing(self) -> dict[str, str]:
        return versions_in(self.prefix)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        due = [name for name in self.fixups if self.present and name in fixups_due(self.prefix)]
        return {"fixups": due, **super().ensure(check_mode=check_mode)}

    def result(self) -> dict[str, Any]:
        return {"torch_version": self.listing().get("torch")}

    def apply(self, found: Sequence[Difference]) -> dict[str, Any]:
        if not self.present:
            taken = self._uninstall([pin.name for pin in self.pins if pin.name in self.listing()])
            _restore_empty(Build(self.prefix), taken)
            return {}
        if (site := site_packages(self.prefix)) is None:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")
        if any(each.subject in (BUILD, "unmet") or each == INTERRUPTED for each in found):
            with workspace() as scratch:
                forget_half_installed(self.prefix)
                self._install(self.pins, self._supply(self.pins, scratch))
        self._tidy(self.pins)
        due = [name for name in self.fixups if name in fixups_due(self.prefix)]
        fixups.apply(due, self.prefix, site)
        return {"fixups": due}

    def _tidy(self, pins: Sequence[Pin]) -> None:
        """Remove the packs that no planned GPU needs, and restore the files that are gone."""
        build = Build(self.prefix)
        is_whole = health.owner_among(pins, build.versions)
        taken = self._uninstall(packs.surplus(packs.survey(build), health.extras_of(pins)) if is_whole else [])
        build = Build(self.prefix)
        damaged = {**taken, **dict(build.damaged(_roots(pins)))}
        _restore_empty(build, damaged)
        if incomplete := {name: build.versions[name] for name, files in damaged.items() if not all(files.values())}:
            ours = packs.ours(build)
            with workspace() as scratch:
                self._supply(pins, scratch).reinstall(incomplete)
            pack_marks.mark(build, ours)
            pack_marks.forget_absent(Build(self.prefix), incomplete)

    def _uninstall(self, names: Sequence[str]) -> dict[str, dict[str, bool]]:
        """Uninstall packages. Return the files that the remaining parts of the build lost by this, by package."""
        if not names:
            return {}
        build = Build(self.prefix)
        before = {name: build.lost(name) for name in build.known if parts.is_part(name) and name not in names}
        with workspace() as scratch:
            self._installer(scratch).uninstall(names)
        return {name: files for name in before if (files := build.lost(name)) != before[name]}

    def _installer(self, scratch: Path, target: str | None = None) -> Installer:
        """Return an installer. Without index_url it uses the general index, which cannot replace a wheel's URL."""
        source = Source(
            self.index_url or self.general_index_url,
            bundle=self.bundle,
            general_index_url=self.general_index_url,
            locked=self.checksums,
            target=target,
        )
        return wheel_installer(self.python, scratch, self.timeout, source, compile=self.compile)

    def _supply(self, pins: Sequence[Pin], scratch: Path) -> _Supply:
        targets = sorted(extra.removeprefix("device-") for extra in health.extras_of(pins) if "device-gfx" in extra)
        installer = self._installer(scratch, next(iter(targets), None))
        return _Supply(installer, {pin.name: pin.text for pin in pins}, {pin.name for pin in pins if pin.is_url})

    def _install(self, pins: Sequence[Pin], supply: _Supply) -> None:
        before = self.listing()
        # pip would take any installed torch for a bare name. It fetches everything before it removes anything.
        is_nightly = bool(self.nightly_tag)
        is_new_nightly = is_nightly and any(pin.shortfall(before) for pin in pins)
        supply.installer.install(list(supply.wanted.values()), prereleases=is_nightly, reinstall=is_new_nightly)

        build = Build(self.prefix)
        pack_marks.mark(build, (name for name, version in build.versions.items() if version != before.get(name)))
        if build.versions.get("torch") != before.get("torch"):
            self._clear_leftovers(before, supply)
        missing = [item for pin in pins for item in pin.shortfall(build.versions)]
        missing += [each["name"] for each in build.unmet(_roots(pins)) if parts.is_sdk(each["name"])]
        if missing:
            raise UserError(
                f"The installer reported success, but did not install {', '.join(dict.fromkeys(missing))}. "
                "The index has no such build for this GPU; choose another rocm_version."
            )

    def _clear_leftovers(self, before: Mapping[str, str], supply: _Supply) -> None:
        """Uninstall the old torch's torchvision, torchaudio and Triton, which do not work with the new torch."""
        installed = self.listing()
        stale = [name for name in _COMPANIONS if name in before and name not in supply.wanted]
        tritons = [name for name in parts.TRITONS if name in installed]
        fresh = [name for name in tritons if installed[name] != before.get(name)]
        clashing = [name for name in tritons if name not in fresh] if fresh else []
        if stale or clashing:
            supply.installer.uninstall([*stale, *clashing])
        if clashing:
            supply.reinstall({name: installed[name] for name in fresh})


@dataclass(frozen=True)
class _Supply:
    """The installer, and what to ask it for."""

    installer: Installer
    wanted: Mapping[str, str]  # by name
    by_url: set[str]

    def reinstall(self, versions: Mapping[str, str]) -> None:
        texts = (self.wanted[name] if name in self.by_url else f"{name}=={each}" for name, each in versions.items())
        self.installer.install(list(texts), reinstall=True, dependencies=False)


def _roots(pins: Sequence[Pin]) -> list[Root]:
    return [(pin.name, extra) for pin in pins for extra in ("", *pin.extras)]


def _restore_empty(build: Build, damaged: Mapping[str, Mapping[str, bool]]) -> None:
    """Create the lost files that were empty, which needs no download."""
    for name, files in damaged.items():
        for path in (build.known[name].folder.parent / path for path, was_empty in files.items() if was_empty):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
