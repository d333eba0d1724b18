"""Run the probe in an environment's Python and collect what it recorded."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._base import processes
from . import checks, frameworks, operations, program
from .expectation import Expected, Subject
from .failures import place
from .verdict import judge

EXIT_GRACE = 20.0


class Framework(NamedTuple):
    title: str
    module: str
    package: str  # whose version tells that it is built for ROCm
    probe: str


FRAMEWORKS = {
    "pytorch": Framework("PyTorch", "torch", "torch", "program.Probe"),
    "tensorflow": Framework("TensorFlow", "tensorflow", "tensorflow-rocm", "frameworks.TensorFlowProbe"),
    "onnxruntime": Framework("ONNX Runtime", "onnxruntime", "onnxruntime-ep-migraphx", "frameworks.OnnxProbe"),
}
# Read on import: after a change of user, the module's own files are out of reach.
_SOURCES = {
    each.__name__.rpartition(".")[2]: inspect.getsource(each) for each in (checks, frameworks, operations, program)
}
_MAIN = """\
import os, sys
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)
from gfxlab_rocm_probe import {module}
if __name__ == "__main__":  # not in a DataLoader's worker
    {probe}(sys.argv[1], os.path.join(HERE, "events"), {deep}).run()
"""


def validate(
    python: Sequence[str],
    device: str,
    variables: Mapping[str, Any],
    timeout: float,
    *,
    framework: str = "pytorch",
    deep: bool = False,
    scratch: Path | None = None,
    expected: Expected | None = None,
    show: Callable[[str], object] = lambda step: None,
) -> dict[str, Any]:
    """A variable whose value is None is unset. ``scratch`` is for a Python that cannot see the temporary folder.

    ``show`` is told the step that is running, a few times a second if it has changed.
    """
    env = {name: str(value) for name, value in {**os.environ, **variables}.items() if value is not None}
    title, probe, started = FRAMEWORKS[framework].title, FRAMEWORKS[framework].probe, time.monotonic()
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-", dir=scratch) as folder:
        main, log = Path(folder, "gfxlab_rocm_main.py"), Path(folder, "events")
        main.write_text(_MAIN.format(module=probe.partition(".")[0], probe=probe, deep=deep))
        Path(folder, "gfxlab_rocm_probe").mkdir()
        for name, source in _SOURCES.items():
            Path(folder, "gfxlab_rocm_probe", f"{name}.py").write_text(source, "utf-8")
        log.touch()
        shown = [""]

        def is_stuck_at_exit() -> bool:
            events = _events(log)
            running = [place(each) for each in events if each["event"] == "begin"][-1:]
            if running and running != shown:
                shown[:] = running
                show(running[0])
            return time.time() - log.stat().st_mtime > EXIT_GRACE and events[-1:] == [{"event": "end"}]

        argv, windows = [*python, "-u", main.name, device], python[-1].endswith(".exe")
        outcome = processes.run(argv, timeout=timeout, env=env, cwd=folder, give_up=is_stuck_at_exit)
        result = judge(_events(log), outcome, device, expected, Subject(framework, title, windows), deep=deep)
    return {**result, "seconds": round(time.monotonic() - started, 1)}


def _events(log: Path) -> list[dict[str, Any]]:
    events = []
    for line in log.read_text("utf-8", "replace").splitlines():
        with contextlib.suppress(ValueError):  # a line that a crash cut short
            events.append(json.loads(line))
    return events
