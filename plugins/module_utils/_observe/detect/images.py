"""Whether a container engine has an image."""

from __future__ import annotations

from ..._base import processes

ENGINE_TIMEOUT = 60


def is_absent(engine: str, name: str) -> bool:
    return not processes.run([engine, "image", "inspect", "--", name], timeout=ENGINE_TIMEOUT).ok
