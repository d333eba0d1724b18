"""An application's files in an environment, and the verdict on its check. llama.cpp is the lab's stand-in."""

import hashlib
import json
import os
import socket
import subprocess
import venv

import pytest

from plugins.module_utils._env import application, removal
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._observe.env.build import Build
from plugins.module_utils._probe.expectation import Expected
from plugins.module_utils._probe.runner import validate
from plugins.module_utils._probe.workloads import base
from tests.lab import apps, wheels
from tests.lab.cache import write
from tests.worlds import decision, ids, module, native

FIRST = {"tool-1/main.py": "import sys; print(sys.argv[1:])", "tool-1/old.py": "", "tool-1/link": "->main.py"}


@pytest.fixture
def prefix(tmp_path):
    venv.create(tmp_path / "an env's 环境", symlinks=True)
    return tmp_path / "an env's 环境"


@pytest.fixture
def install(prefix, tmp_path):
    def run(archive, **options):
        given = {"name": "tool", "url": archive.as_uri(), "data": "~/my data", "folders": ["models/a"]}
        given["commands"] = {"tool": ["{python}", "{files}/main.py", "{data}"]}
        return module("env_app", env={"HOME": str(tmp_path)}, python=prefix / "bin/python", **{**given, **options})

    return run


def files_of(prefix):
    return prefix / "share/gfxlab-rocm/apps/tool"


def app(check, name="mine"):
    return {"name": name, "title": name, "check": check, "start": f"{name} --go"}


def checked(prefix, *rows, variables=None, timeout=120, framework="none"):
    python = [str(prefix / "bin/python")]
    return validate(python, "gpu", variables or {}, timeout, framework=framework, expected=Expected(apps=rows))


@pytest.mark.parametrize("name", ["1.tar.gz", "1.zip"])
def test_it_is_unpacked_once_and_starts_with_its_data_in_the_users_home(prefix, install, tmp_path, name):
    archive = apps.archive(tmp_path / name, FIRST)
    assert install(archive, check=True)["changed"]
    assert not (prefix / "share").exists()
    assert install(archive)["changed"]
    archive.rename(tmp_path / "gone")
    assert not install(archive)["changed"]

    home = tmp_path / "other user"
    said = subprocess.check_output([prefix / "bin/tool", "a b", "$X"], env={**os.environ, "HOME": str(home)}, text=True)
    assert said == f"{[f'{home}/my data', 'a b', '$X']}\n"
    assert (home / "my data/models/a").is_dir()

    (tmp_path / "gone").rename(archive)
    (files_of(prefix) / "old.py").unlink()
    assert install(archive)["changed"]
    assert (files_of(prefix) / "old.py").exists()


def test_another_release_loses_nothing_of_the_users(prefix, install, tmp_path):
    install(apps.archive(tmp_path / "1.tar.gz", FIRST))
    write(files_of(prefix) / "main.py", "edited")
    write(files_of(prefix) / "models/mine.bin", "added")
    result = install(apps.archive(tmp_path / "2.tar.gz", {"tool-2/main.py": "new"}))
    assert sorted(path.name for path in files_of(prefix).iterdir()) == ["main.py", "models"]
    assert [path.read_text() for path in (prefix / "gfxlab-rocm-saved").rglob("main.py")] == ["edited"]
    assert "gfxlab-rocm-saved" in str(result["warnings"])

    assert [path.name for path in removal.survey(prefix).others if "apps" in path.parts] == ["mine.bin"]
    assert application.remove(prefix, None, check_mode=False)
    assert [path.name for path in (prefix / "share").rglob("*") if path.is_file()] == ["mine.bin"]
    assert not (prefix / "bin/tool").exists()


@pytest.mark.parametrize("name", ["2.tar.gz", "2.zip"])
@pytest.mark.parametrize("has_checksum", [True, False])
def test_a_damaged_download_leaves_the_working_release(prefix, install, tmp_path, name, has_checksum):
    install(apps.archive(tmp_path / "1.tar.gz", FIRST))
    sha256 = hashlib.sha256(b"right").hexdigest() * has_checksum
    result = install(write(tmp_path / name, "<html>Sign in to the network</html>"), sha256=sha256)
    assert result["failed"]
    assert "Run the command again" in result["msg"]
    assert (files_of(prefix) / "main.py").read_text() == FIRST["tool-1/main.py"]


def test_an_override_leaves_an_environment_whose_packages_agree(prefix, tmp_path):
    python, old, new = prefix / "bin/python", "3.9.0+git0a6e13e6.rocm10.2.0", "3.8.0+git669b31ac"
    torch = wheels.wheel(tmp_path, "torch", "2.14.0+rocm10.2.0", requires=[f'triton=={old}; os_name == "posix"'])
    subprocess.run([python, "-m", "ensurepip"], check=True, capture_output=True)
    argv = [python, "-m", "pip", "install", "--no-index", torch, wheels.wheel(tmp_path, "triton", old)]
    subprocess.run(argv, check=True, capture_output=True)
    wheels.index(wheels.wheel(tmp_path / "index", "triton", new).parent)
    kit = Kit(prefix, True, [f"triton=={new}"])
    kit.ensure(check_mode=False)

    options = {"name": "vllm", "overrides": [f"triton=={new}"], "index_url": (tmp_path / "index").as_uri()}
    results = [module("env_app", env={"HOME": str(tmp_path)}, python=python, **options) for _run in range(2)]
    assert [each.get("changed") for each in results] == [True, False], results
    assert (Build(prefix).versions["triton"], Build(prefix).unmet([("torch", "")])) == (new, [])
    assert not kit.differences()
    assert not [path for path in removal.survey(prefix).others if "torch" in str(path.relative_to(prefix))]


