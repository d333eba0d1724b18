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
        "no_proxy": {"type": "list", "elements": "str", "default": []},
        "ca_certificate": {"type": "str"},
    },
}
_PROXY = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
_CA = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT", "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY")
_SYSTEM_CAS = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")


@contextlib.contextmanager
def applied(network: Mapping[str, Any] | None) -> Iterator[None]:
    """Sets the variables of this process, and so of its children."""
    network = network or {}
    if proxy := network.get("proxy"):
        os.environ.update(dict.fromkeys(_PROXY, proxy))
    if exceptions := network.get("no_proxy"):
        os.environ.update(dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(exceptions)))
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
        os.environ.update(dict.fromkeys(_CA, str(certificates)), APT_CONFIG=str(apt_config))
        yield
