"""What AMD offers to whom, and what is known to be broken."""

import pytest

from tests.patients import Patient
from tests.worlds import decide, diagnose, finding, ids, native, plan, with_target, wsl

IGPU, CARD = "AMD Radeon(TM) Graphics", "AMD Radeon RX 7900 XTX"
LIBRARY = {"libhsa-runtime64-1": "5.7.1-2build1"}


@pytest.mark.parametrize(
    ("release", "versions"),
    [
        ("10.2.0", "2.14.0 0.29.0 2.11.0.3"),
        ("10.2.0", "2.13.0 0.28.0 2.11.0.2"),
        ("10.1.0", "2.13.0 0.28.0 2.11.0.2"),
        ("10.1.0", "2.12.0 0.27.0 2.11.0"),
    ],
)
def test_an_older_torch_can_be_had_and_a_radeon_is_told_that_amd_does_not_list_it(release, versions):
    for gfx, is_listed in (("gfx1100", False), ("gfx942", True)):
        made = plan(with_target(native(), gfx), version=release, torch_version=versions[:4])
        pins = [each.partition("==")[2] for each in made["torch"]["requirements"]]
        assert pins == [f"{version}+rocm{release}" for version in versions.split()]
        assert (made["verdict"], "torch_version_unlisted" in ids(made, "info")) == ("ready", not is_listed)
    assert "torch_version_unlisted" not in ids(plan(native(), version=release))


def test_the_build_that_fails_on_gfx90a_is_never_planned_for_it():
    facts = with_target(native(), "gfx90a")
    assert plan(facts, version="7.14.0")["torch"]["version"] == "2.11.0+rocm7.14.0"
    assert plan(native(), version="7.14.0")["torch"]["version"] == "2.12.0+rocm7.14.0"
    assert ids(plan(facts, version="7.14.0", torch_version="2.12"), "blocker") == ["wheels_broken"]


def test_doctor_knows_that_build_too(tmp_path):
    host = Patient(tmp_path, native=True).set_up(version="7.14.0")
    host.install("amd-torch-device-gfx90a", "2.12.0+rocm7.14.0")
    host.edit = lambda facts, seen: with_target(facts, "gfx90a")
    found = host.diagnose()
    assert ids(found.public, "blocker") == ["gpu_kernels_missing"]
    assert found.public["repairs"][0].startswith("install torch 2.11.0+rocm7.14.0")


@pytest.mark.parametrize(
    ("settings", "torch"),
    [
        ({"rocm_version": "10.2", "rocm_torch_version": "2.14"}, "2.14.0+rocm10.2.0"),
        ({"rocm_version": "10.2", "rocm_torch_version": "2.13"}, None),
        ({"rocm_version": "10.1", "rocm_torch_version": "2.13"}, "2.13.0+rocm10.1.0"),
        ({"rocm_version": "10.1", "rocm_torch_version": "2.12"}, None),
        ({"rocm_version": "10.0"}, "2.13.0+rocm10.0.0"),
        ({"rocm_version": "7.14"}, "2.12.0+rocm7.14.1"),
        ({"rocm_version": "7.13"}, None),
    ],
)
def test_what_windows_gets(settings, torch):
    made = decide(wsl(), settings, on_windows=True).plan
    assert (made["torch"] and made["torch"]["version"], made["verdict"]) == (torch, "ready" if torch else "blocked")


def test_an_older_torch_on_windows_is_judged_as_what_it_is():
    facts = wsl()
    env = {**facts["env"], "path": f"{facts['windows']['profile']}/a", "packages": {"torch": "2.14.0+rocm10.2.0"}}
    facts["windows"]["envs"] = [{**env, "kind": "venv", "python_version": "3.12", "zluda": "absent"}]
    assert diagnose(facts, None, {}).plan.envs[0].torch.version == "2.14.0+rocm10.2.0"


@pytest.mark.parametrize(
    ("gfx", "release", "warned"), [("gfx90a", "10.0", 0), ("gfx90a", "10.1", 1), ("gfx1100", "10.1", 1)]
)
def test_tensorflow_warns_where_amd_is_not_clear(gfx, release, warned):
    made = plan(with_target(native(), gfx), version=release, framework="tensorflow")
    assert ids(made, "warning").count("framework_unlisted") == warned


def test_the_windows_driver_that_amd_names_for_10_1():
    assert "windows_driver_old" in ids(plan(wsl(windows_driver="32.0.31041.3013")), "warning")
    assert "windows_driver_old" not in ids(plan(wsl(windows_driver="32.0.31041.5005")))


def test_the_distributions_driver_is_named_only_where_amd_wants_its_own():
    assert "rocm_driver_dkms=true" in finding(plan(native()), "driver_in_tree")["remedy"]
    with_dkms = native()
    with_dkms["driver"]["dkms_version"] = "6.16"
    others = [plan(native(IGPU)), plan(with_dkms), plan(native(), driver_dkms=True), plan(wsl())]
    assert [made for made in others if "driver_in_tree" in ids(made, "info")] == []


def test_an_integrated_gpu_beside_the_card_is_named_in_wsl(tmp_path):
    assert ids(plan(wsl(IGPU, CARD))) == ids(plan(wsl(IGPU, CARD)), "info") == ["wsl_igpu_beside_card"]
    host = Patient(tmp_path, cards=(IGPU, CARD)).set_up()
    assert host.faults() == []
    assert finding(host.doctor("No HIP GPUs are available"), "wsl_igpu_beside_card")["basis"] == "host_and_log"


@pytest.mark.parametrize(
    ("facts", "settings", "more", "conflicts"),
    [
        (wsl, {}, {}, False),
        (wsl, {"version": "10.0"}, {}, False),
        (native, {"native_route": "core_sdk"}, {}, False),
        (wsl, {}, {"rocminfo": "5.7.1-3build1"}, True),
        (wsl, {"version": "7.2.4"}, {}, True),
    ],
)
def test_ubuntus_runtime_library_is_no_conflict_for_the_core_sdk(facts, settings, more, conflicts):
    host = facts()
    host["apt"]["packages"] |= LIBRARY | more
    assert ("rocm_conflict" in ids(plan(host, **settings))) == conflicts


@pytest.mark.parametrize(("version", "faults"), [("10.1", 0), ("7.2.4", 1)])
def test_nor_does_doctor_call_it_one(tmp_path, version, faults):
    host = Patient(tmp_path).set_up(version=version)
    host.debs |= LIBRARY
    assert len(host.faults()) == faults
