"""What stops a run or keeps a secret: strict reports, canaries, the claim on a host, and the proxy's password."""

import importlib
import json
import stat
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.parameters import remove_values

from plugins.action import rocm_audit, rocm_report
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._env import guard
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._formats import last_validation
from plugins.module_utils._observe.env import kit
from plugins.module_utils._system import claim as claims
from plugins.plugin_utils._ansible.action import ModuleFailed
from plugins.plugin_utils._fleet.rollout import Member, order
from plugins.plugin_utils._fleet.turn import Turn
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.lab.cache import write
from tests.patients import Patient
from tests.worlds import ids, native, plan, wsl
from tools.launcher.workspace import CHECKOUT

WITH_NETWORK = [path.stem for path in sorted(CHECKOUT.glob("plugins/modules/*.py")) if '"network"' in path.read_text()]
JOB = {"pid": 7, "user": "student", "command": "python train.py", "uses": ["gpu"]}

NO_CENSUS = {"environments": [], "unread": [], "machine": ""}


@pytest.mark.parametrize("name", WITH_NETWORK)
def test_no_module_shows_the_proxys_password(name, monkeypatch):
    def capture(argument_spec, **_):
        raise LookupError(argument_spec)

    code, proxy = importlib.import_module(f"plugins.modules.{name}"), "http://me:s3cret@gate:3128"
    monkeypatch.setattr(code, "AnsibleModule", capture)
    with pytest.raises(LookupError) as caught:
        code.main()
    checked = ArgumentSpecValidator(caught.value.args[0]).validate({"network": {"proxy": proxy}})
    assert "s3cret" not in json.dumps(remove_values(checked.validated_parameters, checked._no_log_values))


def test_nor_does_a_modules_answer(tmp_path):
    options = {"python": tmp_path / "bin/python", "requirements": ["torch"], "state": "absent"}
    answer = worlds.module("torch_wheels", network={"proxy": "http://me:s3cret@gate:3128"}, **options)
    assert (len(WITH_NETWORK) >= 9, answer["changed"], "s3cret" in json.dumps(answer)) == (True, False, False)


def action(plugin, settings, options=None, call=None):
    """An action plugin, with Ansible's side of it replaced."""
    made = object.__new__(plugin.ActionModule)
    made._variables = lambda task_vars: worlds.variables(settings)
    made.request_or_replay = lambda task_vars: (parse(worlds.variables(settings)), None)
    made.validate_argument_spec = lambda spec: (None, options or dict.fromkeys(spec))
    play = SimpleNamespace(get_path=lambda: "/etc/ansible/site.yml:2", strategy="linear")
    made.call, made._task = call, SimpleNamespace(check_mode=False, get_play=lambda: play)
    return made


def audit(host, validation=None, call=None, **settings):
    """The audit's answer and the report's, as the role rocm_audit gets them."""

    def inspect(*_):
        facts, seen = host.look()
        return {"facts": facts, "inspection": {**seen, "census": NO_CENSUS}}

    seen = action(rocm_audit, settings, call=call or inspect).act({})
    options = {"validation": validation, "doctor": seen, "run": seen["run"]}
    task_vars = {"ansible_facts": seen.get("ansible_facts", {}), "inventory_hostname": "bench"}
    return seen, action(rocm_report, settings, options).act(task_vars)


def cannot_be_asked(*_):
    raise ModuleFailed({"msg": "no Python"})


def wrong_numbers():
    finding = {"id": "wrong_results", "severity": "blocker", "summary": "Wrong numbers.", "evidence": "", "remedy": ""}
    return {
        "status": "failed",
        "torch": None,
        "checks": [],
        "findings": [finding],
        "devices": [],
        "speed": [],
        "output": "",
        "seconds": 1,
    }


@pytest.fixture
def host(tmp_path):
    return Patient(tmp_path, native=True).set_up()


