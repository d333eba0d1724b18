"""A stand-in for a Windows without WSL. PowerShell 7, curl and TLS are real, in a network without an uplink."""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys

from tools.launcher import program
from tools.launcher.workspace import CHECKOUT

from . import supplies
from .cache import STANDINS, write
from .machines import Wsl
from .site import _certificates

DISTRO = "Ubuntu-24.04"
MSI = "github.com/microsoft/WSL/releases/download/2.7.12/wsl.2.7.12.0.x64.msi"
MIRRORED_MSI = MSI.replace("github.com", "mirror.lab.test/github")
IMAGE = "releases.ubuntu.com/noble/ubuntu-24.04.5-wsl-amd64.wsl"
MIRRORED_IMAGES = {
    "tuna": "mirrors.tuna.tsinghua.edu.cn/ubuntu-releases/noble/ubuntu-24.04.5-wsl-amd64.wsl",
    "aliyun": "mirrors.aliyun.com/ubuntu-releases/noble/ubuntu-24.04.5-wsl-amd64.wsl",
}
MSI_TEXT, IMAGE_TEXT = "WSL 2.7.12.0 " + "." * 987, "Ubuntu " + "." * 993
_FILES = {MSI: MSI_TEXT, MIRRORED_MSI: MSI_TEXT, **dict.fromkeys((IMAGE, *MIRRORED_IMAGES.values()), IMAGE_TEXT)}
_HOSTS = sorted({path.split("/")[0] for path in _FILES})
# The stand-ins cannot have the published checksums, so the tests' copy of the scripts gets theirs in these places.
_PUBLISHED = {
    "a460d4560215f2efe003c136244b78ea3415d773824d7a688ea9ded36dbe9145": MSI_TEXT,
    "bb415d824822c4b878125729af451a5d18fb13d1cf5cbed9a7393ad64ac6039e": IMAGE_TEXT,
}
_BARE = {
    **{"build": 26200, "boots": 0, "feature": "off", "version": None, "default_version": "1", "system_proxy": None},
    **{"uptime": 600, "used": 2**30, "run_status": 0, "distros": {}, "running": [], "calls": []},
    **dict.fromkeys(("admin", "virtualisation", "github"), True),
    **dict.fromkeys(("remote", "mistypes", "never_installs", "loopback_proxy", "mirrored"), False),
    "adapters": Wsl().windows_answer()["Adapters"],
}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def distro(default="root", *users):
    return {"flags": 15, "default": default, "users": dict.fromkeys(users), "guid": "{theirs}"}


