"""Modules take back what they have added, and nothing else. test_authors.py has those that install."""

import json
import re

import pytest

from tests.folders import conda_env, listing, pip_package
from tests.lab.cache import write
from tests.worlds import module
from tools.launcher.workspace import CHECKOUT


@pytest.fixture
def run(tmp_path):
    return lambda name, /, **options: module(name, env={"HOME": str(tmp_path)}, **options)


def there_and_back(run, name, /, **options):
    assert run(name, **options)["changed"]
    return [run(name, check=check, state="absent", **options)["changed"] for check in (True, False, False)]


def test_a_users_files_are_as_before(run, tmp_path):
    files = write(tmp_path / ".bashrc", "mine\n"), write(tmp_path / "p/.vscode/settings.json", '{"a": 1}')
    assert there_and_back(run, "shell_block", path=files[0], script="true") == [True, True, False]
    assert there_and_back(run, "vscode_interpreter", folder=tmp_path / "p", python="/x") == [True, True, False]
    assert [path.read_text() for path in files] == ["mine\n", '{"a": 1}']


def test_an_edited_file_and_a_kernel_of_somebody_elses_stay(run, tmp_path):
    run("vscode_interpreter", folder=tmp_path, python="/x")
    edited = write(tmp_path / ".vscode/settings.json", json.dumps({"python.defaultInterpreterPath": "/x", "b": 2}))
    assert "was edited" in run("vscode_interpreter", folder=tmp_path, state="absent")["msg"]
    kernel = write(tmp_path / ".local/share/jupyter/kernels/own/kernel.json", "{}")
    assert "not written by" in run("jupyter_kernel", python="/x", name="own", state="absent")["msg"]
    assert ('"b": 2' in edited.read_text(), kernel.exists()) == (True, True)


def test_the_kit_leaves_no_file(run, tmp_path):
    conda_env(env := tmp_path / "env")
    pip_package(env, "torch")
    before = listing(env)
    assert there_and_back(run, "env_kit", path=env) == [True, True, False]
    assert listing(env) == before


def test_a_conda_and_a_keyring_of_somebody_elses_stay(run, tmp_path):
    conda_env(prefix := tmp_path / "conda")
    assert "not installed by setup" in run("conda_install", prefix=prefix, state="absent")["msg"]
    key = write(tmp_path / "key.gpg", "mine")
    assert "not removed" in run("apt_signing_key", path=key, fingerprint="0" * 40, state="absent")["msg"]
    assert ((prefix / "conda-meta").exists(), key.exists()) == (True, True)


def test_each_line_of_the_contract_names_a_test():
    lines = re.findall(r"(?m)^\|.*\| `(\w+)` \|$", (CHECKOUT / "docs/guide/authors.md").read_text())
    tests = " ".join(
        re.findall(r"def test_(\w+)", "".join(map(type(CHECKOUT).read_text, CHECKOUT.glob("tests/integration/*.py"))))
    )
    assert (len(lines) > 10, [name for name in lines if name not in tests]) == (True, [])
