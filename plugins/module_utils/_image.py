"""Pull a container image with Docker or Podman."""

from __future__ import annotations

import os
from typing import Any

from . import _process
from ._users import workspace

_ASK_LIMIT = 60


def ensure_image(engine: str, name: str, *, timeout: float, check_mode: bool) -> dict[str, Any]:
    reachable = _process.run([engine, "version"], timeout=_ASK_LIMIT)
    _process.require(reachable, f"{engine} version", "Start the engine, and check that this user may use it.")
    changed = not _process.run([engine, "image", "inspect", "--", name], timeout=_ASK_LIMIT).ok
    if changed and not check_mode:
        with workspace() as scratch:
            env = {**os.environ, "TMPDIR": str(scratch)}
            pulled = _process.run([engine, "pull", "--quiet", "--", name], timeout=timeout, env=env)
        _process.require(pulled, f"{engine} pull {name}", "Check the name, the network and the free space.")
    return {"changed": changed, "diff": {"before": "" if changed else f"{name}\n", "after": f"{name}\n"}}
