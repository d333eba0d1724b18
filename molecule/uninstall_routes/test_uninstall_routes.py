def test_the_file_system_is_as_before(host, output_of):
    assert all(name in output_of("removed") for name in ("amdgpu-install", "amdgpu-dkms", "python3-venv", "the image"))
    own = " /var/lib/(containers|nested)"  # podman's
    assert (
        host.check_output(
            "sudo /opt/lab/standins/contents.sh | diff /run/contents - | grep '^[<>]' | grep -vE %s || true", own
        )
        == ""
    )
    assert host.run("sudo podman images --quiet").stdout == ""
