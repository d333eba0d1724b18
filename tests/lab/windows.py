"""The Windows side of a stand-in WSL: a real Windows Python under Wine, and stand-ins for what the vendors publish.

Wine is tied to .exe files in a user namespace of its own (Linux 6.7 or later), so nothing is registered machine-wide.
"""

import json
import os
import sys
import zipfile
from struct import pack

from . import supplies, vendor, wheels
from .cache import STANDINS, sh, write
from .machines import POWERSHELL, PROFILE, WSL2_KERNEL, Wsl

SWAPPED = ("cublas64_11", "cusparse64_11", "cufft64_10", "cufftw64_10", "nvrtc64_112_0")
_ENTER = r"""
mount --rbind "$0/mnt" /mnt
mount --bind "$0/version" /proc/version
mount --bind "$0/hosts" /etc/hosts
mount --bind "$0/passwd" /etc/passwd
mount -t binfmt_misc lab /proc/sys/fs/binfmt_misc
echo ":lab:M::MZ::$0/interop:" > /proc/sys/fs/binfmt_misc/register
export WINEPREFIX=/mnt/wine HOME="$0/home"
wineserver --persistent > /dev/null 2>&1
trap 'wineserver --kill; wineserver --wait' EXIT
# Started first, so that Wine's services inherit no pipe.
env -i WINEPREFIX=/mnt/wine HOME=/mnt LANG=C.UTF-8 /usr/bin/wine cmd /c exit > /dev/null 2>&1
"$@"
"""


def publish(www):
    torch = {"torch/__init__.py": (STANDINS / "windows_torch.py").read_text()}
    path, builds = vendor.CU118
    for version, vision in builds:
        libraries = {f"torch/lib/{name}.dll": f"NVIDIA's {name}" for name in SWAPPED}
        wheels.wheel(www / path, "torch", f"{version}+cu118", tag="cp312-cp312-win_amd64", files=torch | libraries)
        wheels.wheel(www / path, "torchvision", f"{vision}+cu118")
    wheels.index(www / path)
    write(www / vendor.MINIFORGE_WINDOWS, (STANDINS / "miniforge.sh").read_text())
    for name in ("rocm5", "rocm6"):
        with zipfile.ZipFile(write(www / vendor.ZLUDA / f"ZLUDA-windows-{name}-amd64.zip", ""), "w") as archive:
            for library in "nvcuda nvml cublas cusparse cufft cufftw nvrtc".split():
                archive.writestr(f"zluda/{library}.dll", empty_dll() + f"ZLUDA's {library} for {name}".encode())


def empty_dll():
    """The smallest library that Windows loads: headers, and one empty section."""
    file_header = pack("<4sHHIIIHH", b"PE", 0x8664, 1, 0, 0, 0, 240, 0x2022)
    standard = pack("<HHIIIII", 0x20B, 0, 0, 0, 0, 0, 0)
    windows = pack(
        "<QII6HIIIIHH4QII", 0x180000000, 4096, 512, 6, 0, 0, 0, 6, 0, 0, 8192, 512, 0, 3, 0x160, *[4096] * 4, 0, 16
    )
    section = pack("<8sIIII12xI", b".rdata", 16, 4096, 512, 512, 0x40000040)
    return (b"MZ".ljust(60, b"\0") + pack("<I", 64) + file_header + standard + windows + bytes(128) + section).ljust(
        1024, b"\0"
    )


class WindowsSide:
    def __init__(self, lab, card):
        self.lab, self.folder, parts = lab, lab.scratch / "wsl", supplies.windows_python()
        self.drive = self.folder / "mnt/c"
        self.profile = self.drive / PROFILE
        (self.folder / "home").mkdir(parents=True)
        (self.folder / "mnt").mkdir()
        sh("cp", "-a", parts / "wine", self.folder / "mnt/wine")
        sh("cp", "-a", parts / "env", self.folder / "mnt/python")
        copying = self.folder / "mnt/python/Lib/shutil.py"  # Wine 8 lacks CopyFile2, and setuptools copies files
        write(copying, copying.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
        (self.folder / "mnt/wine/drive_c").rename(self.drive)
        (self.folder / "mnt/wine/drive_c").symlink_to("../c")
        for link, target in (("Windows", "windows"), ("Users", "users"), ("windows/System32", "system32")):
            (self.drive / link).symlink_to(target)  # Windows ignores letter case
        self.profile.mkdir()
        answer = json.dumps(Wsl(cards=[card], windows_driver="32.0.32029.2010").windows_answer())
        elevate = f"{sys.executable} {STANDINS}/elevate.py"
        script = f'#!/bin/sh\n[ "$3" != -EncodedCommand ] || exec {elevate} "$4"\ncat <<\'END\'\n{answer}\nEND\n'
        write(self.drive / POWERSHELL, script, 0o755)
        write(self.folder / "version", f"Linux version {WSL2_KERNEL} (lab@lab) #1 SMP\n")
        write(self.folder / "interop", (STANDINS / "interop.py").read_text(), 0o755)
        write(self.folder / "passwd", f"root:x:0:0::{self.folder}/home:/bin/sh\n")
        names = " ".join(os.listdir(lab.site / "www"))
        write(self.folder / "hosts", f"127.0.0.1 localhost {os.uname().nodename}\n10.89.7.2 {names}\n")
        lab.run(sys.executable, "-m", "tests.lab.hosts", "serve")

    def run(self, *argv, **options):
        enter = ("unshare", "--user", "--map-root-user", "--mount", "sh", "-ec", _ENTER, self.folder)
        return self.lab.run(*enter, *argv, cwd=self.lab.scratch, **options)
