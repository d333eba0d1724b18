"""The one exception that modules turn into a message for the user."""

from __future__ import annotations

import errno
import re

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")
_SECRET_NAME = re.compile("(TOKEN|SECRET|PASSW(OR)?D|_PASS|_PWD|(_|API)KEY)$", re.IGNORECASE)
# In a URL; or without a scheme, as many write a proxy.
_PASSWORD = re.compile(r"://[^/\s]*:.*@|https?://[^/\s]+@|^[^\s/:@]+:[^\s/]*@(?!sha256:)[\w.-]+(:[0-9]+)?/?$")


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


def is_secret(name: object, value: object) -> bool:
    return value is not None and bool(_SECRET_NAME.search(str(name)) or _PASSWORD.search(str(value)))


def explain(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return redact(str(error))
    step = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
    return f"{error}. {step}, then run again."
