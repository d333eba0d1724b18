"""The playbooks in turn on one host, from setup to uninstall."""

import json

import pytest

from tests.lab import supplies


def live(lab, program):
    inventory, reports = lab.start("student", wslconfig="[wsl2]\n"), lab.scratch / "reports"
    (lab.scratch / "error.txt").write_text("{{ 6 * 7 }} HIP out of memory")

    def run(playbook, *arguments, status=0, **settings):
        given = {
            f"rocm_{name}": value for name, value in {"report_dir": str(reports), "version": "10.2", **settings}.items()
        }
        command = (program, f"gfxlab.rocm.{playbook}", "-i", inventory, "-e", json.dumps(given), *arguments)
        done = lab.run(*command, cwd=lab.scratch, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False)
        print(done.stdout)
        assert (done.returncode, "WARNING]" in done.stdout) == (status, False)
        return done.stdout

    quick = {"validate_enabled": False, "wsl_memory": "8GB", "ca_file": "/run/lab/site/ca.pem"}
    assert "would change" in run("setup", "--check", **quick)
    assert "changed: Install the ROCm wheels" in run("setup", version="10.1", **quick)
    requests = lab.run("cat", "/run/lab/log/requests").stdout
    converged = run("setup", "-vvv", version="10.1", **quick)
    assert ("changed: " in converged, 0 < converged.count("Using module file") <= 12) == (False, True)
    assert lab.run("cat", "/run/lab/log/requests").stdout == requests
    assert "would change: Switch to the new version" in run("setup", "--check", "--diff", **quick)
    assert "not made current" in run("setup", validate_timeout=1, status=2)
    assert "passed: 166 of 166" in run("setup")
    assert "1 ok" in run("report", report_strict=True, wsl_memory="8GB")
    assert "would set memory" in run("report", report_strict=True, wsl_memory="9GB", status=2)
    assert "{{ 6 * 7 }} HIP out" in run("doctor", error_log="error.txt", report_public=True)
    assert "{{ 6 * 7 }} HIP out" in run("doctor", replay=str(reports / "public-report-1.json"))
    lab.run(*lab.ssh("echo export HSA_OVERRIDE_GFX_VERSION=11.0.0 >> ~/.profile"))
    assert "changed: Comment out harmful lines" in run("repair", validate_enabled=False)
    assert "changed: Switch to the previous version" in run("rollback", validate_enabled=False)
    assert "amdrocm10.1-gfx1100" in run("uninstall")
    assert lab.run(*lab.ssh("ls -d ~/.conda/envs /opt/rocm/core-* 2> /dev/null"), check=False).stdout == ""


def test_with_the_test_tools_ansible_core(lab):
    live(lab, "ansible-playbook")


@pytest.mark.long
@pytest.mark.parametrize(("python", "requirement"), [("3.12", "ansible-core==2.16.3"), ("3.13", "ansible-core")])
def test_with_the_oldest_and_the_newest_ansible_core(lab, python, requirement):
    """2.16.3 is Ubuntu 24.04's. 2.16.20 prints a deprecation of its own for every role that has argument specs."""
    live(lab, supplies.ansible_core(python, requirement) / "env/bin/ansible-playbook")


@pytest.mark.long
@pytest.mark.parametrize("version", ["2.12.10", "2.14.18"])
def test_an_older_one_is_told_so(lab, version):
    program = supplies.ansible_core("3.10", f"ansible-core=={version}") / "env/bin/ansible-playbook"
    done = lab.run(program, "gfxlab.rocm.setup", check=False)
    print(done.stdout)
    assert (done.returncode, f"needs ansible-core 2.16 or later, and this is {version}" in done.stdout) == (2, True)
