"""The one exception that modules turn into a message for the user."""

from __future__ import annotations

import errno
import re

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


class UserError(Exception):
    """A failure whose text names the cause and the next step. It is shown without a traceback.

    ``id`` is that of the doctor's rule for it. The doctor matches ``[id]``, never the words. ``output`` is what a
    command printed.
    """

    def __init__(self, cause: str, remedy: str = "", *, id: str = "", output: str = "") -> None:
        super().__init__(" ".join(filter(None, (cause, remedy, id and f"[{id}]"))) + (output and f"\n{output}"))
        self.cause, self.remedy, self.id = cause, remedy, id


def redact(text: str) -> str:
    """Remove user names and passwords from the URLs in a text."""
    return _CREDENTIALS.sub("****@", text)


def explain(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return redact(str(error))
    step = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
    return f"{error}. {step}, then run again."
