"""Fused attention, tune and an APU's memory on lab hosts. The GPU, its pace and the initramfs are stand-ins."""

import json
import re

import pytest
import yaml

from tests.integration.test_command import Terminal
from tests.integration.test_roles import shell
from tests.lab import student
from tests.lab.namespace import open_lab
from tests.lab.supplies import HOST_PYTHON
from tools.launcher.workspace import CHECKOUT

FUSED, BLAS, MIOPEN = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL", "TORCH_BLAS_PREFER_HIPBLASLT", "MIOPEN_FIND_MODE"
BIN, CARD = ".conda/envs/rocm-pytorch/bin", ["AMD Radeon RX 7800 XT"]
WRONG_ATTENTION = {f"{FUSED}=1": {"wrong": "scaled_dot_product_attention"}}
# MIOpen's quick search helps. The other library is faster too, but wrong.
PACE = {f"{BLAS}=1": {"wrong": "linear", "thin": 750e9}, f"{MIOPEN}=FAST": {"first_convolution": 0.1}}
BENCH = f'n=8; [ "${BLAS}" = 1 ] && n=4; [ -n "${MIOPEN}" ] && n=6; echo gfxlab-seconds: $n'


@pytest.fixture
def lab():
    with open_lab(["3.12", HOST_PYTHON]) as opened:
        yield opened


def in_force(lab):
    code = f"import os; print(*map(os.environ.get, {[FUSED, BLAS, MIOPEN]}))"
    return shell(lab, f'{BIN}/python -c "{code}"').split()


def test_wrong_attention_is_turned_off_and_tune_keeps_only_what_is_right(lab, play):
    host = lab.start("student", cards=CARD)
    settings = {"variables": {"LAB_GPU": json.dumps(WRONG_ATTENTION | PACE)}}
    output = play(host, "setup", validate_enabled=True, report_dir="reports", **settings)
    assert json.loads((lab.scratch / "reports/student.json").read_text())["plan"]["environment"][FUSED] == "0"
    assert ("[attention_turned_off]" in output, "passed: 166 of 166" in output) == (True, True)
    assert in_force(lab) == ["0", "None", "None"]

    output = play(host, "tune", tune_command=["sh", "-c", BENCH], **settings)
    assert f"Dropped      {BLAS}=1: it is faster, but validation fails" in output
    assert re.search(rf"Kept +{MIOPEN}=FAST.*\n +your program: 8 s before, 6 s after", output)
    assert in_force(lab) == ["0", "None", "FAST"]
    assert "nothing to install" in play(host, "plan", **settings)
    assert f"remove {MIOPEN}=FAST" in play(host, "rollback", **settings)
    assert in_force(lab) == ["0", "None", "None"]
    assert "[tuning_dropped]" in play(host, "plan", version="10.2", **settings)


@pytest.mark.long
def test_a_student_measures_tunes_and_stresses_a_card(lab):
    lab.start("student", native=True, cards=CARD, prepare="usermod -aG render student")
    student.install_command(lab, "student")
    typed, small = Terminal(lab), {"": {"free": 2**30, "total": 2**30}}
    variables = json.dumps({"rocm_variables": {"LAB_GPU": json.dumps(PACE)}})
    assert "Run gfxlab setup first" in typed("gfxlab tune", status=2)
    assert "[attention_" not in typed(f"gfxlab setup -e @lab.json -e '{variables}'")
    assert re.search(r"Attention +1 ms +fused kernel", typed("gfxlab check --speed"))
    assert "Would try" in typed("gfxlab tune --check")
    assert "exited with status 1" in typed("gfxlab tune -- python -c 'exit(1)'", status=2)
    assert "Raise rocm_tune_timeout" in typed("gfxlab tune -e rocm_tune_timeout=1", status=2)
    session = typed.open("gfxlab tune -- sleep 9876")
    shell(lab, "until pgrep -x sleep -a | grep -q 9876; do sleep 1; done")
    session.sendintr()
    session.expect("Interrupted")
    shell(lab, "timeout 120 sh -c 'while pgrep -x sleep -a | grep -q 9876; do sleep 1; done'")
    assert "first convolution: 800 ms before, 100 ms after" in typed("gfxlab tune")
    assert in_force(lab) == ["1", "None", "FAST"]
    assert f"add {MIOPEN}=FAST" in typed("gfxlab history")
    assert "nothing to install" in typed("gfxlab plan")

    slow = json.dumps({"": {"float16": 46e12}})
    assert "34% slower" in typed(f"gfxlab run env LAB_GPU='{slow}' rocm-check --speed")
    assert "PASSED" in typed(f"gfxlab run env LAB_GPU='{json.dumps(small)}' rocm-check --stress 0.1")
    typed("gfxlab update rocm --rocm 10.1")
    assert in_force(lab) == ["1", "None", "None"]
    assert "since the PyTorch update" in typed(f"gfxlab run env LAB_GPU='{slow}' rocm-check --speed")
    assert "Kept" not in typed("gfxlab uninstall --yes")


