"""Projects that the module has prepared, installed by real uv from stand-in indexes in folders."""

import json
import subprocess
import sys
import venv
from dataclasses import asdict
from pathlib import Path

import pytest
import tomllib

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._observe.env.contents import installed
from plugins.module_utils._tools.project import SIZE_LIMIT, Project
from plugins.plugin_utils._plan.project import for_uv
from plugins.plugin_utils._request.request import parse
from tests.lab import vendor, wheels
from tests.lab.cache import write
from tests.worlds import module, native, variables, wsl
from tools.launcher import program

TORCH = "2.14.0+rocm10.1.0"
HEAD = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n'
PLAIN = f"""\
# 我的项目
{HEAD}dependencies = [
    "torch>=2",  # the important one
    "numpy>=2.4",
    "needs-torch",
]
"""
# As uv's guide to PyTorch has people write it.
FOR_CUDA = f"""\
{HEAD}dependencies = ["plain", "Torch==2.8.0; sys_platform == 'linux'", "torch==2.2.2; sys_platform == 'darwin'"]
[project.optional-dependencies]
cu128 = ["torchvision==0.23.0", "triton==3.4.0"]
[dependency-groups]
dev = [{{ include-group = "more" }}]
more = ["torchaudio"]
[tool.uv]
no-build = true
exclude-newer = "2030-01-01"
override-dependencies = ["torch==2.8.0"]
required-environments = ["sys_platform == 'darwin'"]
[tool.uv.sources]
Torch = [{{ index = "pytorch-cu128", marker = "sys_platform == 'linux'" }}]
[[tool.uv.sources.torchvision]]
index = "pytorch-cu128"
extra = "cu128"
[[tool.uv.index]]
name = "pytorch-cu128"
url = "https://download.pytorch.org/whl/cu128"
explicit = true
""".replace('"plain", ', "")


def step_for(facts, **settings):
    return for_uv.plan(facts, parse(variables({"project_folder": "app", **settings})))[0]


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    folder, python = tmp_path_factory.mktemp("indexes"), "{}{}".format(*sys.version_info)
    builds = [(*row[:4], python) for row in vendor.AMD_INDEXES["stable.repo.amd.com/rocm/whl-next"]]
    wheels.amd_index(folder / "amd", builds, ["gfx1100", "gfx1201"])
    wheels.general_index(folder / "general")
    return folder


@pytest.fixture
def app(tmp_path):
    (folder := tmp_path / "课程 app").mkdir()
    return folder


@pytest.fixture
def options(app, indexes):
    def make(facts=None, **settings):
        chosen = {
            name: value for name, value in asdict(step_for(facts or wsl(), **settings)).items() if name != "notes"
        }
        return {**chosen, "folder": app, "index_url": (indexes / "amd").as_uri()}

    return make


@pytest.fixture
def prepare(options):
    return lambda *facts, **settings: Project(**options(*facts, **settings)).ensure(check_mode=False)


