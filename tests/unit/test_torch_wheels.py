"""Real pip, with stand-in wheels in local folders."""

import shutil
import venv

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._env import fixups
from plugins.module_utils._observe.env import fixups as due
from plugins.module_utils._observe.env.contents import distributions, site_packages
from tests.lab import wheels
from tests.lab.cache import sh, write
from tests.worlds import module

TORCH = "torch[device-gfx1100]==2.14.0+rocm10.1.0"


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    wheels.amd_index(folder / "amd", [("10.1.0", "2.14.0", "0.29.0", "2.11.0", "311 312 313 314 315")], ["gfx1100"])
    wheels.general_index(folder / "general")
    venv.create(folder / "tools", with_pip=True)
    return folder


@pytest.fixture
def env(tmp_path, servers):
    venv.create(tmp_path / "env", symlinks=True)
    shutil.copytree(site_packages(servers / "tools"), site_packages(tmp_path / "env"), dirs_exist_ok=True)
    return tmp_path / "env"


@pytest.fixture
def install(env, servers, tmp_path):
    def run(*requirements, check=False, variables=None, **options):
        options = {"index_url": (servers / "amd").as_uri(), "fixups": ["bridge_link"], **options}
        environment = {"HOME": str(tmp_path), **(variables or {})}
        return module(
            "torch_wheels", check, environment, python=env / "bin/python", requirements=requirements, **options
        )

    return run


def versions(env):
    return {name: found.version for name, found in distributions(site_packages(env)).items()}


def pip(env, *arguments):
    sh(env / "bin/python", "-m", "pip", "--isolated", *arguments, env={"PIP_CONFIG_FILE": "/dev/null"})


def test_install_check_mode_and_repair(env, install):
    preview = install(TORCH, check=True)
    assert (preview["changed"], "torch" in versions(env)) == (True, False)
    assert "torch 2.14.0+rocm10.1.0" in preview["diff"]["after"]

    assert install(TORCH)["fixups"] == ["bridge_link"]
    assert install(TORCH, index_url="file:///nowhere")["changed"] is False

    link = site_packages(env) / "_rocm_sdk_core/lib/librocdxg.so"
    link.unlink()
    assert (install(TORCH, check=True)["changed"], link.exists()) == (True, False)
    pip(env, "uninstall", "--yes", "rocm-sdk-device-gfx1100")
    assert install(TORCH)["changed"]
    assert (link.exists(), versions(env)["rocm-sdk-device-gfx1100"]) == (True, "10.1.0")


def test_a_cuda_build_is_replaced_whatever_pip_is_told(env, install, servers, tmp_path):
    general = (servers / "general").as_uri()
    pip(env, "install", "--index-url", general, "torch", "torchaudio", "amd-torch-device-gfx1100")
    write(tmp_path / "constraints", "torch==2.16.0")
    write(tmp_path / ".config/pip/pip.conf", f"[global]\nextra-index-url={general}\n[install]\ntarget={tmp_path}/away")
    variables = {"PIP_CONSTRAINT": str(tmp_path / "constraints"), "PIP_FIND_LINKS": str(servers / "general")}
    assert install(TORCH, "torchvision==0.29.0+rocm10.1.0", variables=variables)["torch_version"] == "2.14.0+rocm10.1.0"
    found = versions(env)
    assert (found["numpy"], found["amd-torch-device-gfx1100"]) == ("2.3.0", "2.14.0+rocm10.1.0")
    assert "torchaudio" not in found


def test_without_uv_pip_installs_and_keeps_its_proxy_and_stages_on_disk(env, install, servers, tmp_path):
    seen = tmp_path / "seen"
    note = f"print(os.environ['TMPDIR'], os.environ['https_proxy'], file=open({str(seen)!r}, 'w'))"
    spy = f"import os, sys; 'install' in sys.orig_argv and {note}"
    write(site_packages(env) / "spy.pth", spy)
    write(tmp_path / ".config/pip/pip.conf", "[global]\nproxy = http://127.0.0.1:9\n")
    variables = {"TMPDIR": "/dev/shm", "XDG_CONFIG_HOME": str(tmp_path / ".config"), "PATH": str(tmp_path)}
    result = install(TORCH, variables=variables, general_index_url=(servers / "general").as_uri())
    assert "could not be fetched, so pip installs" in str(result["warnings"])
    assert seen.read_text().split() == [f"{tmp_path}/.cache/gfxlab-rocm/tmp", "http://127.0.0.1:9"]


@pytest.mark.parametrize(
    ("requirement", "options", "message"),
    [
        ("torch[device-gfx803]==2.14.0+rocm10.1.0", {}, "did not install amd-torch-device-gfx803"),
        ("torch==9.9+rocm10.1.0", {}, "no such package"),
        ("torch==2.14.0", {"index_url": None}, "only the CUDA build"),
        ("--pre", {}, "Cannot read the requirement"),
    ],
)
def test_failures_name_their_cause(install, requirement, options, message):
    result = install(requirement, **options)
    assert result["failed"]
    assert message in result["msg"]


def test_absent(env, install):
    install(TORCH)
    assert [install("torch", state="absent")["changed"] for _ in range(2)] == [True, False]
    assert "torch" not in versions(env)


def test_a_missing_environment_fails_but_can_be_previewed(tmp_path):
    options = {"python": tmp_path / "bin/python", "requirements": [TORCH], "index_url": "file:///nowhere"}
    assert module("torch_wheels", check=True, **options)["changed"]
    assert "rocm_conda" in module("torch_wheels", **options)["msg"]


@pytest.mark.parametrize("name", ["remove_hsa_runtime", "link_hsa_runtime"])
def test_the_wheels_runtime_goes_only_once_the_systems_is_found(tmp_path, monkeypatch, name):
    system = tmp_path / "system.so.1"
    monkeypatch.setattr(due, "SYSTEM_HSA_RUNTIME", system)
    own = write(tmp_path / "torch/lib/libhsa-runtime64.so", "kfd")
    with pytest.raises(UserError, match="rocm_runtime"):
        fixups.apply([name], tmp_path, tmp_path)
    assert own.read_text() == "kfd"
    write(system, "wsl")
    fixups.apply([name], tmp_path, tmp_path)
    assert due.FIXUPS[name](tmp_path, tmp_path) == []
    assert [path.read_text() for path in own.parent.iterdir()] == (["wsl"] if name.startswith("link") else [])


@pytest.mark.parametrize(("symbols", "replaced"), [("GLIBCXX_3.4.29", True), ("GLIBCXX_3.4.30", False)])
def test_only_an_old_libstdcxx_is_replaced(tmp_path, monkeypatch, symbols, replaced):
    monkeypatch.setattr(due, "SYSTEM_LIBSTDCXX", write(tmp_path / "system", "GLIBCXX_3.4.30"))
    own = write(tmp_path / "lib/libstdc++.so.6", symbols)
    fixups.apply(["system_libstdcxx"], tmp_path, tmp_path)
    assert own.is_symlink() == replaced
    assert symbols in [path.read_text() for path in own.parent.iterdir()]


def test_an_edited_file_is_saved_before_pip_removes_its_package(env, install):
    install(TORCH)
    edited = write(site_packages(env) / "torch/__init__.py", "mine")
    told = str(install("torch", state="absent")["warnings"])
    (saved,) = (path for path in env.glob("gfxlab-rocm-saved/**/*") if path.is_file())
    assert (edited.exists(), saved.read_text(), str(saved) in told) == (False, "mine", True)
