"""Decide which packages of a step a rollback takes back, and which it keeps for the user."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .._base.errors import UserError
from .._formats import parts, requirements
from .._formats.conda_spec import Spec
from .._formats.requirements import Requirement
from .._observe.env.contents import Distribution, python_version
from .package_files import Package


@dataclass(frozen=True)
class Choice:
    leaving: list[str]
    returning: list[str]
    theirs: list[str]  # the user has installed these anew since the step
    needed: list[str]  # a package of the user's needs these as the step has left them


class _Need(NamedTuple):
    key: str
    text: str
    asked: Requirement | Spec

    def accepts(self, version: str) -> bool:
        if isinstance(self.asked, Spec):
            return bool(self.asked.met_by({self.asked.name: version}))
        return self.asked.accepts(version)


def choose(prefix: Path, step: Path, after: Mapping[str, Any], now: Mapping[str, Package]) -> Choice:
    """Decide which packages go, come back or stay. Fail if the user's and the earlier ones have conflicting needs."""
    gone, came = after["gone"], after["came"]
    theirs = [key for key in {**gone, **came} if key in now and not _is_known(now[key], gone.get(key), came.get(key))]
    platform = requirements.platform_of(python_version(prefix) or "", is_windows=False)
    needed: dict[str, str] = {}
    seen, queue = set(), [(key, "", key) for key in now if key not in after["had"] or key in theirs]
    while queue:
        key, extra, root = queue.pop()
        if (key, extra) in seen or key not in now:
            continue
        seen.add((key, extra))
        for need in _needs(now[key].record, platform, extra):
            if need.key in came and need.key in now and need.key not in theirs:
                if need.key in gone and need.accepts(gone[need.key]["version"]):
                    continue  # the earlier version serves, and had what it needs
                needed[need.key] = f"your {now[root].name} needs {need.text}"
            queue += [(need.key, each, root) for each in ("", *getattr(need.asked, "extras", ()))]
    # A Python package of conda's has both keys.
    needed |= {key: needed[other] for key in came for other in list(needed) if other.split()[1] == key.split()[1]}
    returning = [key for key in gone if key not in (*theirs, *needed)]
    for key in (key for key in needed if key in gone and parts.is_part(now[key].name)):
        raise _refusal(f"{needed[key]}, which is part of the build that would go")
    for key in (key for key in returning if key.startswith("pip ")):
        for record in (step / "files" / name for name in gone[key]["files"] if name.endswith(".dist-info/RECORD")):
            for need in _needs(record, platform, ""):
                if need.key in needed and not need.accepts(now[need.key].version):
                    raise _refusal(f"{needed[need.key]}, and the earlier {key.split()[1]} needs {need.text}")
    leaving = [key for key in came if key in now and key not in (*theirs, *needed)]
    return Choice(leaving, returning, theirs, sorted(key for key in needed if key in now))


def _is_known(package: Package, *notes: Mapping[str, Any] | None) -> bool:
    """Tell whether the package is as the step left or found it. Repair may reinstall a build part; that counts too."""
    known = [note for note in notes if note and note["version"] == package.version]
    return any(parts.is_part(package.name) or package.is_as(note, "written") for note in known)


def _needs(record: Path, platform: Mapping[str, str], extra: str) -> Iterator[_Need]:
    if record.suffix == ".json":
        for text in json.loads(record.read_bytes()).get("depends", ()):
            with contextlib.suppress(UserError):
                yield _Need(f"conda {text.split()[0]}", text, Spec.parse(text))
        return
    for each in map(requirements.parse, Distribution("", record.parent).requirements()):
        if each and each.applies(platform, extra, if_unsure="extra" not in each.marker):
            yield _Need(f"pip {each.name}", each.name + each.wanted, each)


def _refusal(reason: str) -> UserError:
    return UserError(f"Nothing was rolled back: {reason}.", "Uninstall that package of yours, and roll back again.")
