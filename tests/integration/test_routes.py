"""Every route passes validation at its oldest and newest release, and a remedy that says "run setup" holds."""

import json

import pytest

from plugins.module_utils._catalog.catalog import load
from plugins.plugin_utils._doctor.diagnose import RUN_AGAIN
from tests.integration.test_roles import shell
from tests.lab.namespace import open_lab
from tests.lab.supplies import HOST_PYTHON
from tests.worlds import native, plan, wsl

NATIVE_ROUTES = ("wheels", "core_sdk", "legacy_apt", "amdgpu_install", "distro")


def ends():
    """Yield the machine and the settings for the oldest and the newest release that the plan allows on each route."""
    for is_native, route in ((False, None), *((True, each) for each in NATIVE_ROUTES)):
        machine = {"native": is_native, "system": "Debian 13" if route == "distro" else "Ubuntu 22.04"}
        facts, ready = (native if is_native else wsl)(system=machine["system"]), {}
        for release in load().releases.values():
            settings = {"version": release.name, **({"native_route": route} if route else {})}
            if (result := plan(facts, **settings))["verdict"] == "ready" and result["rocm_version"] == release.name:
                ready.setdefault(result["route"], []).append((settings, result["env"]["python_version"]))
        for name, found in ready.items():
            for settings, python in (found[0], found[-1]):
                label = f"{'native' if is_native else 'wsl'}-{name}-{settings['version']}"
                yield pytest.param(machine, settings, python, id=label)


@pytest.fixture
def lab(request):
    python = getattr(request.node, "callspec", None) and request.node.callspec.params.get("python")
    with open_lab({python or "3.12", HOST_PYTHON}) as opened:
        yield opened


@pytest.mark.long
def test_the_founding_route_passes_whether_or_not_amds_packages_tell_the_loader(lab, play):
    host = lab.start("student")
    output = play(host, "setup", version="7.2", validate_enabled=True)
    assert all(text in output for text in ("--usecase=wsl,rocm --no-dkms", "passed: 166 of 166", "sound files"))

    python = ".conda/envs/rocm-pytorch/bin/python -c 'import torch; print(torch.cuda.device_count())'"
    assert shell(lab, f"sudo rm /etc/ld.so.conf.d/10-rocm-opencl.conf && sudo ldconfig && {python}") == "1"
    shell(lab, "sudo rm /etc/ld.so.conf.d/rocm.conf && sudo ldconfig")
    assert "libroctx64.so.4" in lab.run(*lab.ssh(python), check=False).stdout
    assert "Run repair or setup" in play(host, "doctor")
    play(host, "repair")
    assert shell(lab, python) == "1"


@pytest.mark.long
@pytest.mark.parametrize(("machine", "settings", "python"), list(ends()))
def test_a_route_passes_validation(lab, play, machine, settings, python):
    play(lab.start("student", **machine), "setup", validate_enabled=True, report_dir=".", **settings)
    validation = json.loads((lab.scratch / "student.json").read_text())["validation"]
    others = {each["name"] for each in validation["checks"] if not each["passed"]} - {"torchaudio_files"}
    assert (validation["status"], len(validation["checks"]) > 100, others) == ("passed", True, set())


@pytest.mark.long
@pytest.mark.parametrize("card", ["AMD Radeon RX 5700 XT", "AMD Radeon RX 6700 XT"])
def test_an_older_card_passes_by_default_and_with_the_release_whose_triton_lacks_it(lab, play, card):
    host = lab.start("student", native=True, cards=[card])
    assert "[triton_lacks_gpu]" in play(host, "setup", version="10.2", validate_enabled=True)
    assert "-e rocm_version=10.1.0" in " ".join(play(host, "setup").split())
    without = {"TORCH_DISABLE_NATIVE_JIT": None}
    assert "matmul_outer" in play(host, "setup", status=2, variables=without, validate_enabled=True)
    assert "[triton_lacks_gpu]" not in play(host, "setup", version="10.1.0")
    assert "2.14.0+rocm10.1.0" in play(host, "setup", env_name="default", validate_enabled=True)


@pytest.mark.long
@pytest.mark.parametrize("command", ["setup", "repair"])
@pytest.mark.parametrize(
    ("version", "faults"),
    [
        ("10.1", "sudo apt-get purge -y libquadmath0; $PIP uninstall -y amd-torch-device-gfx1100; "
                 "rm $SITE/*/lib/librocdxg.so"),
        ("10.1", "rm $SITE/_rocm_sdk_libraries/__init__.py; $PIP uninstall -y amd-torch-device-gfx110x triton"),
        ("10.1", "$PIP install torch==2.16.0"),
        ("7.2", "printf kfd > $SITE/torch/lib/libhsa-runtime64.so; sudo rm /etc/ld.so.conf.d/*rocm*; sudo ldconfig"),
    ],
    ids=["bridge-library-kernels", "shared-file-family-triton", "cuda-build", "runtime-loader"],
)  # fmt: skip
def test_a_finding_whose_remedy_is_to_run_a_command_is_gone_after_it(lab, play, command, version, faults):
    host, env = lab.start("student"), "~/.conda/envs/rocm-pytorch"

    def promised():
        play(host, "doctor", report_dir="doctor")
        findings = json.loads((lab.scratch / "doctor/student.json").read_text())["findings"]
        return [each["id"] for each in findings if RUN_AGAIN.match(each["remedy"]) and command in each["remedy"][:30]]

    play(host, "setup", version=version)
    names = f"SITE={env}/lib/python3.12/site-packages; PIP={env}/bin/pip; export GFXLAB_ROCM_GUARD=off"
    shell(lab, f"set -e; {names}; {faults}")
    assert promised()
    assert "passed: 166 of 166" in play(host, command, version=version, validate_enabled=True)
    assert promised() == []
