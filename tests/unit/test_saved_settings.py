"""What gfxlab saves for an environment, which environment a command takes, and what status says of it."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from plugins._command import status
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats import last_validation, saved_file
from plugins.module_utils._observe.detect import access
from plugins.module_utils._record.note import note
from plugins.plugin_utils._request import memory, recall
from plugins.plugin_utils._request.problems import how_to_forget
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.lab.cache import write
from tools.launcher import program


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GFXLAB_ROCM_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("CONDA_PREFIX", "")
    monkeypatch.chdir(tmp_path)
    user = {**worlds.native()["user"], "home": str(tmp_path)}
    monkeypatch.setattr(access, "user", lambda host, name: {**user, "home": f"{tmp_path}/{name}"} if name else user)
    return tmp_path


def make(path, torch="2.15.0+rocm10.2.0"):
    note([{"kind": "environment", "path": str(path)}], system=False, check_mode=False)
    write(Path(path, "bin/python"), "")
    write(Path(path, "pyvenv.cfg" if ".venvs" in str(path) else "conda-meta/history"), "")
    write(Path(path, f"lib/python3.12/site-packages/torch-{torch}.dist-info/METADATA"), "")


def recalled(command="setup", **settings):
    return {name[5:]: value for name, value in recall.recall(worlds.variables(settings), command).variables.items()}


def setup(**settings):
    """What a successful one leaves. Returns the environment's path."""
    given = worlds.variables(settings)
    values = {**given, **recall.recall(given, "setup").variables}
    env, path = parse(values, read_files=True).envs[0], recall.path_of(values)
    make(path)
    kind = {"path": path, "type": env.settings.env_type}
    memory.save({"env": kind, "framework": env.settings.framework, "torch": {"build": "rocm"}}, given)
    return path


def forget(*names, **settings):
    return memory.forget(worlds.variables({"env_name": "course", **settings}), names, check_mode=False)[1]


def test_the_next_command_starts_from_them_and_what_is_given_wins(home):
    setup(version="10.2", pip_packages="timm,pandas", variables={"A": "1"}, tools_jupyter="yes")
    kept = {"version": "10.2", "pip_packages": ["timm", "pandas"], "variables": {"A": "1"}, "tools_jupyter": True}
    assert recalled() == kept
    assert yaml.safe_load((home / "config/rocm-pytorch.yml").read_text()) == worlds.variables(kept)
    assert (
        "replace rocm_version=10.2 by rocm_version=10.1" in recall.recall({"rocm_version": "10.1"}, "plan").rows[0][1]
    )
    setup(version="auto", pip_packages="", tools_jupyter="false")
    assert recalled() == {"variables": {"A": "1"}}
    assert (recalled(env_name="other"), recalled(framework="tensorflow"), recalled("uninstall")) == ({}, {}, {})


def test_secrets_and_switches_for_one_run_are_not_saved(home):
    secret = {
        "proxy": "http://me:hunter2@proxy:1",
        "catalog_extra": {"wheels": {"x": {"url": "https://me:hunter2@x/"}}},
    }
    switches = dict.fromkeys(
        ("remove_conflicts", "break_lock", "driver_reboot", "report_public", "validate_deep"), True
    )
    setup(**secret, **switches, validate_enabled=False, when_busy="proceed", report_dir="r", wsl_memory="8GB")
    assert recalled() == {}
    assert not [path for path in (home / "config").rglob("*.*") if path.is_file() and "hunter2" in path.read_text()]


def test_a_secret_that_the_user_has_written_into_the_file_is_not_shown(capsys):
    write(saved_file.path_for(setup()), "rocm_proxy: http://me:hunter2@proxy:1\nrocm_variables: {HF_TOKEN: hunter2}\n")
    status.show_all(None, as_json=False)
    rows = str(recall.recall({}, "plan").rows)
    assert ("hunter2" in rows + capsys.readouterr().out, "rocm_proxy is not read" in rows) == (False, True)


def test_a_files_name_holds_in_any_folder_and_a_missing_one_says_how_to_forget_it(home):
    write(home / "my project/req.txt", "timm\n")
    os.chdir("my project")
    setup(pip_requirements="req.txt")
    assert recalled() == {"pip_requirements": [f"{home}/my project/req.txt"]}
    os.remove("req.txt")
    values = recall.recall({}, "setup").variables
    setup(env_name="other")
    os.environ["CONDA_PREFIX"] = str(home / ".conda/envs/other")
    advice = {name: how_to_forget(name, recall.recall({}, "setup").option) for name in values}
    problem = parse(values, saved=advice, read_files=True).envs[0].problems["rocm_pip_requirements"]
    assert problem["remedy"].endswith("gfxlab forget rocm_pip_requirements --name rocm-pytorch")
    assert recalled("rollback") == {}


