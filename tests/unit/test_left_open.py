"""Nothing leaks, and nothing stays open or breaks that the settings do not ask for."""

import csv
import io
import json
import os
import subprocess
import sys
import urllib.request

import pytest

from plugins.module_utils._base.errors import is_secret, redact
from plugins.module_utils._env.cache.relay import Relay
from plugins.plugin_utils._fleet import render
from plugins.plugin_utils._fleet.row import unfinished
from plugins.plugin_utils._report.anonymous import anonymous
from plugins.plugin_utils._report.stamp import stamp
from plugins.plugin_utils._request import saved
from tests.patients import Patient
from tests.worlds import decision, finding, ids, native, plan, wsl

KEY = "Zq81xPlm20aaBBcc9Tt4"
RULE = "/etc/udev/rules.d/70-amdgpu.rules"


@pytest.mark.skipif(os.geteuid() != 0, reason="It takes root to be another user.")
def test_the_relay_answers_only_its_own_user():
    asked = []
    with Relay(lambda name: asked.append(name) or {}, None, None).serving() as url:
        code = "import os, urllib.request as u, encodings.idna; os.setuid(65534); "
        code += f"u.build_opener(u.ProxyHandler({{}})).open('{url}theirs/')"
        other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        with pytest.raises(OSError, match="404"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}mine/")
    assert (asked, "Connection" in other.stderr or "Disconnected" in other.stderr) == (["mine"], True)


@pytest.mark.parametrize(
    "name", ["GITHUB_PAT", "HF_TOKEN_READ", "my_api_key_2", "DB_PASSWORD_PROD", "AWS_ACCESS_KEY_ID"]
)
def test_a_secret_is_known_by_a_word_of_its_name(name):
    result = plan(native(), variables={name: KEY})
    assert (result["verdict"], KEY in json.dumps(result)) == ("blocked", False)


@pytest.mark.parametrize(
    "text",
    [
        f"a @ https://files.test/a-1-py3-none-any.whl?token={KEY}",
        f"https://files.test/a.whl?x=1&X-Amz-Signature={KEY}",
        f"https://conda.test/t/{KEY}/private",
        f"hf_{KEY}",
        f"Authorization: Bearer {KEY}",
    ],
)
def test_a_secret_is_known_by_its_form(text):
    assert (is_secret("PLAIN", text), KEY in redact(text), saved.to_keep({"rocm_pip_packages": [text]})) == (
        True,
        False,
        {},
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"),
        ("TOKENIZERS_PARALLELISM", "false"),
        ("HF_TOKEN_PATH", "/run/token"),
        ("PYTHONPATH", "/data/t/experiments"),
        ("DATA", "/mnt/t/experiments/one"),
        ("", "tiktoken==0.12.0"),
        ("", "token=1.2"),
        ("", "hf_transfer"),
    ],
)
def test_what_only_resembles_one_is_none(name, value):
    assert (is_secret(name, value), redact(value)) == (False, value)


@pytest.mark.parametrize("name", ["DB_PASSWORD", "SMTP_PASS", "LAB_KEY"])
def test_a_short_number_can_be_a_password(name):
    assert plan(native(), variables={name: "4711"})["verdict"] == "blocked"


@pytest.mark.parametrize(
    "text", [f"sk-proj-a_b-{KEY}", f"hf_ab.{KEY}", f"pypi-{KEY}", f"conda.test/t/{KEY}/private", f"Bearer a:{KEY}"]
)
def test_the_public_report_masks_what_may_be_a_token(text):
    assert redact(f"It failed with {text} there.", for_public=True).count(KEY) == 0


