"""Ask servers whether they answer, all at once. The launcher and Windows' Python run this file too.

A question has ``url``, and may have ``proxy`` (empty for none), ``ca_files`` and ``verify``. An answer has ``host``,
``proxy`` (its host and port), ``cause`` (empty if the server answered, whatever it said) and ``detail``.
If the question ``is_public``, anybody may read its URL, and the answer 403 is a cause too.
"""

from __future__ import annotations

import http.client
import os
import socket
import ssl
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from .connection_program import handlers, tls_context

SECONDS = 9.0
_PAUSE, _ATTEMPTS = 0.5, 3
_FROM_PROXY = (500, 502, 503, 504)


class _Trace(urllib.request.BaseHandler):
    """Keeps the answer up to date with the host that is being asked, which a redirect changes."""

    handler_order = 1

    def __init__(self, answer: dict[str, str], proxies: Mapping[str, str]) -> None:
        self.answer, self.proxies = answer, proxies

    def default_open(self, request: urllib.request.Request) -> None:
        parts = urlsplit(request.full_url)
        proxy = "" if urllib.request.proxy_bypass(parts.netloc) else self.proxies.get(parts.scheme, "")
        address = proxy.rpartition("@")[2].rpartition("://")[2].rstrip("/")
        self.answer.update(host=parts.hostname or "", scheme=parts.scheme, proxy=address)
        if proxy.startswith("socks"):
            raise OSError("SOCKS")


def ask_all(questions: Sequence[Mapping[str, Any]], seconds: float = SECONDS) -> list[dict[str, str]]:
    """Ask all servers at once and return their answers. Leave late threads behind: a DNS look-up cannot be stopped."""
    late = {"proxy": "", "cause": "timeout", "detail": f"no answer in {seconds:.0f} seconds"}
    answers = [{**late, "host": urlsplit(each["url"]).hostname or ""} for each in questions]
    pairs = zip(questions, answers, strict=True)
    threads = [threading.Thread(target=_ask, args=(*pair, max(seconds, _PAUSE)), daemon=True) for pair in pairs]
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
    return [dict(each) for each in answers]


def _ask(question: Mapping[str, Any], answer: dict[str, str], seconds: float) -> None:
    try:
        context = tls_context(filter(os.path.exists, question.get("ca_files", ())), verify=question.get("verify", True))
    except OSError as error:
        answer.update(cause="certificate", detail=f"a file of certificates cannot be read: {error}")
        return
    own = question.get("proxy")
    proxies = urllib.request.getproxies() if own is None else dict.fromkeys(("http", "https") if own else (), own)
    opener = urllib.request.build_opener(
        _Trace(answer, proxies), urllib.request.ProxyHandler(proxies), *handlers(context)
    )
    for attempt in range(_ATTEMPTS):
        time.sleep(_PAUSE * attempt)
        try:
            opener.open(urllib.request.Request(question["url"], method="HEAD"), timeout=seconds).close()
            answer.update(cause="", detail="")
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = error if isinstance(error, urllib.error.HTTPError) else getattr(error, "reason", error)
            is_forbidden = question.get("is_public") and getattr(error, "code", 0) == 403
            answer.update(cause="forbidden" if is_forbidden else _cause(reason, answer), detail=str(reason))
        if answer["cause"] in ("", "certificate", "forbidden", "timeout", "proxy_password", "proxy_socks"):
            return


def _cause(error: object, answer: Mapping[str, str]) -> str:
    if isinstance(error, urllib.error.HTTPError):
        is_proxys = answer["proxy"] and answer["scheme"] == "http" and error.code in _FROM_PROXY
        return "proxy_password" if error.code == 407 else "proxy_refusal" if is_proxys else ""
    if isinstance(error, ssl.SSLError):
        return "certificate" if isinstance(error, ssl.SSLCertVerificationError) else "tls"
    if str(error).startswith("Tunnel connection failed"):
        return "proxy_password" if any(code in str(error) for code in ("401", "407")) else "proxy_refusal"
    if isinstance(error, TimeoutError):
        return "timeout"
    if answer["proxy"]:
        return "proxy_socks" if str(error) == "SOCKS" else "proxy_absent"
    return "dns" if isinstance(error, socket.gaierror) else "refusal"
