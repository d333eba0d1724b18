"""The environments on the fleet's hosts, and the users' venvs that depend on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...module_utils._base.findings import Finding, some, warning
from ...module_utils._base.progress import amount
from ...module_utils._base.versions import series
from ...module_utils._formats.census import Census, Environment, Venv
from .._plan.model import HostPlan

_SHOWN = 20


def at_risk(census: Census, plan: HostPlan) -> Iterator[Finding]:
    """Yield a warning if the next setup would break a user's venv."""
    pythons = {env.env.path: series(env.env.python_version) for env in plan.envs if env.env and env.env.python_version}
    pruned = {action.subject for action in plan.actions if action.kind == "prune"}
    changing = {env.env.path for env in plan.envs if env.env and any(each.kind == "python" for each in env.actions)}
    broken = [
        f"{venv['path']} of {venv['owner']}"
        for each in census["environments"]
        for venv in each["venvs"]
        if venv["version"] in pruned
        or (not venv["version"] and each["path"] in changing and venv["python"] != pythons[each["path"]])
    ]
    if broken:
        yield warning(
            "venvs_would_break",
            "The next setup would break users' own venvs: it changes Python, or removes the version under them.",
            evidence=some(broken, _SHOWN),
            remedy="Tell their owners to run rocm-venv afterwards. Or keep rocm_python_version, and raise "
            "rocm_keep_versions.",
        )


def size(environment: Environment) -> str:
    return "size unknown" if environment["bytes"] is None else amount(environment["bytes"])


def breaks_with(venv: Venv) -> str:
    return (
        f"an uninstall, or the removal of {venv['version']}" if venv["version"] else "an uninstall, or another Python"
    )


def of_row(row: Mapping[str, Any]) -> list[Environment]:
    return list(row["census"]["environments"]) if "census" in row else []


def lines(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return the list for the terminal. An environment that many hosts have takes one line."""
    hosts: dict[tuple[str, str], dict[str, Environment]] = {}
    for row in rows:
        for each in of_row(row):
            hosts.setdefault((each["path"], each["owner"]), {})[row["host"]] = each
    found = []
    for (path, owner), copies in sorted(hosts.items(), key=lambda pair: -len(pair[1]))[:_SHOWN]:
        largest = max(copies.values(), key=lambda each: each["bytes"] or 0)
        found.append(f"  {path}  of {owner}, {size(largest)}, changed {largest['changed']}, on {some(copies, 3)}")
        if venvs := sorted({venv["path"] for each in copies.values() for venv in each["venvs"]}):
            found.append(f"    an uninstall or an upgrade can break {some(venvs, 3)}")
    found += [f"  and {len(hosts) - _SHOWN} more, on the page"] if len(hosts) > _SHOWN else []
    if unread := sorted({name for row in rows for name in row.get("census", {}).get("unread", ())} - {"root"}):
        found.append(f"  The homes of {some(unread, 3)} were not read in full. --become opens closed ones.")
    return ["", "Environments:", *found] if found else []
