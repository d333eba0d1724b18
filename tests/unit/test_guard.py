"""The guard, with real pip and uv against a local index that offers a newer CUDA torch."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from plugins.module_utils._observe.env.contents import installed
from tests.lab import wheels
from tests.lab.cache import sh, write
from tests.worlds import module

ROCM = "2.14.0+rocm10.1.0"
UV = Path(sys.executable).with_name("uv")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    wheels.general_index(folder / "index")
    venv.create(folder / "env", with_pip=True, symlinks=True)
    own = [
        wheels.wheel(folder / "amd", name, version)
        for name, version in (("torch", ROCM), ("torchvision", "0.29+rocm10"))
    ]
    sh(folder / "env/bin/python", "-m", "pip", "install", "--no-index", *own)
    return folder


@pytest.fixture
def env(template, tmp_path):
    venv.create(path := tmp_path / "课程 it's", symlinks=True)
    shutil.copytree(template / "env/lib", path / "lib", dirs_exist_ok=True)
    return path


@pytest.fixture
def variables(template, tmp_path):
    index = (template / "index").as_uri()
    return {
        **{"PATH": f"{UV.parent}:/usr/bin:/bin", "HOME": str(tmp_path), "LANG": "C.UTF-8"},
        **{"PIP_CONFIG_FILE": "/dev/null", "PIP_INDEX_URL": index, "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        **{"UV_NO_CONFIG": "1", "UV_OFFLINE": "1", "UV_DEFAULT_INDEX": index},
    }


@pytest.fixture
def run(env, variables):
    def run(script):
        done = subprocess.run(
            ["bash", "-ec", f"exec 2>&1; {script}", env], env=variables, capture_output=True, text=True
        )
        return done.returncode == 0, installed(env)["torch"].version, done.stdout

    return run


PIP, UV_PIP = '"$0/bin/python" -m pip install', 'uv pip install --python "$0/bin/python"'
ACTIVATE = '. "$0/bin/activate"; '


@pytest.mark.parametrize("installer", [PIP, UV_PIP])
def test_without_the_guard_the_cuda_build_wins(env, run, installer):
    module("env_kit", path=env)
    assert module("env_kit", path=env, guard=False)["changed"]
    assert run(f"{installer} needs-newest-torch")[:2] == (True, "2.16.0")


@pytest.mark.parametrize("installer", [PIP, ACTIVATE + PIP, ACTIVATE + UV_PIP])
def test_what_needs_torch_keeps_the_build_or_fails_with_it_named(env, run, installer):
    assert module("env_kit", path=env)["held"] == [f"torch=={ROCM}", "torchvision==0.29+rocm10"]
    assert run(f"{installer} needs-torch")[:2] == (True, ROCM)
    assert run(f"{installer} --upgrade torch")[1] == ROCM
    succeeded, version, output = run(f"{installer} needs-newest-torch")
    assert (succeeded, version, ROCM in output) == (False, ROCM, True)


def test_uv_is_refused_without_activation_whatever_it_has_cached(env, run):
    assert run(f"{UV_PIP} plain")[0]
    module("env_kit", path=env)
    assert run(f"{ACTIVATE}{UV_PIP} needs-torch")[0]
    succeeded, version, output = run(f"{UV_PIP} needs-newest-torch")
    assert (succeeded, version, "Activate the environment first" in output) == (False, ROCM, True)


PROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["torch"]\n'


@pytest.mark.parametrize(
    "command",
    [
        f"{ACTIVATE}uv sync --active",
        f"{ACTIVATE}uv sync --active --python /usr/bin/python3",  # this would delete the venv
        f"{ACTIVATE}uv -q run --active python -V --no-sync",
        'UV_PROJECT_ENVIRONMENT="$0" uv sync',
        'ln -s "$0" .venv; uv run python -V',
        f'ln -s "$0" .venv; {ACTIVATE}cd /; uv add --project=$OLDPWD plain',
    ],
)
def test_uvs_project_commands_are_stopped_even_after_uv_pip(env, run, tmp_path, command):
    project = write(tmp_path / "app/pyproject.toml", PROJECT).parent
    module("env_kit", path=env)
    assert run(f"{ACTIVATE}{UV_PIP} plain")[0]
    succeeded, version, output = run(f"cd {project}; {command}")
    assert (succeeded, version, f"gfxlab project {project} " in output) == (False, ROCM, True), output


def test_what_the_guard_advises_for_uv_run_works(env, run, tmp_path):
    write(tmp_path / "pyproject.toml", PROJECT)
    (tmp_path / ".venv").symlink_to(env)
    module("env_kit", path=env)
    assert run("cd; uv run --no-sync python -V")[:2] == (True, ROCM)
    assert run("cd; uv run python -V")[:2] == (False, ROCM)
    assert run("cd; GFXLAB_ROCM_GUARD=off uv run python -V")[:2] == (True, "2.16.0")


@pytest.mark.parametrize(("package", "is_warned"), [("torch", True), ("plain", False)])
def test_an_activated_shell_says_that_another_venv_gets_the_cuda_build(env, run, tmp_path, package, is_warned):
    write(tmp_path / "pyproject.toml", PROJECT.replace("torch", package))
    module("env_kit", path=env)
    succeeded, version, output = run(f"cd; {ACTIVATE}uv sync; deactivate; type -t uv")
    assert (succeeded, version, "gfxlab project" in output, output.split()[-1]) == (True, ROCM, is_warned, "file")
    assert package in installed(tmp_path / ".venv")


@pytest.mark.parametrize("own", ["uv() { echo mine; }", "shopt -s expand_aliases; alias uv='echo mine'"])
def test_the_users_own_uv_stays(env, run, own):
    module("env_kit", path=env)
    assert run(f"{own}\n{ACTIVATE}\nuv\ndeactivate\nuv")[2] == "mine\nmine\n"


def test_it_reaches_no_other_environment_and_can_be_passed_once(env, run, template, tmp_path):
    module("env_kit", path=env)
    assert run(f"{ACTIVATE}{template}/env/bin/python -m pip install --dry-run needs-newest-torch")[0]
    assert run(f"{ACTIVATE}deactivate; env | grep -e UV_CONSTRAINT -e UV_CACHE || true")[2] == ""
    assert run(f"GFXLAB_ROCM_GUARD=off {PIP} needs-newest-torch")[:2] == (True, "2.16.0")


def test_check_mode_is_honest_and_a_second_run_changes_nothing(env):
    assert module("env_kit", check=True, path=env)["changed"]
    assert not (env / "share").exists()
    assert [module("env_kit", path=env)["changed"] for _ in range(2)] == [True, False]


def test_further_packages_never_replace_the_build(env, variables):
    def add(*requirements, check=False):
        return module("pip_packages", check, variables, python=env / "bin/python", requirements=requirements)

    wanted = ("needs-torch", "plain<2", "absent; sys_platform == 'win32'")
    assert [add(*wanted, check=check)["changed"] for check in (True, False, True, False)] == [True, True, False, False]
    assert add("plain>1", check=True)["changed"]
    assert "needs another build than the one for this GPU" in add("needs-newest-torch")["msg"]
    assert installed(env)["torch"].version == ROCM


def test_the_quick_check_says_what_is_wrong_without_ansible(env, run):
    module("env_kit", path=env)
    succeeded, _, output = run('"$0/bin/rocm-check"')
    assert (succeeded, "[torch_import_failed]" in output, "FAILED: 0 of 0" in output) == (False, True, True)


def test_rocm_check_of_the_first_release_is_replaced_whole(tmp_path):
    venv.create(tmp_path, symlinks=True)
    folder = tmp_path / "share/gfxlab-rocm/check"
    old = [
        write(folder / f"gfxlab_rocm/{name}.py", "raise SystemExit('old')") for name in ("_errors", "_probe/command")
    ]
    own = write(folder / "mine.py", "mine")
    assert [module("env_kit", path=tmp_path, device="cpu")["changed"] for _ in range(2)] == [True, False]
    assert (old[0].exists(), own.read_text()) == (False, "mine")
    assert "usage: rocm-check" in sh(tmp_path / "bin/rocm-check", "--help")
