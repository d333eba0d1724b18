"""The things that setup manages. Each has one comparison, which its module and the planner both call."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, cast

from .errors import UserError

_SHOWN = 8


@dataclass(frozen=True)
class Difference:
    kind: str
    subject: str
    text: str = field(compare=False)  # what to do about it, such as "replace A=1 by A=2"
    replaces: bool = field(default=False, compare=False)  # it takes something from a running program


class Resource(ABC):
    """One managed thing. It is a frozen dataclass whose fields are its module's options.

    If the facts hold all that its comparison needs, it has a pure method ``compare``, which ``differences`` and the
    planner both call. For any other, the planner asks the module rocm_comparison_info, which calls ``differences``.
    """

    @abstractmethod
    def differences(self) -> list[Difference]:
        """Read the host, and return what differs from the options."""

    @abstractmethod
    def apply(self, found: Sequence[Difference]) -> Mapping[str, Any] | None:
        """Remove these differences. Return any further keys for the module's result."""

    def diff(self) -> dict[str, str] | list[dict[str, str]] | None:
        """Return the coming changes to files, for --diff. Without any, --diff shows the differences in words."""
        return None

    def listing(self) -> Mapping[str, str]:
        """Return the installed packages, if it installs any. --diff then shows how they have changed."""
        return {}

    def result(self) -> Mapping[str, Any]:
        """Return the keys that the module's result always has."""
        return {}

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        """Compare, apply, and compare again. Return the module's result, or fail if a difference is left."""
        found, before = self.differences(), self.listing()
        files, more = self.diff() if found else None, None
        if found and not check_mode:
            more = self.apply(found)
            if left := "; ".join(each.text for each in self.differences()):
                cause = f"The work has ended without an error, but this is still to do: {left}."
                raise UserError(cause, "Run the command again. If the error stays, please report it.")
        diff = listing_diff(before, self.listing())
        diff["after"] += "".join(f"{each.text}\n" for each in found)
        return {"changed": bool(found), "diff": files or diff, **self.result(), **(more or {})}


def from_options(kind: type[Resource], options: Mapping[str, Any]) -> Resource:
    """Make a resource from those options that are its fields."""
    given = {each: options[each.name] for each in fields(cast(Any, kind)) if each.name in options}
    return kind(
        **{each.name: Path(value).absolute() if each.type == "Path" else value for each, value in given.items()}
    )


def replacements(packages: Mapping[str, tuple[str, str]]) -> list[Difference]:
    """Describe the packages that get another version. Each name has its installed version, and what is asked for."""
    texts = {name: f"{name} {old} by {new}" for name, (old, new) in list(packages.items())[:_SHOWN]}
    if more := list(packages)[_SHOWN:]:
        texts[" ".join(more)] = f"{len(more)} more packages by other versions"
    return [Difference("replace_package", name, f"replace {text}", True) for name, text in texts.items()]


def listing_diff(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """Return two lists of packages as --diff shows them."""
    sides = {"before": before, "after": after}
    return {side: "".join(f"{name} {each[name]}\n" for name in sorted(each)) for side, each in sides.items()}
