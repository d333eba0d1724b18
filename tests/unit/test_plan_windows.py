"""The best way for each card, and the plans for the Windows side."""

import json

import pytest

from plugins.module_utils._formats.facts import absent_env
from plugins.plugin_utils._fleet.row import row
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._report.text import describe
from tests.lab.cache import write
from tests.patients import Patient, faults
from tests.worlds import decide, diagnose, finding, ids, look, native, plan, with_target, wsl, wsl_root

RX_6700 = "AMD Radeon RX 6700 XT"


def on_windows(facts, sdk=None, **settings):
    if sdk:
        facts["windows"]["hip_sdks"] = [{"version": sdk[0], "path": "/mnt/c/sdk", "targets": list(sdk[1:])}]
    return decide(facts, {f"rocm_{name}": value for name, value in settings.items()}, on_windows=True)


@pytest.mark.parametrize(
    ("gfx", "in_wsl", "on_linux"),
    [
        ("gfx1100", "wsl", "linux"),
        ("gfx1102", "windows", "linux"),
        ("gfx1010", "windows", "linux"),
        ("gfx906", "zluda", "linux"),
        ("gfx803", "zluda", "zluda"),
        ("gfx90a", "linux", "linux"),
        ("gfx902", "directml", "directml"),
    ],
)
def test_each_card_gets_a_way_and_directml_is_the_last(gfx, in_wsl, on_linux):
    for facts, way in ((wsl(), in_wsl), (native(), on_linux)):
        (found,) = plan(with_target(facts, gfx))["ways"]
        assert (found["way"], "directml" in found["reason"]) == (way, way == "directml")


def test_the_blocker_in_wsl_names_the_command():
    assert "gfxlab windows" in finding(plan(wsl(RX_6700)), "wsl_gpu_unsupported")["remedy"]


def test_a_python_that_is_there_comes_before_a_conda_and_miniforge_last():
    facts = wsl(RX_6700)
    made = on_windows(facts)
    assert made.plan["torch"]["requirements"][0] == "torch[device-gfx1031]==2.15.0+rocm10.2.0"
    assert made.plan["env"]["windows_python"] == "C:\\Users\\Zoë 李\\rocm-pytorch\\python.exe"
    assert made.steps["windows"]["maker"]["conda"].startswith("/mnt/c/ProgramData/gfxlab-rocm-")
    facts["windows"]["condas"] = ["/mnt/c/conda.exe"]
    facts["windows"]["pythons"] = [{"path": "/mnt/c/old/python.exe", "version": "3.9"}]
    assert [on_windows(facts).steps["windows"]["maker"][name] for name in ("conda", "installer")] == [
        "/mnt/c/conda.exe",
        None,
    ]
    facts["windows"]["pythons"].append({"path": "/mnt/c/new/python.exe", "version": "3.13"})
    assert on_windows(facts).steps["windows"]["maker"]["base"] == "/mnt/c/new/python.exe"


@pytest.mark.parametrize(("sdk", "asset", "torch"), [("5.7", "rocm5", "2.2.1+cu118"), ("6.2", "rocm6", "2.7.1+cu118")])
def test_zluda_fits_the_sdk_and_torch_fits_zluda(sdk, asset, torch):
    made = on_windows(wsl(RX_6700), (sdk, "gfx1031"), windows_route="zluda")
    assert (made.plan["verdict"], made.plan["torch"]["version"]) == ("ready", torch)
    assert asset in made.steps["windows"]["build"]["zluda"]["url"]
    assert made.steps["validate"]["timeout"] > 3600


@pytest.mark.parametrize(
    ("facts", "sdk", "settings", "id"),
    [
        (native(), None, {}, "windows_unreachable"),
        (wsl(interop=False), None, {}, "windows_unreachable"),
        (wsl("AMD Radeon RX 580"), None, {}, "wheels_lack_target"),
        (wsl(windows_build=19045), None, {}, "windows_too_old"),
        (wsl(), None, {"version": "7.2"}, "wheels_unavailable"),
        (wsl(), None, {"python_version": "3.10"}, "python_unsupported"),
        (wsl(), None, {"windows_env_path": "/home/student/env"}, "setting_invalid"),
        (wsl(), ("7.2", "gfx1100"), {"windows_route": "zluda"}, "hip_sdk_missing"),
        (wsl("AMD Radeon RX 580"), ("6.2", "gfx803"), {"windows_route": "zluda"}, "hip_sdk_missing"),
        (wsl(), None, {"windows_route": "zluda", "windows_hip_installer": "C:\\A-26.Q3-HIP.exe"}, "hip_sdk_missing"),
        (wsl(), None, {"windows_route": "zluda", "windows_hip_installer": "C:\\A-25.Q3-HIP.exe"}, "hip_sdk_not_agreed"),
        (wsl(RX_6700), ("6.2", "gfx1030"), {"windows_route": "zluda"}, "rocblas_pack_needed"),
        (wsl(), ("6.2", "gfx1100"), {"windows_route": "zluda", "windows_rocblas_pack": "a.7z"}, "rocblas_pack_needed"),
    ],
)
def test_what_cannot_work_is_refused_beforehand(facts, sdk, settings, id):
    assert ids(on_windows(facts, sdk, **settings).plan, "blocker") == [id]


