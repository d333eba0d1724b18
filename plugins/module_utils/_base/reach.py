"""Explain why a server could not be reached, and what the user can do about it."""

from __future__ import annotations

import re
import socket
import sys
from collections.abc import Mapping

from .errors import redact
from .findings import Finding, blocker
from .host import Host

_REASONS = {
    "dns": "DNS does not know its name",
    "refusal": "the connection was refused or cut",
    "timeout": "it did not answer in time",
    "forbidden": "it refuses this network with the status 403",
    "tls": "the TLS connection was cut",
    "certificate": "its TLS certificate is not trusted",
    "proxy_absent": "the proxy does not answer",
    "proxy_password": "the proxy's user name or password is wrong or missing",
    "proxy_refusal": "the proxy refuses it, or cannot reach it",
    "proxy_socks": "the proxy is a SOCKS proxy",
}
_PROXY_REMEDIES = {
    "proxy_absent": "Start the proxy, or correct rocm_proxy or https_proxy.",
    "proxy_password": "Correct them in rocm_proxy or https_proxy. In the password, write @ as %40.",
    "proxy_socks": "Give its HTTP port as rocm_proxy=http://<address>:<port>. Clash takes both kinds on one port.",
}
_LOOPBACK = re.compile(r"(localhost|127\.[0-9.]+|\[::1\])(:[0-9]+)?")
_MIRRORED = r"Write networkingMode=mirrored under [wsl2] in %UserProfile%\.wslconfig, and run wsl --shutdown."


def finding(answer: Mapping[str, str], needed_for: str, way_round: str, host: Host | None) -> Finding:
    """Return the blocker for a server that cannot be reached. ``host`` is the Linux that asked; None for Windows."""
    cause, proxy = answer["cause"], answer["proxy"]
    summary = f"{answer['host']} cannot be reached: {_REASONS[cause]}."
    through = f"through the proxy {proxy}" if proxy else "without a proxy"
    evidence = redact(f"It is needed for {needed_for}. Asked {through}: {answer['detail']}")
    mode = _wsl_networking_mode(host) if host else ""
    loopback = _LOOPBACK.fullmatch(proxy) if cause == "proxy_absent" else None
    if host and loopback and (mode == "nat" or (mode and loopback[1] == "[::1]")):
        port = loopback[2] or ""
        summary = f"{answer['host']} cannot be reached: WSL cannot see a proxy on Windows' {loopback[1]}."
        remedy = f"Set rocm_proxy=http://127.0.0.1{port}."
        if mode == "nat":
            remedy = (
                f"{_MIRRORED} Then use 127.0.0.1. Or let the proxy accept connections from the LAN (in Clash: "
                f"Allow LAN), and set rocm_proxy=http://{_gateway(host)}{port}."
            )
        evidence = f"WSL's networking mode is {mode}, and nothing in WSL listens on {proxy}."
        return blocker("proxy_on_loopback", summary, evidence=evidence, remedy=remedy)
    if cause == "certificate":
        remedy = "If your network has its own CA, name its file in rocm_ca_file. Otherwise check the clock."
        return blocker("certificate_untrusted", summary, evidence=evidence, remedy=remedy)
    if cause == "forbidden":
        return blocker("server_refuses", summary, evidence=evidence, remedy=f"Use another mirror. {way_round}")
    if cause == "proxy_password":
        return blocker("proxy_refused", summary, evidence=evidence, remedy=_PROXY_REMEDIES[cause])
    other = f"Or put {answer['host']} into rocm_no_proxy." if proxy else "Or name a proxy in rocm_proxy."
    if mode == "nat" and not proxy:
        other += f" If Windows has one on 127.0.0.1, WSL cannot use it yet. {_MIRRORED}"
    remedy = _PROXY_REMEDIES.get(cause, f"{way_round} {other}")
    return blocker("server_unreachable", summary, evidence=evidence, remedy=remedy)


def _wsl_networking_mode(host: Host) -> str:
    """Return WSL's networking mode, such as "nat". Return "" outside WSL."""
    program = host.which("wslinfo")
    return host.run([str(host.path(program)), "--networking-mode"]).stdout.strip() if program else ""


def _gateway(host: Host) -> str:
    """Return the address of the default gateway. In WSL's NAT mode, that is the address of Windows."""
    route = re.search(r"^\S+\s+0{8}\s+([0-9A-F]{8})\s", host.read("/proc/net/route"), re.MULTILINE)
    return socket.inet_ntoa(int(route[1], 16).to_bytes(4, sys.byteorder)) if route else "<Windows' address>"
