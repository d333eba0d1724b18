"""Run the probe in an environment, on either side of WSL, and word the result for a module."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._env.contents import prefix_of
from ._env.startup_variables import SETTLED
from ._findings import blockers, describe
from ._probe.runner import validate
from ._windows.interop import crossing


def validate_environment(
    python: str, wrapper: Sequence[str], device: str, variables: Mapping[str, Any], timeout: float, **kind: Any
) -> dict[str, Any]:
    prefix, is_windows = prefix_of(Path(python)), python.endswith(".exe")
    if is_windows:
        variables = crossing({name: str(value) for name, value in variables.items() if value is not None})
    elif variables:
        variables = {**variables, SETTLED: os.path.realpath(prefix)}
    scratch = prefix if is_windows and prefix.is_dir() else None
    result = validate([*wrapper, python], device, variables, timeout, **kind, scratch=scratch)
    for finding in result["findings"] if is_windows else ():
        finding["remedy"] = finding["remedy"].replace("Run setup", "Run ./run windows").partition(" On native Linux")[0]
    causes = blockers(result["findings"])
    message = describe(causes) if causes else f"{len(result['checks'])} checks passed."
    return {**result, "changed": False, "failed": bool(causes), "msg": message}
