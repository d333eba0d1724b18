"""Exact requirements, and whether an environment meets them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from .._errors import UserError
from .contents import normalise

_PIN = re.compile(r"([A-Za-z0-9][\w.-]*)(?:\[([\w,.-]+)\])?(?:==([\w.+!]+))?")
_WHEEL_URL = re.compile(r"(?:https?|file)://\S*/([^/-]+)-([^/-]+)-[^/]+\.whl(?:#\S*)?")


@dataclass(frozen=True)
class Pin:
    text: str
    name: str
    version: str  # empty for a nightly, which has none to pin
    extras: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Pin:
        if wheel := _WHEEL_URL.fullmatch(unquote(text)):
            return cls(text, normalise(wheel[1]), wheel[2])
        if pin := _PIN.fullmatch(text):
            return cls(text, normalise(pin[1]), pin[3] or "", tuple(pin[2].split(",")) if pin[2] else ())
        raise UserError(f"Cannot read the requirement {text!r}. Give name[extras]==version or the URL of a wheel.")

    @property
    def is_url(self) -> bool:
        return "://" in self.text

    def shortfall(self, installed: Mapping[str, str]) -> list[str]:
        """What is missing. pip only warns about an extra that does not exist, so device packs are looked for too."""
        found = installed.get(self.name)
        if found is None or (self.version and not same_version(found, self.version)):
            return [f"{self.name} {self.version}".strip()]
        packs = (f"amd-{self.name}-{extra}" for extra in self.extras if extra.startswith("device-gfx"))
        # The general index has placeholders under these names; a real pack carries its owner's local tag.
        tag = found.partition("+")[2]
        return [pack for pack in packs if pack not in installed or installed[pack].partition("+")[2] != tag]


def same_version(one: str, other: str) -> bool:
    """AMD's ".lw" stands in the name of a wheel, but not always in what it installs."""
    return one.lower().replace(".lw.", ".") == other.lower().replace(".lw.", ".")