ENV = "/mnt/c/env"


def installed(torch="2.14.0+rocm10.1.0", path=ENV, python="3.12"):
    return {
        **absent_env(path),
        "kind": "venv",
        "python_version": python,
        "packages": {"torch": torch},
        "zluda": "absent",
    }


def with_env(*envs, versions=(), made=(ENV,)):
    facts = wsl(RX_6700)
    facts["windows"] |= {"envs": list(envs), "versions": list(versions)}
    facts["record"] |= {"prefixes": [ENV], "made": list(made)}
    return facts


@pytest.mark.parametrize(
    ("facts", "settings", "folder"),
    [
        (with_env(), {}, ""),
        (with_env(installed()), {"version": "10.1"}, ""),
        (with_env(installed()), {}, ".versions/1"),
        (with_env(installed()), {"version": "10.1", "python_version": "3.13"}, ".versions/1"),
        (with_env(installed()), {"upgrade": "in_place"}, ""),
        (with_env(installed(), made=()), {}, ""),
        (with_env(installed("2.16.0")), {}, ""),
        (with_env(installed(), versions=[installed("2.13.0+rocm10.0.0", f"{ENV}.versions/4")]), {}, ".versions/5"),
        (with_env(installed(), versions=[installed("2.15.0+rocm10.2.0", f"{ENV}.versions/4")]), {}, ".versions/4"),
        (with_env(versions=[installed("2.15.0+rocm10.2.0", f"{ENV}.versions/4")]), {}, ".versions/4"),
    ],
)
def test_a_working_build_of_ours_is_replaced_only_by_a_validated_one(facts, settings, folder):
    made = on_windows(facts, **{"windows_env_path": ENV, "version": "10.2", "pip_packages": ["rich"], **settings})
    assert (made.plan["verdict"], made.plan["env"]["path"], made.plan["is_upgrade"]) == ("ready", ENV, bool(folder))
    pythons = {made.steps[role]["python"] for role in ("windows", "packages", "validate")}
    assert {python.removesuffix("/python.exe").removesuffix("/Scripts") for python in pythons} == {ENV + folder}


@pytest.mark.parametrize(
    ("control", "headers", "path", "found"),
    [
        (False, True, ENV, []),
        (None, None, "C:\\李", []),
        (True, True, ENV, ["windows_smart_app_control"]),
        (False, False, ENV, ["windows_cxx_headers_missing"]),
        (False, True, None, ["windows_path_has_space"]),
    ],
)
def test_what_may_be_in_the_way_is_named_before_the_download(control, headers, path, found):
    facts = wsl(RX_6700)
    facts["wsl"]["smart_app_control"], facts["windows"]["cxx_headers"] = control, headers
    assert ids(on_windows(facts, windows_env_path=path).plan, "warning") == found


@pytest.mark.parametrize("folder", ["Program Files (x86)/Microsoft Visual Studio/2022/BuildTools", "Tools/VS"])
def test_headers_are_found_wherever_visual_studio_is(tmp_path, folder):
    drive = wsl_root(tmp_path) / "mnt/c"
    state = drive / "ProgramData/Microsoft/VisualStudio/Packages/_Instances/1a2b/state.json"
    write(state, json.dumps({"installationPath": "C:\\Tools\\VS"}).encode("utf-8-sig"))
    write(state.parent.with_name("broken") / "state.json", "{")
    assert look(tmp_path)["windows"]["cxx_headers"] is False
    write(drive / folder / "VC/Tools/MSVC/14.44.35207/include/type_traits", "")
    assert look(tmp_path)["windows"]["cxx_headers"] is True


def lock_with(torch, *conda):
    entries = [{"name": name, "version": "1", "build": "0", "channel": "conda-forge"} for name in conda]
    pip = [{"name": "torch", "version": torch, "url": None}, {"name": "rich", "version": "13.0", "url": None}]
    kind = "conda" if conda else "venv"
    return {"schema": 1, "type": kind, "python": "3.12", "conda": entries, "pip": pip, "local": []}


@pytest.mark.parametrize(("torch", "route"), [("2.13.0+rocm10.0.0", "windows_wheels"), ("2.7.1+cu118", "zluda")])
def test_a_lock_chooses_the_route_the_build_and_the_packages(torch, route):
    made = on_windows(wsl(RX_6700), ("6.2", "gfx1031"), lock=lock_with(torch, "vc"))
    assert (made.plan["verdict"], made.plan["route"], made.plan["torch"]["version"]) == ("ready", route, torch)
    assert "rich==13.0" in made.steps["packages"]["pip"][0]["requirements"]
    assert made.steps["packages"]["conda"]["packages"] == ["vc=1=0"]


