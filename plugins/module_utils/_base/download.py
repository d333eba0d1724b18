"""Fetch a file: resumed, retried and checked."""

from __future__ import annotations

import http.client
import shutil
import time
import urllib.error
from pathlib import Path

from ansible.module_utils.urls import ConnectionError as UrlError
from ansible.module_utils.urls import open_url

from .errors import UserError
from .owned.proofs import sha256_of
from .owned.rule import remove_scratch

__all__ = ["checksum_error", "download", "sha256_of"]

_READ_TIMEOUT = 60
_PAUSES = (1, 2, 4, 8)  # seconds between attempts that bring nothing
_TEMPORARY = (408, 416, 429, 500, 502, 503, 504)


class _IncompleteError(ConnectionError):
    pass


def download(url: str, path: Path, sha256: str = "", *, resume: bool = False) -> Path:
    """What an earlier run has left is used if there is a checksum, or ``resume`` says that the file is fixed."""
    sha256, part = sha256.lower(), path.with_name(f"{path.name}.part")
    if sha256 and path.is_file() and sha256_of(path) == sha256:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (sha256 or resume):
        remove_scratch(part)
    is_resumed = part.exists()
    _complete(url, part)
    if sha256 and (found := sha256_of(part)) != sha256:
        remove_scratch(part)
        if is_resumed:
            return download(url, path, sha256)
        remedy = "Run the command again. If the error stays, check the server and the proxy."
        raise checksum_error(url, found, sha256, remedy)
    return part.replace(path)


def checksum_error(file: object, found: str, wanted: str, remedy: str) -> UserError:
    cause = f"{file} was refused: checksum mismatch. Its SHA-256 is {found}, not {wanted}."
    return UserError(cause, remedy, id="download_damaged")


def _complete(url: str, part: Path) -> None:
    pauses, most = iter(_PAUSES), _size(part)
    while True:
        try:
            return _extend(url, part)
        except (OSError, UrlError, http.client.HTTPException) as error:
            if _size(part) > most:
                pauses, most = iter(_PAUSES), _size(part)
            pause = next(pauses, None)
            if pause is None or not _is_temporary(url, error):
                advice = "Check the network and the proxy, then run again."
                rule = "download_damaged" if isinstance(error, _IncompleteError) else ""
                raise UserError(f"Cannot download {url}: {error}.", advice, id=rule) from None
            if getattr(error, "code", None) == http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
                remove_scratch(part)
            time.sleep(pause)


def _extend(url: str, part: Path) -> None:
    headers = {"Range": f"bytes={_size(part)}-"} if _size(part) else {}
    with open_url(url, timeout=_READ_TIMEOUT, headers=headers, decompress=False) as response:
        with open(part, "ab" if response.status == http.client.PARTIAL_CONTENT else "wb") as stream:
            start = stream.tell()
            shutil.copyfileobj(response, stream)
        missing = int(response.headers.get("Content-Length") or 0) - (_size(part) - start)
    if missing > 0:
        raise _IncompleteError(f"the download is incomplete, {missing} bytes are missing")


def _is_temporary(url: str, error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code in _TEMPORARY
    permanent = ("CERTIFICATE_VERIFY_FAILED", "[Errno 28]", "Tunnel connection failed: 40")
    return url.startswith("http") and not any(text in str(error) for text in permanent)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
