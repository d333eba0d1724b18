"""Pull a container image with Docker or Podman."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import processes
from .._base.resource import Difference, Resource
from .._base.workspace import workspace
from .._observe.detect.images import ENGINE_TIMEOUT, is_absent
from .._record.note import note


@dataclass(frozen=True)
class Image(Resource):
    engine: str
    name: str
    timeout: float = 0

    def differences(self) -> list[Difference]:
        is_missing = _is_unused_podman(self.engine) or is_absent(self._running(), self.name)
        return [Difference("image", self.name, f"pull {self.name}", True)] if is_missing else []

    def apply(self, found: Sequence[Difference]) -> None:
        note([{"kind": "image", "engine": self.engine, "name": self.name}], system=False, check_mode=False)
        with workspace() as scratch:
            env = {**os.environ, "TMPDIR": str(scratch)}
            pulled = processes.run([self._running(), "pull", "--quiet", "--", self.name], timeout=self.timeout, env=env)
        remedy = "Check the name, the network and the free space."
        processes.require_download(pulled, f"{self.engine} pull {self.name}", remedy)

    def _running(self) -> str:
        """Return the engine, or fail if it does not answer."""
        answer = processes.run([self.engine, "version"], timeout=ENGINE_TIMEOUT)
        processes.require(answer, f"{self.engine} version", "Start the engine, and check that this user may use it.")
        return self.engine


def _is_unused_podman(engine: str) -> bool:
    """Tell whether this is a rootless Podman that has never run. Running it would make folders in the home."""
    traces = (Path.home() / name for name in (".config", ".local/share/containers"))
    return engine.endswith("podman") and os.geteuid() != 0 and not any(path.exists() for path in traces)
