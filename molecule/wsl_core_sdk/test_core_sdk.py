from tests.lab.machines import PROFILE


def test_rocm_comes_from_the_signed_repository_without_the_bridge_package(host):
    assert host.package("amdrocm10.1-gfx1100").is_installed
    assert not host.package("amdrocm10.1-gfx1036").is_installed
    assert not host.package("rocdxg-roct").is_installed
    assert (
        "Signed-By: /etc/apt/keyrings/amdrocm.gpg"
        in host.file("/etc/apt/sources.list.d/amdrocm-stable.sources").content_string
    )


def test_the_wheel_finds_its_own_bridge(host, site_packages):
    link = host.file(f"{site_packages}/_rocm_sdk_core/lib/librocdxg.so")
    assert link.linked_to == f"{site_packages}/_rocm_sdk_core/lib/librocdxg.so.1"


def test_pip_asked_no_other_index(requests):
    general = [url for _, url in requests if url.startswith("index.lab.test")]
    assert [url for url in general if "/uv" not in url and "/torchcodec" not in url] == []


def test_miniforge_was_downloaded_once_and_left_the_shell_alone(host, requests):
    assert len([url for _, url in requests if "Miniforge3" in url]) == 2  # the first only asks whether it is there
    assert host.file("/home/student/.bashrc").content == host.file("/etc/skel/.bashrc").content


def test_leaving_the_environment_restores_the_shell(activated):
    assert activated('conda deactivate; echo "$HSA_OVERRIDE_GFX_VERSION"') == "9.0.0"


def test_wslconfig_keeps_what_the_user_wrote(host):
    assert host.file(f"/mnt/c/{PROFILE}/.wslconfig").content == (
        b"# mine\r\n[WSL2]\r\nMemory = 12GB # enough\r\nswap=8GB\r\n"
        b"swapFile=D:\\\\temp\\\\swap.vhdx\r\nprocessors=14\r\n"
    )
    assert host.check_output("cat %s/.wslconfig.*.bak", f"/mnt/c/{PROFILE}").endswith("swap=0")
    assert host.file("/etc/wsl.conf").content == b"[boot]\nsystemd=true\n"


def test_the_restart_is_still_reported_on_the_second_run(second_report):
    assert "wsl_restart_pending" in [finding["id"] for finding in second_report["findings"]]


def test_no_group_was_added_for_an_open_device(host):
    assert sorted(host.user("student").groups) == ["student", "sudo", "users"]
