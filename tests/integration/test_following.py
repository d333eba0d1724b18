"""A host follows its settings both ways, and the playbooks agree on whether it does."""

import json
import re

import pytest

from tests.integration.test_guest_roles import run
from tests.integration.test_roles import shell
from tests.lab.cache import write

ENV = ".conda/envs/rocm-pytorch"
SITE = f"{ENV}/lib/python3.12/site-packages"
RULE, PROFILE = "/etc/udev/rules.d/70-amdgpu.rules", "/etc/profile.d/rocm.sh"
BASE = {"native_route": "core_sdk", "variables": {"A": "1"}}
COURSE = {
    **BASE,
    "access_users": ["ada", "bob"],
    "access_groups": "always",
    "access_everyone": True,
    "runtime_paths": True,
    "pip_packages": ["plain"],
    "conda_packages": ["tiny"],
    "tools_shell_files": ["~/.bashrc"],
}


def students(lab):
    """The administrator has put bob into the groups by hand."""
    host = lab.start("student", native=True)
    shell(lab, "sudo useradd ada && sudo useradd --groups render,video bob")
    return host


def agreed(lab, play, host, **settings):
    """Run the audit, check mode, setup and the audit again. Return the drift, on which they have agreed."""

    def drift():
        play(host, "report", report_dir="reports", **settings)
        return json.loads((lab.scratch / "reports/student.json").read_text())["drift"]

    before = drift()
    assert ("would change: " in play(host, "setup", "--check", **settings)) == bool(before)
    assert ("would change: " in play(host, "setup", "--check", "--diff", **settings)) == bool(before)
    assert ("changed: " in play(host, "setup", **settings)) == bool(before)
    assert drift() == []
    return "; ".join(before)


def counted(play, host, *arguments, **settings):
    """Return the task entries of a converged setup, and its calls to the host."""
    output = play(host, "setup", "-vvv", *arguments, env={"ANSIBLE_STDOUT_CALLBACK": "default"}, **settings)
    assert "changed=0" in output
    return len(re.findall(r"^TASK \[", output, re.MULTILINE)), output.count("Using module file")


@pytest.mark.long
def test_what_is_harmed_comes_back_and_what_is_dropped_ends(lab, play):
    host = students(lab)
    play(host, "setup", **COURSE)
    assert counted(play, host, **COURSE) == counted(play, host, "--check", "--diff", **COURSE) == (16, 2)

    shell(lab, f"rm {SITE}/plain.py {ENV}/share/tiny .bashrc && touch {ENV}/pip.gfxlab-rocm-incomplete")
    shell(lab, f"sudo gpasswd -d ada render && sudo rm {PROFILE} && echo | sudo tee -a {RULE}")
    drift = agreed(lab, play, host, **COURSE)
    for words in ("files of plain", "files of tiny", ".bashrc", "interrupted", "add ada to render", PROFILE, "udev"):
        assert words in drift

    drift = agreed(lab, play, host, **BASE)
    for words in ("take ada out of render", f"remove {RULE}", f"remove {PROFILE}", "remove the lines that activate"):
        assert words in drift
    assert shell(lab, "id -nG ada; id -nG bob").split() == ["ada", "bob", "video", "render"]
    assert (
        shell(lab, f"ls {RULE} {PROFILE} /etc/ld.so.conf.d/rocm.conf 2> /dev/null; grep -s gfxlab .bashrc; true") == ""
    )
    assert "plain and tiny" in play(host, "plan", **BASE)

    left = f"ls {SITE}/plain.py {ENV}/share/tiny 2> /dev/null | wc -l"
    play(host, "setup", exact=True, **BASE)
    assert (shell(lab, left), counted(play, host, exact=True, **BASE)) == ("0", (16, 1))
    play(host, "rollback", **BASE)
    assert shell(lab, left) == "2"


@pytest.mark.long
def test_another_environment_and_a_role_alone_leave_things_be(lab, play):
    host, wants = students(lab), {"access_users": ["ada"], "access_groups": "always", "access_everyone": True}
    state = f"id -nG ada | wc -w; ls {RULE} 2> /dev/null | wc -l"
    for name in ("first", "second"):
        play(host, "setup", env_name=name, **wants)

    def role(**settings):
        given = {f"rocm_{name}": value for name, value in {"env_name": "second", **settings}.items()}
        plays = [{"hosts": "all", "gather_facts": False, "vars": given, "roles": ["gfxlab.rocm.rocm_access"]}]
        run(lab, host, write(lab.scratch / "alone.yml", json.dumps(plays)))
        return shell(lab, state).split()

    assert "stop asking for ada in render" in agreed(lab, play, host, env_name="first")
    assert (role(), role(access_everyone=False)) == (["3", "1"], ["3", "0"])
    play(host, "uninstall", env_name="second")
    assert shell(lab, state).split() == ["1", "0"]
