"""Install exactly the asked-for PyTorch wheels with pip."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._bundle import Bundle
from .._errors import UserError
from .._module import listing_diff
from .._workspace import downloads, workspace
from . import fixups
from .contents import installed as distributions
from .contents import normalise, prefix_of, site_packages
from .pins import Pin
from .pip import Pip, was_interrupted

_COMPANIONS = ("torchvision", "torchaudio")
_TRITONS = ("triton", "triton-rocm", "pytorch-triton", "pytorch-triton-rocm")  # all of them own the folder triton/


@dataclass(frozen=True)
class TorchWheels:
    python: Path
    requirements: Sequence[str]
    index_url: str | None
    nightly_tag: str | None
    fixups: Sequence[str]
    present: bool
    timeout: float
    general_index_url: str | None = None
    bundle: Bundle | None = None
    compile: bool = True

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        pins = [Pin.parse(text, self.nightly_tag or "") for text in self.requirements]
        if self.present and not self.index_url and any(pin.name == "torch" and not pin.is_url for pin in pins):
            raise UserError("Give index_url, or torch as the URL of a wheel. A general index has only the CUDA build.")
        if site_packages(self.prefix) is None and self.present and not check_mode:
            raise UserError(f"There is no environment at {self.python}. Create it first, with the role rocm_conda.")

        before = self._installed()
        todo = self._shortfall(pins) if self.present else [pin.name for pin in pins if pin.name in before]
        todo += ["an interrupted install"] * (self.present and was_interrupted(self.prefix))
        if todo and not check_mode:
            with workspace() as scratch:
                (self._install if self.present else self._remove)(pins, scratch)
        after = self._predict(pins) if todo and check_mode else self._installed()

        site = site_packages(self.prefix)
        fixed = fixups.apply(self.fixups, self.prefix, site, check_mode=check_mode) if site and self.present else []
        diff = listing_diff(str(self.prefix), before, after)
        diff["after"] += "".join(f"fix-up {name}\n" for name in fixed)
        changed = bool(fixed) or after != before or (check_mode and bool(todo))
        return {"changed": changed, "torch_version": after.get("torch"), "fixups": fixed, "diff": diff}

    def _installed(self) -> dict[str, str]:
        return {name: found.version for name, found in distributions(self.prefix).items()}

    def _predict(self, pins: Sequence[Pin]) -> dict[str, str]:
        if self.present:
            return {**self._installed(), **{pin.name: pin.version for pin in pins}}
        return {name: version for name, version in self._installed().items() if name not in {pin.name for pin in pins}}

    def _shortfall(self, pins: Sequence[Pin]) -> list[str]:
        installed = self._installed()
        missing = [item for pin in pins for item in pin.shortfall(installed)]
        return missing or [name for name in self._dependencies(pins) if name not in installed]

    def _dependencies(self, pins: Iterable[Pin]) -> set[str]:
        """All that the pins need whatever the platform, so that an interrupted pip is noticed."""
        known = distributions(self.prefix)
        queue, seen = [(pin.name, pin.extras) for pin in pins], set()
        while queue:
            name, extras = item = queue.pop()
            if item not in seen and name in known:
                queue += _needs(known[name].requirements(), extras)
            seen.add(item)
        return {name for name, _ in seen}

    def _pip(self, scratch: Path) -> Pip:
        """With wheels given by URL, a general index may supply their dependencies: it cannot displace a URL."""
        return Pip(self.python, scratch, self.timeout, self.index_url or self.general_index_url)

    def _install(self, pins: Sequence[Pin], scratch: Path) -> None:
        before, pip = self._installed(), self._pip(scratch)
        if "pip" not in before:
            pip.bootstrap()
        wanted, source = {pin.name: pin.text for pin in pins}, []
        if self.bundle:
            folder = self.bundle.stage(scratch / "bundle", downloads(scratch))
            wanted |= {pin.name: str(folder / pin.file_name) for pin in pins if pin.is_url}
            source = ["--no-index", "--find-links", str(folder)]
        # pip would take any installed torch for a bare name. It fetches everything before it removes anything.
        nightly = ["--pre", "--force-reinstall"] if self.nightly_tag else []
        pip("install", *source, *nightly, *([] if self.compile else ["--no-compile"]), *wanted.values())

        if self._installed().get("torch") != before.get("torch"):
            self._clear_leftovers(wanted, before, pip, source)
        if missing := [item for pin in pins for item in pin.shortfall(self._installed())]:
            raise UserError(
                f"pip reported success, but did not install {', '.join(missing)}. "
                "The index has no such build for this GPU; choose another rocm_version."
            )

    def _clear_leftovers(
        self, wanted: Mapping[str, str], before: Mapping[str, str], pip: Pip, source: list[str]
    ) -> None:
        """Companions of the torch that was replaced do not work with the new one."""
        installed = self._installed()
        stale = [name for name in _COMPANIONS if name in before and name not in wanted]
        tritons = [name for name in _TRITONS if name in installed]
        fresh = [name for name in tritons if installed[name] != before.get(name)]
        clashing = [name for name in tritons if name not in fresh] if fresh else []
        if stale or clashing:
            pip("uninstall", "--yes", *stale, *clashing)
        if clashing:
            again = [wanted.get(name, f"{name}=={installed[name]}") for name in fresh]
            pip("install", *source, "--force-reinstall", "--no-deps", *again)

    def _remove(self, pins: Sequence[Pin], scratch: Path) -> None:
        self._pip(scratch)("uninstall", "--yes", *(pin.name for pin in pins))


def _needs(requirements: Iterable[str], extras: Sequence[str]) -> list[tuple[str, tuple[str, ...]]]:
    found = []
    for line in requirements:
        match = re.fullmatch(r"([\w.-]+) *(?:\[(.*?)\])?[^;]*(?:; *extra *== *['\"]([\w.-]+)['\"])? *", line)
        if match and (match[3] is None or match[3] in extras):
            found.append((normalise(match[1]), tuple(re.findall(r"[\w.-]+", match[2] or ""))))
    return found
