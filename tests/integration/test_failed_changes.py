"""A failed setup or rollback leaves a host working, and one that did nothing says so in its exit status."""

import json

import pytest

from tests.integration.test_guest_roles import fleet, run
from tests.integration.test_roles import COMPUTE, alone, shell
from tests.lab.cache import write

ENV = ".conda/envs/rocm-pytorch"


@pytest.mark.long
def test_the_old_rocm_goes_only_when_all_is_there_and_the_users_package_comes_along(lab, play):
    host = lab.start("student")
    play(host, "setup", version="7.2")
    shell(lab, f"{ENV}/bin/python -m pip install --quiet plain==1.0")
    new = {"version": "10.1", "remove_conflicts": True}
    play(host, "setup", pip_packages=["no-such-thing"], status=2, **new)
    assert "+rocm7.2" in shell(lab, f"{ENV}/bin/{COMPUTE}")
    assert "Your packages come along: plain." in play(host, "setup", **new)
    assert "needs the system packages of ROCm 7.2" in play(host, "rollback", status=2)
    assert shell(lab, f"{ENV}/bin/{COMPUTE} && ls -d {ENV}/lib/python3.12/site-packages/plain-*").startswith("2.14.0")
    assert "[env_would_break]" in play(host, "setup", env_name="second", version="10.0", status=2)
    assert "passed: " in play(host, "setup", version="7.2", remove_conflicts=True, validate_enabled=True)
    assert "+rocm7.2" in shell(lab, f"{ENV}/bin/{COMPUTE}")


def test_a_failed_change_is_undone_and_a_rollback_that_fails_returns(lab, play):
    host, variable = lab.start("student", native=True), f"{ENV}/bin/python -c 'import os; print(os.getenv(\"A\"))'"
    play(host, "setup", variables={"A": "1", "ROCR_VISIBLE_DEVICES": "5"})
    play(host, "setup", variables={"A": "2"})
    assert "[rolled_back]" in play(host, "setup", variables={"A": "3"}, pip_packages=["no-such-thing"], status=2)
    assert "its last setup failed" in play(host, "rollback")
    assert "the rollback was taken back" in play(host, "rollback", validate_enabled=True, status=2)
    assert shell(lab, variable) == "2"
    play(host, "rollback")
    assert shell(lab, variable) == "1"
    assert "no environment at" in play(host, "rollback", env_name="nosuch", status=2)


def test_a_run_that_would_do_nothing_fails(lab, play):
    hosts = write(lab.scratch / "hosts", "[gpu]\nbench ansible_host=10.89.7.99\n[empty]\n")
    assert "matches no host" in run(lab, hosts, "gfxlab.rocm.setup", "-erocm_hosts=gpuu", status=2)
    assert "needs a host" in play(hosts, "report", hosts="empty", report_strict=True, status=2)
    assert "no tag rocm_audt" in play(hosts, "report", "--tags", "rocm_audt", status=2)
    own = lab.run("ansible-playbook", "gfxlab.rocm.setup", cwd=lab.scratch, check=False)
    assert (own.returncode, "This machine has no AMD GPU, so nothing was set up" in own.stdout) == (2, True)


@pytest.mark.long
def test_roles_act_on_the_host_and_the_environment_that_they_were_given(lab):
    hosts, cache = fleet(lab, one={"native": True}), {"ANSIBLE_CACHE_PLUGIN": "jsonfile"}
    cache["ANSIBLE_CACHE_PLUGIN_CONNECTION"] = str(lab.scratch / "facts")
    write(lab.scratch / "roles/mine/meta/main.yml", json.dumps({"dependencies": ["gfxlab.rocm.rocm_conda"]}))
    twice = [{"role": "mine", "rocm_env_path": f"~/{name}"} for name in "ab"]
    site = write(lab.scratch / "site.yml", json.dumps([{"hosts": "all", "gather_facts": False, "roles": twice}]))
    run(lab, hosts, site, **cache)
    shell(lab, "a/bin/python -V && b/bin/python -V && rm -r b b.versions")
    run(lab, hosts, alone(lab, twice[1]), **cache)
    assert shell(lab, "b/bin/python -V").startswith("Python 3.12")
    delegated = {"include_role": {"name": "gfxlab.rocm.rocm_conda", "apply": {"delegate_to": "10.89.7.11"}}}
    write(site, json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [delegated]}]))
    assert "cannot be delegated" in run(lab, hosts, site, status=2)


@pytest.mark.long
def test_a_shared_environment_is_validated_as_an_ordinary_user(lab, play):
    host, shared = lab.start("student", native=True), {"env_shared": True, "access_everyone": True}
    assert "passed" in play(host, "setup", validate_enabled=True, **shared)
    torch = "/opt/rocm-pytorch/lib/python3.12/site-packages/torch"
    shell(lab, f"sudo chmod 700 {torch}")
    assert (
        "[shared_env_unusable]" in play(host, "setup", validate_enabled=True, status=2, **shared).rpartition("Stop")[2]
    )
    assert "faulty" in play(host, "report", "--become", report_strict=True, status=2, **shared)
    shell(lab, f"sudo chmod 755 {torch} && sudo /opt/rocm-pytorch/bin/rocm-check")
    assert "1 ok" in play(host, "report", "--become", report_strict=True, **shared)
    shell(lab, "! ROCR_VISIBLE_DEVICES=7 /opt/rocm-pytorch/bin/rocm-check")
    assert "last validation" in play(host, "report", "--become", report_strict=True, status=2, **shared)
    play(host, "setup", env_shared=True)
    assert shell(lab, "ls /etc/udev/rules.d") == ""
