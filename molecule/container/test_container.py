import shlex

import pytest

COMPUTE = ["python", "-c", "import torch; print(torch.cuda.device_count(), torch.ones(8).to('cuda').sum().item())"]


@pytest.fixture
def as_owner(host, report):
    env = report["plan"]["env"]
    return lambda *argv: host.check_output(
        "sudo runuser -l %s -c %s", env["user"], f"cd {shlex.quote(env['path'])} && {shlex.join(argv)}"
    )


def test_validation_passed_inside_the_image_for_the_release(report, variables):
    assert {name: report["plan"][name] for name in variables["lab_expect"]} == variables["lab_expect"]
    assert (report["validation"]["status"], len(report["validation"]["checks"])) == ("passed", 166)
    assert report["validation"]["torch"]["version"].endswith(f"+rocm{report['plan']['rocm_version']}")


def test_the_launcher_reaches_the_gpu_and_the_volume(as_owner):
    assert as_owner("./run", *COMPUTE) == "1 8.0"
    assert as_owner("./run", "cat", "/data/file") == "shared"


def test_the_compose_file_does_the_same(as_owner):
    script = f"cat /data/file && {shlex.join(COMPUTE)}"
    command = ("podman-compose", "--in-pod=false", "-f", "compose.yaml", "-f", "/opt/lab/standins/compose.yml", "run")
    assert as_owner(*command, "--rm", "-T", "pytorch", "sh", "-c", script).endswith("shared\n1 8.0")


def test_the_host_got_no_rocm_no_conda_and_no_loosened_container(host, report, as_owner):
    assert not host.file("/opt/rocm").exists
    assert host.file("/var/lib/dpkg/status").mtime <= host.file("/run/first-snapshot").mtime
    files = as_owner("cat", "run", "compose.yaml").lower()
    assert [word for word in ("privileged", "ptrace", "unconfined", "ipc") if word in files] == []
    assert as_owner("podman", "ps", "--all", "--quiet") == ""
