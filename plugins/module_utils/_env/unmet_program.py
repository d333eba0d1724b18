"""Print, as JSON, how this Python meets each line of a file of requirements, and the packages that those reach.

This file is run by the environment's own Python, so it stands alone.
Usage: python -c SOURCE deep|shallow FILE
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import contextlib
import json
import re
import sys
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import unquote

_VCS = re.compile(r"^(git|hg|svn|bzr)\+")


def _origins(distribution: metadata.Distribution) -> set[str]:
    """Return the ways to write the URL that a package was installed from."""
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    revisions = [origin.get("vcs_info", {}).get(name) for name in ("requested_revision", "commit_id")]
    return {origin["url"], *(f"{origin['url']}@{each}" for each in revisions if each)} if origin else set()


def _is_among(url: str, origins: set[str]) -> bool:
    """Tell whether a URL is one of the origins. These have no login, and have stars in place of a token."""
    plain = unquote(re.sub(r"(?<=://)[^/]*@", "", _VCS.sub("", url.partition("#")[0])))
    return any(re.fullmatch(re.escape(unquote(each)).replace(r"\*" * 4, "[^&/]*"), plain) for each in origins)


def _state(requirement: Any, extra: str) -> str:
    """Judge one requirement, without its dependencies."""
    if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
        return "void"
    try:
        found = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return "unmet"
    if requirement.url and not _is_among(requirement.url, _origins(found)):
        return "other_origin"
    return "met" if requirement.specifier.contains(found.version, prereleases=True) else "unmet"


def _has_dependencies(requirement: Any, seen: set[str], reached: set[str]) -> bool:
    """Tell whether all that a met requirement needs is there. pip takes any origin for a dependency."""
    if str(requirement) in seen:
        return True
    seen.add(str(requirement))
    results = []
    for line in metadata.distribution(requirement.name).requires or ():
        with contextlib.suppress(ValueError):  # old metadata that this pip cannot read
            need = type(requirement)(line)
            if states := {_state(need, each) for each in ("", *requirement.extras)} - {"void"}:
                reached.add(need.name)
                results.append("unmet" not in states and _has_dependencies(need, seen, reached))
    return all(results)


def judge(lines: list[str], *, with_dependencies: bool) -> tuple[list[str], list[str]]:
    """Return met, unmet, other_origin, lacks (a dependency) or unknown for each line, and the packages reached."""
    from pip._vendor.packaging.requirements import Requirement

    seen: set[str] = set()
    reached: set[str] = set()

    def state_of(line: str) -> str:
        if re.match(r"[\w+]+://|/", line):
            url = Path(line).as_uri() if line.startswith("/") else line
            names = [each.metadata["Name"] for each in metadata.distributions() if _is_among(url, _origins(each))]
            wheel = re.search(r"/([^/-]+)-[^/]+\.whl\b", url)
            if not wheel and (url.startswith("file:") or not names):
                return "unknown"
            line = names[0] if names else f"{wheel and wheel[1]} @ {url}"
        try:
            requirement = Requirement(line)
            state = _state(requirement, "")
        except ValueError:  # it names another file, or pip will say what is wrong with it
            return "unknown"
        if state != "met":
            return "met" if state == "void" else state
        reached.add(requirement.name)
        return "met" if not with_dependencies or _has_dependencies(requirement, seen, reached) else "lacks"

    return list(map(state_of, lines)), sorted(reached)


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as stream:
        print(json.dumps(judge(stream.read().split("\n"), with_dependencies=sys.argv[1] == "deep")))
