"""Versions and their order by PEP 440, for code on a host, which has no ``packaging``. A test holds that they agree."""

from __future__ import annotations

import math
import operator
import re
from typing import NamedTuple

_VERSION = re.compile(
    r"v?(?:([0-9]+)!)?([0-9]+(?:\.[0-9]+)*)(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?([0-9]*))?"
    r"(?:-([0-9]+)|[-_.]?(?:post|rev|r)[-_.]?([0-9]*))?(?:[-_.]?dev[-_.]?([0-9]*))?(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?"
)
_STAGES = {"a": 1, "b": 2}  # the other names all mean rc
_ORDER = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


class Version(NamedTuple):
    """Its fields are in the order in which they are compared."""

    release: tuple[int, ...]  # after the epoch, and without zeros at its end
    pre: tuple[float, int]
    post: int
    dev: float
    local: tuple[str, ...]

    @property
    def public(self) -> Version:
        return self._replace(local=())


def parse(text: str) -> Version | None:
    """Read a version. AMD's ".lw" is left out, since it is not always in what a wheel installs."""
    if not (match := _VERSION.fullmatch(text.strip().lower())):
        return None
    epoch, release, stage, pre, bare_post, post, dev, local = match.groups()
    post = bare_post or post
    first = -1 if dev is not None and post is None else math.inf  # 1.0.dev1 comes before 1.0a1
    return Version(
        release=(int(epoch or 0), *map(int, re.sub(r"(\.0+)+$", "", release).split("."))),
        pre=(_STAGES.get(stage[0], 3), int(pre or 0)) if stage else (first, 0),
        post=-1 if post is None else int(post or 0),
        dev=math.inf if dev is None else int(dev or 0),
        local=tuple(
            each.lstrip("0") if each.isdigit() else each
            for each in re.findall("[a-z0-9]+", local or "")
            if each != "lw"
        ),
    )


def meets(text: str, sign: str, other: str) -> bool:
    """Tell whether a version meets one clause. Pre-releases count, as they do for what is installed."""
    version, bound = parse(text), parse(other.removesuffix(".*"))
    if sign == "===" or version is None or bound is None:
        return (text.lower() == other.lower()) != (sign == "!=")
    digits = len(re.split(r"[^0-9.]", other.lstrip("vV").rpartition("!")[2])[0].strip(".").split("."))
    if sign == "~=":
        return version.public >= bound and _begins(version, bound, digits - 1)
    if sign in ("==", "!="):
        is_same = (version if bound.local else version.public) == bound
        return (_begins(version, bound, digits) if other.endswith(".*") else is_same) == (sign == "==")
    if sign == "<" and bound.dev == math.inf and bound.pre[0] == math.inf:  # nor a pre-release of the bound itself
        bound = bound._replace(pre=(-1, 0) if bound.post < 0 else bound.pre, dev=0)
    if sign == ">" and bound.dev == math.inf and bound.post < 0 and version[:2] == bound[:2]:  # nor its post-release
        return False
    return bool(_ORDER[sign](version.public, bound.public))


def _begins(version: Version, bound: Version, digits: int) -> bool:
    first, second = ((*each.release, *[0] * digits)[: digits + 1] for each in (version, bound))
    return first == second