@pytest.mark.parametrize(
    ("status", "change", "arguments"),
    [
        ("ok", lambda host: None, {}),
        ("faulty", lambda host: host.remove("amd-torch-device-gfx1100"), {}),
        ("faulty", lambda host: None, {"validation": wrong_numbers()}),
        ("faulty", lambda host: None, {"validation": wrong_numbers(), "version": "10.1"}),
        ("drifted", lambda host: None, {"version": "10.1"}),
        ("drifted", lambda host: host.remove("torch"), {}),
        ("blocked", lambda host: None, {"version": "99.0"}),
        ("unreadable", lambda host: host.user.update(home_readable=False), {}),
        ("unreachable", lambda host: None, {"call": cannot_be_asked}),
    ],
)
def test_strict_fails_every_host_that_is_not_fit(host, status, change, arguments):
    change(host)
    strict, lenient = (audit(host, report_strict=value, **arguments)[1] for value in (True, False))
    assert (strict["row"]["status"], strict["unfit"], lenient["unfit"]) == (status, status != "ok", False)
    assert bool(strict["row"]["reason"]) == (status != "ok")


def test_strict_lets_a_host_without_an_amd_gpu_pass(tmp_path):
    seen, saved = audit(Patient(tmp_path, native=True, cards=["NVIDIA GeForce RTX 4070"]), report_strict=True)
    assert (saved["row"]["status"], saved["unfit"], seen["validate"]) == ("no_gpu", False, False)


def test_a_failed_validation_is_a_fault_whatever_the_framework(host):
    host.remove("torch")
    seen, _ = audit(host)
    seen["run"]["drift"] = []
    options = {"validation": wrong_numbers(), "doctor": seen, "run": seen["run"]}
    saved = action(rocm_report, {"report_strict": True}, options).act({**seen, "inventory_hostname": "bench"})
    assert (saved["row"]["status"], saved["row"]["reason"], saved["unfit"]) == ("faulty", "Wrong numbers.", True)


def test_a_failed_validation_counts_until_another_has_passed(host):
    last_validation.note(host.path(host.env), wrong_numbers())
    row = audit(host)[1]["row"]
    assert (row["status"], ids(row)) == ("faulty", ["validation_failed_earlier"])
    assert row["findings"][0]["evidence"].endswith("UTC: wrong_results.")
    assert audit(host, report_validate=True)[0]["run"]["findings"] == []
    last_validation.note(host.path(host.env), {**wrong_numbers(), "status": "passed", "findings": []})
    assert audit(host)[1]["row"]["status"] == "ok"


def test_a_cause_that_doctor_sees_is_named_in_its_place(host):
    last_validation.note(host.path(host.env), wrong_numbers())
    host.remove("amd-torch-device-gfx1100")
    row = audit(host)[1]["row"]
    assert (row["status"], "validation_failed_earlier" in ids(row)) == ("faulty", False)


def test_the_audit_validates_only_on_request_and_not_beside_a_job(host):
    assert [audit(host, report_validate=wanted)[0]["validate"] for wanted in (True, False)] == [True, False]
    assert not audit(host, report_validate=True, call=cannot_be_asked)[0]["validate"]
    host.edit = lambda facts, seen: facts.update(jobs=[JOB])
    choices = {"skip": False, "wait": False, "proceed": True}
    assert {how: audit(host, report_validate=True, when_busy=how)[0]["validate"] for how in choices} == choices
    assert ids(audit(host)[0]["run"]) == ["host_busy"]


def test_the_audit_compares_with_the_settings_and_not_with_what_is_installed(tmp_path):
    seen, saved = audit(Patient(tmp_path, native=True).set_up(version="10.1"), upgrade="in_place")
    assert "replace torch 2.14.0+rocm10.1.0 by torch 2.15.0+rocm10.2.0" in seen["run"]["drift"]
    assert (saved["row"]["status"], seen["run"]["findings"], saved["row"]["findings"]) == ("drifted", [], [])


def test_the_audit_passes_on_the_plans_blockers_and_validates_nothing_without_a_torch(host):
    seen, saved = audit(host, version="99.0")
    assert ids(seen["run"]) == ids(saved["row"]) == ["release_unknown"]
    host.remove("torch")
    assert not audit(host, report_validate=True)[0]["validate"]
    with pytest.raises(UserError, match="only plan and doctor"):
        audit(host, replay="other.json")


