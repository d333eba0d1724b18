"""HTTP requests from several threads. Ansible's open_url cannot do that: it keeps its settings in one global."""

from __future__ import annotations

import base64
import contextlib
import http.client
import math
import netrc
import os
import ssl
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from .connection_program import handlers, tls_context
from .errors import UserError

T = TypeVar("T")
CONNECTIONS = 8
PAUSES = (1, 2, 4, 8)  # seconds between attempts that bring nothing
_TEMPORARY = (408, 416, 429, 500, 502, 503, 504)
_PERMANENT = ("CERTIFICATE_VERIFY_FAILED", "Tunnel connection failed: 40")
_READ_TIMEOUT, _SHORT_TIMEOUT = 60, 10
_CHUNK = 2**18


class IncompleteError(ConnectionError):
    pass


class Unreachable(UserError):
    """The server did not answer, or answered with the ``status`` of an error."""

    status = 0


class Stopped(UserError):
    """This download was stopped because another one failed. Show the other one's error."""


@dataclass
class Client:
    timeout: float = math.inf  # for all that it does
    proxy: str | None = None  # by default that of the process's variables
    ca: str | None = None  # trusted beside the system's
    certificate: str | None = None
    trusted_hosts: Sequence[str] = ()
    retries: bool = True
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._deadline, self._slots = time.monotonic() + self.timeout, threading.Semaphore(CONNECTIONS)

    @contextlib.contextmanager
    def open(self, url: str, headers: Mapping[str, str] | None = None, method: str = "GET") -> Iterator[Any]:
        parts = urlsplit(url)
        request = urllib.request.Request(public(url), headers={"User-Agent": "gfxlab.rocm", **(headers or {})})
        request.method = method
        if login := _login(url):  # not passed on to the server that this one redirects to
            request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
        is_trusted = {parts.hostname, parts.netloc.rpartition("@")[2]} & set(self.trusted_hosts)
        with self._slots:
            seconds = min(self._left(url), _READ_TIMEOUT if self.retries else _SHORT_TIMEOUT)
            with (self._trusting if is_trusted else self._checking).open(request, timeout=seconds) as response:
                yield response

    def chunks(self, url: str, response: Any) -> Iterator[bytes]:
        left = int(response.headers.get("Content-Length") or 0)
        while chunk := response.read(_CHUNK):
            left -= len(chunk)
            yield chunk
            self._left(url)
        if left > 0:
            raise IncompleteError(f"the download is incomplete, {left} bytes are missing")

    def retried(self, url: str, attempt: Callable[[], T], done: Callable[[], int] = lambda: 0) -> T:
        """Call ``attempt``, and again after a temporary error. The count of tries restarts whenever ``done`` grows."""
        pauses, most = iter(PAUSES), done()
        while True:
            try:
                return attempt()
            except (OSError, http.client.HTTPException) as error:
                if "[Errno 28]" in str(error) or "[Errno 122]" in str(error):  # the disk or the quota is full
                    raise
                self._left(url)
                if done() > most:
                    pauses, most = iter(PAUSES), done()
                pause = next(pauses, None)
                if pause is None or not self.retries or not _is_temporary(url, error):
                    raise _failure(url, error) from None
                self.stop.wait(pause)

    def _left(self, url: str) -> float:
        if self.stop.is_set():
            raise Stopped(f"The download of {url} was stopped.")
        if (left := self._deadline - time.monotonic()) <= 0:
            remedy = "Check the network, or raise rocm_download_timeout. Then run the command again."
            raise UserError(f"The download of {url} did not finish in time.", remedy, id="download_stalled")
        return left

    @cached_property
    def _checking(self) -> urllib.request.OpenerDirector:
        return self._opener(tls_context([self.ca] if self.ca else []))

    @cached_property
    def _trusting(self) -> urllib.request.OpenerDirector:
        return self._opener(tls_context(verify=False))

    def _opener(self, context: ssl.SSLContext) -> urllib.request.OpenerDirector:
        if self.certificate:
            context.load_cert_chain(self.certificate)
        proxies = urllib.request.ProxyHandler(dict.fromkeys(("http", "https"), self.proxy) if self.proxy else None)
        return urllib.request.build_opener(proxies, *handlers(context), _Redirects)


class _Redirects(urllib.request.HTTPRedirectHandler):
    """Follow the redirect 308, which Python 3.10 does not, and keep the login if the server stays the same."""

    def http_error_308(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        return self.http_error_307(req, fp, 307, msg, headers)

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        new: Any = super().redirect_request(req, fp, code, msg, headers, newurl)
        new.method = req.get_method()
        if urlsplit(newurl)[:2] == urlsplit(req.full_url)[:2] and req.has_header("Authorization"):
            new.add_unredirected_header("Authorization", req.get_header("Authorization"))
        return new


def public(url: str) -> str:
    """Return the URL without its login and its fragment."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()


def _login(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.username:
        return f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        file = os.environ.get("NETRC") or os.path.expanduser("~/.netrc")
        if entry := netrc.netrc(file).authenticators(parts.hostname or ""):
            return f"{entry[0]}:{entry[2] or ''}"
    return None


def _is_temporary(url: str, error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code in _TEMPORARY
    return url.startswith("http") and not any(text in str(error) for text in _PERMANENT)


def _failure(url: str, error: Exception) -> Unreachable:
    advice = "Check the network and the proxy, then run again."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        advice = "The server's certificate is not trusted. Name your CA in rocm_ca_file."
    rule = "download_damaged" if isinstance(error, IncompleteError) else ""
    failure = Unreachable(f"Cannot download {url}: {error}.", advice, id=rule)
    failure.status = 404 if isinstance(getattr(error, "reason", None), FileNotFoundError) else getattr(error, "code", 0)
    return failure
