"""Print a 1 for each line of a file of requirements that this Python meets, and a 0 for any other. It uses no network.

This file is run by the environment's own Python, so it stands alone.
Usage: python -c SOURCE deep|shallow FILE
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import json
import re
import sys
from importlib import metadata
from typing import Any

_VCS = re.compile(r"^(git|hg|svn|bzr)\+")


def _origins(distribution: metadata.Distribution) -> set[str]:
    """The ways to write the URL that it was installed from."""
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    revisions = [origin.get("vcs_info", {}).get(name) for name in ("requested_revision", "commit_id")]
    return {origin["url"], *(f"{origin['url']}@{each}" for each in revisions if each)} if origin else set()


def _is_among(url: str, origins: set[str]) -> bool:
    """Tell whether a URL is one of the origins, which have no login, and stars in place of a token."""
    plain = re.sub(r"(?<=://)[^/]*@", "", _VCS.sub("", url.partition("#")[0]))
    return any(re.fullmatch(re.escape(each).replace(r"\*" * 4, "[^&/]*"), plain) for each in origins)


def _is_met(requirement: Any, extra: str, seen: set[str] | None) -> bool:
    """With ``seen``, its dependencies count too."""
    if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
        return True
    if seen is not None:
        if str(requirement) in seen:
            return True
        seen.add(str(requirement))
    try:
        found = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    if requirement.url and not _is_among(requirement.url, _origins(found)):
        return False
    needs = [type(requirement)(line) for line in found.requires or () if seen is not None]
    return requirement.specifier.contains(found.version, prereleases=True) and all(
        _is_met(need, each, seen) for need in needs for each in ("", *requirement.extras)
    )


def judge(lines: list[str], *, with_dependencies: bool) -> list[bool]:
    from pip._vendor.packaging.requirements import Requirement

    urls = {url for each in metadata.distributions() for url in _origins(each)}

    def is_met(line: str) -> bool:
        if re.match(r"[\w+]+://", line):
            return _is_among(line, urls)
        try:
            return _is_met(Requirement(line), "", set() if with_dependencies else None)
        except ValueError:  # pip will say what is wrong with it
            return False

    return list(map(is_met, lines))


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as stream:
        answers = judge(stream.read().split("\n"), with_dependencies=sys.argv[1] == "deep")
    print("".join(str(int(each)) for each in answers))
