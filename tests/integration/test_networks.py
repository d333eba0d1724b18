"""The first run on networks that block, or that need a proxy."""

import json
import shutil

import pytest

from tests.integration.test_journeys import clone  # noqa: F401
from tests.lab import vendor
from tests.lab.site import site

SNAPSHOT = "/opt/lab/standins/snapshot.sh | grep -v ^/home/student/.cache"
NO_GITHUB = "grep -v github.com /etc/hosts > /run/hosts; cat /run/hosts > /etc/hosts"
# A stand-in for WSL's own program, which prints one word.
WSLINFO = "printf '#!/bin/sh\\necho nat\\n' > /usr/bin/wslinfo; chmod +x /usr/bin/wslinfo"
TINYPROXY = """
apt-get update -qq && apt-get install -qy --no-install-recommends tinyproxy-bin
printf 'Port 3128\\nBasicAuth lab Pr0xy.s3cret\\n' > /run/proxy.conf
tinyproxy -c /run/proxy.conf
"""
PROXY = "http://lab:Pr0xy.s3cret@10.89.7.9:3128"


def words(output):
    return " ".join(output.split())


def requests(lab):
    return [line.split()[:3] for line in lab.run("cat", "/run/lab/log/requests").stdout.splitlines()]


@pytest.mark.long
def test_github_is_blocked_and_the_proxy_is_on_windows_loopback(lab, play):
    inventory = lab.start("china", micromamba=False, prepare=f"{NO_GITHUB}\n{WSLINFO}")
    before = lab.run(*lab.ssh(SNAPSHOT)).stdout

    play(inventory, "plan")
    assert requests(lab) == []

    output = words(play(inventory, "setup", status=2, report_dir="reports"))
    assert "github.com cannot be reached: DNS does not know its name." in output
    assert "rocm_mirror_preset=tuna" in output
    report = json.loads((lab.scratch / "reports/china.json").read_text())
    assert (report["outcome"], report["findings"][0]["id"]) == ("failed", "server_unreachable")
    asked = {url.partition("/")[0] for _who, _status, url in requests(lab)}
    assert asked == {"stable.repo.amd.com", "distribution.lab.test"}

    output = words(play(inventory, "setup", status=2, proxy="http://127.0.0.1:7890"))
    assert output.count("[proxy_on_loopback]") == 2  # with its steps, and as the host's last failure
    assert all(text in output for text in ("networkingMode=mirrored", "rocm_proxy=http://10.89.7.1:7890"))
    assert lab.run(*lab.ssh(SNAPSHOT)).stdout == before

    play(inventory, "setup", mirror_preset="tuna")
    assert f"{vendor.TUNA_MINIFORGE}/{vendor.NEWER_MINIFORGE}" in [url for _who, _status, url in requests(lab)]
    endpoint = "~/.conda/envs/rocm-pytorch/bin/python -c 'import os; print(os.environ[\"HF_ENDPOINT\"])'"
    assert lab.run(*lab.ssh(endpoint)).stdout == "https://hf-mirror.com\n"


@pytest.mark.long
def test_only_https_proxy_is_set_from_the_launchers_first_download_on(lab, clone):  # noqa: F811
    lab.start("gateway", "10.89.7.9", prepare=TINYPROXY)
    lab.start("student", offline=True)
    shutil.copy(site() / "settings.json", clone / "lab.json")
    shutil.copy(site() / "ca.pem", clone / "ca.pem")
    lab.run("podman", "cp", clone, "student:/mnt/c/rocm")
    lab.run("podman", "exec", "student", "chmod", "-R", "0777", "/mnt/c")

    def run(variables, arguments):
        command = f"cd /mnt/c/rocm && LANG=zh_CN.UTF-8 {variables} ./run setup -e @lab.json {arguments}"
        done = lab.run(*lab.ssh(f"{command} -e rocm_validate_enabled=false"), check=False)
        print(done.stdout)
        return done.returncode, words(done.stdout)

    status, output = run("", "")
    assert (status, "distribution.lab.test cannot be reached: DNS" in output, "rocm_proxy" in output) == (1, True, True)
    status, output = run(f"https_proxy={PROXY}", "")
    assert (status, "rocm_ca_file" in output, "s3cret" in output) == (1, True, False)
    status, output = run(f"https_proxy={PROXY}", "-e rocm_ca_file=ca.pem -e rocm_mirror_preset=tuna")
    assert (status, "s3cret" in output) == (0, False)
    assert {who for who, _status, _url in requests(lab)} == {"10.89.7.9"}
    assert "mirrors.tuna.tsinghua.edu.cn/pypi/web/simple/ansible-core/" in [url for *_rest, url in requests(lab)]


@pytest.mark.long
def test_a_remote_users_proxy_reaches_root_and_no_log(lab, play):
    lab.start("gateway", "10.89.7.9", prepare=TINYPROXY)
    variable = f"sed -i '1i export HTTPS_PROXY={PROXY}' /home/student/.bashrc"
    inventory = lab.start(
        "behind", offline=True, prepare=f"{variable}\necho Defaults logfile=/var/log/sudo.log > /etc/sudoers.d/log"
    )
    verbose = {"ANSIBLE_STDOUT_CALLBACK": "default"}
    output = play(inventory, "setup", "-vvvv", env=verbose, ca_file=str(site() / "ca.pem"), report_dir="reports")
    assert "s3cret" not in output + (lab.scratch / "reports/behind.json").read_text()
    assert "s3cret" not in lab.run(*lab.ssh("sudo cat /var/log/sudo.log")).stdout
    assert {who for who, _status, _url in requests(lab)} == {"10.89.7.9"}
