"""Stand-ins for AMD's container images, laid out as a registry serves them: Debian 13 and the stand-in wheels."""

import hashlib
import json
import tempfile
import zipfile
from pathlib import Path

from . import vendor
from .cache import FOLDER, STANDINS, sh, write

REGISTRY, TOKENS = "registry-1.docker.io", "auth.docker.io"
_OCI = "application/vnd.oci.image"


def publish(www, debian):
    folder = www / REGISTRY / "v2/rocm/pytorch"
    write(www / REGISTRY / "v2/index.html", "{}")
    write(www / TOKENS / "token", json.dumps({"token": "anonymous"}))
    base = _layer(folder, debian / "root")
    for tag, (rocm, torch) in vendor.IMAGES.items():
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            _install(Path(scratch), debian, www / "stable.repo.amd.com/rocm/whl-next", rocm, torch)
            layers = [base, _layer(folder, scratch)]
        settings = {"Env": ["PATH=/usr/local/bin:/usr/bin"]}
        contents = {"type": "layers", "diff_ids": [layer["digest"] for layer in layers]}
        config = json.dumps({"architecture": "amd64", "os": "linux", "config": settings, "rootfs": contents})
        described = _blob(folder, write(folder / "blobs/new", config), "config.v1+json")
        manifest = {"schemaVersion": 2, "mediaType": f"{_OCI}.manifest.v1+json", "config": described, "layers": layers}
        write(folder / "manifests" / tag, json.dumps(manifest))


def _install(root, debian, index, rocm, torch):
    for name in ("libatomic1", "libquadmath0"):
        sh("dpkg-deb", "--extract", next((debian / "debs").glob(f"{name}_*.deb")), root)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/python").symlink_to("python3")
    site, build = root / "usr/local/lib/python3.13/dist-packages", f"{torch}+rocm{rocm}"
    # Without Triton: it needs a compiler, which AMD's image has and this one lacks.
    for pattern in (f"torch-{build}-cp313", f"amd_torch_*-{build}", f"rocm_sdk_*-{rocm}"):
        for wheel in index.glob(f"{pattern}-*linux_x86_64.whl"):
            zipfile.ZipFile(wheel).extractall(site)
    for wheel in sorted(index.glob(f"torchvision-*+rocm{rocm}-*.whl"))[-1:]:
        zipfile.ZipFile(wheel).extractall(site)
    write(site / "rocm_sdk.py", (STANDINS / "rocm_sdk.py").read_text())


def _layer(folder, root):
    (folder / "blobs").mkdir(parents=True, exist_ok=True)
    unneeded = (f"--exclude=./{path}/*" for path in ("dev", "usr/share/doc", "usr/share/locale", "var"))
    sh("tar", "--create", "--file", folder / "blobs/new", "--directory", root, *unneeded, ".")
    return _blob(folder, folder / "blobs/new", "layer.v1.tar")


def _blob(folder, path, kind):
    digest = f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    return {
        "mediaType": f"{_OCI}.{kind}",
        "digest": digest,
        "size": path.rename(folder / "blobs" / digest).stat().st_size,
    }
