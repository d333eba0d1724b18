"""Wheels, overrides and system ROCm on native Linux."""

import pytest

from plugins.module_utils._catalog.catalog import load
from tests.lab import vendor
from tests.worlds import decision, finding, ids, native, plan, with_target, wsl

IGPU, RX7900 = "AMD Radeon(TM) Graphics", "AMD Radeon RX 7900 XTX"
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


def test_the_default_installs_only_what_pytorch_needs():
    result = plan(native())
    assert (result["verdict"], result["rocm_version"], result["route"]) == ("ready", "10.2.0", "wheels")
    assert result["torch"]["requirements"] == [
        "torch[device-gfx1100]==2.15.0+rocm10.2.0",
        "torchvision[device-gfx1100]==0.29.2+rocm10.2.0",
        "torchaudio==2.11.1+rocm10.2.0",
    ]
    assert result["actions"][:2] == ["install libatomic1 and libquadmath0", "add student to video and render"]
    assert ([each["id"] for each in result["findings"]], result["needs_login"]) == (["driver_in_tree"], True)


@pytest.mark.parametrize("gfx", vendor.TARGETS)
def test_each_target_that_amd_builds_gets_its_own_kernels_and_no_override(gfx):
    result = plan(with_target(native(), gfx))
    assert (result["verdict"], OVERRIDE in result["environment"]) == ("ready", False)
    build = "2.14.0+rocm10.1.0" if gfx.startswith(("gfx101", "gfx103")) else "2.15.0+rocm10.2.0"
    assert result["torch"]["requirements"][0] == f"torch[device-{gfx}]=={build}"


def test_every_release_has_a_plan_or_names_one_that_has():
    plans = {name: plan(native("AMD Instinct MI210"), version=name) for name in load().releases}
    blocked = {name: ids(each, "blocker") for name, each in plans.items() if each["verdict"] != "ready"}
    previews = {f"7.{minor}.0": ["wheels_unavailable"] for minor in range(9, 13)}
    assert blocked == {**previews, "7.13.0": ["wheels_lack_target"]}
    assert all("10.2.0" in plans[name]["findings"][0]["remedy"] for name in blocked)


@pytest.mark.parametrize(
    ("gfx", "settings", "expected"),
    [
        ("gfx1032", {"torch_source": "pytorch"}, "10.3.0"),
        ("gfx1035", {"torch_source": "pytorch_nightly"}, "10.3.0"),
        ("gfx1102", {"version": "6.2"}, "11.0.0"),
        ("gfx1102", {"version": "6.3"}, None),
        ("gfx1030", {"torch_source": "pytorch"}, None),
        ("gfx1103", {"torch_source": "pytorch"}, None),
    ],
)
def test_an_override_is_set_only_where_the_wheel_lacks_the_target(gfx, settings, expected):
    result = decision(with_target(native(), gfx), **settings)
    assert result.plan["verdict"] == "ready"
    variables = result.steps["pytorch"]["build"]["variables"]
    assert {name: value for name, value in variables.items() if "TORCH" not in name} == {OVERRIDE: expected}


@pytest.mark.parametrize(
    ("gfx", "settings", "works"),
    [
        ("gfx1036", {"torch_source": "pytorch"}, "Without rocm_torch_source"),
        ("gfx1010", {"torch_source": "pytorch"}, "Without rocm_torch_source"),
        ("gfx1103", {"version": "6.4"}, "10.2.0"),
        ("gfx1100", {"version": "5.4.2"}, "10.2.0"),
        ("gfx1201", {"version": "6.3"}, "10.2.0"),
        ("gfx906", {}, "6.3.4"),
    ],
)
def test_no_override_is_tried_where_it_is_known_to_fail(gfx, settings, works):
    result = plan(with_target(native(), gfx), **settings)
    assert ids(result) == ["wheels_lack_target"]
    assert works in result["findings"][0]["remedy"]


