"""What a path in the settings means on the host."""

from __future__ import annotations

import os
import re

from .facts import UserFacts

OWNERS_VARIABLE = re.compile(r"\$(?:(HOME|USER|LOGNAME)\b|\{(HOME|USER|LOGNAME)\})", re.ASCII)


def for_owner(path: str, owner: UserFacts) -> str:
    """Return an absolute path, with ``~``, $HOME and $USER expanded for the environment's owner.

    The owner need not be the user that this runs as. A relative path starts in the owner's home.
    """
    path = OWNERS_VARIABLE.sub(lambda match: owner["home"] if "HOME" in match[0] else owner["name"], path)
    return os.path.normpath(os.path.join(owner["home"], re.sub("^~(/+|$)", "", path)))
