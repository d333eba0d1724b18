"""./run faults. After each fault the error names the cause, the user's files are whole, an environment that worked
still works, and the next run converges. The tests that are not long are the seeded part that CI runs."""

import json
import os
import random
import re
import signal
import subprocess
import time

import pytest

from tests.lab.cache import write
from tests.lab.machines import POWERSHELL, PROFILE

long = pytest.mark.long
ENV, WSLCONFIG = "/home/student/.conda/envs/rocm-pytorch", f"/mnt/c/{PROFILE}/.wslconfig"
OWN_TEXT = "# mine\r\n[wsl2]\r\nswap=8GB\r\n"
OLD, NEW = "2.14.0+rocm10.1.0", "2.15.0+rocm10.2.0"
AT_MOST = ("timeout", "--foreground", "600")  # a run that hangs fails its test
# A task of a first run, and about how many seconds it takes.
FIRST_RUN = {
    "Claim the machine": 0.5,
    "Record what is about to change": 0.5,
    "Install AMD's signing key": 0.7,
    "Write AMD's source": 1,
    "rocm_runtime : Install the system packages": 4,
    "Edit WSL's configuration": 0.5,
    "Create the conda environment": 5,
    "Point the environment's path at the new folder": 0.5,
    "Install the ROCm wheels": 4,
    "Set the environment's variables": 0.5,
    "Add the pin guard": 0.6,
}
UPGRADE = {
    **{name: FIRST_RUN[name] for name in FIRST_RUN if "system" in name or "conda" in name or "wheels" in name},
    "Switch to the new version": 0.5,
}


def points(tasks, count):
    """Every task in turn, and the long ones more often. Half of the kills take the host's processes too."""
    chance = random.Random(8)
    names = [*tasks, *chance.choices(list(tasks), list(tasks.values()), k=count - len(tasks))]
    return [(name, round(chance.uniform(0, tasks[name]), 2), number % 2 == 0) for number, name in enumerate(names)]


class Host:
    def __init__(self, lab, **machine):
        self.lab, self.inventory = lab, lab.start("student", wslconfig=OWN_TEXT, **machine)
        self.root("echo 'alias mine=ls' >> /home/student/.bashrc")
        self.own = self._own_files()

    def root(self, script, check=True):
        return self.lab.run("podman", "exec", "student", "bash", "-ec", script, check=check).stdout

    def _own_files(self):
        return self.root("cd /home/student; sha256sum .bashrc .profile /etc/apt/sources.list /etc/pip.conf")

    def _command(self, settings):
        given = {
            f"rocm_{name}": value
            for name, value in {"validate_enabled": False, "wsl_memory": "9GB", **settings}.items()
        }
        return *AT_MOST, "ansible-playbook", "gfxlab.rocm.setup", "-i", self.inventory, "-e", json.dumps(given)

    def setup(self, **settings):
        done = self.lab.run(
            *self._command(settings), env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False
        )
        print(done.stdout)
        return done

    def interrupt(self, task, delay, action, **settings):
        """Calls ``action`` with the run, some seconds into a task. Returns what the run prints from then on."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command, env = self.lab.command(*self._command(settings)), {**self.lab.env, "PYTHONUNBUFFERED": "1"}
        with subprocess.Popen(command, env=env, text=True, start_new_session=True, **streams) as run:
            assert any(line.startswith("TASK") and task in line for line in run.stdout), f"{task} never came"
            time.sleep(delay)
            assert run.poll() is None
            action(run)
            return run.stdout.read()

    def kill(self, task, delay, on_host_too, **settings):
        def action(run):
            os.killpg(run.pid, signal.SIGKILL)
            if on_host_too:  # all of the container's processes but sshd, as wsl --shutdown would
                self.root("kill -KILL -1", check=False)

        self.interrupt(task, delay, action, **settings)

    def let_the_task_end(self):
        """Ansible's worker has a session of its own, so it outlives the kill and may still start its module."""
        self.lab.run("timeout", "120", "sh", "-c", "while pgrep -f 'bin/[a]nsible-playbook'; do sleep 0.2; done")

    def torch(self):
        """It also shows that Python is whole, and that no wheel lacks a dependency."""
        code = "import ssl, sqlite3, torch; print(torch.__version__, torch.ones(8).to('cuda').sum().item())"
        seen = self.lab.run(*self.lab.ssh(f'{ENV}/bin/python -c "{code}" && {ENV}/bin/python -m pip check')).stdout
        assert seen.split()[1] == "8.0"
        return seen.split()[0]

    def is_unharmed(self):
        config = self.root(f"cat '{WSLCONFIG}'").replace("memory=9GB\n", "")
        return (self._own_files(), config) == (self.own, OWN_TEXT.replace("\r", ""))

    def converges(self, torch=OLD, **settings):
        assert self.is_unharmed()
        assert self.setup(**settings).returncode == 0
        assert (self.torch(), self.is_unharmed()) == (torch, True)
        assert (
            self.root("dpkg --audit; find /home /var/lib/gfxlab-rocm -name '*incomplete' -o -name '*under-way'") == ""
        )

    def fails_with(self, cause, **settings):
        done = self.setup(**settings)
        assert (done.returncode, cause in done.stdout) == (2, True)
        assert "Traceback" not in done.stdout.split("exited with")[0]
        assert "error_unknown" not in done.stdout

    def serve(self, fault):
        self.lab.run("sh", "-c", 'echo "$0" > /run/lab/log/fault', fault)

    def forget_upgrade(self):
        self.root(
            f"ln -sfn rocm-pytorch.versions/1 {ENV}; rm -rf {ENV}.versions/{{2,previous}}; dpkg -P amdrocm10.2-gfx1100"
        )


