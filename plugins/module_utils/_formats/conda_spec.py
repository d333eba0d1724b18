"""A package as one asks conda for it, such as numpy>=1.26,<2."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .._base.errors import UserError
from .._base.versions import numbers, starts_with

_NUMBER = r"[0-9]+(?:\.[0-9]+)*"
_CONDITION = rf"(==|>=|<=|=|>|<)({_NUMBER})(?:\.\*)?"
_SPEC = re.compile(r"""(?:(\w[\w./-]*)::)?(\w[\w.-]*)((?:[=<>!~ \[][\w.*+!=<>~,|()\[\]'" -]*[\w*)\]])?)""", re.ASCII)
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Spec:
    text: str
    name: str
    channel: str
    conditions: str

    @classmethod
    def parse(cls, text: str) -> Spec:
        match = _SPEC.fullmatch(re.sub(r" ?([=<>!~,|]) ?", r"\1", " ".join(text.split())))
        if not match:
            raise UserError(f"Cannot read the package {text!r}. Write it like pip, python=3.12 or numpy>=1.26,<2.")
        channel, name, conditions = match[1] or "", match[2].lower(), match[3]
        return cls((f"{channel}::" if channel else "") + name + conditions, name, channel, conditions)

    def met_by(self, installed: Mapping[str, str], builds: Mapping[str, str] | None = None) -> bool | None:
        """Tell whether the installed packages meet this spec. Return None if only conda can tell."""
        if self.name not in installed:
            return False
        version = installed[self.name]
        if self.channel:
            return None
        if self.conditions in ("", f"={version}", f"={version}={(builds or {}).get(self.name)}"):
            return True
        if not (re.fullmatch(_NUMBER, version) and re.fullmatch(f"{_CONDITION}(,{_CONDITION})*", self.conditions)):
            return None
        return all(
            starts_with(version, wanted)
            if sign == "=" or f"=={wanted}.*" in self.conditions
            else _ORDERINGS[sign](_padded(version), _padded(wanted))
            for sign, wanted in re.findall(_CONDITION, self.conditions)
        )


def _padded(version: str) -> tuple[int, ...]:
    return (*numbers(version), 0, 0, 0, 0)[:5]
