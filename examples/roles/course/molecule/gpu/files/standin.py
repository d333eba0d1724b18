"""A stand-in for AMD's index of wheels, to test a role's GPU path without a GPU and without downloading torch.

Usage: standin.py PORT REQUIREMENT...

The wheels have the names, versions and dependencies of AMD's, and hold almost nothing. Their torch reports a GPU, and
computes nothing: any other call raises an error that shows the call. A request for /stop ends the server.
"""

import base64
import hashlib
import io
import re
import sys
import threading
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

TORCH = """
from types import SimpleNamespace

__version__, _targets = {version!r}, {targets!r}
version = SimpleNamespace(hip="stand-in", cuda=None)
cuda = SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: len(_targets),
    get_device_name=lambda index=0: "A stand-in for an AMD GPU",
    get_device_properties=lambda index=0: SimpleNamespace(name=cuda.get_device_name(), gcnArchName=_targets[index]),
)


def __getattr__(name):
    def call(*values, **named):
        shown = ", ".join([*map(repr, values), *(f"{{key}}={{value!r}}" for key, value in named.items())])
        raise NotImplementedError(f"This torch is a stand-in, and cannot run {{name}}({{shown}})")

    if name.startswith("__"):
        raise AttributeError(name)
    return call
"""


def wheel(name: str, version: str, needs: Sequence[str] = (), code: Mapping[str, str] = {}) -> tuple[str, bytes]:
    stem, extras = f"{name.replace('-', '_')}-{version}", re.findall('extra == "(.*?)"', " ".join(needs))
    fields = [f"Name: {name}", f"Version: {version}", *(f"Provides-Extra: {each}" for each in set(extras))]
    fields += [f"Requires-Dist: {each}" for each in needs]
    files = {**code, f"{stem}.dist-info/METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""])}
    files[f"{stem}.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    sums = {path: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()) for path, text in files.items()}
    rows = [f"{path},sha256={sums[path].decode().rstrip('=')},{len(text)}\n" for path, text in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*rows, f"{stem}.dist-info/RECORD,,\n"])
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{stem}-py3-none-any.whl", data.getvalue()


def wheels(requirements: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Yield the wheels for lines such as torch[device-gfx1100]==2.14.0+rocm10.1.0, with what they need."""
    for line in requirements:
        name, version, targets = re.split(r"[\[=]", line)[0], line.partition("==")[2], re.findall(r"device-(\w+)", line)
        needs = [f'amd-{name}-device-{target}=={version}; extra == "device-{target}"' for target in targets]
        rocm = version.partition("+rocm")[2]
        if name == "torch":
            code = {"torch/__init__.py": TORCH.format(version=version, targets=targets)}
            yield wheel(name, version, [f"rocm-sdk-core=={rocm}", *needs], code)
            yield wheel("rocm-sdk-core", rocm)
            yield from (wheel(f"rocm-sdk-device-{target}", rocm) for target in targets)
        else:
            yield wheel(name, version, needs, {f"{name}/__init__.py": f"__version__ = {version!r}\n"})
        for target in targets:
            yield wheel(f"amd-{name}-device-{target}", version, [f"rocm-sdk-device-{target}=={rocm}"])


def serve(port: int, files: Mapping[str, bytes]) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = unquote(self.path.rstrip("/").rpartition("/")[2])
            own = (each for each in files if each.startswith(f"{name.replace('-', '_')}-"))
            body = files.get(name) or "".join(f'<a href="/{quote(each)}">{each}</a>\n' for each in own).encode()
            self.send_response(200 if body or name == "stop" else 404)
            self.send_header("Content-Type", "application/octet-stream" if name in files else "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            if name == "stop":
                threading.Thread(target=server.shutdown).start()

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        server.serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]), dict(wheels(sys.argv[2:])))
