"""The settings for applications, and what they mean before the host is looked at."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._base.errors import UserError
from ...module_utils._catalog.apps import APPS
from ...module_utils._catalog.catalog import Catalog, load
from .values import TEXT, WORDS, Kind


def _names(value: Any) -> tuple[str, ...]:
    """Read a list of application names. Accept spellings such as ComfyUI and llama.cpp, and drop "none"."""
    return tuple(
        dict.fromkeys(re.sub("[.-]", "_", word.lower()) for word in WORDS.read(value) if word.lower() != "none")
    )


def own_folder(names: Sequence[str], extra: Mapping[str, Any]) -> str | None:
    """Return an environment name if none of the applications belongs in PyTorch's environment, or else None."""
    rows = [row for name in names for row in _catalog(extra).builds_of(name)]
    return f"rocm-{rows[0].app}" if rows and all(row.is_alone or not row.needs_torch for row in rows) else None


def system_packages(extra: Mapping[str, Any]) -> list[str]:
    """Return the system packages that only the user's own catalog rows name, so that the facts cover them."""
    rows = _catalog(extra).apps.values() if extra else ()
    return sorted(
        {name for row in rows for name in row.system_packages} - {name for row in APPS for name in row.system_packages}
    )


def _catalog(extra: Mapping[str, Any]) -> Catalog:
    try:
        return load(extra)
    except UserError:  # the plan reports it
        return load()


def _address(value: Any) -> str:
    text = TEXT.read(value)
    try:
        return str(ipaddress.ip_address(text.replace("localhost", "127.0.0.1")))
    except ValueError:
        raise UserError("Give an IP address of the machine without a port, or 0.0.0.0 for all of them.") from None


APP_NAMES = Kind("list", _names)
ADDRESS = Kind("str", _address)
