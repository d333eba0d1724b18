"""The plan, the steps, the diagnosis and the text for each kind of host, as they were when they were last read.

After a change that is meant, run ./run test tests/unit/test_golden.py --update-golden, and read the diff.
"""

import json

import pytest
import yaml

from plugins.module_utils._formats.paths import for_owner
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._report.text import describe
from tests import worlds
from tests.patients import Patient
from tests.worlds import native, wsl
from tools.launcher.workspace import CHECKOUT

LOCK = json.loads((CHECKOUT / "tests/locks/made-up-format-1.json").read_text())
RX_6700 = "AMD Radeon RX 6700 XT"
PODMAN = {"container_engines": {"podman": "/usr/bin/podman"}}
TOOLS = {"tools_jupyter": True, "tools_folders": ["~/data"], "tools_shell_files": ["~/.bashrc"], "build_tools": True}
ZLUDA = {"windows_route": "zluda", "windows_hip_consent": True, "windows_rocblas_pack": "C:\\a.7z"}
ZLUDA |= {"windows_hip_installer": "C:\\AMD-25.Q3-HIP.exe", "windows_rocblas_sha256": "0" * 64}


def with_headers():
    facts = native()
    facts["driver"]["kernels"] = {facts["kernel"]: True}
    return facts


def with_conda_torch():
    facts = native()
    facts["env"] |= {"kind": "conda", "python_version": "3.12", "packages": {"torch": "2.5.0", "pip": "25.0"}}
    facts["env"]["conda_packages"] = ["pip", "pytorch"]
    return facts


# For each: the facts, and the settings.
PLANS = {
    "wsl-core-sdk": (wsl, {"wsl_memory": "16GB", "wsl_distro_config": {"boot": {"systemd": True}}}),
    "wsl-rocdxg-venv": (wsl, {"version": "7.2.4", "env_type": "venv", "runtime_paths": True}),
    "wsl-amdgpu-install": (wsl, {"version": "6.4.2", "mirror_preset": "tuna"}),
    "wsl-container": (lambda: wsl() | PODMAN, {"env_type": "container"}),
    "wsl-blocked": (lambda: wsl(RX_6700), {}),
    "wsl-bundle": (wsl, {"bundle": "http://files.example/bundle"}),
    "native-wheels": (native, {"pip_packages": "plain", "conda_packages": "tiny", "variables": {"A": "1"}, **TOOLS}),
    "native-core-sdk-dkms": (with_headers, {"native_route": "core_sdk", "driver_dkms": True, "access_everyone": True}),
    "native-legacy-apt": (native, {"version": "6.4.2", "torch_source": "amd_legacy"}),
    "native-amdgpu-install": (native, {"version": "7.2", "native_route": "amdgpu_install"}),
    "native-override": (lambda: native(RX_6700), {"version": "6.4", "torch_source": "pytorch"}),
    "native-container": (lambda: native() | PODMAN, {"env_type": "container", "container_volumes": ["/a:/a"]}),
    "native-existing": (with_conda_torch, {"env_type": "existing"}),
    "native-shared": (native, {"env_shared": True, "upgrade": "in_place"}),
    "native-tensorflow": (native, {"framework": "tensorflow"}),
    "native-onnxruntime": (native, {"framework": "onnxruntime"}),
    "native-lock": (native, {"lock": LOCK}),
    "native-several": (native, {"envs": {"a": {}, "b": {"rocm_version": "10.1", "rocm_env_type": "venv"}}}),
    "no-gpu": (lambda: native("NVIDIA GeForce RTX 4070"), {}),
    "no-gpu-cpu-build": (lambda: native("NVIDIA GeForce RTX 4070"), {"torch_build": "cpu"}),
    "windows-wheels": (lambda: wsl(RX_6700), {"max_split_size_mb": 64}),
    "windows-zluda": (lambda: wsl(RX_6700), ZLUDA),
    "windows-blocked": (native, {}),
}
# For each: whether the host is native, setup's settings, what is then done to it, and the settings of the next plan.
HOSTS = {
    "converged": (False, {}, lambda host: None, {}),
    "upgrade": (True, {"version": "10.1"}, lambda host: None, {"version": "10.2", "variables": {"A": "1"}}),
    "cuda-build": (True, {}, lambda host: host.install("torch", "2.16.0"), {}),
    "override": (False, {}, lambda host: host.write("/etc/environment", "HSA_OVERRIDE_GFX_VERSION=11.0.0\n"), {}),
}


def without_empty(value):
    if isinstance(value, dict):
        items = ((key, without_empty(item)) for key, item in value.items())
        return {key: item for key, item in items if item not in (None, False, "", [], {})}
    return list(map(without_empty, value)) if isinstance(value, list) else value


@pytest.fixture
def compare(request):
    def same_as(name, **parts):
        parts = without_empty(json.loads(json.dumps(parts, default=vars)))
        path, text = CHECKOUT / f"tests/golden/{name}.txt", yaml.safe_dump(parts, width=1000, allow_unicode=True)
        if request.config.getoption("--update-golden"):
            path.write_text(text)
        assert text == path.read_text()

    return same_as


def planned(facts, made):
    steps = {**made.steps, "options": made.host.envs[0].options}
    text = describe(report({"rocm": facts, "rocm_plan": made.plan}))
    return {"plan": made.plan, "steps": steps if made.plan["verdict"] == "ready" else None, "text": text}


@pytest.mark.parametrize("name", PLANS)
def test_a_new_host(compare, name):
    facts, settings = PLANS[name][0](), PLANS[name][1]
    facts["env"]["path"] = for_owner(worlds.query(**settings)["env_path"], facts["user"])
    compare(name, **planned(facts, worlds.decision(facts, name.startswith("windows"), **settings)))


@pytest.mark.parametrize("name", HOSTS)
def test_a_host_that_was_set_up(compare, tmp_path, name):
    is_native, before, change, after = HOSTS[name]
    change(host := Patient(tmp_path, native=is_native).set_up(**before))
    found = host.doctor()
    diagnosis = {"findings": found["findings"], "repairs": found["diagnosis"]["repairs"]}
    made = worlds.decision(host.facts, **after)
    compare(f"set-up-{name}", **planned(host.facts, made), diagnosis=diagnosis, doctor=describe(found, "diagnosis"))
