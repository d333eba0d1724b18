"""A host's turn in a run: one value, which Python advances and the roles only read. It is rocm_run_result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from ...module_utils._base.findings import Finding, blocker, blockers, info, last_words, listed, warning
from .._plan.model import HostPlan

Outcome = Literal["claimed", "done", "reboot", "failed", "busy", "held"]
Plan = Mapping[str, Any]  # as playbooks see it
_NOT_DONE = {
    "busy": "This machine is in use, so nothing was done.",
    "skipped": "This machine has no AMD GPU, so nothing was set up. "
    "For PyTorch on the CPU, add -e rocm_torch_build=cpu",
    "reboot": "Setup is not finished. Reboot, and run it again.",
}


@dataclass(frozen=True)
class Turn:
    outcome: Outcome | None = None
    findings: Sequence[Finding] = ()
    # Setup's way: claim the host and run the roles, or else the tasks of rocm_setup that only validate or sum up.
    next: Literal["nothing", "apply", "check", "check_one", "check_briefly", "summary"] = "nothing"
    is_brief: bool = False  # the closing table says all of this host, so it shows no plan and no summary
    changes: Sequence[str] = ()  # the plan's actions that this run is to carry out
    is_asking: bool = False  # it has stopped before any change, for gfxlab to ask the user and start it again
    refusal: str = ""  # why the host is blocked
    not_done: str = ""  # why a command has not done its job, though nothing has failed
    start: Mapping[str, Any] = field(default_factory=dict)  # what going back needs of the first plan
    open_envs: Sequence[str] = ()  # the environments that a failure would take back
    was_invalid: bool = False  # the step that failed was validation
    undone: Sequence[str] = ()
    stays_done: Sequence[str] = ()
    revalidate: Mapping[str, Any] = field(default_factory=dict)  # the step for validating after going back

    @classmethod
    def read(cls, value: Mapping[str, Any]) -> Turn:
        return cls(**{each.name: value[each.name] for each in fields(cls) if each.name in value})

    @classmethod
    def planned(cls, plan: Plan, changes: Sequence[str], *, needs_claim: bool, validates: bool, dry_run: bool) -> Turn:
        """Choose the shortest way. A plan without actions is trusted, so such a host needs no claim and no role."""
        if plan["verdict"] == "blocked":
            causes = " ".join(each["summary"] for each in blockers(plan["findings"]))
            return cls(refusal=f"This machine is blocked, and nothing was changed: {causes}")
        if plan["verdict"] == "skipped":
            return cls()
        if needs_claim or validates or changes or plan["further_envs"]:
            return cls(next="apply" if needs_claim else "check", changes=changes)
        return replace(cls().finished(plan, dry_run=dry_run), next="summary")

    def shortened(self, plan: Plan, *, has_named_envs: bool, is_among_others: bool) -> Turn:
        """Take the way with the fewest tasks and lines, if the host has one environment and no actions."""
        if plan["verdict"] != "ready" or plan["actions"] or has_named_envs:
            return self
        if is_among_others:
            way = "check_briefly" if self.next == "check" else "nothing" if self.next == "summary" else self.next
            return replace(self, next=way, is_brief=True)
        return replace(self, next="check_one") if self.next == "check" else self

    def after_canaries(self, outcomes: Mapping[str, str | None]) -> Turn:
        """Hold the host unless all its canaries are done."""
        words: dict[str | None, str] = {"busy": "was in use", "failed": "failed", "reboot": "awaits a reboot"}
        others = [f"{name} {words.get(end, 'was not set up')}" for name, end in outcomes.items() if end != "done"]
        finding = blocker(
            "canary_failed",
            "This machine was not changed, because its canary has not passed validation.",
            evidence=f"{listed(others)}.",
            remedy="Fix that and run again, or set rocm_canary=true for another machine.",
        )
        return Turn("held", [finding]) if others else self

    def claimed(self, claim: Mapping[str, Any]) -> Turn:
        return Turn("claimed" if claim["claimed"] else "busy", claim["findings"], changes=self.changes)

    def asked_servers(self, answers: Mapping[str, Any]) -> Turn:
        return Turn("failed", answers["findings"]) if answers["blocked"] else self

    def began(self, plan: Plan, *, had_env: bool, dry_run: bool) -> Turn:
        """Keep what is needed to go back, and to say which steps stay done."""
        start = {name: plan[name] for name in ("actions", "root_steps", "is_upgrade", "replaces_rocm")}
        paths = [each["env"]["path"] for each in (plan, *plan["further_envs"])]
        start |= {"had_env": had_env, "user": plan["env"]["user"], "prepares": plan["replaces_rocm"] and not dry_run}
        others = [each["name"] for each in plan["further_envs"]]
        return replace(self, start={**start, "other_envs": others}, open_envs=() if dry_run else paths)

    def passed(self, plan: Plan) -> Turn:
        """Note that a later failure is not this environment's."""
        return replace(self, open_envs=[path for path in self.open_envs if path != plan["env"]["path"]])

    def finished(self, plan: Plan, *, dry_run: bool) -> Turn:
        return Turn("reboot" if plan["needs_reboot"] and not dry_run else "done", changes=self.changes)

    def failed(self, action: str) -> Turn:
        return Turn("failed", start=self.start, open_envs=self.open_envs, was_invalid=action.endswith("hip_validate"))

    def took_back(self, undone: Sequence[str], now: HostPlan, validation: Mapping[str, Any]) -> Turn:
        """Find the steps that stay done, and say whether to validate. A version that is not current is no step."""
        start = self.start
        if not (start["had_env"] or undone or start["root_steps"]):
            return replace(self, revalidate={**validation, "enabled": False})
        # Not now.actions: a failure such as a full disk blocks the next plan too, and a blocked plan shows no steps.
        to_do = {now.text_of(action) for env in now.envs for action in env.actions}
        steps = start["root_steps" if start["is_upgrade"] and now.envs[0].steps.pytorch.is_upgrade else "actions"]
        done = [text for text in steps if text in start["actions"] and text not in to_do]
        is_in_doubt = start["had_env"] and ((undone and self.was_invalid) or (start["replaces_rocm"] and done))
        return replace(self, undone=undone, stays_done=done, revalidate={**validation, "enabled": bool(is_in_doubt)})

    def went_back(self, validation: Mapping[str, Any]) -> Turn:
        """Say what is as before, and what is not. ``validation`` is of the environment as it is now, or is skipped."""
        is_checked = not validation.get("skipped")
        works = "status" in validation and not blockers(validation.get("findings", []))
        findings, evidence = [], "; ".join(self.undone)
        if self.undone and is_checked and not works:
            summary = "The change was undone, but the environment still fails validation."
            findings.append(warning("rolled_back", summary, evidence=evidence, remedy="Run doctor."))
        elif self.undone:
            state = "passes validation again" if is_checked else "has its earlier packages and variables"
            summary = f"The change was undone, and the environment {state}."
            findings.append(info("rolled_back", summary, evidence=evidence, remedy="Correct the settings."))
        if self.stays_done:
            state = " The environment works." if works else " The environment does not work now." if is_checked else ""
            summary, remedy = f"Some steps stay done.{state}", "Fix the cause above, and run setup again."
            findings.append(warning("partly_done", summary, evidence="; ".join(self.stays_done), remedy=remedy))
        return Turn("failed", findings)

    def own_task_failed(self, message: str) -> Turn:
        summary, remedy = "A task of rocm_tasks_after has failed.", "Check that the machine is back in service."
        return Turn(
            "failed", [*self.findings, blocker("own_task_failed", summary, evidence=message[:300], remedy=remedy)]
        )

    def undid(self, rollback: Mapping[str, Any]) -> Turn:
        """Note a rollback that had nothing to undo."""
        return self if rollback["goes_back"] else replace(self, not_done=rollback["lines"][0])

    def cause(self, diagnosis: Mapping[str, Any], *, is_whole: bool = False) -> str:
        """Return why the turn has failed or was held: in one sentence, or with its evidence and the next step."""
        for each in (*diagnosis.get("findings", ()), *self.findings):
            return last_words(each) if is_whole or each["id"] == "error_unknown" else str(each["summary"])
        return "A step failed."

    def error(self, verdict: str, diagnosis: Mapping[str, Any], *, must_be_done: bool) -> str:
        """Return the message with which the host fails, or nothing. In a fleet, a skipped host is no failure."""
        if self.outcome in ("failed", "held"):
            return self.cause(diagnosis, is_whole=True)
        if self.refusal or not must_be_done or self.is_asking:
            return self.refusal
        jobs = (each["evidence"] for each in self.findings if self.outcome == "busy")
        return self.not_done or " ".join([_NOT_DONE.get(self.outcome or verdict, ""), *jobs])
