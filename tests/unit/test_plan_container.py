"""The launcher and the compose file. The engine here is a script that prints its arguments."""

import subprocess

import pytest
import yaml

from tests.lab.cache import write
from tests.worlds import decision, ids, native, plan, wsl


@pytest.fixture
def written(tmp_path):
    """The arguments that the launcher gives the engine, and the service in the compose file."""

    def make(facts, engine, **settings):
        facts["container_engines"] = {engine: str(write(tmp_path / engine, '#!/bin/sh\nprintf "%s\\n" "$@"', 0o755))}
        result = decision(facts, env_type="container", **settings)
        assert result.plan["verdict"] == "ready"
        launcher, compose = (file["content"] for file in result.steps["container"]["files"])
        output = subprocess.check_output([write(tmp_path / "run", launcher, 0o755), "a b"], text=True)
        return output.splitlines(), yaml.safe_load(compose)["services"]["pytorch"]

    return make


def test_docker_gets_the_devices_and_the_numeric_group(written):
    arguments, service = written(native(), "docker")
    assert {"--device=/dev/kfd", "--device=/dev/dri", "--group-add=992"} <= set(arguments)
    assert arguments[-2:] == ["docker.io/rocm/pytorch:rocm10.2.0_ubuntu24.04_py3.12_pytorch_release_2.15.0", "a b"]
    assert (service["devices"], service["group_add"]) == (["/dev/kfd:/dev/kfd", "/dev/dri:/dev/dri"], ["992"])


def test_in_wsl_a_legacy_image_gets_the_hosts_bridge(written):
    arguments, service = written(wsl(), "docker", version="7.2.4")
    assert {"--device=/dev/dxg", "--env=HSA_ENABLE_DXG_DETECTION=1"} <= set(arguments)
    assert [volume.split(":")[0].rpartition("/")[2] for volume in service["volumes"][1:]] == [
        "libdxcore.so",
        "librocdxg.so",
        "dids.conf",
    ]


def test_isolation_is_loosened_only_as_asked(written):
    plain, plain_service = written(native(), "podman")
    loose, loose_service = written(native(), "podman", container_relax="ptrace,host_ipc")
    assert set(loose) - set(plain) == {"--cap-add=SYS_PTRACE", "--ipc=host"}
    assert set(loose_service) - set(plain_service) == {"cap_add", "ipc"}


def test_a_volume_stays_text(written):
    volume = "/srv/$(id) 'a' \"b\" #c:/data"
    arguments, service = written(native(), "podman", container_volumes=[volume])
    assert f"--volume={volume}" in arguments
    assert service["volumes"][-1] == volume.replace("$", "$$")


@pytest.mark.parametrize(
    ("engines", "settings", "id"),
    [
        ({}, {}, "container_engine_missing"),
        ({"podman": "/usr/bin/podman"}, {"container_engine": "docker"}, "container_engine_missing"),
        ({"podman": "/usr/bin/podman"}, {"container_relax": "privileged"}, "setting_invalid"),
        ({"podman": "/usr/bin/podman"}, {"container_volumes": "data"}, "setting_invalid"),
        ({"podman": "/usr/bin/podman"}, {"version": "6.4"}, "wheels_unavailable"),
    ],
)
def test_blockers(engines, settings, id):
    assert ids(plan({**native(), "container_engines": engines}, env_type="container", **settings)) == [id]
