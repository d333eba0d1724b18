"""Run the probe in an environment's Python and collect what it recorded."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import _process
from .verdict import judge

EXIT_GRACE = 20.0


def validate(
    source: str, python: Sequence[str], device: str, variables: Mapping[str, Any], timeout: float
) -> dict[str, Any]:
    """``source`` is the text of program.py. A variable whose value is None is unset."""
    env = {name: str(value) for name, value in {**os.environ, **variables}.items() if value is not None}
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-") as folder:
        program, log = Path(folder, "gfxlab_rocm_probe.py"), Path(folder, "events")
        program.write_text(source, "utf-8")
        log.touch()

        def stuck_at_exit() -> bool:
            return time.time() - log.stat().st_mtime > EXIT_GRACE and _events(log)[-1:] == [{"event": "end"}]

        argv = [*python, "-u", str(program), device, str(log)]
        outcome = _process.run(argv, timeout=timeout, env=env, cwd=folder, give_up=stuck_at_exit)
        result = judge(_events(log), outcome, device)
    return {**result, "seconds": round(time.monotonic() - started, 1)}


def _events(log: Path) -> list[dict[str, Any]]:
    events = []
    for line in log.read_text("utf-8", "replace").splitlines():
        with contextlib.suppress(ValueError):  # a line that a crash cut short
            events.append(json.loads(line))
    return events
