"""A proxy and a private CA for one module run. Nothing is written into the host's configuration.

They come as an option, because a task's ``environment`` would put the password into sudo's log.
"""

from __future__ import annotations

import contextlib
import os
import ssl
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

NETWORK_OPTION = {
    "type": "dict",
    "options": {
        "proxy": {"type": "str", "no_log": True},
        "inherited": {"type": "dict", "no_log": True},
        "no_proxy": {"type": "list", "elements": "str", "default": []},
        "ca_certificate": {"type": "str"},
    },
}
PROXY_VARIABLES = ("https_proxy", "http_proxy", "all_proxy", "no_proxy")
CA_VARIABLES = (
    "SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT CONDA_SSL_VERIFY MAMBA_SSL_VERIFY GIT_SSL_CAINFO".split()
)
_SYSTEM_CAS = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")


def proxies_in(variables: Mapping[str, str]) -> dict[str, str]:
    """Return the HTTP proxies in these variables. If plain HTTP, which apt uses, has none, it gets that of HTTPS."""
    own = {name: variables.get(name) or variables.get(name.upper(), "") for name in PROXY_VARIABLES[:-1]}
    urls = {name: value if "://" in value else f"http://{value}" for name, value in own.items() if value}
    urls = {name: url for name, url in urls.items() if url.startswith("http")}
    secure = urls.get("https_proxy") or urls.get("all_proxy")
    found = {"https_proxy": secure, "http_proxy": urls.get("http_proxy") or secure}
    return {name: url for name, url in found.items() if url}


@contextlib.contextmanager
def applied(network: Mapping[str, Any] | None) -> Iterator[None]:
    """Set the proxy and CA variables of this process and its children. The CA's files last until the block ends."""
    network = network or {}
    wanted = {**(network.get("inherited") or {}), **proxies_in(os.environ)}
    if proxy := network.get("proxy"):
        wanted = {"https_proxy": proxy, "http_proxy": proxy}
    if exceptions := ",".join(network.get("no_proxy") or ()) or os.environ.get("no_proxy", os.environ.get("NO_PROXY")):
        wanted["no_proxy"] = exceptions
    os.environ.update(wanted, **{name.upper(): value for name, value in wanted.items()})
    if not network.get("ca_certificate"):
        yield
        return
    with tempfile.TemporaryDirectory(prefix="gfxlab-rocm-ca-") as folder:
        system = (Path(name) for name in (*_SYSTEM_CAS, ssl.get_default_verify_paths().cafile) if name)
        known = next((path.read_bytes() for path in system if path.is_file()), b"")
        certificates, apt_config = Path(folder, "ca.pem"), Path(folder, "apt.conf")
        certificates.write_bytes(known + b"\n" + network["ca_certificate"].encode())
        apt_config.write_text(f'Acquire::https::CaInfo "{certificates}";\n')
        os.chmod(folder, 0o755)  # apt downloads as the user _apt
        certificates.chmod(0o644)
        os.environ.update(dict.fromkeys(CA_VARIABLES, str(certificates)), APT_CONFIG=str(apt_config))
        yield
