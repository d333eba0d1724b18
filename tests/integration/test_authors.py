"""The contract in docs/guide/authors.md."""

import json
import re

import pytest
import yaml

from plugins.module_utils._catalog.catalog import load
from tests.integration.test_roles import shell
from tests.lab.cache import write
from tools.launcher.workspace import CHECKOUT

BUILD = ("rocm_runtime", "rocm_conda", "rocm_pytorch")


def include(name, **variables):
    return {"ansible.builtin.include_role": {"name": f"gfxlab.rocm.{name}"}, "vars": variables}


def holds(*conditions):
    return {"ansible.builtin.assert": {"that": list(conditions)}}


@pytest.fixture
def run(lab):
    """Run tasks as a play on a fresh host, and return the output."""
    host = lab.start("student")

    def run(tasks, *arguments, status=0, env=None, **keywords):
        book = write(
            lab.scratch / "site.yml", json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks, **keywords}])
        )
        done = lab.run("ansible-playbook", book, "-i", host, *arguments, cwd=lab.scratch, env=env, check=False)
        print(done.stdout)
        assert done.returncode == status
        return done.stdout

    return run


def variable(lab, env, name):
    return shell(lab, f"{env}/bin/python -c \"import os; print(os.environ.get('{name}'))\"")


@pytest.mark.long
def test_meta_dependencies_build_one_environment_for_each_use(lab, run):
    needs = [{"role": f"gfxlab.rocm.{name}", "rocm_env_path": "{{ course_env }}"} for name in BUILD]
    write(lab.scratch / "roles/course/meta/main.yml", json.dumps({"allow_duplicates": True, "dependencies": needs}))
    mark = {
        "path": "{{ ansible_facts.rocm_plan.env.path }}",
        "variables": {"COURSE": "{{ course_env }}"},
        "exclusive": False,
    }
    write(lab.scratch / "roles/course/tasks/main.yml", json.dumps([{"gfxlab.rocm.env_variables": mark}]))
    roles = [{"role": "course", "course_env": f"/home/student/{name}"} for name in "ab"]
    run([], roles=roles)
    assert [variable(lab, name, "COURSE") for name in "ab"] == ["/home/student/a", "/home/student/b"]
    assert "changed=0" in run([], roles=roles)


@pytest.mark.long
def test_two_includes_each_have_a_result_of_their_own(lab, run):
    first = [include(name, rocm_env_path="~/a") for name in (*BUILD, "rocm_validate")]
    other = {"rocm_env_path": "~/b", "rocm_version": "10.2", "rocm_validate_enabled": False}
    second = [include(name, **other) for name in (*BUILD, "rocm_validate")]
    results = holds(
        "rocm_validate_results['/home/student/a'].status == 'passed'",
        "rocm_validate_results['/home/student/b'].status == 'skipped'",
        "rocm_validate_result.path == ansible_facts.rocm_plan.env.path == '/home/student/b'",
        "ansible_facts.rocm_plans['/home/student/a'].rocm_version is match('10.1')",
        "ansible_facts.rocm_plans['/home/student/b'].rocm_version is match('10.2')",
    )
    run([*first, *second, results])
    assert re.findall(r"rocm(10\..)", shell(lab, "ls -d [ab]/lib/python3.12/site-packages/torch-2*")) == [
        "10.1",
        "10.2",
    ]


def test_check_mode_and_delegation_leave_a_fresh_host_alone(lab, run):
    state = "find ~ \\( -name '.ansible*' -o -name '.sudo*' \\) -prune -o -print | sort; dpkg -l | cksum"
    before = shell(lab, state)
    output = run(
        [*map(include, (*BUILD, "rocm_validate")), holds("rocm_validate_result.status == 'skipped'")], "--check"
    )
    assert "changed=0" not in output
    delegated = {
        "ansible.builtin.include_role": {"name": "gfxlab.rocm.rocm_conda", "apply": {"delegate_to": "localhost"}}
    }
    assert "cannot be delegated" in run([delegated], status=2)
    assert shell(lab, state) == before


@pytest.mark.long
def test_a_fact_cache_is_never_believed_and_this_runs_facts_are_until_a_refresh(lab, run):
    cache = {"ANSIBLE_CACHE_PLUGIN": "jsonfile", "ANSIBLE_CACHE_PLUGIN_CONNECTION": str(lab.scratch / "facts")}
    build, there = [include(name) for name in BUILD], "ansible_facts.rocm.env.kind != 'absent'"
    run([*build, {"gfxlab.rocm.rocm_plan": {"refresh": True}}], env=cache)
    shell(lab, "rm -r .conda/envs")
    plans = ({"gfxlab.rocm.rocm_plan": {"refresh": each}} for each in (False, True))
    run([*build, next(plans), holds(f"not ({there})"), next(plans), holds(there)], env=cache)
    shell(lab, ".conda/envs/rocm-pytorch/bin/python -c 'import torch'")


