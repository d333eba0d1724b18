"""The files in an environment that say how its validations have ended, for gfxlab status and the fleet audit.

There is a result for each GPU, for each application, and for the whole. A failure stands until the same has passed.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from .._base.findings import blockers

SCHEMA = 2
FILE = "share/gfxlab-rocm/last-validation.json"
OF_USERS = "share/gfxlab-rocm/validations"  # in a shared environment: a file for each user, who may write there
WHOLE = "the environment"
_APP = "the application "
_LIMIT = 2**20
SAFELY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)  # Windows has neither


class Result(TypedDict):
    time: float
    status: str
    causes: list[str]  # the ids of its blockers
    checks: list[str]  # the names of those that have failed; after a pass, of those that were run


class Last(TypedDict):
    time: float
    status: str
    causes: list[str]
    failed: list[str]  # the GPUs and applications
    devices: list[str]


def read(prefix: Path) -> Last | None:
    """Return a summary of all results, or None. A user's failure counts until it passes for that user or the owner."""
    owners, devices = _load(prefix / FILE)
    failures = list(_standing(owners, {}))
    for path in (prefix / OF_USERS).glob("*.json") if os.access(prefix / OF_USERS, os.R_OK) else ():
        failures += _standing(_load(path)[0], owners)
    if not (results := [result for _what, result in failures] or [owners[name] for name in owners if name == WHOLE]):
        return None
    last = max(results, key=lambda result: result["time"])
    return Last(
        time=last["time"],
        status=last["status"],
        causes=list(dict.fromkeys(cause for result in results for cause in result["causes"])),
        failed=list(dict.fromkeys(what for what, _result in failures if what != WHOLE)),
        devices=devices,
    )


def note(prefix: Path, result: Mapping[str, Any], *, is_whole: bool = True, has_all_apps: bool = True) -> None:
    """Save a validation's results in an environment that setup has prepared.

    Unless ``is_whole``, it covered only some GPUs or checks, so only failures and applications' results are saved.
    """
    is_owner = os.access(prefix / FILE if (prefix / FILE).exists() else (prefix / FILE).parent, os.W_OK)
    path = prefix / FILE if is_owner or os.name == "nt" else prefix / OF_USERS / f"{os.geteuid()}.json"
    (old, devices), new = _load(path), dict(_results(result, is_whole=is_whole))
    new = {what: each for what, each in new.items() if each["causes"] or is_whole or what.startswith(_APP)}
    if is_whole and has_all_apps:  # one that has been taken out leaves its result behind
        old = {what: each for what, each in old.items() if not what.startswith(_APP) or what in _apps(result)}
    passes = {what: each for what, each in old.items() if not each["causes"]}
    failures = {what: _with(each, old.get(what)) for what, each in new.items() if each["causes"]}
    results = {**passes, **new, **dict(_standing(old, new)), **failures}
    devices = [each["name"] for each in result["devices"]] if is_whole else devices
    with contextlib.suppress(OSError):
        if (prefix / FILE).with_name("check").is_dir() and new:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | SAFELY, 0o644)
            with open(descriptor, "w", encoding="utf-8") as stream:
                stream.write(json.dumps({"schema": SCHEMA, "devices": devices, "results": results}) + "\n")
            os.chmod(path, 0o644)  # whatever this user's umask: the audit may run as another


def _results(result: Mapping[str, Any], *, is_whole: bool) -> Iterator[tuple[str, Result]]:
    checks = [each for each in result.get("checks", ()) if not each.get("skipped")]
    causes = [finding["id"] for finding in blockers(result["findings"])]
    own = [cause for cause in causes if cause != "app_check_failed"]

    def of(some: Sequence[Mapping[str, Any]], ids: list[str], status: str) -> Result:
        names = sorted({each["name"] for each in some if not (ids and each["passed"])})
        return Result(time=time.time(), status=status, causes=ids, checks=names)

    for device in result["devices"]:
        its = [each for each in checks if each["device"] == device["device"]]
        is_right = all(each["passed"] for each in its)
        # A job numbers its GPUs from 0, whichever they are.
        what = f"{device['device'] if is_whole else 'one of the GPUs'} ({device['name']})"
        if its and not (is_right and own):
            yield what, of(its, [] if is_right else own, "passed" if is_right else "failed")
    for app in (app for app in result.get("apps", ()) if app["status"] != "not_run"):
        yield _APP + app["name"], of((), ["app_check_failed"] if app["status"] == "failed" else [], app["status"])
    is_plain = result["status"] in ("passed", "failed")  # an application's failure is not that of the whole
    yield WHOLE, of(checks, own, ("failed" if own else "passed") if is_plain else result["status"])


def _with(failure: Result, earlier: Result | None) -> Result:
    """Return the failure with the checks that failed earlier added, since this validation may not have run them."""
    before = earlier["checks"] if earlier and earlier["causes"] else []
    return {**failure, "checks": sorted({*failure["checks"], *before})}


def _apps(result: Mapping[str, Any]) -> list[str]:
    return [_APP + app["name"] for app in result.get("apps", ())]


def _standing(results: Mapping[str, Result], others: Mapping[str, Result]) -> Iterator[tuple[str, Result]]:
    """Yield the failures that no later pass clears. For a GPU, the whole must pass, with the checks that failed."""
    for what, failure in results.items():
        key = what if what.startswith(_APP) else WHOLE
        passes = (each[key] for each in (results, others) if key in each and not each[key]["causes"])
        later = (each for each in passes if each["time"] >= failure["time"])
        if failure["causes"] and not any(set(failure["checks"]) <= set(each["checks"]) for each in later):
            yield what, failure


def _load(path: Path) -> tuple[dict[str, Result], list[str]]:
    """Read the results and GPU names from a file of format 1 or 2. Both are empty if it is damaged or newer."""
    with contextlib.suppress(
        ValueError, LookupError, TypeError, AttributeError, ArithmeticError, OSError, RuntimeError
    ):
        with open(os.open(path, os.O_RDONLY | SAFELY), "rb") as stream:
            found = json.loads(stream.read(_LIMIT))
        given = {1: {WHOLE: {**found, "checks": []}}, SCHEMA: found.get("results")}[found["schema"]]
        return {str(what): _checked(each) for what, each in given.items()}, list(map(str, found["devices"]))
    return {}, []


def _checked(given: Mapping[str, Any]) -> Result:
    time.gmtime(given["time"])  # refuses what is no time
    causes, checks = (list(map(str, given[name])) for name in ("causes", "checks"))
    return Result(time=min(given["time"], time.time()), status=str(given["status"]), causes=causes, checks=checks)