@pytest.fixture
def uv(app, indexes, tmp_path):
    env = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "UV_OFFLINE": "1", "UV_PYTHON": sys.executable}
    env |= {"UV_DEFAULT_INDEX": (indexes / "general").as_uri(), "HSA_OVERRIDE_GFX_VERSION": "10.3.0"}

    def run(*arguments, status=0):
        command = [Path(sys.executable).with_name("uv"), *arguments]
        done = subprocess.run(command, cwd=app, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr + (app / "pyproject.toml").read_text()
        return done.stdout

    return run


def versions(app):
    return {name: each.version for name, each in installed(app / ".venv").items()}


def test_state_absent_puts_the_project_back_unless_it_was_edited(app, options, prepare):
    path = write(app / "pyproject.toml", PLAIN)
    prepare(native("AMD Radeon RX 9070 XT"), version="10.1")
    prepare()
    ours, absent = path.read_text(), {**options(), "state": "absent"}
    path.write_text(f"{ours}# mine\n")
    assert "it was edited" in module("uv_project", **absent)["msg"]
    assert (path.read_text(), len(list(app.glob(".rocm/*.whl")))) == (f"{ours}# mine\n", 1)
    path.write_text(ours)
    results = [module("uv_project", check=each, **absent) for each in (True, False, False)]
    assert [each["changed"] for each in results] == [True, True, False]
    assert (path.read_text(), (app / ".rocm").exists()) == (PLAIN, False)


def test_a_project_that_had_the_cuda_build_gets_the_cards_and_then_anothers(app, options, prepare, uv):
    path = write(app / "pyproject.toml", PLAIN)
    uv("sync")
    assert versions(app)["torch"] == "2.16.0"

    assert module("uv_project", check=True, **options())["changed"]
    assert (path.read_text(), (app / ".rocm").exists()) == (PLAIN, False)
    result = module("uv_project", **options())
    assert Path(result["backup_file"]).read_text() == PLAIN
    assert f'"torch[device-gfx1100]=={TORCH}",  # the important one\n' in result["diff"]["after"]
    assert path.read_text().startswith("# 我的项目\n")
    assert not module("uv_project", **options())["changed"]

    assert uv("run", "python", "-c", "import os; print(os.getenv('HSA_OVERRIDE_GFX_VERSION'))") == "None\n"
    wanted = {"torch": TORCH, "amd-torch-device-gfx110x": TORCH, "triton": vendor.triton("10.1.0"), "numpy": "2.5.0"}
    assert wanted.items() <= versions(app).items()
    assert next(app.glob(".venv/lib/*/site-packages/_rocm_sdk_core/lib/librocdxg.so")).read_text() == "stand-in"
    assert json.loads(uv("run", "rocm-project-check", "--json", status=1))["status"] != "passed"  # there is no GPU

    prepare(native("AMD Radeon(TM) Graphics", "AMD Radeon RX 9070 XT"))
    uv("sync")
    assert uv("run", "python", "-c", "import os; print(os.getenv('ROCR_VISIBLE_DEVICES'))") == "1\n"
    assert versions(app)["amd-torch-device-gfx1201"] == "2.15.0+rocm10.2.0"
    assert ("amd-torch-device-gfx1100" in versions(app), len(list(app.glob(".rocm/*")))) == (False, 1)


def test_the_playbook_chooses_the_build_and_shows_the_changes(app, tmp_path):
    path = write(app / "pyproject.toml", PLAIN + 'description = "x"\n[dependency-groups]\ndev = ["{{ 6 * 7 }}"]\n')
    given = json.dumps(variables({"project_folder": str(app), "gfx_targets": ["gfx1201"], "version": "10.1"}))
    command = [Path(sys.executable).with_name("ansible-playbook"), "gfxlab.rocm.project", "-e", given]
    env = {**program.environment(), "ANSIBLE_HOME": str(tmp_path)}

    def run():
        return subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout

    assert "{{ 6 * 7 }}: pip cannot read it." in run()
    path.write_text(PLAIN.replace("the important one", "{{ 6 * 7 }}"))
    assert f'+    "torch[device-gfx1201]=={TORCH}",  # {{{{ 6 * 7 }}}}\n' in run()
    assert TORCH in path.read_text()


@pytest.mark.parametrize(
    "text",
    [
        FOR_CUDA,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        HEAD.replace('">=3.9"', "'~=3.10'").rstrip(),
        'project = { name = "app", version = "1" }\ntool.uv.index = []\ntool.uv.sources = {}\n',
        "[tool.uv.workspace]\nmembers = []\n",
        HEAD + '[[tool.uv.index]]\nname = "amd"\nurl = "URL/"\nexplicit = true\n',
    ],
    ids=["cuda", "notepad", "no dependencies", "inline", "workspace", "explicit index"],
)
def test_projects_as_people_write_them(app, indexes, prepare, uv, text):
    (app / "pyproject.toml").write_bytes(text.replace("URL", (indexes / "amd").as_uri()).encode())
    assert [prepare()["changed"] for _ in range(2)] == [True, False]
    uv("sync", "--all-extras")
    assert (versions(app)["torch"], versions(app)["torchvision"]) == (TORCH, "0.29.0a0+rocm10.1.0")


def test_a_guarded_venv_takes_plain_uv_once_the_project_is_prepared(app, indexes, prepare, uv):
    venv.create(app / ".venv", symlinks=True)
    uv("pip", "install", "--no-deps", "-p", ".venv", next(indexes.glob(f"amd/torch-{TORCH}-*linux*")))
    module("env_kit", path=app / ".venv")
    write(app / "pyproject.toml", PLAIN)
    uv("run", "-p", ".venv", "python", "-V", status=2)
    prepare()
    uv("run", "-p", ".venv", "python", "-V")
    assert versions(app)["amd-torch-device-gfx1100"] == TORCH


def test_what_needs_cuda_is_refused_or_adapted(app, prepare):
    text = f'{HEAD}dependencies = ["onnxruntime-gpu"]\n[project.optional-dependencies]\nfast = ["flash_attn"]\n'
    path = write(app / "pyproject.toml", f'{text}[tool.uv.sources]\nflash-attn = {{ path = "a", extra = "fast" }}\n')
    with pytest.raises(UserError, match=r"(?s)onnxruntime-gpu: .*rocm_pip_adapt=true"):
        prepare()
    assert [each.name for each in app.iterdir()] == ["pyproject.toml"]
    assert "flash_attn is left out." in " ".join(prepare(pip_adapt=True)["lines"])
    made = tomllib.loads(path.read_text())
    assert (made["project"]["dependencies"][0], made["project"]["optional-dependencies"]) == (
        "onnxruntime",
        {"fast": []},
    )
    assert "flash-attn" not in made["tool"]["uv"]["sources"]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [(">=3.9", ">=3.10,<3.15"), (">= 3.12.4", ">=3.12.4,<3.15"), ("== 3.12.*", "== 3.12.*"), ("==3.11.7", "==3.11.7")],
)
def test_only_pythons_without_a_build_are_ruled_out(app, prepare, given, wanted):
    path = write(app / "pyproject.toml", HEAD.replace(">=3.9", given))
    prepare()
    assert tomllib.loads(path.read_text())["project"]["requires-python"] == wanted


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"requirements.txt": "torch"}, "has no pyproject.toml"),
        ({"pyproject.toml": "[tool.poetry]\n"}, r"no \[project\] table"),
        ({"pyproject.toml": f"{HEAD}dependencies = [\n"}, "cannot be read. In line 6"),
        ({"pyproject.toml": f'{HEAD}dependencies = "torch"'}, "project.dependencies is not a list"),
        ({"pyproject.toml": f"tool = 1\n{HEAD}"}, "tool is not a table"),
        ({"pyproject.toml": HEAD.replace(">=3.9", "<3.10")}, "asks for Python <3.10"),
        ({"pyproject.toml": "#" * (SIZE_LIMIT + 1)}, "larger than"),
        ({"pyproject.toml": HEAD, ".python-version": "3.9\n"}, "uv python pin 3.14"),
        ({"pyproject.toml": HEAD, "uv.toml": ""}, "uv.toml would make uv ignore"),
        ({"pyproject.toml": HEAD, "../pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]'}, "member of a uv"),
    ],
)
def test_a_project_that_would_not_work_is_left_as_it_is(app, prepare, files, cause):
    paths = {write(app / name, text): text for name, text in files.items()}
    with pytest.raises(UserError, match=cause):
        prepare()
    assert {path: path.read_text() for path in {*app.iterdir(), *paths}} == paths


