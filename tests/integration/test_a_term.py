"""A class on a lab host, and a play that becomes one of its users."""

import json
import re
import shlex

import pytest

from plugins.module_utils._formats import saved_file
from tests.integration.test_roles import shell
from tests.lab.cache import write

PREPARE = "groupadd cs101; useradd -m -G cs101 ann; useradd -m -G cs101 bo; useradd -m guest"
MODELS = "/srv/rocm-models/cs101"
SAVED = "/home/bo/.config/gfxlab-rocm"
AS_ANN = """
- hosts: all
  gather_facts: false
  become: true
  become_user: ann
  roles: [gfxlab.rocm.rocm_runtime, gfxlab.rocm.rocm_conda, gfxlab.rocm.rocm_pytorch]
"""


@pytest.mark.long
def test_a_group_gets_the_gpu_the_environment_and_a_folder(lab, play):
    host = lab.start("student", native=True, prepare=PREPARE)
    settings = {"class_group": "cs101", "access_users": ["gone"], "tools_shell_files": ["/etc/profile.d/course.sh"]}
    output = play(
        host, "setup", env={"ANSIBLE_SHOW_CUSTOM_STATS": "1", "ANSIBLE_STDOUT_CALLBACK": "default"}, **settings
    )
    published = json.loads(output.partition("RUN: ")[2].splitlines()[0])
    assert (published["rocm_outcomes"], "[user_unknown]" in output) == ({"student": "changed"}, True)

    code = "import os, torch; print(torch.cuda.is_available(), os.environ['HF_HUB_CACHE'])"
    assert shell(lab, f'sudo -u ann /opt/rocm-pytorch/bin/python -c "{code}"').split() == ["True", MODELS]
    shell(lab, f"sudo -u ann sh -c 'umask 022; mkdir {MODELS}/a; echo 1 > {MODELS}/a/b'")
    shell(lab, f"sudo -u bo sh -c 'echo 2 >> {MODELS}/a/b; touch {MODELS}/a/c'")
    shell(lab, f"! sudo -u guest touch {MODELS}/d")
    entered = [shell(lab, f"sudo -u {name} bash -lic 'echo $PATH' 2> /dev/null") for name in ("ann", "root")]
    assert ["/opt/rocm-pytorch" in each for each in entered] == [True, False]
    assert "nothing to install" in play(host, "plan", **settings)


@pytest.mark.long
def test_a_play_that_becomes_a_user_builds_that_users_environment(lab):
    host = lab.start("student", prepare=PREPARE)
    own = {"ANSIBLE_SHELL_ALLOW_WORLD_READABLE_TEMP": "1"}  # the host has no setfacl
    lab.run("ansible-playbook", write(lab.scratch / "site.yml", AS_ANN), "-i", host, env=own)
    assert shell(lab, "sudo sh -c 'stat -c %U /home/ann/.conda/envs/*/lib/*/site-packages/torch'").split()[0] == "ann"


@pytest.mark.long
def test_the_audit_lists_every_environment_and_one_uninstall_ends_the_term(lab, play):
    host = lab.start("student", native=True, prepare=f"{PREPARE}; chmod 700 /home/ann /home/bo; mkdir -m 1777 /scratch")
    state = (
        "dpkg -l; cat /etc/group; ls /etc/udev/rules.d /opt -A; find /home /root -name \\*rocm\\* ! -path /home/ann/\\*"
    )
    before, course = (
        shell(lab, f"sudo sh -c '{state}' 2>&1 || true"),
        {"class_group": "cs101", "env_path": "/opt/spring"},
    )
    play(host, "setup", env_shared=True, env_path="/opt/autumn")
    play(host, "setup", **course)
    play(host, "setup", user="bo")
    saved = saved_file.text_of("/home/bo/.conda/envs/rocm-pytorch", "rocm_apps: []\n", is_windows=False)
    save = f"mkdir -p {SAVED}; printf %s {shlex.quote(saved)} > {SAVED}/rocm-pytorch.yml"
    shell(lab, f"sudo -u bo sh -c {shlex.quote(save)}")
    for env, folder in (("spring", "/home/ann/work/thesis"), ("autumn", "/scratch/old")):
        shell(lab, f"sudo -iu ann /opt/{env}/bin/rocm-venv {folder}")

    blind = " ".join(play(host, "report", **course).split())
    assert ("/opt/autumn of root" in blind, "homes of ann" in blind, "thesis" in blind) == (True, True, False)
    seen = " ".join(play(host, "report", "--become", python_version="3.13", report_dir="reports", **course).split())
    assert re.findall(r"(/\S+) of (\w+), [0-9.]+ MB", seen) == [
        ("/home/bo/.conda/envs/rocm-pytorch", "bo"),
        ("/opt/autumn", "root"),
        ("/opt/spring", "root"),
    ]
    findings = json.loads((lab.scratch / "reports/student.json").read_text())["findings"]
    assert [each["evidence"] for each in findings if each["id"] == "venvs_would_break"] == [
        "/home/ann/work/thesis of ann"
    ]

    undone, stays = " ".join(play(host, "uninstall", **course).split()).split(" Stays ")
    named = (
        "/opt/autumn of root",
        "rocm-pytorch of bo",
        "libatomic1",
        MODELS,
        "Broken /home/ann/work",
    )
    assert (
        "70-amdgpu.rules" in undone and "70-amdgpu" not in stays,
        [text for text in named if text not in stays],
    ) == (True, [])

    assert "means all. Nothing was removed" in play(host, "uninstall", uninstall_all_users=True, status=2, **course)
    preview = play(host, "uninstall", "--check", uninstall_all_users=True)
    assert ("Would break  /scratch/old of ann" in preview, "Stays" in preview) == (True, False)
    assert f"{SAVED}/rocm-pytorch.yml" in preview
    shell(
        lab,
        "sudo -u bo setsid -f ~bo/.conda/envs/rocm-pytorch/bin/python -c 'import time; time.sleep(999)' &> /dev/null",
    )
    refused = play(host, "uninstall", uninstall_all_users=True, when_busy="proceed", status=2)
    assert ("Nothing was removed for bo" in refused, "for bo too" in refused) == (True, True)
    shell(lab, "sudo pkill -u bo; sudo pidwait -u bo || true")
    assert "Stays" not in play(host, "uninstall", uninstall_all_users=True)
    assert shell(lab, f"sudo sh -c '{state}' 2>&1 || true") == before