@pytest.mark.parametrize(
    ("check", "seen"),
    [
        ("import not_installed", "ModuleNotFoundError"),
        ("assert device == 'cpu', '它不对'", "它不对"),
        ("raise SystemExit(3)", "exited with 3"),
        ("import os; os._exit(0)", "without a result"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("this is not Python!", "SyntaxError"),
    ],
)
def test_a_check_that_does_not_come_to_a_good_end_fails_and_the_others_still_run(prefix, check, seen):
    result = checked(prefix, app(check), app("result = device", "other"))
    assert (result["status"], [each["status"] for each in result["apps"]]) == ("failed", ["failed", "passed"])
    assert ids(result) == ["app_check_failed"]
    assert seen in result["findings"][0]["evidence"]
    assert result["apps"][1]["checks"] == [{"name": "check", "passed": True, "detail": "cuda:0"}]


def test_a_check_that_hangs_is_ended(prefix):
    result = checked(prefix, app("import time; time.sleep(600)"), timeout=1)
    assert "rocm_validate_timeout" in result["findings"][0]["remedy"]


def test_nothing_to_check_is_no_pass_and_a_failed_framework_stops_the_applications(prefix):
    assert ids(checked(prefix), "blocker") == ["probe_incomplete"]
    result = checked(prefix, app("pass"), framework="pytorch")
    assert (ids(result), result["apps"][0]["status"]) == (["torch_import_failed"], "not_run")


@pytest.mark.parametrize(
    ("has_rocm", "fault", "seen"),
    [
        (True, None, "it generates the right 8 tokens on AMD Radeon RX 7900 XTX"),
        (False, None, "lists no AMD GPU"),
        (True, "cpu", "It used the CPU: offloaded 0/2 layers"),
        (True, "wrong", "It generated 'abcdefgh'"),
        (True, "crash", "model loading error"),
        (True, "abort", "ROCm error: out of memory"),
    ],
)
def test_llama_cpp_passes_only_on_the_gpu(prefix, tmp_path, has_rocm, fault, seen):
    archive = apps.llama(tmp_path / "llama.tar.gz", "ROCm")
    planned = {**decision(native(), apps="llama_cpp").steps["apps"]["files"][0], "url": archive.as_uri(), "sha256": ""}
    assert module("env_app", env={"HOME": str(tmp_path)}, python=prefix / "bin/python", **planned)["changed"]
    if has_rocm:
        (next(prefix.glob("lib/*/site-packages")) / "_rocm_sdk_libraries").mkdir()
    variables = {"STAND_IN_FAULT": fault, "http_proxy": "http://127.0.0.1:9", "no_proxy": None, "NO_PROXY": None}
    whole = checked(prefix, app("llama_cpp", "llama_cpp"), variables=variables)
    (result,) = whole["apps"]
    assert ("Do not trust" in str(whole["findings"]), "setup again" in str(whole["findings"])) == (
        fault == "wrong",
        False,
    )
    assert seen in result["checks"][-1]["detail"]
    assert (result["status"] == "passed") == (has_rocm and not fault)


def test_rocm_check_runs_them_and_ends_with_the_start_command(prefix, tmp_path):
    def rocm_check(check, *options):
        stored = {"device": "cpu", "framework": "none", "expected": {"apps": [app(check)]}}
        Kit(prefix, False, **stored).ensure(check_mode=False)
        done = subprocess.run([prefix / "bin/rocm-check", "--visible-only", *options], capture_output=True, text=True)
        return done.returncode, done.stdout

    status, output = rocm_check("result = f'it ran on the {device}'")
    assert (status, output.splitlines()[-1]) == (0, "Start mine: mine --go")
    assert "mine works: it ran on the cpu" in output
    status, output = rocm_check("1 / 0")
    assert (status, "--go" in output, "FAILED: 0 of 1 applications" in output) == (1, False, True)
    assert json.loads(rocm_check("pass", "--json")[1])["apps"][0]["status"] == "passed"


def test_a_failed_check_names_the_users_line_that_may_have_broken_it(prefix):
    facts = native()
    step = decision(facts, apps="finetune", pip_packages=["numpy==1.26.4", "tqdm<5", "rich>=1"]).steps["validate"]
    expected = Expected(
        apps=[app("raise AttributeError('numpy has no attribute long')")], requirements=step["expected"]["requirements"]
    )
    result = validate([str(prefix / "bin/python")], "gpu", {}, 120, framework="none", expected=expected)
    remedy = result["findings"][0]["remedy"]
    assert ("ask for numpy==1.26.4, which" in remedy, "rocm_env_name" in remedy, "again" in remedy) == (
        True,
        True,
        False,
    )


def test_a_servers_check_takes_the_printed_port_unless_that_is_in_use():
    with socket.create_server(("127.0.0.1", 0)) as running:
        port = running.getsockname()[1]
        with base._free_port(port) as other:
            assert other != port


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("vllm serve MODEL --port 8000  # then it's up", ["vllm", "serve", "tiny", "--port", "8000"]),
        (r"& 'C:\Zoë''s #1\Scripts\vllm' serve MODEL -q", ["vllm", "serve", "tiny", "-q"]),
        ("python own.py MODEL", ["vllm", "usual", "tiny"]),
    ],
)
def test_a_check_takes_its_options_from_the_printed_line(line, words):
    assert base.Base("gpu", "events", {"start": line}).printed("vllm usual MODEL", {"MODEL": "tiny"}) == words
