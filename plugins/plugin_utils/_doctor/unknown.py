"""What doctor says where it has no cause to name."""

from __future__ import annotations

from ...module_utils._base.findings import Finding, info, listed, warning
from .log import Excerpt
from .rules.table import RULES
from .scene import Scene

CONFIRM = "If validation passes, the cause is probably not in the installation."
CONFIRM_OVERRULED = 'Where the program runs, python -c "import torch; print(torch.__file__)" shows another folder.'


def error(scene: Scene, line: Excerpt) -> Finding:
    facts = dict.fromkeys(filter(None, (rule.ruled_out(scene.case) for rule in RULES if scene.host_available)))
    stated = [f"the log's torch {scene.torch} is a ROCm build"] if scene.build == "rocm" and not facts else []
    ruled_out = f" The usual causes are ruled out: {listed([*facts, *stated])}." if facts or stated else ""
    frames = scene.frames(line)
    place = f"The traceback ends in {frames[0][1]}: search its issues for this line." if frames else ""
    return info(
        "error_unknown",
        "This error is unknown: the log has none of the known messages about memory, missing kernels or libraries, GPU "
        f"access or the driver.{ruled_out}",
        evidence=scene.quote(line),
        remedy=f"{place or 'Do what the message says.'} If it is about ROCm, post a report: see docs/guide/doctor.md.",
    )


def overruled(scene: Scene, guess: Finding, fact: str) -> Finding:
    return warning(
        "cause_not_on_host",
        f"The log points to {guess['id']}, but this machine does not have that fault: {fact}.",
        evidence=guess["evidence"],
        remedy=f"Run the program again with {scene.case.facts['env']['path']} activated. It may have used another "
        "environment, a container, a service's user or a library with a build of its own; or the log is older than a "
        f"fix. If it is from elsewhere: {guess['summary']} {guess['remedy']}",
    )