@pytest.mark.long
def test_a_container_does_without_wrong_attention_too(lab, play):
    podman = yaml.safe_load((CHECKOUT / "molecule/inventory/container.yml").read_text())["container"]["vars"]
    host = lab.start("student", cards=CARD, runs_containers=True, prepare=podman["lab_podman"])
    settings = {"user": "root", "env_type": "container", "env_path": "/srv/box"}
    settings["variables"] = {"LAB_GPU": json.dumps(WRONG_ATTENTION)}
    assert "[attention_turned_off]" in play(host, "setup", validate_enabled=True, **settings)
    assert shell(lab, f"cd /srv/box && sudo ./run printenv {FUSED}").split()[-1] == "0"
    assert "changed: " not in play(host, "setup", **settings)
    play(host, "uninstall", **settings)
    assert shell(lab, "ls /srv/box/run /srv/box/tuned.json 2> /dev/null || true") == ""


@pytest.mark.long
def test_an_apu_gets_its_memory_and_gives_it_back(lab, play):
    prepare = """
    echo gpu/drm/ttm/ttm.ko.zst > /boot/initrd.img-6.17.0-20-generic; touch /boot/full
    echo ext4.ko > /boot/initrd.img-6.8; mkdir -p /lib/modules/6.8/kernel
    for link in /usr/sbin/update-initramfs /usr/bin/lsinitramfs; do ln -s /opt/lab/standins/initramfs.sh $link; done
    """
    host = lab.start("student", native=True, cards=["AMD Radeon(TM) 8060S Graphics"], prepare=prepare)

    def limits():
        return shell(lab, "grep -hs ^options /etc/modprobe.d/* /boot/initrd* || true").splitlines()

    assert "+options ttm pages_limit=262144" in play(host, "setup", "--check", "--diff", driver_apu_memory="1GB")
    assert limits() == []
    assert "No space left" in play(host, "setup", status=2, driver_apu_memory="1GB")
    shell(lab, "sudo rm /boot/full")
    output = play(host, "setup", driver_apu_memory="1GB")
    assert ("finish rebuilding the initramfs" in output, "reboot for the APU's memory" in output) == (True, True)
    assert limits() == ["options ttm pages_limit=262144"] * 2
    assert "changed: " not in play(host, "setup", driver_apu_memory="1GB")
    assert "1 drifted" in play(host, "report", report_validate=True, validate_enabled=True, report_dir="reports")
    assert 'kind="fp16"} 70000000000000.0' in (lab.scratch / "reports/fleet.prom").read_text()
    play(host, "setup")
    assert limits() == []
    play(host, "setup", driver_apu_memory="2GB")
    play(host, "uninstall")
    assert (limits(), shell(lab, "ls -d /etc/modprobe.d/* /var/lib/gfxlab-rocm 2> /dev/null || true")) == ([], "")
