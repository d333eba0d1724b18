"""Hosts with real dnf and rpm, on stand-in repositories that are really signed; and the driver's life on both kinds."""

import json

import pytest

from tests.lab.cache import write
from tests.lab.machines import Workstation
from tests.lab.namespace import open_lab
from tests.lab.rpms import KERNEL, NEXT_KERNEL
from tools.launcher.workspace import CHECKOUT

ROCKY = {"native": True, "system": "Rocky Linux 9.6", "kernel": KERNEL}
WITH_PYTHON = "dnf -qy install python3.12"
STATE = "rpm -qa | sort; find /etc/yum.repos.d /etc/pki/rpm-gpg /etc/dnf -type f | sort | xargs cksum"
DRIVER = "rpm -q --qf '%{VERSION} ' amdgpu-dkms amdgpu-dkms-firmware"
REBOOTS = "ls -d /run/boot.* 2> /dev/null | wc -l"


@pytest.fixture
def lab():
    with open_lab(dnf=True) as opened:
        yield opened


def shell(lab, script):
    return lab.run(*lab.ssh(script)).stdout.strip()


def roles(lab, *names):
    tasks = [{"hosts": "all", "gather_facts": False, "roles": [f"gfxlab.rocm.rocm_{name}" for name in names]}]
    return write(lab.scratch / f"{'-'.join(names)}.yml", json.dumps(tasks))


@pytest.mark.long
def test_rocky_from_its_old_python_to_uninstall(lab, play):
    host = lab.start("rocky", **ROCKY, driver=None)
    refusal = play(host, "plan", status=2)
    assert ("is Python 3.9" in refusal, "sudo dnf install python3.12" in refusal, "dataclass" in refusal) == (1, 1, 0)
    lab.run("podman", "cp", CHECKOUT, "rocky:/srv/clone")
    assert "sudo dnf install python3.12" in shell(lab, "! /srv/clone/run help")
    shell(lab, f"sudo {WITH_PYTHON}")
    assert "uninstall" in shell(lab, "/srv/clone/run help")
    before, system = shell(lab, STATE), roles(lab, "driver", "runtime")

    old = json.dumps({"ansible_interpreter_python_fallback": ["python3"]})  # as Ansible 2.16 chooses on RHEL 9
    play(host, system, "-e", old, driver_dkms=True, driver_reboot=True, runtime_dev_tools=True)
    assert shell(lab, f"{DRIVER}; {REBOOTS}; ls /dev/kfd").split() == ["7.1.9.31600000", "31.60.0.0", "1", "/dev/kfd"]
    shell(lab, "rpm -q libatomic libquadmath amdrocm10.2-gfx1100 amdrocm-core-devel10.2-gfx1100 from-crb gcc-c++")
    assert shell(lab, "rpm -q kernel-core") == f"kernel-core-{KERNEL}"

    assert "Kept" not in play(host, "uninstall")
    assert shell(lab, STATE) == before


@pytest.mark.long
def test_setup_on_rocky_computes_and_converges(lab, play):
    host = lab.start("rocky", **ROCKY, prepare=WITH_PYTHON)
    before, settings = shell(lab, STATE), {"native_route": "core_sdk", "build_tools": True}
    settings["variables"] = {"TORCH_DISABLE_NATIVE_JIT": "1"}  # the stand-in of gcc is empty
    play(host, "setup", "--check", "--diff", **settings)
    assert shell(lab, STATE) == before
    assert "passed: " in play(host, "setup", validate_enabled=True, **settings)
    assert "1 ok" in play(host, "report", report_strict=True, **settings)

    shell(lab, "sudo rpm -e libquadmath")  # not libatomic, which Debian's dnf needs
    assert "install libquadmath" in play(host, "repair", **settings)
    shell(lab, "rpm -q libquadmath && sudo dnf -qy install htop")
    assert "epel-release, which other packages need" in play(host, "uninstall")


@pytest.mark.long
def test_a_venv_on_rocky_is_made_from_the_newer_python(lab, play):
    host = lab.start("rocky", **ROCKY, prepare=WITH_PYTHON)
    settings = {"env_type": "venv", "variables": {"TORCH_DISABLE_NATIVE_JIT": "1"}}  # the stand-in of gcc is empty
    assert "passed: " in play(host, "setup", validate_enabled=True, **settings)
    assert "version = 3.12" in shell(lab, "cat .venvs/rocm-pytorch/pyvenv.cfg")


