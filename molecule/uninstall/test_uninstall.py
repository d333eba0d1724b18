def test_the_file_system_is_as_before_or_keeps_just_the_users_own(host, variables):
    if variables["inventory_hostname"] != "lived_in":
        assert host.check_output("sudo /opt/lab/standins/contents.sh | diff /run/contents - || true") == ""
        assert host.file("/run/contents").size > 100_000
        return
    assert host.check_output("cat /mnt/c/Users/*/.wslconfig") == "[wsl2]\nmemory=12GB\nprocessors=4"
    names = ("mine", "libatomic1", "libquadmath0", "amdrocm10.1-gfx1100", "amdrocm-runtime10.1")
    assert [name for name in names if host.package(name).is_installed] == ["mine", "libatomic1"]
    python = "/home/student/.conda/envs/rocm-pytorch/bin/python"
    assert host.run(f"{python} -c 'import mine'").succeeded
    listed = host.check_output(f"{python} -m pip list")
    assert [name in listed for name in ("numpy", "torch", "rocm", "triton")] == [True, False, False, False]


def test_it_says_what_it_keeps_and_has_nothing_to_do_the_second_time(output_of):
    assert all(text in output_of("removed") for text in ("for your mine", "libatomic1, which other packages need"))
    assert output_of("preview").count("To undo") == output_of("removed").count("Undone") == 3
    again = output_of("again")
    assert ("changed" in again, again.count("Nothing of ours"), "for your mine" in again) == (False, 2, True)


def test_all_could_use_the_shared_environment_and_none_could_change_it(output_of):
    assert output_of("used").splitlines() == ["8.0", *["guest 700"] * 2, "8.0", *["student 700"] * 2]


def test_the_mirrors_served_all_but_torch(requests, variables):
    tuna = [url for status, url in requests if status in (200, 206) and url.startswith("mirrors.tuna")]
    if variables["inventory_hostname"] == "in_china":
        assert all(any(name in url for url in tuna) for name in ("python3-wheel", "python-3.12", "numpy-2"))
        assert [url for url in tuna if "/torch-" in url] == [url for _, url in requests if ".lab.test" in url] == []
    else:
        assert tuna == []
