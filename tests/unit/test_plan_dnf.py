"""Plans and remedies for RHEL, its rebuilds and Fedora."""

import re

import pytest
import yaml

from plugins.plugin_utils._doctor import advice
from plugins.plugin_utils._doctor.rules.table import RULES
from plugins.plugin_utils._plan import servers
from plugins.plugin_utils._plan.system import words
from plugins.plugin_utils._request.request import parse
from tests.lab.rpms import KERNEL
from tests.worlds import decision, finding, ids, native, plan

ROCKY, FEDORA, RHEL9 = "Rocky Linux 9.6", "Fedora 44", "Red Hat Enterprise Linux 9.8"
DEBIANS_WORDS = re.compile(r"\bapt\b|dpkg|update-grub|update-initramfs|/etc/default/grub|\w-dev\b|g\+\+|linux-gnu")


def host(system=ROCKY, **fields):
    facts = native(system=system, kernel=KERNEL, **fields)
    facts["driver"]["installable"] = [f"kernel-devel-{KERNEL}"]
    return facts


@pytest.mark.parametrize("system", [ROCKY, FEDORA, RHEL9, "AlmaLinux 8.10"])
def test_the_wheels_need_no_repository(system):
    made = decision(host(system), build_tools=True)
    assert (made.plan["verdict"], ids(made.plan), made.steps["repo"]["pending"]) == ("ready", [], False)
    assert made.steps["runtime"]["packages"] == ["libatomic", "libquadmath"]
    assert made.steps["packages"]["system_packages"] == ["gcc", "gcc-c++", "make", "cmake", "git"]


def test_a_venv_on_rhel_9_takes_the_headers_of_its_newer_python():
    facts = host()
    facts["system_python"]["path"] = "/usr/bin/python3.12"
    step = decision(facts, env_type="venv").steps["runtime"]
    assert step["compiler"] == ["gcc", "gcc-c++", "glibc-devel", "python3.12-devel"]


@pytest.mark.parametrize(
    ("system", "folder", "driver", "epel"),
    [
        (ROCKY, "rhel9", "el/9.6", "epel-release"),
        ("AlmaLinux 8.10", "rhel8", "el/8", "epel-release"),
        (RHEL9, "rhel9", "rhel/9.8", "https://dl.fedoraproject.org/pub/epel/epel-release-latest-9.noarch.rpm"),
        ("Red Hat Enterprise Linux 10.0", "rhel10", "rhel/10", "latest-10.noarch.rpm"),
    ],
)
def test_amds_repositories(system, folder, driver, epel):
    made = decision(host(system), runtime_dev_tools=True, driver_dkms=True)
    (rocm,), (amdgpu,) = made.steps["repo"]["files"], made.steps["driver"]["source"]["files"]
    assert (rocm["path"], amdgpu["path"]) == ("/etc/yum.repos.d/amdrocm-stable.repo", "/etc/yum.repos.d/amdgpu.repo")
    assert f"baseurl=https://stable.repo.amd.com/rocm/core/packages/{folder}/x86_64\n" in rocm["content"]
    assert f"baseurl=https://repo.radeon.com/amdgpu/31.60/{driver}/main/x86_64\n" in amdgpu["content"]
    assert f"gpgcheck=1\ngpgkey=file://{made.steps['repo']['key']['path']}\n" in rocm["content"]
    assert made.steps["repo"]["first"][0].endswith(epel)
    assert sum("EPEL" in text for text in made.plan["actions"]) == 1
    assert made.steps["runtime"]["packages"][2:] == ["amdrocm10.2-gfx1100", "amdrocm-core-devel10.2-gfx1100"]
    matched = [f"kernel-devel-matched-{KERNEL}"] * (folder != "rhel8")
    assert made.steps["driver"]["packages"] == [f"kernel-devel-{KERNEL}", *matched, "amdgpu-dkms"]


def test_the_legacy_repository():
    (file,) = decision(host(), native_route="legacy_apt").steps["repo"]["files"]
    assert re.findall("baseurl=https://repo.radeon.com/(.*)", file["content"]) == [
        "rocm/el9/7.2.4/main",
        "graphics/7.2.4/el/9.6/main/x86_64",
    ]


