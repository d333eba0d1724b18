"""Fetch a file, with errors that say what to do."""

from __future__ import annotations

import http.client
import shutil
from typing import IO

from ansible.module_utils.urls import ConnectionError as UrlError
from ansible.module_utils.urls import open_url

from ._errors import UserError

_SILENCE_LIMIT = 60


def download(url: str, target: IO[bytes]) -> None:
    try:
        with open_url(url, timeout=_SILENCE_LIMIT) as response:
            shutil.copyfileobj(response, target)
    except (OSError, UrlError, http.client.HTTPException) as error:
        raise UserError(f"Cannot download {url}: {error}. Check the network and the proxy, then run again.") from None