@pytest.mark.parametrize("kinds", [[], ["wsl"], ["unknown"]])
def test_the_audit_asks_all_its_questions_in_one_call(tmp_path, kinds):
    (facts, seen), calls = Patient(tmp_path).set_up().look(), []

    def call(module, options, task_vars):
        calls.append(module)
        if module == "rocm_inspection_info":
            return {"facts": facts, "inspection": {**seen, "census": NO_CENSUS}}
        found = [{"kind": kind, "subject": "", "text": "edit .wslconfig"} for kind in kinds]
        return {"answers": dict.fromkeys(options["questions"], found)}

    made = action(rocm_audit, {"wsl_memory": "8GB", "tools_folders": ["~/data"]}, call=call)
    assert any(".wslconfig" in each for each in made.act({})["run"]["drift"]) == bool(kinds)
    assert calls == ["rocm_inspection_info", "rocm_comparison_info"]


def test_a_row_names_a_job_and_a_warning_of_a_host_that_is_ok(host):
    host.edit = lambda facts, seen: facts.update(jobs=[JOB])
    row = audit(host)[1]["row"]
    assert (row["status"], "train.py" in row["reason"], ids(row)) == ("ok", True, ["host_busy"])
    host.edit = lambda facts, seen: seen.update(user_torch="/home/student/.local/torch")
    row = audit(host)[1]["row"]
    assert (row["status"], row["reason"]) == ("ok", row["findings"][0]["summary"])


def test_a_report_is_saved_but_never_over_the_one_that_is_replayed(host, tmp_path):
    seen, saved = audit(host, report_dir=str(tmp_path / "new/reports"))
    assert json.loads(Path(saved["path"]).read_text())["outcome"] == "audited"

    def save(replay):
        settings = {"report_dir": str(tmp_path / "new/reports"), "replay": replay}
        return action(rocm_report, settings, {}).act({**seen, "inventory_hostname": "bench"})["path"]

    assert [save(other) for other in ("/a.json", "/z.json")] == [saved["path"]] * 2
    with pytest.raises(UserError, match="not overwritten"):
        save(saved["path"])


def member(facts, canary=None, **settings):
    return Member(facts, plan(facts, **settings), canary)


@pytest.mark.parametrize(
    "other",
    [
        lambda: member(native(), version="10.1"),
        lambda: member(native(), torch_version="2.14"),
        lambda: member(native(), env_type="venv"),
        lambda: member(native(), native_route="core_sdk"),
        lambda: member(native("AMD Radeon RX 9070 XT")),
        lambda: member(native(system="Debian 13")),
    ],
)
def test_a_canary_speaks_only_for_hosts_that_get_the_same(other):
    members = {"a": member(native()), "b": other(), "c": member(native()), "d": other()}
    assert order(members) == {"canaries": ["a", "b"], "gates": {"c": ["a"], "d": ["b"]}}


def test_chosen_canaries_go_first_and_do_not_wait_for_each_other():
    members = {"a": member(native()), "b": member(wsl(), True), "c": member(native(), True)}
    members |= {"idle": member(native("NVIDIA GeForce RTX 4070")), "blocked": member(native(), version="99.0")}
    assert order(members) == {"canaries": ["b", "c"], "gates": {"a": ["b", "c"]}}


def test_one_canary_that_is_not_done_holds_a_host_back():
    held = vars(Turn().after_canaries({"a": "done", "b": "failed", "c": "blocked"}))
    assert (held["outcome"], held["findings"][0]["evidence"]) == ("held", "b failed and c was not set up.")
    assert ids(held, "blocker") == ["canary_failed"]


@pytest.fixture
def lock(tmp_path, monkeypatch):
    monkeypatch.setattr(claims.claims, "path", lambda host: str(tmp_path / "lock"))
    monkeypatch.setattr(claims.jobs, "observe", lambda host, paths: [JOB] * ("/busy" in paths))
    return tmp_path / "lock"


def run(id):
    return {"id": id, "who": "me", "controller": "here", "pid": 1}


def claim(id, *paths, **options):
    options = {"beside_jobs": False, "lease": 600, "ended": None, "check_mode": False, **options}
    answer = claims.claim(run(id), "/env", paths, **options)
    assert answer["changed"] is False
    return answer["claimed"], ids(answer)


TAKEN, LOCKED = (True, []), (False, ["host_locked"])


