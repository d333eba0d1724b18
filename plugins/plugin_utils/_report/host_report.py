"""One host's report: the JSON that is saved, and that users attach to a bug report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils._base.errors import redact
from ...module_utils._base.findings import Finding, blocker, blockers, ranked
from .._plan.model import merged
from .._request.wording import for_user

SCHEMA = 1
_VALIDATION_FIELDS = ("status", "torch", "devices", "checks", "speed", "findings", "output", "seconds")


def report(
    ansible_facts: Mapping[str, Any],
    validation: Mapping[str, Any] | None = None,
    doctor: Mapping[str, Any] | None = None,
    run: Mapping[str, Any] | None = None,
    validations: Sequence[Mapping[str, Any]] | None = None,
) -> Any:
    """Build one host's report from its facts and task results. Those of skipped or failed tasks may be partial.

    ``validations`` are the results for several environments, each with its environment's name in ``item``.
    """
    run = run or {}
    outcome = None if run.get("outcome") == "claimed" else run.get("outcome")  # that only says that it began
    frame = {"schema": SCHEMA, "outcome": outcome, "drift": run.get("drift")}
    frame |= {"census": run["census"]} if "census" in run else {}
    if outcome == "unreachable":  # any facts are from a cache
        parts = dict.fromkeys(("facts", "plan", "validation", "diagnosis"))
        return _without_passwords({**frame, **parts, "envs": [], "findings": run["findings"]})
    plan = dict(ansible_facts["rocm_plan"])
    envs = _envs(plan, _result(validation), {each["item"]["name"]: _result(each) for each in validations or ()})
    results = [each["validation"] for each in envs] or [None]
    result = next((each for each in results if each and blockers(each["findings"])), results[0])  # a failure counts
    diagnosis = dict(doctor["diagnosis"]) if doctor and "diagnosis" in doctor else None
    planned = plan.pop("findings")
    validated = merged({each["name"]: (each["validation"] or {}).get("findings", ()) for each in envs}) if envs else []
    if diagnosis:  # it has weighed the plan's findings, and ranks by likelihood
        findings = list(diagnosis.pop("findings"))
        findings += [each for each in validated if each["id"] not in {other["id"] for other in findings}]
    else:
        findings = ranked([*planned, *validated])
    if own := [*run.get("findings", ()), *_lost(run.get("validations_due", ()), validations or ())]:
        findings = ranked([*own, *(each for each in findings if each["id"] not in {other["id"] for other in own})])
    parts = {"facts": ansible_facts["rocm"], "plan": plan, "validation": result, "envs": envs, "diagnosis": diagnosis}
    return _without_passwords({**frame, **parts, "findings": findings})


def _lost(due: Sequence[str], validations: Sequence[Mapping[str, Any]]) -> Iterator[Finding]:
    """Yield a blocker for each validation that was due but gave no result, so that it never counts as passed."""
    results = {each["item"]["name"]: each for each in validations}
    for name in (name for name in due if "status" not in results.get(name, {})):
        said = " ".join(str(results.get(name, {}).get("msg") or "The task gave no answer.").split())[:300]
        summary, remedy = (
            f"The validation of {name} was killed, or the machine dropped off.",
            "Check the machine; run again.",
        )
        yield blocker("validation_lost", summary, evidence=said, remedy=remedy)


def _envs(plan: Mapping[str, Any], first: object, by_name: Mapping[str, object]) -> list[dict[str, Any]]:
    planned = [{"name": plan.get("env_name"), "env": plan["env"], "validation": first}, *plan.get("further_envs", ())]
    return [
        {
            "name": each["name"],
            "side": "windows" if "windows_python" in each["env"] else "linux",
            "path": each["env"]["path"],
            "validation": by_name.get(each["name"], each.get("validation")),
        }
        for each in planned
        if each["env"]
    ]


def _result(validation: Mapping[str, Any] | None) -> dict[str, Any] | None:
    if not validation or validation.get("status", "skipped") == "skipped":
        return None
    optional = {name: validation[name] for name in ("figures", "project") if name in validation}
    return {**{name: validation[name] for name in _VALIDATION_FIELDS}, "apps": validation.get("apps", []), **optional}


def _without_passwords(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_passwords(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_without_passwords(item) for item in value]
    return for_user(redact(value)) if isinstance(value, str) else value
