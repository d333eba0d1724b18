"""A pass covers what was checked, and no more."""

import json
import os
from unittest import mock

import pytest

from plugins.module_utils._base.findings import blocker
from plugins.module_utils._base.host import Host
from plugins.module_utils._formats import last_validation, sharing
from plugins.module_utils._observe.env import shared
from plugins.module_utils._probe import stored
from tests.lab.cache import write
from tools.launcher.workspace import CHECKOUT

FIXTURE = CHECKOUT / "tests/stored/0.2.0/last-validation.json"


@pytest.fixture
def env(tmp_path):
    write(tmp_path / stored.FILE, json.dumps({"framework": "pytorch", "gpus": [{"gfx": "gfx1100"}] * 2}))
    return tmp_path


def result(cards=(True, True), apps=None, names=("matmul",)):
    """Each card fails, if at all, at the last check."""
    checks = [
        {"device": f"cuda:{number}", "name": name, "passed": works or name != names[-1]}
        for number, works in enumerate(cards)
        for name in names
    ]
    causes = ["wrong_results"] * (not all(cards)) + ["app_check_failed"] * ("failed" in (apps or {}).values())
    return {
        "status": "failed" if causes else "passed",
        "findings": [blocker(cause, "Wrong.", evidence="-", remedy="-") for cause in causes],
        "devices": [{"device": f"cuda:{number}", "name": "RX"} for number in range(len(cards))],
        "checks": checks,
        "apps": [{"name": name, "status": status} for name, status in (apps or {}).items()],
    }


def standing(env):
    last = last_validation.read(env)
    return last["status"], last["failed"]


def test_a_job_with_the_good_card_does_not_clear_the_other(env):
    last_validation.note(env, result([True, False]))
    last_validation.note(env, result([True]), is_whole=False)
    assert standing(env) == ("failed", ["cuda:1 (RX)"])
    last_validation.note(env, result())
    assert standing(env) == ("passed", [])


def test_a_failure_in_a_job_counts(env):
    last_validation.note(env, result())
    last_validation.note(env, result([False]), is_whole=False)
    last_validation.note(env, result([True]), is_whole=False)
    assert standing(env) == ("failed", ["one of the GPUs (RX)"])


def test_the_cpu_or_another_framework_says_nothing_about_the_gpu(env):
    kinds = [("pytorch", "gpu"), ("pytorch", "cpu"), ("jax", "gpu")]
    assert [stored.is_meant(env, *kind) for kind in kinds] == [True, False, False]


def test_a_deep_failure_needs_a_deep_pass(env):
    last_validation.note(env, result([False], names=("matmul", "training")))
    last_validation.note(env, result([False]))
    last_validation.note(env, result([True]))
    assert standing(env)[0] == "failed"
    last_validation.note(env, result([True], names=("matmul", "training")))
    assert standing(env) == ("passed", [])


@pytest.mark.parametrize("then", [{"whisper": "passed", "comfyui": "passed"}, {"whisper": "passed"}])
def test_an_applications_failure_stands_until_it_passes_or_is_taken_out(env, then):
    last_validation.note(env, result(apps={"whisper": "passed", "comfyui": "failed"}))
    last_validation.note(env, result(), has_all_apps=False)
    assert standing(env) == ("failed", ["the application comfyui"])
    last_validation.note(env, result(apps=then))
    assert standing(env) == ("passed", [])


def test_a_users_failure_counts_until_the_owner_has_seen_a_pass(env):
    last_validation.note(env, result())
    (env / last_validation.OF_USERS).mkdir()
    os.mkfifo(env / last_validation.OF_USERS / "7.json")
    with mock.patch.object(os, "access", return_value=False):
        last_validation.note(env, result([False, True]))
    assert standing(env) == ("failed", ["cuda:0 (RX)"])
    last_validation.note(env, result())
    assert standing(env) == ("passed", [])


def test_the_file_of_release_0_2_0_still_counts(env):
    write(env / last_validation.FILE, FIXTURE.read_text())
    last_validation.note(env, result([True]), is_whole=False)
    assert last_validation.read(env) == {
        "time": json.loads(FIXTURE.read_text())["time"],
        "status": "failed",
        "causes": ["wrong_results"],
        "failed": [],
        "devices": ["RX"],
    }


def test_what_keeps_users_out_of_a_shared_environment_is_named(tmp_path):
    host, site = Host(tmp_path), tmp_path / "opt/class/lib/python3.12/site-packages"
    write(tmp_path / "opt/class/bin/python", "", 0o755)
    write(site / "torch/__init__.py", "")
    path, text = sharing.modulefile("/opt/class", sharing.MODULE_FOLDERS[0])
    write(host.path(path), text)
    for each in tmp_path.rglob("*"):
        each.chmod(0o755)
    assert shared.obstacles(host, "/opt/class") == []
    (site / "torch").chmod(0o700)
    write(host.path(path), text.replace('"/opt/class/bin")', '"/opt/gone/bin")'))
    assert shared.obstacles(host, "/opt/class") == [
        f"{site}/torch is closed to other users.",
        f"{path} leads to /opt/gone/bin, which is not there.",
    ]