def test_fedora_has_its_own_rocm_and_no_driver_of_amds():
    made = decision(host(FEDORA), runtime_dev_tools=True)
    assert (made.plan["route"], made.steps["repo"]["pending"], made.plan["findings"]) == ("distro", False, [])
    assert {"rocm-hip", "hipcc"} < set(made.steps["runtime"]["packages"])
    assert "leave rocm_driver_dkms out" in finding(plan(host(FEDORA), driver_dkms=True), "dkms_unavailable")["remedy"]
    assert "dkms" not in finding(plan(host(FEDORA, driver=None)), "driver_missing")["remedy"]


def test_a_point_release_without_a_driver_is_refused_before_any_download():
    facts = host()
    facts["distribution"]["version"] = "9.5"
    assert ids(plan(facts, driver_dkms=True), "blocker") == ["dkms_unavailable"]


def test_an_application_that_needs_epel():
    facts = host()
    assert "epel-release" in "".join(
        each["remedy"] for each in plan(facts, apps="whisper", env_type="venv")["findings"]
    )
    facts["dnf"]["has_epel"] = True
    assert decision(facts, apps="whisper", env_type="venv").steps["apps"]["system_packages"] == ["ffmpeg-free"]


def test_a_bundle_holds_rpms():
    facts = host()
    assert plan(facts, bundle="/srv/b")["verdict"] == "ready"


def test_the_servers_are_asked_as_dnf_would():
    facts = host(RHEL9)
    asked = servers.needed(facts, decision(facts, native_route="core_sdk").host, parse({}).settings)
    urls = [each.url and each.url.split("/")[2] for each in asked if each.client == "dnf"]
    assert urls == [None, "stable.repo.amd.com", "dl.fedoraproject.org"]


@pytest.mark.parametrize(
    ("engine", "allowed", "relax", "expected"),
    [
        ("podman", False, [], {"container_selinux": "blocker"}),
        ("docker", False, [], {"container_selinux": "warning"}),
        ("podman", True, [], {"container_selinux_folders": "info"}),
        ("podman", False, ["selinux_label"], {}),
        ("podman", False, ["host_ipc"], {}),
    ],
)
def test_selinux_and_containers(engine, allowed, relax, expected):
    facts = {**host(FEDORA), "selinux": {"container_use_devices": allowed}}
    facts["container_engines"] = {engine: f"/usr/bin/{engine}"}
    made = plan(facts, env_type="container", container_relax=relax)
    assert {each["id"]: each["severity"] for each in made["findings"]} == expected
    assert ids(plan(facts)) == []


def test_two_security_options_are_both_in_the_launcher_and_the_compose_file():
    facts = {**host(FEDORA), "container_engines": {"podman": "/usr/bin/podman"}}
    step = decision(facts, env_type="container", container_relax="selinux_label,seccomp_unconfined").steps["container"]
    launcher, compose = (each["content"] for each in step["files"])
    assert "--security-opt=label=disable" in launcher
    assert yaml.safe_load(compose)["services"]["pytorch"]["security_opt"] == ["seccomp=unconfined", "label=disable"]


def test_the_plans_remedies_have_this_systems_commands():
    facts = host(cards=["AMD Radeon RX 7900 XTX"] * 2)
    facts["driver"] |= {"nomodeset": True, "blacklists": ["a"], "iommu_translates": True, "installable": []}
    assert {each["id"]: each["remedy"].split(",")[0] for each in plan(facts, driver_dkms=True)["findings"]} == {
        "dkms_headers_missing": "Run sudo dnf makecache. If the kernel is no longer the current one",
        "driver_nomodeset": "Run sudo grubby --update-kernel=ALL --remove-args='nomodeset amdgpu.modeset'",
        "driver_blacklisted": "Remove that entry",
        "iommu_not_passthrough": "Run sudo grubby --update-kernel=ALL --args=iommu=pt",
    }
    assert "dracut --force" in finding(plan(facts), "driver_blacklisted")["remedy"]


def test_no_rule_of_doctor_gives_debians_commands_to_a_host_with_dnf():
    facts = host()
    texts = [(rule.id, text) for rule in RULES for text in (rule.remedy, rule.confirm)]
    texts += [("any", advice.boot_with("amdgpu.cwsr_enable=0")), ("any", "Run sudo apt install libgl1.")]
    told = [(id, words.for_host(facts, id, text)) for id, text in texts if not id.startswith(words.ABOUT_APT)]
    assert [(id, text) for id, text in told if DEBIANS_WORDS.search(text)] == []
    assert told[-1][1] == "Run sudo dnf install mesa-libGL."
    assert [words.for_host(native(), id, text) for id, text in texts] == [text for _id, text in texts]
