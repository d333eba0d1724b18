from urllib.parse import unquote

import pytest

from plugins.module_utils._catalog.catalog import load
from tests.lab import vendor
from tests.worlds import decision, finding, ids, plan, wsl

RELEASES = {
    **dict.fromkeys(["6.1.3", "6.2.3", "6.3.4", "6.4.1", "6.4.2.1", "7.2.0"], "amdgpu_install"),
    **dict.fromkeys(["7.2.1", "7.2.2", "7.2.3", "7.2.4", "7.14.0", "7.14.1", "10.0.0"], "rocdxg"),
    **dict.fromkeys(["10.1.0", "10.2.0"], "core_sdk"),
}


def test_the_default_plan():
    result = plan(wsl())
    assert (result["verdict"], result["rocm_version"], result["route"]) == ("ready", "10.1.0", "core_sdk")
    assert result["torch"]["index_url"] == "https://stable.repo.amd.com/rocm/whl-next/"
    assert result["torch"]["requirements"] == [
        "torch[device-gfx1100]==2.14.0+rocm10.1.0",
        "torchvision[device-gfx1100]==0.29.0a0+rocm10.1.0",
        "torchaudio==2.11.0.3+rocm10.1.0",
    ]
    assert (result["environment"], result["findings"], result["env"]["python_version"]) == ({}, [], "3.12")
    assert result["needs_root"]
    assert result["download_gb"] > 1


def test_exactly_these_releases_work_in_wsl():
    plans = [plan(wsl(system="Ubuntu 22.04"), version=name) for name in load().releases]
    assert {each["rocm_version"]: each["route"] for each in plans if each["verdict"] == "ready"} == RELEASES


@pytest.mark.parametrize("release", RELEASES)
def test_every_release_asks_only_for_what_the_vendor_publishes(release):
    result = decision(wsl(system="Ubuntu 22.04"), version=release)
    torch, runtime = result.plan["torch"], result.steps["runtime"]
    tag = "cp" + result.plan["env"]["python_version"].replace(".", "")
    if torch["index_url"]:
        builds = vendor.AMD_INDEXES[torch["index_url"].removeprefix("https://").rstrip("/")]
        _, *versions, pythons = next(build for build in builds if build[0] == release)
        assert [text.partition("==")[2] for text in torch["requirements"]] == [f"{v}+rocm{release}" for v in versions]
        assert tag[2:] in pythons
    else:
        published = {
            f"https://repo.radeon.com/rocm/manylinux/{folder}/{stem}-cp{python}-cp{python}-linux_x86_64.whl"
            for folder, (pythons, stems) in vendor.WHEEL_FOLDERS.items()
            for python in pythons.split()
            for stem in stems.split()
        }
        urls = [text for text in torch["requirements"] if "://" in text]
        assert set(map(unquote, urls)) <= published
        assert all("%2Brocm" in url and tag in url for url in urls)
        assert ("numpy==1.26.4" in torch["requirements"]) == release.startswith("6.")
    if RELEASES[release] == "amdgpu_install":
        folder = release.removesuffix(".0")
        name = f"amdgpu-install_{vendor.INSTALLERS[folder]}_all.deb"
        assert runtime["deb"]["url"] == f"https://repo.radeon.com/amdgpu-install/{folder}/ubuntu/jammy/{name}"
        assert runtime["installer"] == ["amdgpu-install", "-y", "--usecase=wsl,rocm", "--no-dkms"]
    elif RELEASES[release] == "rocdxg":
        assert runtime["deb"]["url"] == f"https://{vendor.BRIDGE}"
    if release in vendor.INSTALLERS and RELEASES[release] == "rocdxg":
        assert f"/rocm/apt/{release} jammy main" in result.steps["repo"]["files"][0]["content"]
    assert ("HSA_ENABLE_DXG_DETECTION" in result.plan["environment"]) == (release[:4] == "7.2." and release != "7.2.0")


@pytest.mark.parametrize(
    ("release", "fixups"),
    [
        ("10.1", ["bridge_link"]),
        ("7.2.4", ["remove_hsa_runtime", "system_libstdcxx"]),
        ("6.3.4", ["link_hsa_runtime", "system_libstdcxx"]),
    ],
)
def test_fixups(release, fixups):
    assert decision(wsl(), version=release).steps["pytorch"]["build"]["fixups"] == fixups