def test_a_conda_lock_fits_only_its_own_side():
    assert ids(on_windows(wsl(), lock=lock_with("2.14.0+rocm10.1.0", "libgcc")).plan, "blocker") == ["lock_mismatch"]
    assert ids(plan(wsl(), lock=lock_with("2.14.0+rocm10.1.0", "vc")), "blocker") == ["lock_mismatch"]


@pytest.mark.parametrize(("apps", "pythons"), [("finetune", "3.14"), ("finetune,comfyui", "3.13")])
def test_applications_come_with_the_packages_and_narrow_the_python(apps, pythons):
    facts = wsl(RX_6700)
    facts["windows"]["pythons"] = [{"path": f"/mnt/c/{each}/python.exe", "version": each} for each in ("3.13", "3.14")]
    made = on_windows(facts, apps=apps, pip_packages=["rich"])
    assert (made.plan["verdict"], made.plan["env"]["python_version"]) == ("ready", pythons)
    assert {"rich", "peft>=0.21.2"} <= set(made.steps["packages"]["pip"][0]["requirements"])
    assert [each["name"] for each in made.steps["validate"]["expected"]["apps"]] == apps.split(",")


def test_llama_cpp_needs_no_torch_and_so_works_on_a_card_without_wheels():
    made = on_windows(wsl("AMD Radeon RX 580"), apps="llama_cpp")
    assert (made.plan["verdict"], made.plan["route"], made.steps["validate"]["framework"]) == (
        "ready",
        "no_rocm",
        "none",
    )
    assert (made.steps["windows"]["build"]["requirements"], made.steps["windows"]["has_apps"]) == ([], True)


@pytest.mark.parametrize(
    ("settings", "id"),
    [
        ({"apps": "vllm"}, "app_unavailable"),
        ({"apps": "comfyui", "python_version": "3.14"}, "app_versions_conflict"),
        ({"pip_packages": ["torch==2.5.1+cu121"]}, "requirement_replaces_build"),
    ],
)
def test_packages_that_cannot_work_are_refused_beforehand(settings, id):
    assert ids(on_windows(wsl(RX_6700), **settings).plan, "blocker") == [id]


@pytest.mark.parametrize(
    ("has_linux", "settings", "path"),
    [
        (False, {}, ENV),
        (True, {}, None),
        (True, {"rocm_windows_env_path": "C:\\env"}, ENV),
        (False, {"rocm_env_name": "course"}, None),
    ],
)
def test_rollback_takes_the_windows_environment_if_it_is_named_or_the_only_one(has_linux, settings, path):
    facts = with_env(installed())
    facts["env"] |= {"kind": "conda", "python_version": "3.12"} if has_linux else {}
    assert decide(facts, settings).steps["rollback"]["windows_path"] == path


def patient_with(tmp_path, has_linux, packages, **found):
    facts, seen = (Patient(tmp_path).set_up() if has_linux else Patient(tmp_path, cards=[RX_6700])).look()
    facts["windows"]["envs"] = [{**installed(), "packages": packages, **found}]
    facts["record"]["prefixes"].append(ENV)
    return facts, diagnose(facts, seen, {})


KIT = {"variables": {"A": "1"}, "miopen_cache": "", "guard": False, "check": "1", "expected": {}}


@pytest.mark.parametrize("has_linux", [False, True])
def test_the_audit_takes_what_was_chosen_for_windows_as_wanted(tmp_path, has_linux):
    found = patient_with(tmp_path, has_linux, installed()["packages"], kit=KIT)[1]
    assert {action.kind for action in found.plan.envs[-1].actions} == {"build", "check"}


def test_doctor_finds_a_windows_build_that_has_lost_a_part(tmp_path):
    unmet = {"name": "rocm-sdk-core", "wanted": "==10.1.0", "found": None, "root": "torch", "extra": ""}
    health = {"unmet": [unmet], "lost": [], "packs": []}
    found = patient_with(tmp_path, False, installed()["packages"], health=health)[1].public
    assert "rocm-sdk-core==10.1.0" in finding(found, "windows_build_incomplete")["evidence"]


def test_an_environment_with_only_an_application_has_its_row_too(tmp_path):
    app = {"name": "llama_cpp", "title": "llama.cpp (Vulkan)", "check": "llama_cpp", "start": ""}
    facts, found = patient_with(tmp_path, False, {}, kit={**KIT, "expected": {"apps": [app]}})
    made = report({"rocm": facts, "rocm_plan": found.plan.public()}, None, {"diagnosis": found.public})
    assert (faults(made), found.step.validations[0].framework) == ([], "none")
    assert f"On Windows   {ENV} (llama.cpp (Vulkan))" in describe(made, "diagnosis")
    assert row("pc", {**made, "drift": []})["torch"] == "llama.cpp (Vulkan) on Windows"