def test_several_roles_add_to_one_environment_and_state_absent_takes_it_back(lab, run):
    env = "/home/student/.conda/envs/rocm-pytorch"
    python, site = f"{env}/bin/python", f"{env}/lib/python3.12/site-packages"
    roles = [include("rocm_runtime"), include("rocm_conda")]
    for name, package in (("A", "plain"), ("B", "needs-torch")):
        roles += [
            include("rocm_pytorch", rocm_variables={name: "1"}),
            include("rocm_packages", rocm_pip_packages=[package]),
        ]
    own = {"path": env, "variables": {"C": "1"}}
    roles.append({"gfxlab.rocm.env_variables": {**own, "exclusive": False}})
    run(roles)
    assert "changed=0" in run(roles)
    assert [variable(lab, env, name) for name in "ABC"] == ["1", "1", "1"]
    shell(lab, f"ls -d {site}/plain-* {site}/needs_torch-*")

    def remove(*names):
        return {"gfxlab.rocm.pip_packages": {"python": python, "requirements": names, "state": "absent"}}

    tasks = [remove("plain==1.0"), {"gfxlab.rocm.env_variables": {**own, "state": "absent"}}]
    assert [re.search("changed=(.)", run(tasks, *mode))[1] for mode in (["--check"], [], [])] == ["2", "2", "0"]
    assert [variable(lab, env, name) for name in "ABC"] == ["1", "1", "None"]
    shell(lab, f"ls -d {site}/needs_torch-* && ! {python} -c 'import plain' && {python} -m pip install -q plain")
    assert "somebody else has installed it" in run([remove("plain")], status=2)
    assert "belongs to the build" in run([remove("needs-torch", "torch")], status=2)
    shell(lab, f"ls -d {site}/plain-* {site}/needs_torch-* {site}/torch-*")


@pytest.mark.long
def test_state_absent_for_an_environment_and_system_packages(lab, run):
    things = [
        {"gfxlab.rocm.system_packages": {"name": ["libatomic1"]}, "become": True},
        {
            "gfxlab.rocm.conda_env": {
                "path": "~/own",
                "executable": "/usr/local/bin/micromamba",
                "packages": ["python=3.12", "tiny"],
            }
        },
    ]
    run(things)
    shell(lab, "echo mine > own/notes.txt")
    assert "it has tiny" in run([{"gfxlab.rocm.conda_env": {"path": "~/own", "state": "absent"}}], status=2)
    absent = [
        {key: {**value, "state": "absent"} if "." in key else value for key, value in each.items()} for each in things
    ]
    assert [re.search("changed=(.)", run(absent, *mode))[1] for mode in (["--check"], [], [])] == ["2", "2", "0"]
    assert shell(lab, "ls own; ! dpkg -s libatomic1 > /dev/null 2>&1") == "notes.txt"


@pytest.mark.long
def test_state_absent_leaves_a_system_package_of_somebody_elses_and_one_that_is_needed(lab, run):
    def packages(*names, **options):
        return {"gfxlab.rocm.system_packages": {"name": names, **options}, "become": True}

    run([packages("libatomic1", "gcc")])
    assert "has not installed sudo" in run([packages("gcc", "sudo", state="absent")], status=2)
    assert "other packages need libatomic1" in run([packages("libatomic1", state="absent")], status=2)
    shell(lab, "dpkg -s gcc libatomic1")
    run([packages("gcc", state="absent")])
    shell(lab, "! dpkg -s gcc && sudo apt-get install -y gcc")
    assert "has not installed gcc" in run([packages("gcc", state="absent")], status=2)


@pytest.mark.long
def test_state_absent_removes_only_an_image_that_the_module_has_pulled(lab):
    podman = yaml.safe_load((CHECKOUT / "molecule/inventory/container.yml").read_text())["container"]["vars"]
    host = lab.start("student", runs_containers=True, prepare=podman["lab_podman"])
    name = next(row.url for row in load().wheels.values() if row.origin == "image" and row.rocm == "10.1.0")

    def image(state, *mode):
        options = f"engine=podman name={name} state={state}"
        command = ("ansible", "all", "-i", host, "--become", "-m", "gfxlab.rocm.container_image", "-a", options)
        return lab.run(*command, *mode, env={"ANSIBLE_STDOUT_CALLBACK": "minimal"}, check=False).stdout

    outputs = image("present"), image("absent", "--check"), image("absent"), image("absent")
    assert [re.search(r"\| (\w+)", each)[1] for each in outputs] == ["CHANGED", "CHANGED", "CHANGED", "SUCCESS"]
    shell(lab, f"! sudo podman image exists {name} && sudo podman pull -q {name}")
    assert ("SUCCESS" in image("present"), "was not pulled by this collection" in image("absent")) == (True, True)
    shell(lab, f"sudo podman image exists {name}")


@pytest.mark.long
def test_each_module_returns_only_what_ansible_doc_lists(lab, run):
    python = "/home/student/own/bin/python"
    uses = {
        "system_packages": {"name": ["libatomic1"]},
        "conda_env": {"path": "~/own", "executable": "/usr/local/bin/micromamba", "packages": ["python=3.12", "pip"]},
        "pip_packages": {"python": python, "requirements": ["plain"]},
        "env_variables": {"path": "~/own", "variables": {"A": "1"}},
        "shell_block": {"path": "~/.bashrc", "script": "true"},
        "vscode_interpreter": {"folder": "/home/student", "python": python},
    }
    uses = {f"gfxlab.rocm.{name}": options for name, options in uses.items()}
    docs, tasks = json.loads(lab.run("ansible-doc", "--json", *uses).stdout), []
    for state, names in (("present", uses), ("absent", reversed(uses))):
        for name in names:
            listed = ["changed", "failed", "ansible_facts", "warnings", *(docs[name]["return"] or ())]
            tasks += [
                {name: {**uses[name], "state": state}, "register": "got", "become": "system" in name},
                holds("got.changed", f"got | list | difference({listed}) == []"),
            ]
    run(tasks)
