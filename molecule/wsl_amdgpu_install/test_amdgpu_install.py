def test_the_wsl_runtime_is_installed(host):
    assert host.package("hsa-runtime-rocr4wsl-amdgpu").is_installed
    assert host.package("rocm").version.startswith("6.4.2")


def test_the_hand_written_source_is_kept_aside(host):
    assert "apt/10.0" in host.file("/etc/apt/sources.list.d/rocm.list.dpkg-old").content_string


def test_the_wheels_own_runtime_is_gone(host, site_packages):
    assert host.check_output("find %s/torch -name 'libhsa-runtime64*'", site_packages) == ""


def test_nothing_of_the_cuda_build_is_left(activated, python):
    listed = dict(line.split("==") for line in activated("pip list --format=freeze").splitlines())
    assert listed["numpy"] == "1.26.4"
    assert "triton" not in listed
    assert all("+rocm6.4.2" in listed[name] for name in ("torch", "torchvision", "torchaudio"))
    assert python("import triton; print(triton.BUILD)") == "rocm"


def test_groups_are_appended_on_request(host):
    assert sorted(host.user("student").groups) == ["render", "student", "sudo", "users", "video"]
