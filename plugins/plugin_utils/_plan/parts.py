"""What to say when only a part of setup runs: one role in somebody's play, or those that tags have chosen."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...module_utils._base.findings import Finding, blocker, describe, info, listed, ranked, warning
from .._request.tags import TAGS
from .model import EnvPlan, HostPlan

_OFFLINE = ("rocm_access", "rocm_wsl", "rocm_validate", "rocm_tools")
_IN_UPGRADE = ("rocm_conda", "rocm_apps", "rocm_packages", "rocm_validate")  # rocm_pytorch calls them
_WITHOUT_GPU = {
    "conda": "rocm_conda makes the environment, but it will get no PyTorch.",
    "pytorch": "rocm_pytorch has installed no PyTorch.",
    "container": "rocm_container has pulled no image.",
    "validate": "rocm_validate has validated nothing.",
}


def lacking(role: str, env: EnvPlan, excused: Collection[str]) -> list[Finding]:
    needs = [need for need in env.needs if role in need.of and need.role not in excused]
    names = listed(f"gfxlab.rocm.rocm_{need.role}" for need in needs)
    finding = blocker(
        "role_missing",
        f"rocm_{role} needs the work of {names}, so it has done nothing.",
        evidence=" ".join(need.evidence for need in needs),
        remedy=f"Run {names} before it.",
    )
    return [finding] if needs else []


def warnings(role: str, plan: HostPlan) -> Iterator[str]:
    """Yield the warnings for a role that runs alone, where the user does not see the plan."""
    yield from (describe([each]) for each in plan.findings if each["id"] == "setting_unknown")
    if plan.verdict == "skipped" and role in _WITHOUT_GPU:
        advice = "For PyTorch on the CPU, as in a test, set rocm_torch_build: cpu."
        yield f"This machine has no AMD GPU. {_WITHOUT_GPU[role]} {advice} [no_amd_gpu]"


def not_validated(plan: HostPlan, *, is_enabled: bool) -> dict[str, Any]:
    """Return the result of rocm_validate for when it does not run, with the reason."""
    reasons = [
        each for each in plan.findings if each["id"] in ("no_amd_gpu", "reboot_required", "validation_impossible")
    ]
    why = (
        "In check mode, only a complete environment is validated." if is_enabled else "rocm_validate_enabled is false."
    )
    reasons = reasons or [info("validation_skipped", "Nothing was validated.", evidence=why, remedy="Run rocm-check.")]
    return {"changed": False, "skipped": True, "status": "skipped", "findings": reasons, "msg": describe(reasons)}


def setup_tag(run_tags: Collection[str]) -> str:
    """Return a tag that makes the plan, the host claim and the report run whenever a role of setup is selected."""
    return next((tag for tag in TAGS if tag in run_tags), "rocm_setup")


def _chosen(run_tags: Collection[str], skip_tags: Collection[str]) -> list[str]:
    is_all = "all" in run_tags or "rocm_setup" in run_tags or set(TAGS).isdisjoint(run_tags)
    return [tag for tag in TAGS if (is_all or tag in run_tags) and tag not in skip_tags]


def may_download(run_tags: Collection[str], skip_tags: Collection[str]) -> bool:
    return any(tag not in _OFFLINE for tag in _chosen(run_tags, skip_tags))


def carried_out(plan: HostPlan, run_tags: Collection[str], skip_tags: Collection[str]) -> list[str]:
    """Return the plan's actions in words, without those of the roles that the tags leave out."""
    left_out = set(TAGS) - set(_chosen(run_tags, skip_tags))
    return [plan.text_of(each) for each in plan.actions if f"rocm_{each.role.partition('/')[0]}" not in left_out]


def narrowed(plan: Mapping[str, Any], run_tags: Collection[str], skip_tags: Collection[str]) -> dict[str, Any]:
    """Return the keys of the public plan that the tags change. rocm_container and an upgrade validate anyway."""
    chosen = _chosen(run_tags, skip_tags)
    roles = [role for role in plan["roles"] if (tag := role.partition("/")[0]) in chosen or tag not in TAGS]
    upgrades = plan["is_upgrade"] and "rocm_pytorch" in roles
    left_out = [role for role in plan["roles"] if role not in roles]
    if not (left_out := [*left_out, *(role for role in _IN_UPGRADE if upgrades and role in skip_tags)]):
        return {}
    validates = upgrades or "rocm_container" in roles or "rocm_validate" in roles
    finding = warning(
        "roles_left_out",
        "Because of the tags, a part of the plan is not carried out.",
        evidence=f"Left out: {listed(left_out)}.",
        remedy="Run setup without --tags and --skip-tags for all of it.",
    )
    roles += ["rocm_validate"] if "rocm_validate" in chosen and not validates else []
    staying: dict[str, Any] = {} if "rocm_apps/service" in roles else {"stops_services": []}
    return {**staying, "roles": roles, "findings": ranked([*plan["findings"], finding])}