def test_a_lock_and_a_version_take_each_others_place(home):
    lock = {"schema": 1, "type": "venv", "python": "3.12", "conda": [], "pip": [], "local": []}
    path = setup(lock=str(write(home / "lock.json", json.dumps(lock))))
    assert (setup(version="10.1"), recalled()) == (path, {"env_type": "venv", "version": "10.1"})
    assert recalled(lock="lock.json") == {"env_type": "venv"}


def test_a_name_finds_a_venv_and_namesakes_are_kept_apart(home):
    venv = setup(env_name="课程 one", env_type="venv", version="10.2")
    assert setup(env_name="课程 one") == venv
    assert recalled(env_name="课程 one", env_type="conda") == {}
    for folder in "ab":
        setup(env_path=f"~/{folder}/env", variables={"F": folder})
    assert [recalled(env_path=f"{home}/{folder}/env/")["variables"]["F"] for folder in "ab"] == ["a", "b"]
    assert recalled(env_name="env") == {}
    setup(user="bob", version="7.2")
    assert (recalled(), recalled(user="bob")) == ({}, {"version": "7.2"})


def test_a_plan_for_a_new_environment_names_those_that_may_be_meant(home):
    make(home / ".venvs/old")  # as from before settings were saved
    assert recall.recall({}, "plan").rows[0][1][:2] == [f"{home}/.venvs/old", "  for that one, add --name old"]
    setup(env_name="paper")
    assert [len(recall.recall({"rocm_env_name": name}, "plan").rows) for name in ("papre", "thesis")] == [1, 0]


def test_each_of_several_has_its_own(home):
    given = {"rocm_envs": {"a": {"rocm_version": "10.2"}, "b": None}, "rocm_tools_shell_files": ["~/.bashrc"]}
    for name in "ab":
        make(path := home / f".conda/envs/{name}")
        memory.save({"env": {"path": str(path)}}, recall.of_one(given, name))
    assert (recalled(env_name="a"), recalled(env_name="b")) == (
        {"version": "10.2", "tools_shell_files": ["~/.bashrc"]},
        {},
    )
    assert recalled(envs={"a": {}, "b": {}})["envs"] == {"a": {"rocm_version": "10.2"}, "b": {}}


def test_a_windows_environment_has_its_own(home):
    setup(version="10.1")
    write(python := home / "c/Users/Li Wei/rocm-pytorch/python.exe", "")
    write(python.with_name("python312.dll"), "")
    given = {"rocm_version": "10.2", "rocm_env_name": "linux-only"}
    memory.save({"env": {"path": str(python.parent), "windows_python": "C:"}}, given)
    assert (recalled("windows"), recalled()) == ({"version": "10.2"}, {"version": "10.1"})
    assert recalled("rollback", windows_env_path="~\\rocm-pytorch") == {"version": "10.2"}
    assert recalled("windows", windows_route="zluda") == recalled("windows", windows_env_path="other") == {}


