"""Our roles and playbooks in other people's playbooks, with their configuration."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests import manual
from tests.lab import supplies
from tests.lab.cache import sh, write
from tests.lab.namespace import open_lab
from tests.lab.supplies import HOST_PYTHON
from tools.launcher.workspace import CHECKOUT


@pytest.fixture
def lab():
    with open_lab(["3.12", HOST_PYTHON]) as opened:
        yield opened


def fleet(lab, **machines):
    hosts = {}
    for number, (name, machine) in enumerate(machines.items()):
        hosts |= json.loads(lab.start(name, f"10.89.7.1{number}", **machine).read_text())["all"]["hosts"]
    return write(lab.scratch / "fleet.json", json.dumps({"workstations": {"hosts": hosts}}))


def run(lab, inventory, playbook, *arguments, status=0, **env):
    done = lab.run("ansible-playbook", playbook, "-i", inventory, *arguments, cwd=lab.scratch, env=env, check=False)
    print(done.stdout)
    assert done.returncode == status
    return done.stdout


def test_the_manuals_playbooks_on_a_fresh_host_and_on_one_without_a_gpu(lab):
    venv = "apt-get update -qq; apt-get install -qq python3-venv; runuser -u student -- python3 -m venv ~student/course"
    inventory = fleet(
        lab, fresh={"prepare": venv}, office={"prepare": venv, "native": True, "cards": [], "driver": None}
    )
    lab.run(
        *lab.ssh("""echo 'import torch; print(torch.ones(8).to("cuda").sum(), file=open("done", "w"))' > train.py""")
    )
    one_role, defaults = manual.playbooks()

    too_few = write(lab.scratch / "few.yml", one_role.replace("rocm_runtime, ", ""))
    for mode in (["--check"], []):
        assert "Run gfxlab.rocm.rocm_runtime before it" in run(lab, inventory, too_few, *mode, status=2)
    assert ".whl" not in lab.run("cat", "/run/lab/log/requests").stdout

    book = write(lab.scratch / "book/site.yml", one_role)
    shutil.copy(lab.site / "ca.pem", write(book.parent / "files/campus.pem", ""))
    run(lab, inventory, book, "--check")
    output = " ".join(run(lab, inventory, book, "-e", "rocm_users=a rocm_shared_env=1 rocm_ca_file=campus.pem").split())
    assert "Tensor(8.)" in lab.run(*lab.ssh("cat done")).stdout
    assert "office: This machine has no AMD GPU. rocm_pytorch has installed no PyTorch." in output
    assert "fresh: rocm_shared_env is not a setting. Did you mean rocm_env_shared?" in output

    run(lab, inventory, write(lab.scratch / "defaults.yml", defaults))
    assert lab.run(*lab.ssh("grep -l HF_HOME course/etc/conda/activate.d/* | xargs stat -c %U")).stdout == "student\n"

    lab.run(*lab.ssh("rm course/lib/*/site-packages/torch/.kpack/*"))
    settings = ("--limit=fresh", "-e", "rocm_env_type=existing rocm_env_path=~/course")
    assert "no tag mine" in run(lab, inventory, "gfxlab.rocm.setup", *settings, "--tags=mine", status=2)
    output = run(lab, inventory, "gfxlab.rocm.setup", *settings, "--tags=rocm_validate", status=2)
    assert ("Validate PyTorch" in output, "[roles_left_out]" in output, "changed=0" in output) == (True, True, True)


@pytest.mark.long
def test_three_hosts_under_ansibles_own_callback(lab):
    inventory = fleet(lab, one={}, two={}, three={"native": True})
    output = run(lab, inventory, "gfxlab.rocm.setup", "--check", ANSIBLE_STRATEGY="free")
    assert (len(output.splitlines()) <= 1008 / 3, "3 would change" in output, "WARNING]" in output) == (
        True,
        True,
        False,
    )

    env = {"ANSIBLE_STRATEGY": "free", "ANSIBLE_CALLBACK_RESULT_FORMAT": "yaml"}
    output = run(lab, inventory, "gfxlab.rocm.report", **env)
    assert len({len(start) for start in re.findall(r"^( +(?:Host|one|two|three) +)\w", output, re.MULTILINE)}) == 1
    assert "msg: |" in output

    assert "rocm_runtime and" in run(
        lab, inventory, "gfxlab.rocm.setup", "--limit=one", "--tags=rocm_pytorch", status=2
    )

    run(lab, inventory, "gfxlab.rocm.setup", "-e", "rocm_validate_enabled=false")
    output = run(lab, inventory, "gfxlab.rocm.setup")
    assert (output.count("Validation passed: "), "3 unchanged" in output) == (3, True)
    assert len([line for line in output.splitlines() if " | working: " not in line]) <= 120  # those go to stderr


@pytest.mark.parametrize("scenario", ["gpu", pytest.param("default", marks=pytest.mark.long)])
def test_the_example_role_passes_its_scenarios_and_lint_with_the_installed_tarball(tmp_path, scenario):
    """With the real general index and conda-forge, and so outside the lab. It asks no other server."""
    supplies.system_packages("python3-venv", "libatomic1", "libquadmath0")
    sh("ansible-galaxy", "collection", "build", CHECKOUT, "--output-path", tmp_path)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/micromamba").symlink_to(supplies.micromamba())
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "XDG_", "PYTHON"))}
    env |= {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.path.dirname(sys.executable)}:/usr/bin:/bin"}
    env["ANSIBLE_ASYNC_DIR"] = str(tmp_path / "jobs")  # Ansible reads its default in two ways if HOME is moved
    sh("ansible-galaxy", "collection", "install", next(tmp_path.glob("*.tar.gz")), env=env, cwd=tmp_path)
    role = tmp_path / "roles/course"
    shutil.copytree(tmp_path / ".ansible/collections/ansible_collections/gfxlab/rocm/examples/roles/course", role)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = ["sh", "-c", f"molecule test -s {scenario} && ansible-lint --offline --strict --profile=production"]
    done = subprocess.run(command, env={**env, "NO_COLOR": "1"}, cwd=role, text=True, **streams)
    print(done.stdout)
    assert (done.returncode, "2 passed" in done.stdout) == (0, True)
    assert list(tmp_path.glob(".ansible/tmp/*/env*")) == []
    shutil.rmtree(tmp_path)  # conda's cache is large


@pytest.mark.long
def test_roles_in_turn_for_a_user_whose_home_is_closed_and_after_the_plays_own_tasks(lab):
    inventory = fleet(lab, one={"native": True, "prepare": "useradd --create-home ada && chmod 700 /home/ada"})
    own = {"ansible.builtin.apt": {"name": ["libatomic1", "libquadmath0"], "update_cache": True}, "become": True}
    conda, pytorch = (
        {"ansible.builtin.include_role": {"name": f"gfxlab.rocm.rocm_{each}"}} for each in ("conda", "pytorch")
    )
    for user, tasks in (("student", [conda, own, pytorch]), ("ada", [conda, pytorch])):
        play = {"hosts": "all", "gather_facts": False, "vars": {"rocm_user": user}, "tasks": tasks}
        run(lab, inventory, write(lab.scratch / "own.yml", json.dumps([play])))
        assert (
            "torch-2"
            in lab.run(*lab.ssh(f"sudo ls ~{user}/.conda/envs/rocm-pytorch/lib/python3.12/site-packages")).stdout
        )
