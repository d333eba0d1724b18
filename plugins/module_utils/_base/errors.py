"""The one exception that modules turn into a message for the user."""

from __future__ import annotations

import errno
import re

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")
_SECRET_NAME = re.compile("(TOKEN|SECRET|PASSW(OR)?D|_PASS|_PWD|(_|API)KEY)$", re.IGNORECASE)
_SECRET_WORD = re.compile(
    "(^|_)(TOKEN|SECRETS?|PASS(W(OR)?D|PHRASE)|PAT|AUTH|COOKIE|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEY)[0-9]*(_|$)",
    re.IGNORECASE,
)
_SWITCH = re.compile("[01]|true|false|yes|no|on|off", re.IGNORECASE)  # as in HF_HUB_DISABLE_IMPLICIT_TOKEN=1
_PATH_OR_COUNT = re.compile("[/~]|[0-9]{1,5}$")  # as in HF_TOKEN_PATH or MAX_TOKEN_LENGTH
_LABEL = r"(?:password|passwd|secret|token|signature|credential|(?:api|access)[_-]?key)"
# A URL's parameter, conda's /t/<token>/, a header, an assignment, and the tokens that say whose they are.
_TOKENS = re.compile(
    rf"(?P<label>(?i:[?&][\w-]*(?:{_LABEL}|key|sig|auth|jwt)=|\b(?:bearer|basic) (?=[\w.+/=-]{{16}})"
    rf"|(?<![a-z]){_LABEL}=(?!=|[0-9.*]+(?!\w))))[^\s'\",&#\\]+"
    r"|(?P<path>://[^\s'\"]*?/t/)[\w-]{8,}"
    r"|\b(?:(?:hf_|gh[a-z]_|sk-(?:[a-z0-9]+-){0,2})[A-Za-z0-9]{16}|(?:github_pat_|glpat-|pypi-Ag|eyJ)[\w-]{16}"
    r"|AKIA[A-Z0-9]{16})[\w.-]*"
)
_DOUBTFUL = re.compile(
    rf"((?i:{_LABEL}['\"]? ?[:=] *['\"]?|\b(?:bearer|basic) (?=\S{{16}})))[^\s'\",]+|(/t/)[\w-]{{8,}}"
    r"|\b(?:hf_|gh[a-z]_|github_pat_|glpat-|pypi-|sk-|AKIA|eyJ)[\w.-]{16,}"
)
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


def redact(text: str, *, for_public: bool = False) -> str:
    """Mask the logins and tokens in a text. ``for_public`` also masks what may be one, at the cost of some text."""
    text = _TOKENS.sub(lambda match: f"{match['label'] or match['path'] or ''}****", _CREDENTIALS.sub("****@", text))
    return _DOUBTFUL.sub(r"\1\2****", text) if for_public else text


def is_secret(name: object, value: object) -> bool:
    """Tell by the name or by the value whether a variable holds a secret."""
    if value is None or _SWITCH.fullmatch(text := str(value)):
        return False
    by_name = _SECRET_NAME.search(str(name)) or (_SECRET_WORD.search(str(name)) and not _PATH_OR_COUNT.match(text))
    return bool(by_name or _PASSWORD.search(text) or _TOKENS.search(text))


def explain(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return redact(str(error))
    step = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check the path and its permissions"
    return f"{error}. {step}, then run again."
