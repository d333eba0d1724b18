"""Exact requirements, and whether an environment meets them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from .._base.errors import UserError
from .._base.versions import numbers
from . import parts
from .parts import normalise

_PIN = re.compile(r"([A-Za-z0-9][\w.-]*)(?:\[([\w,.-]+)\])?(?:==([\w.+!]+)|<([0-9.]+))?")
_WHEEL_URL = re.compile(r"(?:https?|file)://\S*/([^/-]+)-([^/-]+)-[^/]+\.whl(?:#\S*)?")


@dataclass(frozen=True)
class Pin:
    text: str
    name: str
    version: str  # empty if any will do
    extras: tuple[str, ...] = ()
    below: str = ""
    nightly_tag: str = ""  # only a development build with this local tag will do

    @classmethod
    def parse(cls, text: str, nightly_tag: str = "") -> Pin:
        if wheel := _WHEEL_URL.fullmatch(unquote(text)):
            return cls(text, normalise(wheel[1]), wheel[2])
        if pin := _PIN.fullmatch(text):
            extras, tag = tuple(pin[2].split(",")) if pin[2] else (), "" if pin[3] or pin[4] else nightly_tag
            return cls(text, normalise(pin[1]), pin[3] or "", extras, pin[4] or "", tag)
        raise UserError(f"Cannot read the requirement {text!r}. Give name[extras]==version or the URL of a wheel.")

    @property
    def is_url(self) -> bool:
        return "://" in self.text

    @property
    def file_name(self) -> str:
        """Return the file name of a wheel that is given by URL."""
        return unquote(self.text.partition("#")[0].rpartition("/")[2])

    def shortfall(self, installed: Mapping[str, str]) -> list[str]:
        """Return what is missing for this pin: the package, or its device packs. pip only warns of an unknown extra."""
        found = installed.get(self.name)
        if found is None or not self._accepts(found):
            return [f"{self.name} {self.version}".strip()]
        packs = (parts.pack_of(self.name, extra) for extra in self.extras if extra.startswith("device-gfx"))
        # The general index has placeholders under these names; a real pack has its owner's version.
        return [pack for pack in packs if installed.get(pack) != found]

    def is_replaced_in(self, installed: Mapping[str, str]) -> bool:
        return self.name in installed and not self._accepts(installed[self.name])

    def _accepts(self, version: str) -> bool:
        if self.nightly_tag:
            return ".dev" in version and version.endswith(f"+{self.nightly_tag}")
        if self.below:
            return numbers(version) < numbers(self.below)
        return not self.version or same_version(version, self.version)


def same_version(one: str, other: str) -> bool:
    """Tell whether two versions are equal. Ignore AMD's ".lw", which a wheel's name has but its metadata may lack."""
    return one.lower().replace(".lw.", ".") == other.lower().replace(".lw.", ".")


def logical_lines(text: str) -> list[str]:
    """Return the lines as pip reads them: without comments, and with continued lines joined."""
    lines = (re.sub(r"(^|\s)#.*", "", line) for line in re.split(r"\r\n|\r|\n", text))
    joined = "\n".join(lines).replace("\\\n", "").removesuffix("\\")
    return [" ".join(line.split()) for line in joined.split("\n") if line.strip()]
