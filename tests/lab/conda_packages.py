"""Stand-in conda packages, beside the real ones of the lab's channel."""

import hashlib
import io
import json
import tarfile

from .cache import write

# name: its dependencies
PACKAGES = {"tiny": [], "pytorch": [], "wants-pytorch": ["pytorch"]}


def package(folder, name, version, files, depends=()):
    """Write an archive, and return its name and its entry for repodata.json."""
    entry = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": list(depends)}
    entry["subdir"] = folder.name
    paths = [
        {"_path": path, "path_type": "hardlink", "size_in_bytes": len(text), "sha256": sha256(text.encode())}
        for path, text in files.items()
    ]
    listing = json.dumps({"paths": paths, "paths_version": 1})
    folder.mkdir(parents=True, exist_ok=True)
    archive = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for member, text in {"info/index.json": json.dumps(entry), "info/paths.json": listing, **files}.items():
            info = tarfile.TarInfo(member)
            info.size, info.mode = len(text), 0o755 if text.startswith("#!") else 0o644
            tar.addfile(info, io.BytesIO(text.encode()))
    data = archive.read_bytes()
    return archive.name, {**entry, "md5": hashlib.md5(data).hexdigest(), "sha256": sha256(data), "size": len(data)}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def add_to(channel):
    path = channel / "noarch/repodata.json"
    index = json.loads(path.read_text())
    index["packages"].update(
        package(path.parent, name, "1.0", {f"share/{name}": name}, depends) for name, depends in PACKAGES.items()
    )
    # conda-forge's real one takes 150 packages. torchcodec's stand-in asks for this library, as the real one does.
    index["packages"].update(
        package(path.parent, "ffmpeg", version, {"bin/ffmpeg": "#!/bin/sh\n", f"lib/libavutil.so.{major}": ""})
        for version, major in (("8.1.2", 60), ("9.0", 61))
    )
    path.unlink()  # it is a hard link into the supplies
    write(path, json.dumps(index))


def tiny_channel(channel):
    """Packages of a few files each, laid out like Python, pip and PyTorch. They cannot be run."""
    pythons = {
        version: {"bin/python": version, f"lib/python{version}/os.py": "os", f"lib/python{version}/site-packages/R": ""}
        for version in ("3.11", "3.12", "3.13")
    }
    entries = [package(channel / "linux-64", "python", f"{version}.1", files) for version, files in pythons.items()]
    entries += [
        package(channel / "linux-64", name, "1.0", {f"share/{name}/data": name, f"bin/{name}": name})
        for name in ("pip", "pytorch-cpu", "torchvision", "tiny")
    ]
    write(channel / "linux-64/repodata.json", json.dumps({"info": {"subdir": "linux-64"}, "packages": dict(entries)}))
    write(channel / "noarch/repodata.json", json.dumps({"info": {"subdir": "noarch"}, "packages": {}}))
    return channel
