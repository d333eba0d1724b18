"""A stand-in for every web server: serves SITE/www/<host name>/<path> and logs who asked for what.

Usage: server.py SITE LOG
A file "fault" beside the log holds a kind and a part of a URL: cut, stall, corrupt, a status, or another file to send.
"""

import http.server
import ssl
import sys
import time
from pathlib import Path

SITE, LOG = map(Path, sys.argv[1:])


class Handler(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Debian 13's apt fails on 1.0 with an unexpected end of file

    def translate_path(self, path):
        self.directory = str(SITE / "www" / Path(self.headers["Host"]).name)
        return super().translate_path(path)

    def do_GET(self):
        kind, _, part = (fault.read_text().strip() if (fault := LOG.with_name("fault")).exists() else "").partition(" ")
        if not kind or part not in self.path:
            return super().do_GET()
        if kind.isdigit():
            self.send_response(int(kind))  # send_error would also close the connection, which apt reports instead
            self.send_header("Content-Length", "0")
            return self.end_headers()
        data = (SITE / "www" / kind if "/" in kind else Path(self.translate_path(self.path))).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        half = len(data) // 2
        forms = {"corrupt": data[:half] + data[half:][::-1], "cut": data[:half], "stall": data[:half]}
        self.wfile.write(forms.get(kind, data))
        self.wfile.flush()
        time.sleep(600 * (kind == "stall"))
        self.close_connection = kind in ("cut", "stall")
        return None

    def send_head(self):
        """Like Docker Hub, the registry wants a token even for a public image."""
        if not self.path.startswith("/v2/") or self.headers["Authorization"] == "Bearer anonymous":
            return super().send_head()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Bearer realm="https://auth.docker.io/token",service="registry.docker.io"')
        self.send_header("Content-Length", "0")
        self.end_headers()
        return None

    def guess_type(self, path):
        return "application/vnd.oci.image.manifest.v1+json" if "/manifests/" in path else super().guess_type(path)

    def send_error(self, code, *arguments):
        """AMD's indexes answer 403 for a name that they lack."""
        is_amds = code == 404 and self.headers["Host"].endswith("repo.amd.com") and "/whl" in self.path
        super().send_error(*((403,) if is_amds else (code, *arguments)))

    def list_directory(self, path):
        self.send_error(404)

    def log_request(self, code="-", size="-"):
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        size = path.stat().st_size if code == 200 and self.command == "GET" else 0
        with open(LOG, "a") as log:
            log.write(f"{self.client_address[0]} {int(code)} {self.headers['Host']}{self.path} {size}\n")

    def log_message(self, *arguments):
        pass


server = http.server.ThreadingHTTPServer(("", 443), Handler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(SITE / "server.pem", SITE / "server.key")
server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
LOG.touch()
server.serve_forever()
