"""What to tell the user when pip or uv has failed."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ..._base import processes
from ..._base.errors import UserError
from ..._base.processes import Outcome
from ..._formats import parts

# AMD's package rocm reads it while it is built, and fails on a value from an older guide.
TARGET_VARIABLE = "ROCM_SDK_TARGET_FAMILY"
DAMAGED = "A download was damaged. Run again. If the error stays, check the proxy."
_HELD = "A package needs another build than the one for this GPU. Allow more versions of it."
_OF_PIP = {
    r"Errno 28": "A disk is full. Free some space, then run again.",
    r"CERTIFICATE_VERIFY_FAILED": "The server's certificate is not trusted. Name your CA in rocm_ca_file.",
    # AMD's index has no hashes, so damage shows only when a file is unpacked.
    r"(?m)DO NOT MATCH THE HASHES|is invalid\.$|Bad(Zip|Gzip)File|zlib\.error|tarfile\.ReadError|EOFError": DAMAGED,
    f"Requested {TARGET_VARIABLE}": f"Remove the variable {TARGET_VARIABLE} from where it is set, then run again.",
    r"too many 5[0-9]{2} error|HTTP error (429|5[0-9]{2})": "The server is busy or down. Run again later.",
    r"incomplete-download|IncompleteRead": "A download is incomplete. Check the network and the proxy; run again.",
    r"NewConnectionError|ProxyError|timed out|Connection (broken|reset)": "Check the network and the proxy; run again.",
    r"\(constraint\)": _HELD,
    r"HTTP error 404": "The server has no such package for this Python. Try another version.",
}


def require_pip(outcome: Outcome, what: str) -> Outcome:
    output = outcome.stderr + outcome.stdout
    remedy = next((text for pattern, text in _OF_PIP.items() if re.search(pattern, output)), None)
    lacking = re.search(r"satisfies the requirement ([\w.-]+).*\(from versions: (none)?", output)
    if lacking and not (outcome.ok or remedy):
        is_unknown = bool(lacking[2]) and "Ignored the following" not in output
        raise _lacking(lacking[1], outcome.tail(), is_unknown=is_unknown)
    return processes.require_download(outcome, what, remedy or processes.FIX)


def of_uv(outcome: Outcome, constraints: Sequence[str], unknown: Collection[str], relay: str) -> UserError:
    """Return the error for when uv cannot resolve the packages. ``unknown`` are the names that no source has."""
    output, text = outcome.tail().replace(relay, ""), " ".join(outcome.stderr.split())
    if any(line.replace(" ", "") in text for line in constraints if re.search("rocm|^numpy<2", line)):
        return UserError("The packages cannot be installed.", _HELD, id="torch_held", output=output)
    pattern = r"([\w.-]+)\S* was not found in|there (?:is|are) no versions? of ([\w.-]+)|Because only ([\w.-]+)"
    if lacking := re.search(pattern, text):
        name = next(filter(None, lacking.groups()))
        return _lacking(name, output, is_unknown=name in unknown)
    return UserError("The packages do not fit together, or not this Python.", "Allow more versions.", output=output)


def _lacking(name: str, output: str, *, is_unknown: bool) -> UserError:
    if parts.is_part(parts.normalise(name)):
        cause = f"The server has no such package for this Python: {name}."
        return UserError(cause, "Try another version.", id="wheel_not_found", output=output)
    if is_unknown:
        remedy = "Check its spelling. With a mirror or a bundle, check that it has this package."
        return UserError(f"There is no package named {name!r}.", remedy, id="package_not_found", output=output)
    cause = f"The package {name!r} exists, but no version of it fits the request and this Python."
    return UserError(cause, "Allow more versions of it.", id="package_not_found", output=output)