def test_a_card_that_nothing_serves_blocks_alone_and_is_hidden_beside_another():
    assert ids(plan(native("AMD Radeon RX 580")), "blocker") == ["gpu_unsupported"]
    result = plan(native("AMD Radeon RX 580", RX7900))
    assert ids(result, "warning") == ["gpu_unsupported"]
    assert result["environment"] == {"ROCR_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "0"}


def test_a_card_and_a_release_can_be_added_without_a_fork():
    facts = native()
    facts["gpus"][0].update(gfx="gfx1300", device_id="0x7fff")
    assert ids(plan(facts)) == ["gpu_unknown"]
    wheels = {"rocm": "11.0.0", "url": "https://mirror.test/", "pins": ["torch==3.0+rocm11"], "pythons": ["3.14"]}
    extra = {
        "gpus": {"gfx1300": {}},
        "releases": {"11.0.0": {}},
        "wheels": {"mine": {**wheels, "targets": ["gfx1300"], "device_packs": True}},
    }
    result = plan(facts, catalog_extra=extra, version="11.0")
    assert (result["verdict"], result["torch"]["requirements"]) == ("ready", ["torch[device-gfx1300]==3.0+rocm11"])


def test_an_added_override_may_not_cross_generations():
    result = plan(native(), catalog_extra={"gpus": {"gfx1010": {"runs_as": "gfx1030"}}})
    assert "gpus.gfx1010.runs_as" in finding(result, "setting_invalid")["evidence"]


def test_selectors_that_are_already_set_get_a_warning():
    facts = native(IGPU, RX7900)
    assert ids(plan({**facts, "variables": {"ROCR_VISIBLE_DEVICES": "1"}})) == []
    assert ids(plan({**facts, "variables": {"HIP_VISIBLE_DEVICES": "1"}})) == ["visible_devices_set"]


def test_wsl_takes_no_wheel_from_pytorch_org():
    assert ids(plan(wsl(), torch_source="pytorch")) == ["wheel_source_not_for_wsl"]


@pytest.mark.parametrize(
    ("system", "route", "source"),
    [
        ("Ubuntu 22.04", "core_sdk", "core/packages/ubuntu2204/\nSuites: stable"),
        ("Ubuntu 26.04", "core_sdk", "core/packages/ubuntu2604/\nSuites: stable"),
        ("Linux Mint 22", "core_sdk", "core/packages/ubuntu2404/\nSuites: stable"),
        ("Debian 13", "core_sdk", "core/packages/debian13/\nSuites: stable"),
        ("Linux Mint 22", "legacy_apt", "rocm/apt/7.2.4 noble main"),
        ("Debian 12", "legacy_apt", "rocm/apt/7.2.4 jammy main"),
        ("Debian 13", "legacy_apt", "graphics/7.2.4/ubuntu noble main"),
    ],
)
def test_each_distribution_gets_its_own_apt_source(system, route, source):
    files = decision(native(system=system), native_route=route).steps["repo"]["files"]
    assert source in files[0]["content"]
    assert [file["path"] for file in files[1:]] == ["/etc/apt/preferences.d/rocm-pin-600"] * (route == "legacy_apt")


@pytest.mark.parametrize(
    ("system", "settings", "id", "advice"),
    [
        ("Fedora 44", {"native_route": "core_sdk"}, "distribution_unsupported", "set it to distro"),
        ("Rocky Linux 9.6", {"native_route": "amdgpu_install"}, "route_unavailable", "rocm_native_route=core_sdk"),
        ("Rocky Linux 9.6", {"native_route": "distro"}, "distribution_unsupported", "Leave rocm_native_route out"),
        ("Ubuntu 26.04", {"native_route": "legacy_apt"}, "distribution_unsupported", "Without rocm_native_route"),
        ("Linux Mint 22", {"native_route": "amdgpu_install"}, "route_unavailable", "rocm_native_route=core_sdk"),
        ("Ubuntu 24.04", {"native_route": "amdgpu_install", "version": "10.2"}, "route_unavailable", "10.1.0"),
        ("Ubuntu 24.04", {"native_route": "core_sdk", "version": "7.2"}, "route_unavailable", "=legacy_apt"),
        ("Ubuntu 24.04", {"native_route": "wheels", "torch_source": "amd_legacy"}, "route_unavailable", "6.4.2"),
        ("Ubuntu 24.04", {"native_route": "amdgpu_install", "runtime_usecases": "dkms"}, "setting_invalid", "_dkms"),
        ("Ubuntu 24.04", {"torch_version": "2.3"}, "wheels_unavailable", "6.0.2"),
    ],
)
def test_refusals_name_what_would_work(system, settings, id, advice):
    result = plan(native(system=system), **settings)
    assert ids(result, "blocker") == [id]
    assert advice in finding(result, id)["remedy"]


def test_other_distributions_get_the_wheels_alone():
    result = plan(native(system="openSUSE Leap 16.0"))
    assert (result["verdict"], result["route"], ids(result)) == (
        "ready",
        "wheels",
        ["system_libraries_unchecked", "native_jit_disabled"],
    )


def test_amdgpu_install_never_brings_dkms_and_is_told_the_target():
    step = decision(native(), native_route="amdgpu_install", runtime_usecases="rocm,graphics").steps["runtime"]
    assert " ".join(step["installer"]) == "amdgpu-install -y --usecase=rocm,graphics --no-dkms --gfxversion=gfx1100"
    assert step["deb"]["url"].endswith("/amdgpu-install/31.60/ubuntu/noble/amdgpu-install_31.60.316000-1_all.deb")


@pytest.mark.parametrize(
    ("installed", "route", "conflicts"),
    [
        ({"rocm-core": "7.2.4.70204-93"}, "core_sdk", True),
        ({"rocm-core": "7.2.4.70204-93"}, "legacy_apt", False),
        ({"rocm-core": "6.4.1.60401-83"}, "legacy_apt", True),
        ({"rocm-core": "6.4.1.60401-83"}, "wheels", False),
        ({"hipcc": "5.7.1-3"}, "legacy_apt", True),
        ({"hipcc": "5.7.1-3"}, "distro", False),
        ({"amdrocm10.1-gfx1100": "10.1.0-3"}, "core_sdk", False),
        ({"amdrocm10.1-gfx1100": "10.1.0-3"}, "distro", True),
    ],
)
def test_a_conflict_blocks_until_its_removal_is_allowed(installed, route, conflicts):
    facts = native()
    facts["apt"]["packages"] = installed
    assert ids(plan(facts, native_route=route), "blocker") == ["rocm_conflict"] * conflicts
    allowed = decision(facts, native_route=route, remove_conflicts=True)
    assert (allowed.plan["verdict"], allowed.steps["runtime"]["remove"]) == ("ready", [*installed] * conflicts)


def test_old_wheels_on_a_new_glibc_get_a_warning():
    facts = {**native("AMD Instinct MI210"), "glibc": "2.41"}
    assert ids(plan(facts, version="5.7")) == ["wheels_too_old_for_glibc"]
    assert ids(plan(facts)) == []