def test_the_public_report_has_only_values_that_are_known_to_be_harmless(tmp_path):
    settings = {
        "variables": {
            "LAB_DOOR": "open sesame",
            "OMP_NUM_THREADS": "4",
            "PYTORCH_ALLOC_CONF": "expandable_segments:True",
        },
        "pip_packages": ["a @ https://files.corp.example/Zq81xPlm/a-1-py3-none-any.whl"],
    }
    for host in (Patient(tmp_path / "new").set_up(), Patient(tmp_path / "done").set_up(**settings)):
        public = anonymous(host.doctor(**settings))
        assert [word for word in ("sesame", "Zq81xPlm") if word in json.dumps(public)] == []
        assert public["plan"]["settings"]["rocm_variables"] == {**settings["variables"], "LAB_DOOR": "****"}


def test_no_token_goes_to_the_mirror_that_a_preset_chooses():
    ours, own = (
        plan(wsl(), mirror_preset="tuna", variables=each)["environment"] for each in ({}, {"HF_ENDPOINT": None})
    )
    assert (ours["HF_HUB_DISABLE_IMPLICIT_TOKEN"], [name for name in own if name.startswith("HF_")]) == ("1", [])


@pytest.mark.parametrize("path", ["/data/$(id)", "/data/`id`"])
def test_a_path_that_activation_would_run_is_refused(path):
    assert {"env_path_unusable", "setting_invalid"} & set(
        ids(plan(native() | {"env": {**native()["env"], "path": path}}), "blocker")
    )


def test_a_hosts_name_stays_text_in_the_spreadsheet():
    names = ["007", "1e5", "3-4", "mar1", "TRUE", "12:30", "lab-07"]
    sheet = render.sheet([unfinished(name, stamp("", check_mode=False)) for name in names]).decode("utf-8-sig")
    assert [row["host"] for row in csv.DictReader(io.StringIO(sheet))] == [
        *(f"'{name}" for name in names[:-1]),
        "lab-07",
    ]


def with_neighbour(debs, torch):
    facts = wsl()
    facts["apt"]["packages"] |= debs
    facts["record"]["builds"] = [{"path": "/envs/other", "packages": {"torch": torch}}]
    return facts


def test_setup_does_not_break_another_environment():
    facts = with_neighbour({"amdrocm10.1-gfx1100": "10.1.0"}, "2.14.0+rocm10.1.0")
    assert finding(plan(facts, version="10.0"), "env_would_break")["evidence"] == "/envs/other needs ROCm 10.1.0."
    assert "env_would_break" in ids(plan(facts, version="7.2.4", remove_conflicts=True), "blocker")
    assert plan(facts, version="10.2")["verdict"] == "ready"


def test_one_that_is_broken_already_or_changes_too_is_no_obstacle():
    assert plan(with_neighbour({}, "2.9.1+rocm7.2.0"), version="10.1")["verdict"] == "ready"
    facts = with_neighbour({"amdrocm10.1-gfx1100": "10.1.0"}, "2.14.0+rocm10.1.0")
    envs = {"first": {}, "other": {"rocm_env_path": "/envs/other"}}
    assert plan(facts, version="7.2.4", remove_conflicts=True, envs=envs)["verdict"] == "ready"


@pytest.mark.parametrize("kind", ["nfs", "container"])
def test_a_lost_card_shows_where_the_environment_cannot_hold_the_note(kind):
    facts, settings = native("AMD Radeon RX 7900 XTX", "AMD Radeon RX 7900 XTX"), {}
    if kind == "nfs":
        facts["disks"]["env"]["type"] = "nfs4"
    else:
        facts["container_engines"], settings = {"podman": "/usr/bin/podman"}, {"env_type": "container"}
    steps = decision(facts, **settings).steps
    (note,) = [each for role in ("pytorch", "container") for each in steps[role]["record"] if each["kind"] == "gpus"]
    facts["record"]["cards"], facts["env"]["kind"] = [note], "conda" if kind == "nfs" else "other"
    assert "gpu_lost" not in ids(plan(facts, **settings))
    facts["gpus"].pop()
    assert "gpu_lost" in ids(plan(facts, **settings), "blocker")


def test_a_variable_that_begins_as_ours_do_is_named():
    assert (
        "rocm_comfyui_version is not a setting."
        in finding(plan(wsl(), comfyui_version="1"), "setting_unknown")["summary"]
    )
