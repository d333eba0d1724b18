"""The present code on a host that release 0.1.0 has set up. It needs the project's git history."""

import json
import shutil
import subprocess

import pytest

from tests.lab.cache import sh
from tools.launcher.workspace import CHECKOUT

RELEASE = "fff6189"
ENV = ".conda/envs/rocm-pytorch"
SETTINGS = {"pip_packages": ["plain==1.0"], "conda_packages": ["tiny"], "tools_shell_files": ["~/.bashrc"]}


@pytest.fixture
def released(tmp_path):
    """The variables under which Ansible runs that release."""
    if subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=CHECKOUT, capture_output=True).returncode:
        pytest.skip(f"this clone lacks the commit {RELEASE}")
    (folder := tmp_path / "ansible_collections/gfxlab/rocm").mkdir(parents=True)
    sh("git", "archive", "--output", tmp_path / "release.tar", RELEASE, cwd=CHECKOUT)
    sh("tar", "--extract", "--file", tmp_path / "release.tar", "--directory", folder)
    return {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}


@pytest.mark.long
def test_setup_takes_the_host_over_and_uninstall_leaves_nothing(released, lab, play, tmp_path):
    """``tmp_path / "stored"`` gets the files that tests/stored/0.1.0 was filled from."""
    as_on_drvfs = "chown student: /mnt/c/Users/*/.wslconfig"
    host = lab.start("student", micromamba=False, wslconfig="[wsl2]\n", prepare=as_on_drvfs)
    settings, stored = {**SETTINGS, "wsl_memory": "8GB"}, tmp_path / "stored"

    def contents():
        return set(lab.run(*lab.ssh("sudo /opt/lab/standins/contents.sh")).stdout.splitlines())

    before = contents()
    bundle = {"bundle_dir": "bundle", **lab.let_the_controller_download()}
    play(host, "collect", env={**released, "HOME": str(lab.scratch)}, **bundle)
    play(host, "setup", env=released, report_dir=str(stored), **settings)
    play(host, "freeze", env=released, freeze_file=str(stored / "lock.json"))
    shutil.copy(lab.scratch / "bundle/manifest.json", stored)
    for name, folder in (("user", "/home/student/.local/state"), ("system", "/var/lib")):
        lab.run("podman", "cp", f"student:{folder}/gfxlab-rocm/record.json", stored / f"{name}-record.json")

    play(host, "setup", **settings)
    assert "changed: " not in play(host, "setup", **settings)
    assert lab.run(*lab.ssh(f"ls {ENV}.versions")).stdout == "1\n"
    assert "PASSED: 165 of 165" in lab.run(*lab.ssh("bash -ic rocm-check")).stdout
    lock = json.loads((stored / "lock.json").read_text())
    play(host, "freeze")
    assert json.loads((lab.scratch / "rocm-lock.json").read_text()) == lock

    output = play(host, "uninstall")
    # The stand-in for AMD's package makes this link, and has no script that removes it.
    assert sorted(line.split()[0] for line in contents() ^ before) == ["/opt/rocm", "/opt/rocm/lib"]
    assert "Kept" not in output