class Windows:
    def __init__(self, root):
        self.root, self.file, self.profile = root, root / "machine.json", root / "Users/Zoë 李"
        self.own, self.network, self.enter = self.profile / "Local/gfxlab-rocm", root / "network", []
        self.file.write_text(json.dumps(_BARE))
        (self.profile / "Local/Temp").mkdir(parents=True)
        for name in ("wsl", "dism", "msiexec", "diskpart"):
            write(root / f"Windows/System32/{name}.exe", (STANDINS / "wsl.py").read_text(), 0o755)
        (root / "Windows/System32/curl.exe").symlink_to(shutil.which("curl"))
        folder = supplies.powershell() / "env"
        self.pwsh = [str(folder / "bin/pwsh"), "-NoProfile", "-NonInteractive"]
        start = f'exec {" ".join(self.pwsh)} -File {STANDINS}/windows.ps1 "$@"'
        write(
            root / "bin/powershell.exe", f'#!/bin/sh\nuntil [ "$1" = -File ]; do shift; done\nshift\n{start}\n', 0o755
        )
        self._copy_the_checkout()
        self._publish()
        self.env = {
            **{name: value for name, value in program.environment().items() if "proxy" not in name.lower()},
            **{"LAB_WINDOWS": self.file, "SystemRoot": root / "Windows", "ProgramFiles": root / "Program Files"},
            **{"USERPROFILE": self.profile, "LOCALAPPDATA": self.profile / "Local", "USERNAME": "Zoë 李"},
            **{"DOTNET_ROOT": folder / "lib/dotnet", "POWERSHELL_TELEMETRY_OPTOUT": "1", "LOGNAME": "root"},
            **{"POWERSHELL_UPDATECHECK": "Off", "DOTNET_EnableDiagnostics": "0", "TMPDIR": root / "tmp"},
            "ANSIBLE_COLLECTIONS_PATH": root,
            "ANSIBLE_REMOTE_TMP": root / "a profile with spaces",
            "CURL_CA_BUNDLE": self.network / "ca.pem",  # in place of Windows' store
            "PATH": f"{root}/bin:{os.environ['PATH']}",
        }
        (root / "tmp").mkdir()

    def _copy_the_checkout(self):
        self.checkout = self.root / "ansible_collections/gfxlab/rocm"
        for name in ("roles/rocm_bootstrap", "tools/launcher"):
            shutil.copytree(CHECKOUT / name, self.checkout / name)
        for name in ("run.ps1", "playbooks/bootstrap.yml"):
            write(self.checkout / name, (CHECKOUT / name).read_text())
        for name in ("meta", "plugins"):
            (self.checkout / name).symlink_to(CHECKOUT / name)
        needs = self.checkout / "roles/rocm_bootstrap/files/needs.json"
        for published, text in _PUBLISHED.items():
            needs.write_text(needs.read_text().replace(published, sha256(text)))

    def _publish(self):
        for path, text in {"fault": "", "log": "", **{f"www/{path}": text for path, text in _FILES.items()}}.items():
            write(self.network / path, text)
        _certificates(self.network, _HOSTS)
        self.block()

    def block(self, *hosts):
        """Their names no longer resolve, but the proxy still reaches them."""
        names = " ".join(name for name in _HOSTS if name not in hosts)
        (self.network / "hosts").write_text(f"127.0.0.1 localhost {os.uname().nodename} {names}\n")
        self.set(github="github.com" not in hosts)

    @property
    def requests(self):
        return (self.network / "log").read_text().splitlines()

    def __getitem__(self, name):
        return json.loads(self.file.read_text())[name]

    def set(self, **fields):
        self.file.write_text(json.dumps({**json.loads(self.file.read_text()), "calls": [], **fields}))

    def with_wsl(self, version="2.7.12.0", **fields):
        write(self.root / "Program Files/WSL/wsl.exe", (STANDINS / "wsl.py").read_text(), 0o755)
        self.set(feature="on", version=version, **fields)

    def reboot(self, feature="on"):
        self.set(boots=self["boots"] + 1, feature=feature, running=[])

    def call(self, *argv):
        command = [*self.enter, "env", f"--chdir={self.profile}", *argv]
        done = subprocess.run(command, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
        print(output := (done.stdout + done.stderr).decode(errors="replace"))
        return done.returncode, output

    def run(self, *arguments, script=None):
        return self.call("powershell.exe", "-File", script or self.checkout / "run.ps1", *arguments)

    def play(self, *arguments, **settings):
        given = json.dumps({f"rocm_bootstrap_{name}": value for name, value in settings.items()})
        return self.call("ansible-playbook", "gfxlab.rocm.bootstrap", "-ihere,", "-clocal", "-e", given, *arguments)


@contextlib.contextmanager
def bare_windows(root):
    windows = Windows(root)
    script = 'ip link set lo up && mount --bind "$2/hosts" /etc/hosts && exec "$0" "$1" "$2"'
    command = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", script]
    command += [sys.executable, STANDINS / "downloads.py", windows.network]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            raise RuntimeError("These tests need ip, and root or unprivileged user namespaces.")
        windows.enter = ["nsenter", f"--target={holder.pid}", "--user", "--preserve-credentials", "--net", "--mount"]
        yield windows
