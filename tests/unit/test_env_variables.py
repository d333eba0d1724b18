import venv

import pytest

from tests.lab.cache import sh, write
from tests.worlds import module

AWKWARD = "a b'c\"$(touch pwned)`x`\\ *\n#"


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_values_stay_text_and_the_old_ones_come_back(tmp_path, shell):
    venv.create(path := tmp_path / "my env")
    variables = {"NEW": AWKWARD, "OLD": 1, "GONE": None, "EMPTY": "x"}
    assert [module("env_variables", path=path, variables=variables)["changed"] for _ in range(2)] == [True, False]
    show = 'printf "%s|" "${NEW-unset}" "${OLD-unset}" "${GONE-unset}" "${EMPTY-unset}"'
    script = f'. "$0/bin/activate"; . "$0/bin/activate"; {show}; deactivate; {show}; env | grep GFXLAB || true'
    before = {"PATH": "/usr/bin:/bin", "OLD": AWKWARD, "GONE": "-", "EMPTY": ""}
    assert sh(shell, "-c", script, path, env=before, cwd=tmp_path) == f"{AWKWARD}|1|unset|x|unset|{AWKWARD}|-||"
    assert not (tmp_path / "pwned").exists()


def test_check_mode_and_removal_leave_the_venv_as_it_was(tmp_path):
    venv.create(tmp_path)
    original = (tmp_path / "bin/activate").read_text()
    assert module("env_variables", check=True, path=tmp_path, variables={"A": "1"})["changed"]
    assert not (tmp_path / "etc").exists()
    module("env_variables", path=tmp_path, variables={"A": "1"})
    assert module("env_variables", path=tmp_path, variables={})["changed"]
    assert (tmp_path / "bin/activate").read_text() == original
    assert list(tmp_path.rglob("*.sh")) == []


def test_bad_input(tmp_path):
    assert "neither" in module("env_variables", path=tmp_path, variables={"A": "1"})["msg"]
    (tmp_path / "conda-meta").mkdir()
    assert "not a valid variable name" in module("env_variables", path=tmp_path, variables={"A;B": "1"})["msg"]


def test_a_bare_interpreter_gets_them_and_the_callers_choice_wins(tmp_path):
    venv.create(path := tmp_path / "环境 it's")
    variables = {"NEW": AWKWARD + "深", "HIP_VISIBLE_DEVICES": 0, "HSA_X": 1, "GONE": None, "LD_LIBRARY_PATH": "/ours"}
    module("env_variables", path=path, variables=variables)
    module("env_variables", path=path, variables={"LATER": 1}, exclusive=False)
    show = f"import os; print(ascii([os.getenv(name) for name in {[*variables, 'LATER']}]))"
    before = {"HIP_VISIBLE_DEVICES": "1", "HSA_X": "0", "GONE": "x", "LD_LIBRARY_PATH": "/theirs"}
    seen = sh(path / "bin/python", "-I", "-c", show, env=before)
    assert seen == f"{[AWKWARD + '深', '1', '1', None, '/ours:/theirs', '1']!a}\n"
    at_start = sh(path / "bin/python", "-c", "print(open('/proc/self/environ', 'rb').read())", env={})
    assert "LD_LIBRARY_PATH=/ours" in at_start
    after_activation = sh("bash", "-c", '. "$0/bin/activate"; GONE=back python -c "$1"', path, show, env={})
    assert "'back'" in after_activation


@pytest.mark.parametrize(
    ("given", "code", "hips"),
    [
        ({}, "import ray", "0,1"),
        ({"CUDA_VISIBLE_DEVICES": "1"}, "import ray", "1"),
        ({"SLURM_JOB_ID": "7", "ROCR_VISIBLE_DEVICES": "3"}, "import ray", "0"),
        ({}, "import importlib.util; importlib.util.find_spec('ray')", "None"),
    ],
)
def test_hips_variable_is_set_for_ray_and_for_no_other_program(tmp_path, given, code, hips):
    venv.create(tmp_path)
    module("env_variables", path=tmp_path, variables={"ROCR_VISIBLE_DEVICES": "1,2"})
    write(tmp_path / "ray/__init__.py", "import ray._private")
    write(tmp_path / "ray/_private.py", "")
    script = f"{code}; import os; print(os.environ.get('HIP_VISIBLE_DEVICES'))"
    assert sh(tmp_path / "bin/python", "-c", script, env=given, cwd=tmp_path) == f"{hips}\n"
