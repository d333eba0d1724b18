"""One plan for all of a host's environments; where a setting came from; and settings that do not apply."""

import json

import pytest
import yaml

from plugins.plugin_utils._doctor.diagnose import diagnose
from plugins.plugin_utils._fleet.rollout import Member, order
from plugins.plugin_utils._fleet.row import row
from plugins.plugin_utils._report import replay
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._request.request import Origin, parse
from tests.patients import HOME, Patient
from tests.worlds import decide, decision, finding, ids, native, plan, query, variables, wsl
from tools.launcher.workspace import CHECKOUT

LOCK = json.loads((CHECKOUT / "tests/locks/made-up-format-1.json").read_text())
TWO = {"rocm-pytorch": {}, "b": {}}


def with_envs(facts, **disks):
    """Other environments that do not exist yet, each on a disk with a mount and so many GB free."""
    for name, (mount, free) in disks.items():
        env, disk = (
            {**facts["env"], "path": f"{HOME}/.conda/envs/{name}"},
            {"mount": mount, "type": "ext4", "free_gb": free},
        )
        facts["other_envs"].append({"asked": f"~/.conda/envs/{name}", "env": env, "versions": None, "disk": disk})
    return facts


@pytest.mark.parametrize(
    ("first", "others", "full"),
    [(8.0, {"b": ("/big", 900.0)}, None), (900.0, {"b": ("/small", 8.0), "c": ("/small", 8.0)}, "/small")],
)
def test_each_environment_is_charged_to_its_own_disk(first, others, full):
    facts = with_envs(native(), **others)
    facts["disks"]["env"] = {"mount": "/first", "type": "ext4", "free_gb": first}
    made = plan(facts, envs=dict.fromkeys(["a", *others]))
    assert [full in each["summary"] for each in made["findings"] if each["id"] == "disk_too_small"] == [True] * bool(
        full
    )


def test_what_both_need_is_planned_once_and_the_rest_for_each():
    kinds = [(each.kind, each.env) for each in decision(with_envs(wsl(), b=("/", 900.0)), envs=TWO).host.actions]
    assert [env for kind, env in kinds if kind in ("repository", "conda", "build")] == [None, None, "rocm-pytorch", "b"]


def test_a_replay_keeps_all_environments():
    facts = with_envs(native(), b=("/", 900.0))
    made = plan(facts, envs={"a": {"rocm_variables": {"A": "1"}}, "b": {"rocm_version": "10.1"}}, pip_packages="plain")
    assert (decide(facts, made["settings"]).plan, len(made["further_envs"])) == (made, 1)


def test_without_a_gpu_only_the_environments_that_need_one_are_skipped():
    made = plan(
        with_envs(native("NVIDIA GeForce RTX 4070"), b=("/", 900.0)), envs={"a": {}, "b": {"rocm_torch_build": "cpu"}}
    )
    assert (made["verdict"], made["env_name"], made["further_envs"]) == ("ready", "b", [])
    assert finding(made, "no_amd_gpu")["evidence"] == "a"


def test_a_host_with_other_environments_is_of_another_kind():
    facts = with_envs(native(), b=("/", 900.0))
    plans = {"one": plan(facts, envs={"a": {}}), "two": plan(facts, envs=TWO), "same": plan(facts, envs=TWO)}
    found = order({name: Member(facts, made, None) for name, made in plans.items()})
    assert found == {"canaries": ["one", "two"], "gates": {"same": ["two"]}}


def test_a_canary_must_be_free_in_all_its_environments():
    tasks = yaml.safe_load((CHECKOUT / "roles/rocm_setup/tasks/rollout.yml").read_text())
    (claim,) = (task["gfxlab.rocm.rocm_claim"] for task in tasks if "gfxlab.rocm.rocm_claim" in task)
    assert "further_envs" in claim["other_env_paths"]


