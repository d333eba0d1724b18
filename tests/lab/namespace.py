"""A lab: mount, network and process namespaces of its own. Everything in it ends with it."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.launcher import program
from tools.launcher.workspace import CHECKOUT

from . import enterprise, supplies
from .cache import FOLDER, HERE, write
from .hosts import SERVER
from .seal import seal
from .site import CONDA, GENERAL_INDEX, site

SSH_OPTIONS = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR"

# The namespaces' first process. It reaps orphans, and ends when its input closes, however the owner ended.
_INIT = "import signal, sys; signal.signal(signal.SIGCHLD, signal.SIG_IGN); print(flush=True); sys.stdin.read()"

# crun rejects hybrid cgroups, and podman's default limits can exceed the hard ones.
_CONTAINERS = """\
[containers]
default_ulimits = ["nofile=20000:20000", "nproc=20000:20000"]
log_driver = "k8s-file"
http_proxy = false
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
[network]
network_backend = "netavark"
network_config_dir = "/run/lab/networks"
"""

# The hosts' disks lie in /run. Like WSL's, they claim a terabyte, whatever this machine has.
_FURNISH = """\
mount -t tmpfs -o size=1T lab /run
mount -t tmpfs lab /dev/shm
ip link set lo up
mkdir /run/lab
ssh-keygen -q -t ed25519 -N '' -f /run/lab/key
"""


class Lab:
    def __init__(self, pid, scratch):
        self.scratch, self.site = scratch, site()
        self._enter = ["nsenter", f"--target={pid}", "--mount", "--net", f"--pid=/proc/{pid}/ns/pid_for_children"]
        inherited = {name: value for name, value in program.environment().items() if "proxy" not in name.lower()}
        self.env = {
            **inherited,
            "ANSIBLE_CONFIG": str(HERE / "ansible.cfg"),
            "ANSIBLE_FORKS": "10",  # Ansible spins while a host waits for a fork
            "ANSIBLE_HOME": str(scratch / "ansible"),
            "ANSIBLE_INJECT_FACT_VARS": "false",
            "ANSIBLE_PIPELINING": "true",
            "ANSIBLE_SSH_CONTROL_PATH_DIR": "/run/lab/ssh",
            "ANSIBLE_STDOUT_CALLBACK": "default",
            "CONTAINERS_CONF": str(scratch / "containers.conf"),
            "CONTAINERS_STORAGE_CONF": str(scratch / "storage.conf"),
            "LAB_REPORTS": str(scratch / "reports"),
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PYTHONPATH": str(CHECKOUT),
        }

    def command(self, *argv, cwd=CHECKOUT):
        return [*self._enter, "env", f"--chdir={cwd}", *map(str, argv)]

    def run(self, *argv, cwd=CHECKOUT, env=None, check=True):
        """Run a command in the lab. Its stderr is folded into stdout."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(self.command(*argv, cwd=cwd), env={**self.env, **(env or {})}, text=True, **streams)
        if check and done.returncode:
            raise RuntimeError(f"{shlex.join(map(str, argv))} failed in the lab:\n{done.stdout[-12000:]}")
        return done

    def start(self, name, address="10.89.7.10", **machine):
        """Start a host, and return an inventory for it."""
        self.run(sys.executable, "-m", "tests.lab.hosts", "start", name, address, json.dumps(machine))
        variables = {
            "ansible_host": address,
            "ansible_user": "student",
            "ansible_ssh_private_key_file": "/run/lab/key",
            "ansible_ssh_common_args": SSH_OPTIONS,
            **json.loads((self.site / "settings.json").read_text()),
        }
        return write(self.scratch / f"{name}.json", json.dumps({"all": {"hosts": {name: variables}}}))

    def let_the_controller_download(self):
        """Lay the server's names over /etc/hosts in the lab. Returns the settings that collect needs."""
        names = " ".join(os.listdir(self.site / "www"))
        hosts = write(self.scratch / "hosts", f"127.0.0.1 localhost {os.uname().nodename}\n{SERVER} {names}\n")
        self.run("mount", "--bind", hosts, "/etc/hosts")
        mirrors = {"mirror_conda": f"https://{CONDA}/conda-forge", "mirror_pip": f"https://{GENERAL_INDEX}/simple"}
        return {"ca_file": str(self.site / "ca.pem"), **mirrors}

    def ssh(self, script, address="10.89.7.10", terminal=False):
        """The command that runs a script as the student, for ``run`` or ``command``."""
        return [
            "ssh",
            *SSH_OPTIONS.split(),
            "-i/run/lab/key",
            "-tt" if terminal else "-T",
            f"student@{address}",
            script,
        ]


@contextlib.contextmanager
def open_lab(pythons=("3.12",), dnf=False):
    """``pythons`` are the versions for which the torch stand-in can compute. ``dnf`` is for hosts that have it."""
    seal()
    supplies.system_packages()
    parts = {"debian": supplies.debian(), "site": site(), "micromamba": supplies.micromamba()}
    parts |= {"rocm": supplies.rocm_runtime(), "products": supplies.products()}
    parts |= {f"torch-{python}": supplies.cpu_torch(python) / "env" for python in pythons}
    parts |= {"dnf": enterprise.debian_with_dnf()} if dnf else {}
    unshare = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        tempfile.TemporaryDirectory(prefix="run-", dir=FOLDER) as folder,
        subprocess.Popen([*unshare, sys.executable, "-c", _INIT], start_new_session=True, **pipes) as holder,
    ):
        if not holder.stdout.readline():
            raise RuntimeError("The lab cannot make namespaces. It needs root, outside an unprivileged container.")
        lab = Lab(holder.pid, Path(folder))
        write(lab.scratch / "containers.conf", _CONTAINERS)
        storage = f'[storage]\ndriver = "overlay"\nrunroot = "/run/lab/storage"\ngraphroot = "{folder}/storage"\n'
        write(lab.scratch / "storage.conf", storage)
        links = "".join(f"ln -s {shlex.quote(str(path))} /run/lab/{name}\n" for name, path in parts.items())
        lab.run("sh", "-ec", _FURNISH + links)
        try:
            yield lab
        finally:
            lab.run(sys.executable, "-m", "tests.lab.hosts", "stop")  # so that podman removes its cgroups
