"""The present code on a host that an earlier release has set up. It needs the project's git history."""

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
def released(request, tmp_path):
    """The variables under which Ansible runs that release."""
    release = getattr(request, "param", RELEASE)
    if subprocess.run(["git", "cat-file", "-e", release], cwd=CHECKOUT, capture_output=True).returncode:
        pytest.skip(f"this clone lacks the commit {release}")
    (folder := tmp_path / "ansible_collections/gfxlab/rocm").mkdir(parents=True)
    sh("git", "archive", "--output", tmp_path / "release.tar", release, cwd=CHECKOUT)
    sh("tar", "--extract", "--file", tmp_path / "release.tar", "--directory", folder)
    return {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}


def versions(lock):
    """A lock of today also has checksums, and what sound files need."""
    found = json.loads(lock.read_text())
    entries = {(kind, each["name"], each["version"]) for kind in ("conda", "pip") for each in found[kind]}
    return {each for each in entries if each[1] not in ("ffmpeg", "torchcodec")}


@pytest.mark.long
def test_setup_takes_the_host_over_and_uninstall_leaves_nothing(released, lab, play, tmp_path):
    """``tmp_path / "stored"`` gets the files that tests/stored/0.1.0 was filled from."""
    as_on_drvfs = "chown student: /mnt/c/Users/*/.wslconfig"
    host = lab.start("student", micromamba=False, wslconfig="[wsl2]\n", prepare=as_on_drvfs)
    settings, stored = {**SETTINGS, "wsl_memory": "8GB"}, tmp_path / "stored"

    def contents():
        return set(lab.run(*lab.ssh("sudo /opt/lab/standins/contents.sh")).stdout.splitlines())

    before, extra = contents(), json.loads((lab.site / "settings.json").read_text())["rocm_catalog_extra"]
    old = {"catalog_extra": {table: rows for table, rows in extra.items() if table != "apps"}}  # that table is newer
    bundle = {"bundle_dir": "bundle", **lab.let_the_controller_download()}
    play(host, "collect", env={**released, "HOME": str(lab.scratch)}, **bundle, **old)
    play(host, "setup", env=released, report_dir=str(stored), **settings, **old)
    play(host, "freeze", env=released, freeze_file=str(stored / "lock.json"), **old)
    shutil.copy(lab.scratch / "bundle/manifest.json", stored)
    for name, folder in (("user", "/home/student/.local/state"), ("system", "/var/lib")):
        lab.run("podman", "cp", f"student:{folder}/gfxlab-rocm/record.json", stored / f"{name}-record.json")

    play(host, "setup", **settings)
    assert "changed: " not in play(host, "setup", **settings)
    assert lab.run(*lab.ssh(f"ls {ENV}.versions")).stdout == "1\n"
    assert "PASSED: 166 of 166" in lab.run(*lab.ssh("bash -ic rocm-check")).stdout
    play(host, "freeze")
    assert versions(lab.scratch / "rocm-lock.json") == versions(stored / "lock.json")
    assert "Verdict      ready" in play(host, "plan", replay=str(stored / "student.json"))

    other = lab.start("other", "10.89.7.11")
    play(other, "setup", lock=str(stored / "lock.json"))
    play(other, "freeze")
    assert versions(lab.scratch / "rocm-lock.json") == versions(stored / "lock.json")
    offline = lab.start("offline", "10.89.7.12", micromamba=False, offline=True)
    lab.run("podman", "cp", lab.scratch / "bundle", "offline:/srv/bundle")
    assert "passed: 165 of 165" in play(offline, "setup", bundle="/srv/bundle", validate_enabled=True)

    output = play(host, "uninstall")
    assert contents() ^ before == set()
    assert "Kept" not in output


@pytest.mark.long
@pytest.mark.parametrize("released", ["3f9d7da"], indirect=True)
def test_the_environments_of_0_2_0_are_separated_and_its_steps_can_be_undone(released, lab, play, tmp_path):
    host, plain = lab.start("student", native=True), f"{ENV}/lib/python3.12/site-packages/plain"
    for version in ("1.0", "2.0"):
        play(host, "setup", env=released, pip_packages=[f"plain=={version}"])
    play(host, "freeze", env=released, freeze_file=str(tmp_path / "lock.json"))  # as in tests/stored/0.2.0
    play(host, "setup", env_name="copy", lock=str(tmp_path / "lock.json"))
    assert lab.run(*lab.ssh("ls -d .conda/envs/copy/lib/*12/site-packages/plain-*")).stdout.endswith("-2.0.dist-info\n")
    play(host, "uninstall", env_name="copy")
    linked = f"find {ENV}/lib -name '*.py' -links +1 | wc -l"
    assert lab.run(*lab.ssh(linked)).stdout != "0\n"
    play(host, "setup", pip_packages=["plain==2.0"])
    assert lab.run(*lab.ssh(linked)).stdout == "0\n"
    play(host, "rollback")
    assert "replace plain 2.0 by plain 1.0" in play(host, "rollback")
    assert lab.run(*lab.ssh(f"ls -d {plain}-*; {linked}")).stdout.split() == [f"{plain}-1.0.dist-info", "0"]


@pytest.mark.long
@pytest.mark.parametrize("released", ["3f9d7da"], indirect=True)
def test_a_bundle_of_0_2_0_sets_a_host_up(released, lab, play, tmp_path):
    host, bundle = lab.start("student", native=True, offline=True), tmp_path / "bundle"
    settings = {"pip_packages": ["needs-torch"], "conda_packages": ["tiny"], "tools_jupyter": True}
    settings |= lab.let_the_controller_download()
    play(host, "collect", env={**released, "HOME": str(lab.scratch)}, bundle_dir=str(bundle), **settings)
    lab.run("podman", "cp", bundle, "student:/srv/bundle")  # its manifest is in tests/stored/0.2.0
    assert "passed: " in play(host, "setup", bundle="/srv/bundle", validate_enabled=True, **settings)
    assert "1 ok" in play(host, "report", bundle="/srv/bundle", **settings)
