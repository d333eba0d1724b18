"""The plan for an environment that is already there; the CPU build; and work without activation."""

import os
import subprocess
import sys
import venv

import pytest

from plugins.module_utils._base.host import Host
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._observe.detect import jobs
from plugins.module_utils._observe.env.contents import site_packages
from tests.lab.cache import write
from tests.patients import ENV, Patient
from tests.worlds import decision, finding, ids, native, plan, wsl


def having(facts, torch, **more):
    """With an environment of setup's, as version 1."""
    env = {**facts["env"], "kind": "conda", "python_version": "3.12", "packages": {"torch": torch, "pip": "25"}, **more}
    versions = {"current": "1", "previous": None, "envs": {"1": {**env, "path": f"{ENV}.versions/1"}}}
    return {**facts, "env": env, "versions": versions}


@pytest.mark.parametrize(
    ("machine", "torch", "settings", "wanted"),
    [
        (wsl, "2.15.0+rocm10.2.0", {}, "2.15.0+rocm10.2.0"),
        (wsl, "2.14.0+rocm10.2.0", {}, "2.14.0+rocm10.2.0"),
        (wsl, "2.15.0+rocm10.2.0", {"version": "auto", "torch_version": "2.14"}, "2.14.0+rocm10.2.0"),
        (wsl, "2.15.0+rocm10.2.0", {"version": "10.1"}, "2.14.0+rocm10.1.0"),
        (wsl, "2.13.0+rocm10.0.0", {}, "2.14.0+rocm10.1.0"),
        (native, "2.17.0.dev20261201+rocm10.0", {}, "nightly+rocm10.0"),
    ],
)
def test_auto_goes_forward_and_never_back(machine, torch, settings, wanted):
    result = plan(having(machine(), torch), **settings)
    assert (result["verdict"], result["torch"]["version"]) == ("ready", wanted)


@pytest.mark.parametrize(
    ("torch", "settings"), [("2.16.0+rocm11.0.0", {}), ("2.15.0+rocm10.2.0", {"torch_source": "amd_legacy"})]
)
def test_where_it_cannot_stay_it_asks(torch, settings):
    result = plan(having(native(), torch), **settings)
    assert ids(result, "blocker") == ["auto_would_downgrade"]
    version = finding(result, "auto_would_downgrade")["remedy"].partition("rocm_version=")[2].split()[0].rstrip(".")
    assert "auto_would_downgrade" not in ids(plan(having(native(), torch), **settings, version=version))


def test_nor_does_a_container_go_back(tmp_path):
    host, settings = Patient(tmp_path), {"env_type": "container", "env_path": "~/box"}
    launcher = decision(host.look(env_path="~/box")[0], **settings, version="10.2").steps["container"]["files"][0]
    host.write(launcher["path"], launcher["content"], 0o755)
    assert plan(host.look(env_path="~/box")[0], **settings)["rocm_version"] == "10.2.0"


def test_the_plan_names_what_an_upgrade_replaces_and_leaves_behind():
    listing = {"pip": "timm=1.0 pandas=2.0", "conda": "", "wanted": "pandas timm"}
    facts = having(native(), "2.14.0+rocm10.1.0", listing=listing)
    assert {
        "replace torch 2.14.0+rocm10.1.0 by torch 2.15.0+rocm10.2.0",
        "replace Python 3.12 by Python 3.13",
        "remove pandas, which the settings do not ask for",
    } <= set(plan(facts, pip_packages=["Timm>=1"], python_version="3.13")["actions"])


def test_an_upgrade_does_not_say_that_it_removes_what_an_extra_brings():
    listing = {"pip": "timm=1.0 pandas=2.0 rich=1.0", "conda": "", "wanted": "pandas rich timm"}
    facts, settings = having(native(), "2.14.0+rocm10.1.0", listing=listing), {"pip_packages": ["timm[nice]"]}
    questions = decision(facts, **settings, version="10.2").host.envs[0].questions
    (key,) = (
        key for key, name, options in questions if (name, options.get("python")) == ("env_surplus", f"{ENV}/bin/python")
    )
    facts["answers"] = {key: [{"kind": "surplus_pip", "subject": "pandas", "text": ""}]}
    assert "remove pandas, which the settings do not ask for" in plan(facts, **settings, version="10.2")["actions"]