def test_one_run_holds_a_host_until_it_lets_go(lock):
    assert [claim(id) for id in ("mine", "mine", "early", "other")] == [TAKEN, TAKEN, LOCKED, LOCKED]
    assert stat.S_IMODE(lock.stat().st_mode) == 0o666
    assert [claims.release(run(id)) for id in ("early", "other")] == [{"changed": False}] * 2
    assert claim("other") == LOCKED
    claims.release(run("mine"))
    assert claim("other") == TAKEN


def test_a_claim_ends_with_its_run_or_its_lease(lock):
    claim("first")
    assert [claim("second", ended=ended) for ended in ("third", "first")] == [LOCKED, TAKEN]
    assert claim("third", ended="any", lease=-1) == TAKEN
    assert claim("fourth") == TAKEN
    stored = json.loads(lock.read_text())
    assert round(stored["until"] - stored["since"]) == 600


def test_check_mode_sees_a_claim_and_makes_none(lock):
    claims.release(run("none"))
    assert (claim("preview", check_mode=True), lock.exists()) == (TAKEN, False)
    lock.write_text("not JSON " * 100)
    assert [claim("preview", check_mode=True), claim("real"), claim("preview", check_mode=True)] == [
        TAKEN,
        TAKEN,
        LOCKED,
    ]


def test_a_job_keeps_a_run_off_unless_it_may_go_beside(lock):
    assert (claim("mine", "/busy"), lock.read_text()) == ((False, ["host_busy"]), "")
    assert claim("mine", "/busy", beside_jobs=True) == TAKEN


@pytest.mark.parametrize(("mode", "is_used"), [(0o1777, True), (0o755, False)])
def test_root_and_users_find_the_claim_in_one_place(monkeypatch, tmp_path, mode, is_used):
    (locks := tmp_path / "lock").mkdir()
    locks.chmod(mode)
    asked = []
    for is_root in (True, False):
        with monkeypatch.context() as patch:
            patch.setattr(claims.claims, "_LOCKS", str(locks))
            patch.setattr(claims.os, "access", lambda path, mode, is_root=is_root: is_root or is_used)
            patch.setattr(claims.os.path, "lexists", asked.append)
            claims.release(run("none"))
    assert asked == [f"{locks if is_used else '/tmp'}/gfxlab-rocm.lock"] * 2


def test_the_claim_is_never_written_through_a_link(lock):
    lock.symlink_to(write(lock.with_name("thesis"), "mine"))
    with pytest.raises(OSError, match="symbolic"):
        claim("mine")
    assert lock.read_text() == "mine"


def environment(prefix, **versions):
    write(prefix / "bin/python", "")
    for name, version in versions.items():
        write(prefix / f"lib/python3.12/site-packages/{name}-{version}.dist-info/METADATA", "")
    return prefix


def test_the_guard_holds_all_of_a_rocm_build_and_nothing_else(tmp_path):
    build = {"amd_torch_device_gfx110x": "2+rocm1", "apex": "1+rocm1", "torch": "2+rocm1", "triton": "3+git1.rocm1"}
    build |= {"rocm": "1", "rocm_sdk_core": "1", "triton_rocm": "3", "migraphx": "2"}
    held = Kit(environment(tmp_path / "a", **build, numpy="2", rocm_bootstrap="1"), True, ["numpy<2"]).result()["held"]
    assert (held[0], held[-1]) == ("torch==2+rocm1", "numpy<2")
    pins = [f"{name.replace('_', '-')}=={version}" for name, version in build.items()]
    assert sorted(held[:-1]) == sorted([*pins, "pytorch-triton-rocm<0", "pytorch-triton<0"])
    assert guard.constraints(environment(tmp_path / "b", torch="2", triton="3", rocm="1")) == []


def test_the_guards_files_name_torch_and_go_without_lines(tmp_path):
    layout = kit.layout(environment(tmp_path, torch="2+rocm1"))
    files = guard.texts(layout, ["torch==2+rocm1", "rocm==1"])
    assert files[guard.CONSTRAINTS] == "torch==2+rocm1\nrocm==1\n"
    assert any("torch 2+rocm1" in text for path, text in files.items() if path.endswith(".pth"))
    assert not any(guard.texts(layout, []).values())
