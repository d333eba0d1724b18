"""The one exception that modules turn into a message for the user."""

from __future__ import annotations

import errno
import re

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


class UserError(Exception):
    """A failure whose text names the cause and the next step. It is shown without a traceback."""


def redact(text: str) -> str:
    """Remove user names and passwords from the URLs in a text."""
    return _CREDENTIALS.sub("****@", text)


def explain(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return redact(str(error))
    step = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
    return f"{error}. {step}, then run again."
