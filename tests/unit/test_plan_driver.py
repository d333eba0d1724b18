"""The kernel driver, from the files that detection reads to the plan."""

import pytest

from tests.lab.cache import write
from tests.lab.machines import Workstation
from tests.worlds import as_fresh, decision, finding, ids, look, native, native_root, plan, wsl

SECURE_BOOT = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
APU, KERNEL = "AMD Radeon(TM) 8060S Graphics", Workstation.kernel
HEADERS = {f"lib/modules/{KERNEL}/build/Makefile": ""}


@pytest.fixture
def host(tmp_path):
    def make(files, **fields):
        native_root(tmp_path, **fields)
        for name, content in files.items():
            write(tmp_path / name, content)
        return as_fresh(look(tmp_path))

    return make


def test_a_working_driver_is_kept():
    step = decision(native()).steps["driver"]
    assert (step["packages"], step["needs_reboot"]) == ([], False)


@pytest.mark.parametrize(
    ("files", "id", "evidence"),
    [
        ({}, "driver_missing", KERNEL),
        ({"proc/cmdline": "ro nomodeset quiet"}, "driver_nomodeset", "nomodeset"),
        ({"proc/cmdline": "modprobe.blacklist=nouveau,amdgpu"}, "driver_blacklisted", "kernel argument"),
        ({"etc/modprobe.d/a.conf": "# x\nblacklist amdgpu\n"}, "driver_blacklisted", "/etc/modprobe.d/a.conf, line 2"),
        ({"etc/modprobe.d/a.conf": "#blacklist amdgpu\nblacklist amdgpu_x\n"}, "driver_missing", KERNEL),
    ],
)
def test_why_the_driver_is_not_loaded(host, files, id, evidence):
    result = plan(host(files, driver=None))
    assert ids(result, "blocker") == [id]
    assert evidence in finding(result, id)["evidence"]


def test_a_blacklist_beside_a_loaded_driver_is_only_a_warning(host):
    result = plan(host({"etc/modprobe.d/a.conf": "blacklist amdgpu"}))
    assert (result["verdict"], ids(result)) == ("ready", ["driver_blacklisted"])


def test_a_card_that_is_lent_to_a_virtual_machine(tmp_path):
    native_root(tmp_path, driver=None)
    (tmp_path / "sys/bus/pci/devices/0000:20:00.0/driver").symlink_to("../../drivers/vfio-pci")
    assert ids(plan(as_fresh(look(tmp_path)))) == ["gpu_bound_to_vfio"]


@pytest.mark.parametrize(
    ("files", "settings", "blockers"),
    [
        (HEADERS, {}, []),
        ({}, {}, ["dkms_headers_missing"]),
        ({**HEADERS, "lib/modules/7.3.0-5-generic/kernel/x": ""}, {}, ["dkms_kernel_too_new", "dkms_headers_missing"]),
        ({**HEADERS, "lib/modules/7.3.0-5-generic/modules.dep": ""}, {}, []),  # left behind by a removed kernel
        ({**HEADERS, SECURE_BOOT: b"\6\0\0\0\1"}, {}, ["dkms_secure_boot"]),
        ({**HEADERS, SECURE_BOOT: b"\6\0\0\0\1"}, {"driver_key_enrolled": True}, []),
        ({**HEADERS, SECURE_BOOT: b"\6\0\0\0\0"}, {}, []),
        (HEADERS, {"version": "6.1"}, ["dkms_unavailable"]),
    ],
)
def test_dkms_checks_first(host, files, settings, blockers):
    assert ids(plan(host(files), driver_dkms=True, **settings), "blocker") == blockers


def test_without_permission_the_reboot_is_reported_and_validation_waits(host):
    result = decision(host(HEADERS, driver=None), driver_dkms=True)
    assert (result.plan["verdict"], result.plan["needs_reboot"], ids(result.plan)) == (
        "ready",
        True,
        ["reboot_required"],
    )
    assert (result.steps["driver"]["may_reboot"], result.steps["validate"]["enabled"]) == (False, False)


@pytest.mark.parametrize(("facts", "id"), [(lambda: native(APU), "dkms_not_for_apu"), (wsl, "dkms_not_applicable")])
def test_dkms_is_never_installed_on_an_apu_or_in_wsl(facts, id):
    result = decision(facts(), driver_dkms=True)
    assert (result.plan["verdict"], result.steps["driver"]["packages"], ids(result.plan)) == ("ready", [], [id])


def test_a_dkms_driver_that_secure_boot_refused(host):
    facts = host({SECURE_BOOT: b"\6\0\0\0\1"}, driver=None)
    facts["apt"]["packages"] = {"amdgpu-dkms": "1:6.19"}
    assert ids(plan(facts)) == ["driver_secure_boot"]


@pytest.mark.parametrize(
    ("kernel", "too_old"),
    [("6.14.0-37-generic", True), ("6.14.0-1018-oem", False), ("6.17.0-14-generic", True), ("7.0.0-3-generic", False)],
)
def test_strix_halo_needs_a_recent_kernel(kernel, too_old):
    assert ids(plan(native(APU, kernel=kernel))) == ["kernel_too_old"] * too_old


@pytest.mark.parametrize(("arguments", "found"), [("ro", ["iommu_not_passthrough"]), ("ro iommu=pt", [])])
def test_several_gpus_want_iommu_passthrough(host, arguments, found):
    files = {"sys/class/iommu/ivhd0/uevent": "", "proc/cmdline": arguments}
    assert ids(plan(host(files, cards=["AMD Instinct MI210"] * 2))) == found