def test_an_old_wheel_that_somebody_has_changed_stays(app, prepare):
    write(app / "pyproject.toml", PLAIN)
    prepare()
    (old,) = app.glob(".rocm/*")
    old.write_bytes(old.read_bytes() + b"mine")
    prepare(variables={"A": "1"})
    assert old.exists()


@pytest.mark.parametrize(
    ("host", "settings", "cause"),
    [
        (wsl, {"version": "7.2"}, "project_unavailable"),
        (native, {"torch_source": "pytorch_nightly"}, "project_unavailable"),
        (native, {"framework": "tensorflow"}, "project_unavailable"),
        (native, {"version": "99.0"}, "release_unknown"),
        (native, {"project_folder": None}, "No project is named"),
    ],
)
def test_a_build_that_uv_cannot_install_is_refused(host, settings, cause):
    with pytest.raises(UserError, match=cause):
        step_for(host(), **settings)


def test_the_user_is_told_what_the_system_still_lacks():
    step = step_for(wsl())
    assert (step.folder, "amdrocm10.1-gfx1100" in step.notes[0]) == ("/home/student/app", True)


@pytest.mark.parametrize("how", ['[tool.uv]\nextra-index-url = ["{}"]', '[[tool.uv.index]]\nname = "rocm"\nurl = "{}"'])
def test_a_public_package_never_takes_a_private_ones_place(app, prepare, uv, tmp_path, how):
    wheels.index(wheels.wheel(tmp_path / "private", "plain", "1.0", files={"plain.py": ""}).parent)
    private = how.format((tmp_path / "private").as_uri())
    path = write(app / "pyproject.toml", f'{HEAD}dependencies = ["torch", "plain"]\n{private}\n')
    assert [prepare()["changed"], prepare()["changed"]] == [True, False]
    uv("sync")
    assert (versions(app)["plain"], versions(app)["torch"]) == ("1.0", TORCH)
    uv("add", "plain>=2", status=1)

    write(path, path.read_text().replace("environments =", 'index-strategy = "unsafe-first-match"\nenvironments ='))
    prepare()  # on what 0.2.0 has written
    assert "index-strategy" not in path.read_text()
