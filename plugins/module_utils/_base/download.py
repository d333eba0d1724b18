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
from .owned.proofs import sha256_of as sha256_of
from .owned.rule import remove_scratch

_SILENCE_LIMIT = 60
_PAUSES = (1, 2, 4, 8)  # seconds between attempts that bring nothing
_PASSING = (408, 416, 429, 500, 502, 503, 504)


def download(url: str, path: Path, sha256: str = "", *, resume: bool = False) -> Path:
    """What an earlier run has left is used if there is a checksum, or ``resume`` says that the file is fixed."""
    sha256, part = sha256.lower(), path.with_name(f"{path.name}.part")
    if sha256 and path.is_file() and sha256_of(path) == sha256:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (sha256 or resume):
        remove_scratch(part)
    inherited = part.exists()
    _complete(url, part)
    if sha256 and (found := sha256_of(part)) != sha256:
        remove_scratch(part)
        if inherited:
            return download(url, path, sha256)
        raise UserError(
            f"{url} was refused: its SHA-256 is {found}, not {sha256}. The file is damaged or was altered. "
            "Run again; if it stays so, check the server and the proxy."
        )
    return part.replace(path)


def _complete(url: str, part: Path) -> None:
    pauses, most = iter(_PAUSES), _size(part)
    while True:
        try:
            return _extend(url, part)
        except (OSError, UrlError, http.client.HTTPException) as error:
            if _size(part) > most:
                pauses, most = iter(_PAUSES), _size(part)
            pause = next(pauses, None)
            if pause is None or not _may_pass(url, error):
                advice = "Check the network and the proxy, then run again."
                raise UserError(f"Cannot download {url}: {error}. {advice}") from None
            if getattr(error, "code", None) == http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
                remove_scratch(part)
            time.sleep(pause)


def _extend(url: str, part: Path) -> None:
    headers = {"Range": f"bytes={_size(part)}-"} if _size(part) else {}
    with open_url(url, timeout=_SILENCE_LIMIT, headers=headers, decompress=False) as response:
        with open(part, "ab" if response.status == http.client.PARTIAL_CONTENT else "wb") as stream:
            start = stream.tell()
            shutil.copyfileobj(response, stream)
        missing = int(response.headers.get("Content-Length") or 0) - (_size(part) - start)
    if missing > 0:
        raise ConnectionError(f"the connection ended {missing} bytes early")


def _may_pass(url: str, error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code in _PASSING
    lasting = ("CERTIFICATE_VERIFY_FAILED", "[Errno 28]", "Tunnel connection failed: 40")
    return url.startswith("http") and not any(text in str(error) for text in lasting)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
