"""Findings about the settings, and the form in which they can be shown and stored without a password."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import UserError, is_secret, redact
from ...module_utils._base.findings import Finding, blocker, warning
from .settings import CONTROLLER_PATHS, NAMES
from .values import MAPPING

_NOT_STORED = (*CONTROLLER_PATHS, "rocm_report_public", "rocm_proxy", "rocm_no_proxy")


def invalid(name: str, evidence: str, remedy: str) -> Finding:
    return blocker("setting_invalid", f"The setting {name} cannot be used.", evidence=evidence, remedy=remedy)


def refused(name: str, value: Any, error: UserError) -> Finding:
    return invalid(name, redact(f"{name} is {_masked(value)!r}")[:300], str(error))


def unknown(name: str, meant: str | None, *, is_sure: bool) -> Finding:
    """Return the finding for a variable that is no setting. If unsure, only warn: it may be the user's own."""
    return (blocker if is_sure else warning)(
        "setting_unknown",
        f"{name} is not a setting." + (f" Did you mean {meant}?" if meant else ""),
        evidence=f"A variable {name} is defined.",
        remedy=(f"Write {meant}. " if meant else "docs/reference/settings.md lists the settings. ")
        + f"If the variable is your own, {'rename it' if is_sure else 'ignore this'}.",
    )


def how_to_forget(name: str, option: str = "") -> str:
    """Return the advice for a saved setting that cannot be used. ``option`` names its environment."""
    return f"It is among the saved settings: give a new value, or drop it with gfxlab forget {name}{option}"


def to_store(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings for a replay, without passwords. Wrong values stay, so that they are refused again."""
    stored = {}
    for name in (name for name in NAMES if name in given and name not in _NOT_STORED):
        value = (
            _masked(given[name]) if name.startswith(("rocm_mirror", "rocm_bundle", "rocm_variables")) else given[name]
        )
        text, default = (json.dumps(each, default=str) for each in (value, NAMES[name].metadata["default"]))
        if text not in ("null", default):
            stored[name] = json.loads(redact(text))
    return stored


def _masked(value: Any) -> Any:
    """Return the value with its passwords hidden, even in a malformed URL where ``redact`` would miss them."""
    if isinstance(value, Mapping):
        return {name: "****" if is_secret(name, item) else item for name, item in value.items()}
    if isinstance(value, str) and value.lstrip().startswith("{"):  # a mapping in JSON, or meant as one
        with contextlib.suppress(UserError):
            return _masked(MAPPING.read(value))
        return "{...}"
    if isinstance(value, (list, tuple)):
        return [_masked(item) for item in value]
    if isinstance(value, str) and is_secret(value.partition("=")[0], ""):
        return f"{value.partition('=')[0]}=****"
    return re.sub(r"^(\w+://)?.*@", r"\1****@", value, flags=re.DOTALL) if isinstance(value, str) else value
