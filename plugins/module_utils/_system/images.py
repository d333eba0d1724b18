"""Pull a container image with Docker or Podman."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.workspace import workspace
from .._observe.detect.images import ENGINE_TIMEOUT, is_absent


def ensure_image(engine: str, name: str, *, timeout: float, check_mode: bool) -> dict[str, Any]:
    if check_mode and _is_unused_podman(engine):
        return _result(name, changed=True)
    reachable = processes.run([engine, "version"], timeout=ENGINE_TIMEOUT)
    processes.require(reachable, f"{engine} version", "Start the engine, and check that this user may use it.")
    changed = is_absent(engine, name)
    if changed and not check_mode:
        with workspace() as scratch:
            env = {**os.environ, "TMPDIR": str(scratch)}
            pulled = processes.run([engine, "pull", "--quiet", "--", name], timeout=timeout, env=env)
        processes.require_download(pulled, f"{engine} pull {name}", "Check the name, the network and the free space.")
    return _result(name, changed=changed)


def _is_unused_podman(engine: str) -> bool:
    """Its first rootless command makes folders in the home, which check mode must not. It has no images yet."""
    traces = (Path.home() / name for name in (".config", ".local/share/containers"))
    return engine.endswith("podman") and os.geteuid() != 0 and not any(path.exists() for path in traces)


def _result(name: str, *, changed: bool) -> dict[str, Any]:
    return {"changed": changed, "diff": {"before": "" if changed else f"{name}\n", "after": f"{name}\n"}}
