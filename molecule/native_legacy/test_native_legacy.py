def test_rocminfo_is_amds_and_an_upgrade_would_keep_it(host):
    assert host.package("rocminfo").version.startswith("1.0.0.")
    assert "Inst rocminfo" not in host.check_output("apt-get --simulate dist-upgrade")


def test_the_distributions_runtime_was_named_before_it_was_removed(host, report, variables):
    removals = [action for action in report["plan"]["actions"] if action.startswith("remove ")]
    expected = ["remove libhsa-runtime64-1 and rocminfo, and all that depends on them"]
    assert removals == (expected if variables.get("rocm_remove_conflicts") else [])
    assert not host.package("libhsa-runtime64-1").is_installed


def test_a_new_login_finds_the_compiler_and_the_loader_finds_the_libraries(host):
    assert host.check_output("bash -lc 'echo $ROCM_PATH; hipcc'") == "/opt/rocm\nstand-in hipcc"
    assert "=> /opt/rocm" in host.check_output("/sbin/ldconfig -p | grep libroctx64.so.4")


def test_the_gpu_is_open_to_everyone_only_on_request(host, variables):
    everyone = variables.get("rocm_access_everyone", False)
    assert host.file("/dev/kfd").mode == (0o666 if everyone else 0o660)
    assert ("render" in host.user("student").groups) != everyone
