"""Give a lab host's user the command gfxlab, from a wheel of this tree."""

import json
import sys
from pathlib import Path

from tools.launcher.workspace import CHECKOUT

from .cache import sh, write
from .site import GENERAL_INDEX

UV = Path(sys.executable).with_name("uv")


def build_wheel(tree, folder):
    sh(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=tree)
    return next(folder.glob("gfxlab_rocm-*.whl"))


def install_command(lab, host, address="10.89.7.10"):
    """With uv tool install. The host gets no clone, and lab.json has the stand-ins' checksums."""
    wheel = build_wheel(CHECKOUT, lab.scratch)
    settings = json.loads((lab.site / "settings.json").read_text())
    settings["rocm_catalog_extra"]["apps"]["comfyui"] = {"packages": ["pillow", "safetensors"]}  # the stand-in's
    for source in (wheel, UV, write(lab.scratch / "lab.json", json.dumps(settings))):
        lab.run("podman", "cp", source, f"{host}:/srv")
    index = f"--system-certs --default-index https://{GENERAL_INDEX}/simple"
    lab.run(
        *lab.ssh(f"cp /srv/lab.json . && /srv/uv tool install --compile-bytecode {index} /srv/{wheel.name}", address)
    )