def test_a_role_that_names_a_folder_gets_one_environment():
    (env,) = parse(
        variables({"envs": TWO, "version": "7.2"}), from_role={"rocm_env_path": "/a", "rocm_version": "auto"}
    ).envs
    assert (env.path, env.settings.version, env.is_given("version")) == ("/a", "auto", False)


def test_a_lock_chooses_the_folder_of_its_framework():
    lock = {**LOCK, "pip": [{"name": "tensorflow-rocm", "version": "2.21.0+rocm10.2.0", "url": None}]}
    assert query(lock=lock)["env_path"] == "~/.conda/envs/rocm-tensorflow"


def test_given_wins_over_a_lock_and_that_over_what_is_installed():
    env = parse(variables({"lock": LOCK, "python_version": "3.13", "version": "auto", "validate_enabled": True})).envs[
        0
    ]
    env = env.with_values(Origin.INSTALLED, python_version="3.10", env_type="venv", version="7.2")
    assert env.origin == {
        "lock": Origin.GIVEN,
        "python_version": Origin.GIVEN,
        "env_type": Origin.LOCK,
        "framework": Origin.LOCK,
        "version": Origin.INSTALLED,
    }
    assert (env.settings.python_version, env.settings.env_type, env.settings.version) == ("3.13", "conda", "7.2")


def test_a_near_name_blocks_only_from_the_command_line():
    given = {"rocm_verison": None}
    typed, own = decide(wsl(), given).plan, decide(wsl(), given, in_inventory=given).plan
    assert (typed["verdict"], own["verdict"], ids(own, "warning")) == ("blocked", "ready", ["setting_unknown"])


def test_a_misspelt_name_in_the_inventory_does_not_uninstall_everything():
    step = decide(wsl(), {"rocm_env_nmae": None}, in_inventory=["rocm_env_nmae"]).steps["uninstall"]
    assert "nothing was removed" in step["error"]


@pytest.mark.parametrize(
    ("facts", "on_windows", "settings", "severity"),
    [
        (native, False, {"torch_build": "cpu", "torch_source": "amd"}, "warning"),
        (native, False, {"torch_build": "cpu", "version": "10.1"}, "warning"),
        (native, False, {"framework": "tensorflow", "validate_deep": True}, "warning"),
        (native, False, {"container_image": "mine"}, "warning"),
        (native, False, {"runtime_paths": True}, "warning"),
        (native, False, {"wsl_memory": "8GB"}, "info"),
        (wsl, False, {"native_route": "core_sdk"}, "info"),
        (wsl, False, {"windows_route": "zluda"}, "info"),
        (wsl, True, {"framework": "tensorflow"}, "blocker"),
        (wsl, True, {"torch_build": "cpu"}, "blocker"),
        (wsl, True, {"build_tools": True}, "warning"),
        (wsl, True, {"env_path": "~/a"}, "warning"),
        (wsl, True, {"windows_hip_consent": True}, "warning"),
    ],
)
def test_a_setting_that_does_not_apply_is_named(facts, on_windows, settings, severity):
    found = finding(decision(facts(), on_windows, **settings).plan, "setting_ignored")
    assert (found["severity"], found["summary"]) == (severity, f"rocm_{list(settings)[-1]} has no effect here.")


@pytest.mark.parametrize("on_windows", [False, True])
def test_the_roles_own_defaults_are_not_named(on_windows):
    defaults = {
        k: v for path in CHECKOUT.glob("roles/*/defaults/main.yml") for k, v in yaml.safe_load(path.read_text()).items()
    }
    assert parse(defaults).envs[0].origin == {}
    assert "setting_ignored" not in ids(decide(wsl(), {**defaults, "rocm_version": "10.1"}, on_windows).plan)


