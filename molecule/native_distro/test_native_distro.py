import re

ROCMINFO = "LD_PRELOAD=/opt/lab/rocm/kfd.so /usr/bin/rocminfo"


def targets(listing):
    return re.findall(r"^  Name: +(gfx\w+)", listing, re.MULTILINE)


def test_debians_own_rocm_is_installed_and_no_source_of_amds(host):
    assert host.package("libhsa-runtime64-1").version.startswith("6.1.2")
    assert host.file("/etc/apt/sources.list.d").listdir() == []


def test_its_rocminfo_sees_the_override_only_inside_the_environment(host, activated):
    assert targets(activated(ROCMINFO)) == ["gfx1030"]
    assert targets(host.check_output("sudo runuser -l ada -c %s", ROCMINFO)) == ["gfx1032"]


def test_a_user_outside_the_group_is_kept_out(host):
    assert "Permission denied" in host.run(ROCMINFO).stdout


def test_the_directorys_user_is_in_no_local_group(host):
    assert "ada" not in host.file("/etc/group").content_string


def test_the_real_udev_accepts_the_rule(host):
    assert "Success: 1" in host.check_output("/usr/bin/udevadm verify /etc/udev/rules.d/70-amdgpu.rules")
