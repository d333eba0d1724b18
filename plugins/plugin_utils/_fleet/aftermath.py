"""What a failed setup has left on a host, for its last lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._base.findings import Finding, blockers, info, warning
from .._plan.model import HostPlan


def steps_done(before: Mapping[str, Any], now: HostPlan) -> list[str]:
    """Return the steps of a plan that the next plan no longer has. A version that is not current does not count."""
    # Not now.actions: a failure such as a full disk blocks the next plan too, and a blocked plan shows no steps.
    to_do = {now.text_of(action) for env in now.envs for action in env.actions}
    key = "root_steps" if before["is_upgrade"] and now.envs[0].steps.pytorch.is_upgrade else "actions"
    return [text for text in before[key] if text in before["actions"] and text not in to_do]


def result(undone: Sequence[str], done: Sequence[str], validation: Mapping[str, Any]) -> dict[str, Any]:
    """Return the result of the run. ``validation`` is that of the environment as it is now, or is skipped."""
    is_checked = not validation.get("skipped")
    works = "status" in validation and not blockers(validation.get("findings", []))
    findings: list[Finding] = []
    if undone:
        if is_checked and not works:
            summary, remedy = "The change was undone, but the environment still fails validation.", "Run doctor."
        else:
            summary = "The change was undone, and the environment "
            summary += "passes validation again." if is_checked else "has its earlier packages and variables."
            remedy = "Correct the settings."
        make = warning if is_checked and not works else info
        findings.append(make("rolled_back", summary, evidence="; ".join(undone), remedy=remedy))
    if done:
        state = "" if not is_checked else " The environment works." if works else " The environment does not work now."
        summary, remedy = f"Some steps stay done.{state}", "Fix the cause above, and run setup again."
        findings.append(warning("partly_done", summary, evidence="; ".join(done), remedy=remedy))
    return {"outcome": "failed", "findings": findings}