@pytest.mark.long
def test_the_driver_on_rocky_through_upgrade_pin_and_new_kernels(lab, play):
    host, driver = lab.start("rocky", **ROCKY, prepare=WITH_PYTHON), roles(lab, "driver")
    settings = {"driver_dkms": True, "driver_reboot": True}
    play(host, driver, version="10.0", **settings)
    assert "upgrade the kernel driver from 31.50 to 31.60" in play(host, "plan", **settings)
    play(host, driver, driver_dkms=True)
    assert shell(lab, f"{DRIVER}; {REBOOTS}").split() == ["7.1.9.31600000", "31.60.0.0", "1"]
    play(host, driver, driver_version="31.40.1", **settings)
    assert shell(lab, f"{DRIVER}; {REBOOTS}").split() == ["7.1.9.31400100", "31.40.1.0.0", "2"]

    settings["driver_version"] = "31.40.1"
    shell(lab, f"sudo dnf -qy install kernel-core-{NEXT_KERNEL}")
    assert "[dkms_module_missing]" in play(host, "doctor")
    play(host, driver, **settings)
    assert shell(lab, f"ls /lib/modules/{NEXT_KERNEL}/extra; {REBOOTS}").split() == ["amdgpu.ko.xz", "2"]

    # rpm takes a driver whose build fails. The host must not reboot into it.
    shell(lab, f"cd /lib/modules/{NEXT_KERNEL} && sudo rm -r extra && echo fails | sudo tee build/Makefile")
    failure = play(host, driver, status=2, **{**settings, "driver_version": "31.50"})
    assert f"does not build for kernel {NEXT_KERNEL}" in " ".join(failure.split())
    assert shell(lab, REBOOTS) == "2"


@pytest.mark.long
def test_the_driver_on_ubuntu_is_upgraded_and_pinned(lab, play):
    host, driver = lab.start("ubuntu", native=True, prepare="apt-get update -qq"), roles(lab, "driver")
    versions = "dpkg-query -Wf '${Version} ' amdgpu-dkms amdgpu-dkms-firmware"
    play(host, driver, version="10.0", driver_dkms=True)
    play(host, driver, driver_dkms=True, driver_reboot=True)
    assert shell(lab, f"{versions}; {REBOOTS}").split() == ["1:7.1.9.31600000-1", "31.60.0.0-1", "1"]
    play(host, driver, driver_dkms=True, driver_version="31.50")
    assert shell(lab, f"{versions}; {REBOOTS}").split() == ["1:7.1.9.31500000-1", "31.50.0.0-1", "1"]

    # The newer one no longer builds.
    fails = 'dpkg-query -W amdgpu-dkms | grep -q 31600000 && [ "$1" = autoinstall ] && exit 10'
    shell(lab, f"sudo sed -i '2i {fails}' /usr/bin/dkms")
    failure = play(host, driver, driver_dkms=True, driver_reboot=True, status=2)
    assert "has its earlier driver again" in " ".join(failure.split())
    assert shell(lab, f"{versions}; {REBOOTS}; dpkg --audit").split() == ["1:7.1.9.31500000-1", "31.50.0.0-1", "1"]
    shell(lab, f"ls /lib/modules/{Workstation.kernel}/updates/dkms/amdgpu.ko.xz && sudo sed -i 2d /usr/bin/dkms")
    play(host, "uninstall")
    assert shell(lab, f"ls /lib/modules/{Workstation.kernel}") == "kernel"


@pytest.mark.long
def test_fedoras_own_rocm_and_what_the_user_needs_of_it(lab, play):
    host, runtime = lab.start("fedora", native=True, system="Fedora 44"), roles(lab, "runtime")
    play(host, runtime, runtime_dev_tools=True)
    assert "changed=0" in play(host, runtime, runtime_dev_tools=True, env={"ANSIBLE_STDOUT_CALLBACK": "default"})
    shell(lab, "rpm -q hipcc rocm-hip rocm-core && sudo dnf -qy install python3.12-devel")

    # As if the user had installed this one, before or after.
    forget = """sudo sed -i '/"rocblas",/d' /var/lib/gfxlab-rocm/record.json"""
    shell(lab, forget)
    assert "rocm-core, which other packages need" in play(host, "uninstall")
    names = shell(lab, "rpm -qa --qf '%{NAME} ' | xargs -n1 | sort").split()
    assert names == ["fedora-release", "gpg-pubkey", "python3.12-devel", "rocblas", "rocm-core"]


@pytest.mark.long
def test_a_package_that_amds_key_has_not_signed_is_refused(lab, play):
    host = lab.start("rocky", **ROCKY, prepare=WITH_PYTHON)
    keys = json.loads((lab.site / "settings.json").read_text())["rocm_catalog_extra"]["keys"]
    other = {"keys": keys, "repositories": {"stable": {"key": "radeon"}}}
    assert "GPG check FAILED" in play(
        host, roles(lab, "runtime"), status=2, native_route="core_sdk", catalog_extra=other
    )
    assert shell(lab, "rpm -qa 'amdrocm*'") == ""