@pytest.mark.parametrize(
    ("facts", "settings", "id", "advice"),
    [
        (lambda: wsl(kernel="4.4.0-22621-Microsoft", dxg=False), {}, "wsl1", "--set-version"),
        (lambda: wsl(windows_build=19045), {}, "windows_too_old", "Windows 11"),
        (lambda: wsl(windows_build=22000), {}, "windows_too_old", "Windows Update"),
        (lambda: wsl(dxg=False), {}, "wsl_no_dxg", "gpuSupport"),
        (lambda: wsl(interop=False), {}, "gpu_undetected", "rocm_gfx_targets"),
        (lambda: wsl("AMD Radeon RX 6600 XT"), {}, "wsl_gpu_unsupported", "gfxlab windows"),
        (lambda: wsl("AMD Radeon(TM) Graphics", "AMD Radeon RX 7600"), {}, "wsl_gpu_unsupported", "gfxlab windows"),
        (lambda: wsl("AMD Radeon(TM) Graphics"), {}, "wsl_gpu_unsupported", "native Linux"),
        (lambda: wsl(interop=False), {"gfx_targets": "gfx1030"}, "wsl_gpu_unsupported", "native Linux"),
        (lambda: wsl("AMD Radeon RX 9070 XT"), {"version": "6.3.4"}, "release_too_old_for_gpu", "6.4.1"),
        (lambda: wsl("AMD Radeon(TM) 8060S Graphics"), {"version": "7.2"}, "release_too_old_for_gpu", "7.2.1"),
        (lambda: wsl(), {"version": "7.0.2"}, "release_not_for_wsl", "10.1.0"),
        (lambda: wsl(), {"version": "9.0"}, "release_unknown", "10.1.0"),
        (lambda: wsl(), {"version": "6.1.3"}, "distribution_unsupported", "6.3.4"),
        (lambda: wsl(system="Ubuntu 26.04"), {"version": "7.2.4"}, "distribution_unsupported", "7.14.0"),
        (lambda: wsl(), {"version": "10.2", "python_version": "3.10"}, "python_unsupported", "3.11"),
        (lambda: wsl(), {"gfx_targets": ["gfx9999"]}, "gpu_unknown", "rocm_catalog_extra"),
    ],
)
def test_blockers_say_what_would_work(facts, settings, id, advice):
    result = plan(facts(), **settings)
    assert (result["verdict"], ids(result, "blocker")) == ("blocked", [id])
    assert advice in finding(result, id)["remedy"]
    assert (result["actions"], result["needs_root"]) == ([], False)