@pytest.mark.parametrize(
    "point", [pytest.param(each, marks=[long] * (n != 6), id=str(each)) for n, each in enumerate(points(FIRST_RUN, 22))]
)
def test_a_first_run_is_killed(lab, point):
    host = Host(lab)
    host.kill(*point)
    host.converges()


@long
@pytest.mark.parametrize("some", [points(UPGRADE, 10)[:5], points(UPGRADE, 10)[5:]], ids=["1 to 5", "6 to 10"])
def test_an_upgrade_is_killed(lab, some):
    host = Host(lab)
    host.converges()
    for point in some:
        print(point)
        host.kill(*point, version="10.2")
        if point[0].startswith("Switch"):  # a program that starts meanwhile would load parts of both versions
            host.let_the_task_end()
        assert host.torch() in (OLD, NEW)
        host.converges(NEW, version="10.2")
        host.forget_upgrade()


@long
def test_dpkg_dies_between_unpacking_and_configuring(lab):
    host = Host(lab)
    host.root("""echo 'post-invoke=test $DPKG_HOOK_ACTION != unpack || kill -KILL -1' > /etc/dpkg/dpkg.cfg.d/lab""")
    host.interrupt("rocm_runtime : Install the system", 0, lambda run: _when_unpacked(host, run))
    host.root("rm /etc/dpkg/dpkg.cfg.d/lab")
    host.converges()


def _when_unpacked(host, run):
    host.root(
        "timeout 60 sh -c 'until grep -q unpacked /var/lib/dpkg/status; do sleep 0.2; done'; sleep 1", check=False
    )
    os.killpg(run.pid, signal.SIGKILL)
    assert "unpacked" in host.root("cat /var/lib/dpkg/status")


# For each kind of download, the faults of its server and the causes that they must be given.
REFUSED = dict.fromkeys(("404", "429", "503"), "download_refused")
DAMAGED = dict.fromkeys(("cut", "corrupt"), "download_damaged")
DOWNLOADS = {
    "key": ("packages.gpg", {"repo.radeon.com/rocm/rocm.gpg.key": "signing_key_refused", "503": "download_refused"}),
    "deb": ("amdrocm10.1-gfx1100_", REFUSED | DAMAGED),
    "installer": ("Miniforge3", {"404": "download_refused", **DAMAGED}),
    "conda": ("python-3.12", {"503": "download_refused", "corrupt": "download_damaged"}),
}


@long
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_a_server_fails_a_first_run(lab, kind):
    host, (part, faults) = Host(lab, micromamba=kind != "installer"), DOWNLOADS[kind]
    for fault, cause in faults.items():
        host.serve(f"{fault} {part}")
        host.fails_with(f"[{cause}]")
    host.serve("")
    host.converges()


