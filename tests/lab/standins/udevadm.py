#!/usr/bin/python3
"""A stand-in for udev, for the GPU's device files. Like the real one, it reads new rules only when told to."""

import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

LOADED = Path("/run/udev-rules")
DISTRIBUTIONS_RULE = 'GROUP="render", MODE="0660"\n'


def apply(rule, device):
    properties = {"ACTION": "change", "KERNEL": device.name, "SUBSYSTEM": "kfd" if device.name == "kfd" else "drm"}
    for key, operator, value in re.findall(r'(\w+)([=!+]?=)"(.*?)"', rule):
        if operator in ("==", "!="):
            if fnmatch(properties[key], value) != (operator == "=="):
                return
        elif key == "GROUP":
            shutil.chown(device, group=value)
        elif key == "MODE":
            device.chmod(int(value, 8))
        elif key == "RUN":
            subprocess.run(value.replace("$devnode", str(device)).split(), check=True)


if sys.argv[1:] == ["control", "--reload-rules"] or not LOADED.exists():
    LOADED.write_text(DISTRIBUTIONS_RULE + "".join(map(Path.read_text, sorted(Path("/etc/udev/rules.d").glob("*")))))
if sys.argv[1] == "trigger":
    for path in (*Path("/dev").glob("kfd"), *Path("/dev").glob("dri/renderD*")):
        for line in LOADED.read_text().splitlines():
            apply(line, path)
