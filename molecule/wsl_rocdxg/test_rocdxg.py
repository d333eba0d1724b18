def test_the_bridge_is_installed_and_known_to_the_loader(host):
    assert host.package("rocdxg-roct").version == "1.2.2"
    assert "librocdxg.so" in host.check_output("/sbin/ldconfig -p")


def test_rocm_is_amds_own(host, report):
    if report["plan"]["rocm_version"] == "7.2.4":
        assert host.package("rocminfo").version.startswith("1.0.0.70204")  # the distribution's has a higher number
    else:
        assert host.package("amdrocm10.0-gfx1151").is_installed


def test_the_gpu_is_found_with_or_without_interop(report, variables):
    expected = "windows" if variables["lab_machine"].get("interop", True) else "dxcore"
    assert [gpu["source"] for gpu in report["facts"]["gpus"]] == [expected]


def test_groups_are_appended_only_where_the_device_needs_them(host):
    added = ["render", "video"] if host.file("/dev/dxg").group == "video" else []
    assert sorted(host.user("student").groups) == sorted(["student", "sudo", "users", *added])