@long
@pytest.mark.parametrize("faults", [REFUSED, {**DAMAGED, "stall": "download_stalled"}], ids=" ".join)
def test_the_wheels_server_fails_an_upgrade(lab, faults):
    host = Host(lab)
    host.converges()
    for fault, cause in faults.items():
        host.serve(f"{fault} /torch-2.15.0")
        host.fails_with(f"[{cause}]", version="10.2", download_timeout=15 if fault == "stall" else 600)
        assert host.torch() == OLD
    host.serve("")
    host.converges(NEW, version="10.2")


@long
def test_the_disk_fills(lab):
    home = "cp -a /home/student /tmp/home; mount -t tmpfs -o size=2G lab /home/student; cp -a /tmp/home/. /home/student"
    host = Host(lab, prepare=home)

    def leave(megabytes):
        host.root(f"mount -o remount,size=$(($(du -sm /home/student | cut -f1) + {megabytes}))M /home/student")

    leave(90)
    host.fails_with("[disk_too_small]")
    host.fails_with("[disk_full]", check_disk=False)
    leave(2000)
    host.converges(check_disk=False)
    leave(1)
    host.fails_with("[disk_full]", check_disk=False, version="10.2")
    assert host.torch() == OLD
    leave(2000)
    host.converges(NEW, check_disk=False, version="10.2")


@long
def test_somebody_else_holds_dpkg_or_has_left_it_half_done(lab):
    host = Host(lab)
    hold = (
        "import fcntl, time; fcntl.lockf(f := open('/var/lib/dpkg/lock-frontend', 'w'), fcntl.LOCK_EX); time.sleep(600)"
    )
    pid = host.root(f'python3 -c "{hold}" > /dev/null 2>&1 & echo $!')
    host.fails_with("[apt_locked]", download_timeout=8)
    host.root(f"kill {pid}")
    host.root("cd /tmp; apt-get download -qq libatomic1; dpkg --unpack libatomic1*.deb")
    host.fails_with("[dpkg_interrupted]")
    host.root("dpkg --configure -a")  # as the finding says
    host.converges()


@long
def test_interop_hangs(lab):
    host = Host(lab)
    working = host.root(f"cat /mnt/c/{POWERSHELL}")
    host.root(f"printf '#!/bin/sh\\nexec sleep 600\\n' > /mnt/c/{POWERSHELL}")
    host.fails_with("powershell.exe did not finish in time")
    assert host.setup(wsl_memory=None).returncode == 0  # libdxcore still finds the card
    lab.run("podman", "cp", write(lab.scratch / "powershell.exe", working, 0o755), f"student:/mnt/c/{POWERSHELL}")
    host.converges()


DROP = "mv /home/student/.ssh /home/student/away; pkill -KILL -f '^sshd(-session)?: student' || :"
RETURN = "mv /home/student/away /home/student/.ssh"


def once_at_work(host, module, script):
    wait = f"timeout 60 sh -c 'until pgrep -f AnsiballZ_[{module[0]}]{module[1:]}; do sleep 0.1; done'; sleep 1"
    return lambda run: (host.root(wait), host.root(script))


@long
def test_ssh_drops_for_good(lab):
    host = Host(lab)
    output = host.interrupt("rocm_runtime : Install the system", 0, once_at_work(host, "system_packages", DROP))
    assert re.search("UNREACHABLE.*has not answered for 2 minutes.*Permission denied", output, re.DOTALL)
    host.root(RETURN)
    host.converges()


@long
def test_ssh_drops_for_a_while(lab):
    host = Host(lab)
    output = host.interrupt("Install the ROCm wheels", 0, once_at_work(host, "torch", f"{DROP}; sleep 10; {RETURN}"))
    assert ("unreachable=0    failed=0" in output, host.torch()) == (True, OLD)


@long
def test_the_host_restarts_under_a_run_that_goes_on(lab):
    host = Host(lab)
    output = host.interrupt("Create the conda environment", 0, once_at_work(host, "conda_env", "kill -KILL -1"))
    assert "[step_killed]" in output
    host.converges()