@pytest.mark.parametrize(
    ("after", "actions"),
    [
        ({"variables": {"A": "1", "B": "2"}}, []),
        (
            {"variables": {"A": "3", "C": None}},
            [
                "replace A=1 by A=3",
                "unset C in the environment",
                "remove the variable B=2",
            ],
        ),
        (
            {"variables": {"A": "1", "B": "2"}, "env_guard": False},
            ["remove the pin guard, which keeps pip and uv pip from replacing this build"],
        ),
    ],
)
def test_the_plan_says_what_it_replaces_and_removes(tmp_path, after, actions):
    host = Patient(tmp_path, native=True).set_up(variables={"A": "1", "B": "2"})
    assert [each for each in plan(host.look()[0], **after)["actions"] if "JIT" not in each] == actions
    host.path(f"{host.env}/bin/rocm-check").unlink()
    assert plan(host.look()[0], **after)["actions"][-1] == "add the command rocm-check"


def test_doctor_the_audit_and_a_replay_cover_the_second_environment(tmp_path):
    host, second = Patient(tmp_path / "host", native=True).set_up(), f"{HOME}/.conda/envs/b"
    host.make_env(second).install("torch", "2.16.0")
    request = parse(variables({"envs": TWO}))
    (facts, first), other = host.look(other_env_paths=[second]), host.look(env_path=second)[1]
    found = diagnose(facts, [first, other], request)
    assert finding(found.public, "torch_cuda_build")["summary"].startswith("b: ")
    assert [(step.env_name, step.path, step.roles) for step in found.step.repairs] == [("b", second, ["rocm_pytorch"])]
    assert [step.name for step in found.step.validations] == list(TWO)

    saved = report({"rocm": facts, "rocm_plan": found.plan.public()}, None, {"diagnosis": found.public}, {"drift": []})
    assert (row("host", saved)["status"], row("host", saved)["torch"]) == ("faulty", "2.15.0+rocm10.2.0, 2.16.0")
    (tmp_path / "report").write_text(json.dumps(saved))
    again = replay.read(tmp_path / "report")
    request = parse(again.under({}))
    assert diagnose(*again.seen(request), request).public["findings"] == found.public["findings"]


def test_a_failed_validation_of_any_environment_speaks_for_the_host():
    facts = with_envs(native(), b=("/", 900.0))
    wrong = {"id": "result_wrong", "severity": "blocker", "summary": "Wrong.", "evidence": "", "remedy": ""}
    passed = {
        **dict.fromkeys(("torch", "devices", "checks", "speed", "output", "seconds")),
        "status": "passed",
        "findings": [],
    }
    failed = {**passed, "status": "failed", "findings": [wrong], "item": {"name": "b"}}
    made = report({"rocm": facts, "rocm_plan": plan(facts, envs=TWO)}, passed, None, None, [failed])
    assert [(env["name"], env["validation"]["status"]) for env in made["envs"]] == [
        ("rocm-pytorch", "passed"),
        ("b", "failed"),
    ]
    assert (made["validation"]["status"], made["findings"][0]["summary"]) == ("failed", "b: Wrong.")


@pytest.mark.parametrize(("has_linux", "routes"), [(True, ["core_sdk", "windows_wheels"]), (False, ["windows_wheels"])])
def test_doctor_covers_an_environment_on_windows(tmp_path, has_linux, routes):
    host = Patient(tmp_path).set_up() if has_linux else Patient(tmp_path)
    facts, seen = host.look()
    path = f"{facts['windows']['profile']}/rocm-pytorch"
    env = {"path": path, "kind": "venv", "python_version": "3.12", "conda_packages": [], "zluda": "absent"}
    facts["windows"]["envs"] = [{**env, "packages": {"torch": "2.14.0+rocm10.1.0"}}]
    facts["record"]["prefixes"].append(path)
    found = diagnose(facts, [seen], parse({}))
    assert ([env.route for env in found.plan.envs], found.plan.envs[-1].rocm_version) == (routes, "10.1.0")
    assert (len(found.step.validations), found.step.validations[-1].python) == (
        len(routes),
        f"{path}/Scripts/python.exe",
    )
