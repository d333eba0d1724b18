"""Stand-in conda packages, beside the real ones of the lab's channel."""

import hashlib
import io
import json
import tarfile

from .cache import write

# name: its dependencies
PACKAGES = {"tiny": [], "pytorch": [], "wants-pytorch": ["pytorch"]}


def add_to(channel):
    path = channel / "noarch/repodata.json"
    index = json.loads(path.read_text())
    for name, depends in PACKAGES.items():
        entry = {
            "name": name,
            "version": "1.0",
            "build": "0",
            "build_number": 0,
            "depends": depends,
            "subdir": "noarch",
        }
        listing = {
            "paths": [
                {
                    "_path": f"share/{name}",
                    "path_type": "hardlink",
                    "size_in_bytes": len(name),
                    "sha256": hashlib.sha256(name.encode()).hexdigest(),
                }
            ],
            "paths_version": 1,
        }
        files = {"info/index.json": json.dumps(entry), "info/paths.json": json.dumps(listing), f"share/{name}": name}
        archive = channel / f"noarch/{name}-1.0-0.tar.bz2"
        with tarfile.open(archive, "w:bz2") as tar:
            for member, text in files.items():
                info = tarfile.TarInfo(member)
                info.size = len(text)
                tar.addfile(info, io.BytesIO(text.encode()))
        data = archive.read_bytes()
        sums = {"md5": hashlib.md5(data).hexdigest(), "sha256": hashlib.sha256(data).hexdigest(), "size": len(data)}
        index["packages"][archive.name] = {**entry, **sums}
    path.unlink()  # it is a hard link into the supplies
    write(path, json.dumps(index))
