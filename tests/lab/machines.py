"""What lab hosts pretend to be. A host's variable ``lab_machine`` holds the fields of ``Machine``."""

import json
import os
from dataclasses import dataclass, field

from .cache import write

WSL2_KERNEL = "6.18.33.2-microsoft-standard-WSL2"
POWERSHELL = "Windows/System32/WindowsPowerShell/v1.0/powershell.exe"
PROFILE = "Users/Zoë 李"  # not the Linux user's name, with a space, and not ASCII
UBUNTU = {"22.04": "jammy", "24.04": "noble", "26.04": "resolute"}
# name: (vendor, device, gfx)
CARDS = {
    "AMD Radeon RX 7900 XTX": (0x1002, 0x744C, "gfx1100"),
    "AMD Radeon RX 7800 XT": (0x1002, 0x747E, "gfx1101"),
    "AMD Radeon RX 7600": (0x1002, 0x7480, "gfx1102"),
    "AMD Radeon RX 9070 XT": (0x1002, 0x7550, "gfx1201"),
    "AMD Radeon RX 6600 XT": (0x1002, 0x73FF, "gfx1032"),
    "AMD Radeon(TM) 8060S Graphics": (0x1002, 0x1586, "gfx1151"),
    "AMD Radeon(TM) Graphics": (0x1002, 0x164E, "gfx1036"),
    "NVIDIA GeForce RTX 4070": (0x10DE, 0x2786, None),
}
_WSL_DRIVES = ("gfx1100", "gfx1101", "gfx1201", "gfx1151")


@dataclass(frozen=True)
class Machine:
    cards: list = field(default_factory=lambda: ["AMD Radeon RX 7900 XTX"])
    ubuntu: str = "24.04"
    kernel: str = WSL2_KERNEL
    windows_build: int = 26200
    windows_driver: str = "32.0.31041.5005"
    interop: bool = True
    dxg: bool = True
    wslconfig: str | None = None
    micromamba: bool = True
    sudo_password: bool = False
    prepare: str = ""  # shell commands for root, run at boot

    def os_release(self):
        codename = UBUNTU[self.ubuntu]
        return (
            f'PRETTY_NAME="Ubuntu {self.ubuntu} (stand-in)"\nNAME="Ubuntu"\nID=ubuntu\nID_LIKE=debian\n'
            f'VERSION_ID="{self.ubuntu}"\nVERSION_CODENAME={codename}\nUBUNTU_CODENAME={codename}\n'
        )

    def windows_answer(self):
        adapters = [
            {
                "Name": name,
                "PNPDeviceID": f"PCI\\VEN_{CARDS[name][0]:04X}&DEV_{CARDS[name][1]:04X}&SUBSYS_00000000&REV_C8\\6&1",
                "DriverVersion": self.windows_driver,
            }
            for name in self.cards
        ]
        profile = "C:\\" + PROFILE.replace("/", "\\")
        size = {"Memory": 34_262_000_000, "Processors": 16}
        return {"Adapters": adapters, "Build": self.windows_build, "Profile": profile, **size}

    def visible_gpus(self):
        """What a working runtime would offer."""
        return [(name, CARDS[name][2]) for name in self.cards if CARDS[name][2] in _WSL_DRIVES]

    def lay_out(self, root, dxcore):
        """Write the files by which Linux sees WSL and Windows. ``dxcore`` is the stand-in library."""
        write(root / "usr/lib/os-release", self.os_release())
        (root / "run/WSL").mkdir(parents=True)
        write(root / "usr/lib/wsl/lib/libdxcore.so", dxcore)
        ids = "".join(f"{CARDS[name][0]:x}:{CARDS[name][1]:x}\n" for name in self.cards)
        write(root / "usr/lib/wsl/lib/libdxcore.so.adapters", ids)

        drive = root / "mnt/c"
        answer = json.dumps(self.windows_answer(), ensure_ascii=False).replace("&", "\\u0026")
        working = f"cat <<'END'\n\ufeff{answer}\r\nEND"
        broken = "echo '<3>WSL (9) ERROR: UtilAcceptVsock:273: accept4 failed 110' >&2; exit 1"
        write(drive / POWERSHELL, f"#!/bin/sh\n# A stand-in.\n{working if self.interop else broken}\n", 0o755)
        (drive / PROFILE).mkdir(parents=True)
        (drive / PROFILE).chmod(0o777)  # as on drvfs, everybody may write and the user owns nothing
        if self.wslconfig is not None:
            os.utime(write(drive / PROFILE / ".wslconfig", self.wslconfig, 0o777), (0, 0))
