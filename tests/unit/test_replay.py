"""The report to post, and reading a report back."""

import json

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.plugin_utils._report import replay
from plugins.plugin_utils._report.anonymous import anonymous
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._report.text import describe
from tests import worlds
from tests.patients import HOME, Patient, faults
from tests.worlds import decide, diagnose, ids
from tools.launcher.workspace import CHECKOUT

SAVED = sorted(CHECKOUT.glob("tests/reports/*.json"))


def read_back(tmp_path, data, encoding="utf-8"):
    (tmp_path / "report.json").write_text(json.dumps(data, ensure_ascii=False), encoding)
    return replay.read(tmp_path / "report.json")


def doctor(saved):
    return diagnose(saved.facts, saved.inspection, saved.under({}), saved.evidence).public


@pytest.fixture
def broken(tmp_path):
    host = Patient(tmp_path / "host", wslconfig="[wsl2]\nswapFile=C:\\Users\\Zoë 李\\swap\n").set_up(version="6.4.2.1")
    host.write(f"{HOME}/.bashrc", "export HSA_OVERRIDE_GFX_VERSION=11.0.0\n")
    host.write(f"{host.site}/torch/lib/libhsa-runtime64.so", "for /dev/kfd")
    host.write("/etc/apt/sources.list.d/a.list", "deb https://ann:s3cret@repo.radeon.com/rocm/apt/10.1 noble main\n")
    host.user["groups"].append("neutrino-team")
    return host


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_stored_report_still_replays_to_its_findings(path):
    stored, saved = json.loads(path.read_text("utf-8")), replay.read(path)
    assert decide(saved.facts, saved.under({})).plan["verdict"] == stored["plan"]["verdict"]
    if stored["diagnosis"]:
        assert faults(doctor(saved)) == faults(stored)


def test_the_public_form_names_nobody_and_replays_to_the_same_findings(tmp_path, broken):
    private = broken.doctor("student@bench-07:~$ python\nbench-07 said RuntimeError: No HIP GPUs are available")
    public = anonymous(private, ["lab-pc", "192.0.2.7"])
    for word in ("student", "bench-07", "physics", "Zoë", "李", "neutrino"):
        assert (word in str(private), word in str(public)) == (True, False)
    assert "s3cret" not in str(private)
    assert len(faults(private)) == 5
    assert faults(doctor(read_back(tmp_path, public))) == faults(public) == faults(private)
    assert public["plan"]["rocm_version"] == "6.4.2.1"
    assert public["facts"]["kernel"] == private["facts"]["kernel"]


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("from 10.20.30.40:443", "10.20.30"),
        ("at 10.20.30.40.", "10.20.30"),
        ("[2001:db8::8a2e:370:7334]:80", "db8"),
        ("link 3c:52:82:aa:bb:01 up", "3c:52"),
        ("Uuid: GPU-8a1b2c3d4e5f6071", "8a1b"),
        ("Serial Number: PCB012345-0042", "PCB0"),
        ("disk 3f2504e0-4f89-11d3-9a0c-0305e82c3301", "3f25"),
        ("https://bo:pa@ss@mirror.campus.ac.uk/simple?token=abc123", "campus|abc123|pa@"),
        ("https://conda.campus.example/t/tk-12345678-abcd/private", "12345678"),
        ("HTTPSConnectionPool(host='squid01', port=3128)", "squid01"),
        ("no route to files.lab.tsinghua.edu.cn", "tsinghua"),
        ("HF_TOKEN=hunter2 and hf_abcdefghijklmnopqrstuvwx", "hunter2|abcdefgh"),
        ("Authorization: Bearer abcdefghijklmnop1234", "abcdefgh"),
        ("mail j.okafor@polytech.example", "okafor|polytech"),
        ('File "/home/marguerite/x.py", as marguerite', "marguerite"),
        (r"C:\Users\Li Wei\train.py", "Wei"),
    ],
)
def test_what_a_log_holds_is_removed(broken, text, secret):
    private = broken.doctor(f"Error: {text}")
    public = json.dumps(anonymous(private), ensure_ascii=False)
    assert [word for word in secret.split("|") if word in public] == []
    assert private["diagnosis"]["excerpts"]


def test_what_a_maintainer_needs_stays(broken):
    text = (
        "Error: c10::Error in torch.nn at 12:30:01, 0000:03:00.0, torchaudio==2.11.0.3, https://repo.radeon.com/a.whl"
    )
    assert anonymous(broken.doctor(text))["diagnosis"]["excerpts"][0]["text"] == text


def test_a_user_named_like_a_word_of_the_report_does_not_break_it(tmp_path, broken):
    broken.user["name"] = "blocker"
    private = broken.doctor()
    public = anonymous(private, ["wsl2", "noble"])
    assert public["facts"]["user"]["name"] == "user1"
    assert faults(doctor(read_back(tmp_path, public))) == faults(private)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_replays_with_its_settings_and_answers_what_if(tmp_path, encoding):
    facts = worlds.wsl()
    plan = worlds.plan(facts, version="7.2", report_dir="/private")
    saved = read_back(tmp_path, report({"rocm": facts, "rocm_plan": plan}), encoding)
    assert decide(saved.facts, saved.under({"rocm_version": None})).plan == plan
    assert decide(saved.facts, saved.under({"rocm_version": "10.0"})).plan["route"] == "rocdxg"
    assert saved.facts["query"] != facts["query"]
    assert "inspection_incomplete" in ids(doctor(saved))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: json.dumps(data)[:900], "not JSON"),
        (lambda data: "[]", "not a report"),
        (lambda data: " " * 9_000_000, "larger than 8 MiB"),
        (lambda data: json.dumps({**data, "schema": 2}), "Update the collection"),
        (lambda data: json.dumps({**data, "facts": {**data["facts"], "disks": {}}}), r"facts\.disks\.system is"),
        (lambda data: json.dumps(data).replace('"mode": "0', '"mode": "x'), r"devices\[0\]\.mode is"),
        (lambda data: json.dumps({**data, "facts": {**data["facts"], "platform": "mac"}}), r"facts\.platform is"),
        (lambda data: json.dumps({**data, "facts": {**data["facts"], "gpus": [{}]}}), r"facts\.gpus\[0\]\.gfx is"),
    ],
)
def test_a_damaged_report_is_refused_with_the_reason(tmp_path, broken, spoil, message):
    (tmp_path / "report.json").write_text(spoil(broken.doctor()))
    with pytest.raises(UserError, match=message):
        replay.read(tmp_path / "report.json")


def test_the_text_gives_each_cause_its_evidence_and_ends_with_the_repairs(broken):
    text = "\n".join(describe(broken.doctor(), "diagnosis"))
    assert text.count("  Seen") == text.count("  Next") == text.count("  Confirm") == 5
    assert "comment out line 1 of /home/student/.bashrc" in text.partition("Repair would")[2]