def test_forgetting_one_or_all():
    path = setup(env_name="course", version="10.2", pip_packages="timm", tools_jupyter=True)
    with pytest.raises(UserError, match="Did you mean rocm_version"):
        forget("pip_packages", "verison")
    with pytest.raises(UserError, match="says which environment"):
        forget("env_name")
    assert "rocm_version=10.2" in forget()
    forget("Pip-Packages", "rocm_tools_jupyter")
    assert recalled(env_name="course") == {"version": "10.2"}
    forget("all")
    assert recall.values_of(path) == {"rocm_env_name": "course"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("rocm_version: '10.1'\n", "rocm_version is there twice, in line 5"),
        ("\n# mine\nrocm_apps: a: b\n", "in line 7"),
        ("rocm_variables: {2026-01-01: x}\n", "2026-01-01 is a date, not a name, in line 5"),
    ],
)
def test_a_fault_in_the_file_has_its_line_and_forget_all_clears_it(text, problem):
    file = saved_file.path_for(path := setup(env_name="course", version="10.2"))
    write(file, broken := file.read_text() + text)
    with pytest.raises(UserError, match=f"{problem}.*gfxlab forget all"):
        recalled(env_name="course")
    forget("all")
    assert (recall.values_of(path), next(file.parent.glob("*.bak")).read_text()) == (
        {"rocm_env_name": "course"},
        broken,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edited_file_is_read_and_never_lost(home, encoding):
    path = setup(version="10.2")
    file = saved_file.path_for(path)
    file.write_bytes(
        (file.read_text() + "# 我的\nrocm_build_tools: true\nmine: 1\n").replace("\n", "\r\n").encode(encoding)
    )
    edited = file.read_bytes()
    setup()
    assert (recalled()["build_tools"], file.read_bytes()) == (True, edited)
    os.remove(f"{path}/bin/python")
    assert memory.drop(None, None)[1] == [f"kept {file}, which you have edited"]
    setup(version="10.1")
    assert [each.read_bytes() for each in file.parent.glob("*.bak")] == [edited]
    assert yaml.safe_load(file.read_text())["mine"] == 1


@pytest.mark.parametrize(
    "text", ["rocm_version: [", "- a\n", "a: !!python/name:os.system x", '# gfxlab.rocm: {"format": 2}']
)
def test_a_broken_file_is_named_and_stops_only_its_own_environment(home, text):
    setup(env_name="good", version="10.2")
    write(saved_file.path_for(setup()), text)
    with pytest.raises(UserError, match=r"rocm-pytorch\.yml"):
        recalled()
    assert recalled(env_name="good") == {"version": "10.2"}


def test_a_rollback_brings_back_the_settings_of_that_state(home):
    path = setup(version="10.2")
    step = write(Path(path, ".gfxlab-rocm-undo/1/before.json"), "{}")
    setup(pip_packages="timm")
    step.unlink()
    assert (memory.restore(path)[1], recalled()) == (['forget rocm_pip_packages=["timm"]'], {"version": "10.2"})


def test_status_needs_no_program_and_no_network_and_claims_no_more_than_it_knows(home, monkeypatch, capsys):
    path = Path(setup(env_type="venv", version="10.2"))
    write(path / "share/gfxlab-rocm/check/expected.json", '{"gpus": [{"name": "RX 7900 XTX", "gfx": "gfx1100"}]}')
    write(path / "bin/rocm-check", "# Version 1\n")
    for module, name in ((subprocess, "Popen"), (socket, "socket")):
        monkeypatch.setattr(module, name, None)

    def shown():
        status.show_all(None, as_json=False)
        return capsys.readouterr().out

    wanted = ("ROCm 10.2.0, torch 2.15.0+rocm10.2.0, Python 3.12", "RX 7900 XTX (gfx1100)", "rocm_version: '10.2'")
    text = shown()
    assert all(each in text for each in (*wanted, "none is recorded", f"source {path}/bin/activate", "Wheel cache"))
    last_validation.note(
        path, {"status": "passed", "findings": [{"id": "gpu_missing", "severity": "blocker"}], "devices": []}
    )
    assert "failed on" in shown()
    last_validation.note(path, {"status": "passed", "findings": [], "devices": []})
    assert "changed since" not in shown()
    os.utime(next(path.rglob("torch-*")), (2**32, 2**32))
    assert "changed since" in shown()
    write(path / last_validation.FILE, "[")
    assert "none is recorded" in shown()


def test_the_launcher_recalls_and_an_inventory_does_not(home):
    """The file also means the same to ansible-playbook."""
    env = setup(env_path=f"{home}/env", torch_build="cpu", variables={"A": "{{ 6 * 7 }}"})

    def plan(*arguments):
        command = [Path(sys.executable).with_name("ansible-playbook"), "gfxlab.rocm.plan", *arguments]
        variables = {**program.environment(), "ANSIBLE_HOME": str(home / "ansible")}
        own = ["-e", json.dumps({"rocm_env_path": env, "__rocm_command": "plan"})]
        return subprocess.run([*command, *own], env=variables, capture_output=True, text=True, check=True).stdout

    inventory = ("-i", "localhost,", "-c", "local", "-e", f"ansible_python_interpreter={sys.executable}")
    assert "A={{ 6 * 7 }}" in plan()
    assert "CPU build from" not in plan(*inventory)
    assert "Variables    A={{ 6 * 7 }}" in plan(*inventory, "-e", f"@{saved_file.path_for(env)}")
