"""What the host's bundle holds. Without the host's answer, as in collect and a replay, it counts as holding all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._base.findings import blocker, listed, some
from . import compare
from .context import Context
from .model import Action, EnvPlan, Notes, Planning, Stop

_COLLECT = "Run gfxlab collect for this machine with the same settings, and copy the bundle again."
_ADDING = ("packages", "replace_package", "dependencies", "damaged")
_ROLES = ("runtime", "conda", "pytorch", "apps", "packages")


def _survey(ctx: Context) -> Planning[Mapping[str, Any] | None]:
    if not ctx.settings.bundle:
        return None
    options = {"source": ctx.settings.bundle, "sha256": ctx.settings.bundle_sha256 or ""}
    found: Mapping[str, Any] | None = yield from compare.look_up(ctx, "bundle", options)
    return found


def has_wheel(ctx: Context, name: str) -> Planning[bool]:
    """Tell whether a package that setup can do without is to be had. A bundle of release 0.2.0 lacks those."""
    found = yield from _survey(ctx)
    return found is None or name in found.get("wheels", ())


def has_packages(ctx: Context, names: Sequence[str]) -> Planning[bool]:
    """Tell whether such system packages are to be had."""
    found = yield from _survey(ctx)
    return found is None or any(set(names) <= set(each) for each in found.get("packages", {}).values())


def check(ctx: Context, env: EnvPlan, actions: Sequence[Action]) -> Notes:
    """Block the host unless its bundle has all that the actions download. Without such an action, ask nothing."""
    steps, build = env.steps, env.steps.pytorch.build
    adds = any(each.role == "packages" and each.kind in _ADDING for each in actions)
    is_new = any(each.kind == "app" for each in actions)
    is_due = {
        "conda": bool(steps.conda.conda and steps.conda.conda.pending),
        **dict.fromkeys(("cpu", "wheels"), build.pending),
        "audio": False,  # it is planned only if it is there
        "apps": is_new or any(each.kind in ("archive", "override") for each in actions),
        **dict.fromkeys(("extra_conda", "packages"), adds or is_new),
    }
    needs = [need for kind, need in steps.collect.needs.items() if is_due.get(kind, True)]
    if env.is_skipped or not needs or (found := (yield from _survey(ctx))) is None:
        return
    if "error" in found:
        remedy = "Check rocm_bundle, and that its server runs or its whole folder was copied."
        finding = blocker("bundle_unreadable", "The bundle cannot be read.", evidence=found["error"], remedy=remedy)
    elif "changed" in found:
        cause, remedy = found["changed"]
        finding = blocker("bundle_changed", cause, evidence="Its manifest has another checksum.", remedy=remedy)
    elif lacking := [text for need in needs if (text := _lacking(need, found))]:
        summary, evidence = "The bundle lacks what this plan needs.", f"Missing: {'; '.join(lacking)}."
        finding = blocker("bundle_lacks_set", summary, evidence=evidence, remedy=_COLLECT)
    else:
        return
    yield Stop(finding, _ROLES)


def _lacking(need: Mapping[str, Any], found: Mapping[str, Any]) -> str:
    name = need["set"]
    if name not in found["sets"]:
        return str(need.get("words", name))
    if lost := found["sets"][name]:
        return f"a whole copy of {some(lost, 3)}"
    absent = (
        [each for each in need["packages"] if each not in found["packages"][name]] if name in found["packages"] else []
    )
    return f"the system packages {listed(absent)}" if absent else ""
