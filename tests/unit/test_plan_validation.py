"""What the plan asks of validation, and how it provides for Triton's compiler."""

import pytest

from plugins.plugin_utils._plan.model import as_json
from plugins.plugin_utils._plan.system.compiler import SWITCH
from tests.patients import Patient
from tests.worlds import decision, ids, native, wsl

CARD, IGPU = "AMD Radeon RX 7900 XTX", "AMD Radeon(TM) Graphics"


def without_need_of_root(facts):
    facts["apt"]["packages"] = {"libatomic1": "14", "libquadmath0": "14"}
    facts["user"]["groups"] += ["render", "video"]
    return facts


def compiler(made):
    return made.steps["runtime"]["compiler"], made.plan["environment"].get(SWITCH)


def test_the_gpus_are_numbered_as_the_runtime_does():
    steps = decision(native(IGPU, CARD, CARD), visible_devices=[1]).steps
    expected = steps["pytorch"]["expected"]
    assert [(gpu["gfx"], gpu["index"]) for gpu in expected["gpus"]] == [("gfx1100", 1), ("gfx1100", 2)]
    assert expected["variables"] == {"ROCR_VISIBLE_DEVICES": "2", "HIP_VISIBLE_DEVICES": "0"}
    assert (expected["torchvision"], expected["audio"]) == (True, True)
    assert expected["version"].endswith("+rocm10.2.0")
    assert steps["validate"]["expected"]["gpus"] == expected["gpus"]


def test_in_wsl_an_integrated_gpu_beside_a_card_need_not_show():
    for cards, wanted in (
        ((CARD, "AMD Radeon(TM) 8060S Graphics"), "gfx1100"),
        (("AMD Radeon(TM) 8060S Graphics",), "gfx1151"),
    ):
        gpus = decision(wsl(*cards)).steps["validate"]["expected"]["gpus"]
        assert [(gpu["gfx"], gpu["index"]) for gpu in gpus] == [(wanted, None)]


def test_validation_alone_asks_only_for_a_build_that_was_named():
    assert "version" not in decision(native()).steps["validate"]["expected"]
    assert "rocm10.1.0" in decision(native(), version="10.1.0").steps["validate"]["expected"]["version"]
    facts = {**native(), "container_engines": {"podman": "/usr/bin/podman"}}
    assert "version" in decision(facts, env_type="container").steps["validate"]["expected"]
    assert "version" not in decision(facts, env_type="container", container_image="mine").steps["validate"]["expected"]


def test_doctor_does_not_take_the_logins_variables_for_a_choice(tmp_path):
    host = Patient(tmp_path, native=True, cards=(CARD, CARD)).set_up()
    host.write("/etc/environment", "ROCR_VISIBLE_DEVICES=1\n")
    step = as_json(host.diagnose().step.validations[0])
    assert (step["variables"]["ROCR_VISIBLE_DEVICES"], step["expected"]) == ("1", {"variables": {}})


@pytest.mark.parametrize(("kind", "more"), [("conda", []), ("venv", ["python3-dev"])])
def test_a_run_that_has_root_installs_the_compiler_once(kind, more):
    made = decision(native(), env_type=kind)
    assert (compiler(made), "rocm_runtime" in made.plan["roles"]) == ((["gcc", "g++", "libc6-dev", *more], None), True)
    facts = {**without_need_of_root(native()), "build_files": ["gcc", "libc6-dev", *more]}
    facts["system_python"]["can_make_venv"] = True
    again = decision(facts, env_type=kind)
    assert (compiler(again), again.plan["needs_root"]) == (([], None), False)


def test_a_run_without_root_sets_the_switch_and_says_so():
    made = decision(without_need_of_root(native()))
    assert (compiler(made), made.plan["needs_root"], ids(made.plan)) == (([], "1"), False, ["native_jit_disabled"])
    assert SWITCH not in made.steps["validate"]["variables"]


def test_root_for_another_reason_is_enough():
    facts = without_need_of_root(native())
    facts["user"]["is_current"] = False
    made = decision(facts)
    assert (compiler(made), "rocm_runtime" in made.plan["roles"]) == ((["gcc", "g++", "libc6-dev"], None), True)


def test_an_image_gets_the_switch():
    made = decision({**native(), "container_engines": {"podman": "/usr/bin/podman"}}, env_type="container")
    assert (compiler(made), sum(SWITCH in text for text in made.plan["actions"])) == (([], "1"), 1)


@pytest.mark.parametrize(
    "settings", [{"version": "7.2.4"}, {"torch_build": "cpu"}, {"build_tools": True}, {"variables": {SWITCH: None}}]
)
def test_nothing_is_added_where_it_is_not_needed_or_not_wanted(settings):
    assert compiler(decision(wsl(), **settings)) == ([], None)


@pytest.mark.parametrize(
    "error", ["RuntimeError: Failed to find C compiler.", "a.c:5:10: fatal error: Python.h: No such"]
)
def test_repair_installs_the_compiler_for_either_sign(tmp_path, error):
    host = Patient(tmp_path, native=True).set_up().without_our_variables()
    assert host.faults() == []
    assert host.repair_step(error)["install"] == ["gcc", "g++", "libc6-dev"]