@pytest.mark.parametrize(
    ("settings", "keeps", "is_in_the_way"),
    [
        ({}, "nothing", False),
        ({"pip_packages": ["timm"]}, "packages", False),
        ({"pip_packages": ["plain[all]"]}, "packages", False),
        ({"variables": {"A": "1"}}, "packages", False),
        ({"version": "10.1"}, "build", True),
        ({"version": "10.1", "upgrade": "in_place"}, "packages", True),
    ],
)
def test_what_is_kept_for_a_rollback_and_when_an_idle_kernel_is_in_the_way(tmp_path, settings, keeps, is_in_the_way):
    host = Patient(tmp_path, native=True)
    host.edit = lambda facts, seen: facts.update(build_files=["gcc", "libc6-dev", "python3-dev"])
    facts = host.set_up().install("plain", "1.0").look()[0]
    job = {"pid": 1, "user": "student", "command": "python ipykernel_launcher", "uses": ["gpu", "env"]}
    result = plan({**facts, "jobs": [{**job, "idle": True}]}, **settings)
    assert (result["keeps"], "host_busy" in ids(result)) == (keeps, is_in_the_way)
    assert "host_busy" in ids(plan({**facts, "jobs": [{**job, "idle": False}]}, **settings))


@pytest.mark.parametrize(
    ("command", "state", "ticks", "is_idle"),
    [
        ("-Xfrozen_modules=off -m ipykernel_launcher -f k.json", "S", 1, True),
        ("-m ipykernel_launcher", "S", 20, False),
        ("-m ipykernel_launcher", "R", 0, False),
        ("/env/bin/jupyter-lab --no-browser", "R", 20, True),
        ("/env/bin/jupyter-nbconvert --execute", "S", 0, False),
        ("train.py ipykernel", "S", 0, False),
    ],
)
def test_which_programs_are_idle(tmp_path, monkeypatch, command, state, ticks, is_idle):
    def used(ticks):
        write(tmp_path / "proc/7/stat", f"7 (a) b) {state} {'0 ' * 10}{100 + ticks} 50 0 0")

    write(tmp_path / "proc/7/cmdline", "\0".join(["/env/bin/python", *command.split()]))
    used(0)
    monkeypatch.setattr(jobs.time, "sleep", lambda seconds: used(ticks))
    assert [job["idle"] for job in jobs.observe(Host(tmp_path, {}), ["/env"])] == [is_idle]


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({}, "pytorch-cpu torchvision torchaudio"),
        ({"torch_version": "2.9"}, "pytorch-cpu=2.9 torchvision torchaudio"),
        ({"torch_version": "2.13"}, "pytorch-cpu=2.13 torchvision"),
        ({"env_type": "venv"}, "torch==2.14.1+cpu torchvision==0.29.1+cpu torchaudio==2.11.0+cpu"),
        (
            {"env_type": "venv", "torch_version": "2.8"},
            "torch==2.8.0+cpu torchvision==0.23.0+cpu torchaudio==2.8.0+cpu",
        ),
    ],
)
def test_the_cpu_build(settings, wanted):
    result = plan(wsl(), torch_build="cpu", **settings)
    assert " ".join(result["torch"]["requirements"]) == wanted
    assert ids(result) == ["cpu_build_incomplete"] * ("audio" not in wanted) + ["audio_needs_ffmpeg"] * (
        "2.11.0+cpu" in wanted
    )
    assert result["torch"]["index_url"] == ("https://download.pytorch.org/whl/cpu" if "+cpu" in wanted else None)


def test_a_cpu_build_keeps_its_torch_unless_another_is_chosen():
    facts = having(wsl(), "2.13.0", conda_packages=["pytorch", "pytorch-cpu", "torchvision", "pip"])
    assert not [text for text in plan(facts, torch_build="cpu")["actions"] if "pytorch" in text]
    assert plan(facts, torch_build="cpu", python_version="3.13")["torch"]["requirements"][0] == "pytorch-cpu=2.13"
    assert plan(facts, torch_build="cpu", torch_version="2.10")["is_upgrade"]
    assert ids(plan(wsl(), torch_build="cpu", env_type="venv", torch_version="1.9"), "blocker") == [
        "wheels_unavailable"
    ]


def test_the_bare_interpreter_finds_its_programs_and_the_guard_holds_a_cpu_build(tmp_path):
    venv.create(env := tmp_path / "my env", symlinks=True)
    write(site_packages(env) / "torch-2.14.1+cpu.dist-info/METADATA", "")
    check = {"device": "cpu", "framework": "pytorch"}
    assert Kit(env, True, **check).ensure(check_mode=False)["held"] == ["torch==2.14.1+cpu"]

    def path_in(*entries):
        command = [env / "bin/python", "-c", "import os; print(os.environ['PATH'], end='')"]
        given = {"PATH": ":".join(entries)} if entries else {}
        return subprocess.run(command, env=given, capture_output=True, text=True, check=True).stdout.split(":")

    own, other = f"{env}/bin", os.path.dirname(sys.executable)
    assert path_in() == [own, *os.defpath.split(":")]
    assert path_in(other) == path_in(other, own) == [own, other]
    assert path_in("/shims", own, other) == ["/shims", own, other]
    Kit(env, False).ensure(check_mode=False)
    assert path_in(other) == [other]