@pytest.mark.parametrize(
    ("facts", "settings", "expected"),
    [
        (lambda: wsl(windows_driver="32.0.21025.1024"), {}, ["windows_driver_old"]),
        (lambda: wsl(windows_driver="32.0.32015.2008"), {}, []),
        (lambda: wsl(), {"version": "6.4.2"}, ["windows_driver_mismatch"]),
        (lambda: wsl(windows_driver="32.0.32029.2010"), {"version": "10.2"}, ["wsl_release_caveat"]),
        (lambda: wsl("AMD Radeon(TM) 8060S Graphics", "AMD Radeon RX 7600"), {}, ["wsl_gpu_unsupported"]),
        (lambda: wsl("AMD Radeon RX 7800 XT", "AMD Radeon RX 9070 XT"), {}, ["wsl_several_gpus"]),
        (lambda: wsl(), {"gfx_targets": "gfx1201"}, ["gfx_targets_mismatch"]),
        (lambda: wsl(interop=False), {"gfx_targets": "gfx1201"}, ["wsl_interop_unavailable"]),
        (lambda: {**wsl(), "variables": {"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}}, {}, ["override_set"]),
    ],
)
def test_doubts_do_not_block(facts, settings, expected):
    result = plan(facts(), **settings)
    assert (result["verdict"], ids(result)) == ("ready", expected)
    assert not any("OVERRIDE" in name for name in result["environment"])


def test_a_machine_without_an_amd_gpu_is_skipped_unless_the_cpu_build_is_asked_for():
    result = plan(wsl("NVIDIA GeForce RTX 4070"))
    assert (result["verdict"], ids(result)) == ("skipped", ["no_amd_gpu"])
    assert "rocm_torch_build=cpu" in result["findings"][0]["remedy"]
    assert "./run demo" in result["findings"][0]["remedy"]
    for facts in (wsl("NVIDIA GeForce RTX 4070"), wsl("AMD Radeon RX 6600 XT"), wsl(kernel="4.4.0-1-Microsoft")):
        result = plan(facts, torch_build="cpu")
        assert (result["verdict"], result["route"], result["needs_root"]) == ("ready", "cpu", False)


@pytest.mark.parametrize(
    ("release", "installed", "conflicts"),
    [
        (
            "10.1",
            {"rocm-core": "7.2.4.70204-93", "rocm": "7.2.4.70204-93", "rocdxg-roct": "1.2.2"},
            ["rocdxg-roct", "rocm-core"],
        ),
        ("10.1", {"amdrocm10.0-gfx1100": "10.0.0-4"}, []),
        ("7.2.4", {"amdrocm10.0-gfx1100": "10.0.0-4"}, ["amdrocm10.0-gfx1100"]),
        ("7.2.4", {"rocminfo": "5.7.1-3build1", "hipcc": "1.1.1.70204-93~24.04"}, ["rocminfo"]),
        ("7.2.4", {"rocm-core": "7.2.4.70204-93", "amdgpu-install": "30.30.4.0.30300400-1"}, []),
        ("6.4.2.1", {"rocm-core": "6.4.2.60402-120", "hsa-runtime-rocr4wsl-amdgpu": "25.10-2194696.24.04"}, []),
        (
            "7.2",
            {"rocm-core": "6.4.2.60402-120", "amdgpu-install": "6.4.60402-2187269.24.04"},
            ["amdgpu-install", "rocm-core"],
        ),
    ],
)
def test_a_conflicting_rocm_is_removed_only_on_request(release, installed, conflicts):
    facts = wsl()
    facts["apt"]["packages"] = installed
    assert ids(plan(facts, version=release), "blocker") == (["rocm_conflict"] if conflicts else [])
    allowed = decision(facts, version=release, remove_conflicts="true")
    assert (allowed.plan["verdict"], allowed.steps["runtime"]["remove"]) == ("ready", conflicts)


def test_a_conflict_names_the_release_that_avoids_it():
    facts = wsl()
    facts["apt"]["packages"] = {"rocm-core": "7.2.0.70200-1", "hsa-runtime-rocr4wsl-amdgpu": "25.10-70200-1"}
    assert "set rocm_version=7.2.0." in finding(plan(facts), "rocm_conflict")["remedy"]
    assert plan(facts, version="7.2.0")["verdict"] == "ready"


def test_an_interrupted_dpkg_is_named():
    facts = wsl()
    facts["apt"]["unfinished"] = ["amdgpu-dkms"]
    assert "dpkg --configure -a" in finding(plan(facts), "dpkg_interrupted")["remedy"]


@pytest.mark.parametrize(
    ("mebibytes", "processors", "expected"),
    [
        (32674, 16, {"wsl2": {"memory": "23GB", "processors": 14}}),
        (16200, 8, {"wsl2": {"memory": "11GB", "processors": 6}}),
        (8000, 4, {"wsl2": {"processors": 2}}),
    ],
)
def test_automatic_sizing_leaves_windows_its_share(mebibytes, processors, expected):
    facts = wsl()
    facts["wsl"].update(windows_memory_mib=mebibytes, windows_processors=processors)
    (file,) = decision(facts, wsl_auto_size="yes").steps["wsl"]["files"]
    assert (file["defaults"], file["settings"]) == (expected, {})
    assert decision(facts, wsl_auto_size="false").steps["wsl"]["files"] == []


def test_wslconfig_needs_a_path_when_windows_cannot_be_asked():
    settings = {"gfx_targets": ["gfx1100"], "wsl_memory": "8GB"}
    assert ids(plan(wsl(interop=False), **settings), "blocker") == ["wsl_profile_unknown"]
    assert plan(wsl(interop=False), **settings, wsl_config_path="/mnt/d/.wslconfig")["verdict"] == "ready"
