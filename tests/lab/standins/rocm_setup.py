"""``setup.py`` of the stand-in for AMD's package rocm. Like the real one, it reads a variable while it is built."""

import json
import os
from pathlib import Path

from setuptools import setup

release = json.loads(Path("release.json").read_text())
version, targets = release["version"], release["targets"]
family = os.environ.get("ROCM_SDK_TARGET_FAMILY", targets[0])
if family not in targets:
    raise ValueError(
        f"Requested ROCM_SDK_TARGET_FAMILY={family} is not available in the distribution "
        f"(available: {', '.join(targets)})"
    )


def pack(target):
    platform = '; sys_platform == "linux"' * (target in release["linux_only"])
    return f"rocm-sdk-device-{target}=={version}{platform}"


extras = {name: [f"rocm-sdk-{name}=={version}"] for name in ("libraries", "devel")}
extras |= {f"device-{target}": [pack(target)] for target in targets}
extras |= {"device": [pack(family)], "device-all": [pack(target) for target in targets]}
setup(
    name="rocm",
    version=version,
    py_modules=["rocm_sdk"],
    install_requires=[f"rocm-sdk-core=={version}"],
    extras_require=extras,
)
