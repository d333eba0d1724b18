"""A user's record, and the versions of an environment, with real venvs. The system's record has a scenario."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import venv

import pytest

from plugins.module_utils._env import removal
from plugins.module_utils._observe.env.contents import distributions, site_packages
from plugins.module_utils._observe.env.listing import REQUESTED
from tests.lab.cache import write
from tests.worlds import module


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def run(home):
    return lambda name, /, check=False, **options: module(name, check, {"HOME": str(home)}, **options)


def install(prefix, name, version="1", requires=()):
    site, stem = site_packages(prefix), f"{name.replace('-', '_')}-{version}.dist-info"
    write(site / name / "__init__.py", "")
    write(site / name / "__pycache__/__init__.cpython-3.pyc", "")
    write(site / stem / "METADATA", "".join(f"Requires-Dist: {each}\n" for each in requires))
    write(site / stem / "RECORD", f"{name}/__init__.py,,\n{stem}/METADATA,,\n{stem}/RECORD,,\n")


def with_torch(prefix):
    venv.create(prefix, symlinks=True)
    install(prefix, "torch", "2.14.0+rocm10.1.0", ["sympy>=1; python_version > '3'", "jinja2", "rich; extra == 'x'"])
    for name in ("sympy", "jinja2", "rocm-sdk-core"):
        install(prefix, name)
    return prefix


def listing(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_our_environment_goes_and_a_stray_file_stays(run, home):
    prefix = home / "a/b/env"
    run("rocm_record", changes=[{"kind": "environment", "path": prefix}])
    with_torch(prefix)
    run("env_variables", path=prefix, variables={"A": "1"}, miopen_cache="/var/tmp")
    write(prefix / "thesis.ipynb", "mine")
    before = listing(home)
    preview = run("rocm_uninstall", check=True)
    assert listing(home) == before
    result = run("rocm_uninstall")
    assert (result["undone"], result["kept"]) == (preview["undone"], preview["kept"])
    assert listing(home) == {"a": False, "a/b": False, "a/b/env": False, "a/b/env/thesis.ipynb": b"mine"}
    assert not run("rocm_uninstall")["changed"]


def test_the_users_own_environment_loses_only_what_we_added(run, home):
    venv.create(home / "env", symlinks=True)
    install(home / "env", "jinja2")
    before = listing(home)
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    with_torch(home / "env")
    run("env_variables", path=home / "env", variables={"A": "1"})
    run("rocm_uninstall")
    assert listing(home) == before


def test_what_the_users_later_package_needs_stays(run, home):
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    install(with_torch(home / "env"), "mine", requires=["torch", "sympy"])
    assert "for your mine" in run("rocm_uninstall")["kept"][0]
    assert sorted(distributions(site_packages(home / "env"))) == ["mine", "sympy"]


def test_our_own_packages_are_no_reason_to_keep_it_the_next_time(run, home):
    run("rocm_record", changes=[{"kind": "environment", "path": (env := home / "env")}])
    install(with_torch(env), "mine")
    install(env, "asked")
    removal.add_lines(env, REQUESTED, ["asked"])
    assert [run("rocm_uninstall")["kept"] for _ in range(2)] == [[f"the environment {env}, for your mine"]] * 2
    for folder in site_packages(env).glob("mine*"):
        shutil.rmtree(folder)
    assert (run("rocm_uninstall")["kept"], env.exists()) == ([], False)


def test_an_environment_in_use_is_refused(run, home):
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    python = with_torch(home / "env") / "bin/python"
    before = listing(home)
    with subprocess.Popen([python, "-c", "input()", "job.py"], stdin=subprocess.PIPE) as job:
        refused = run("rocm_uninstall")
        facts = run("rocm_facts", env_path=home / "env")["ansible_facts"]["rocm"]
        job.communicate(b"\n")
    assert ("is running in" in refused["msg"], listing(home)) == (True, before)
    assert [(each["pid"], each["command"]) for each in facts["jobs"]] == [(job.pid, "python job.py")]


@pytest.mark.parametrize("original", [None, b"\xffold"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_goes_back_unless_it_was_edited_since(run, home, original, is_edited):
    path = write(home / "file", original) if original else home / "file"
    for content in ("first", "second"):
        run("rocm_record", changes=[{"kind": "file", "path": path, "content": content}])
        write(path, content + "!" * (is_edited and content == "second"))
    assert bool(run("rocm_uninstall")["kept"]) == is_edited
    assert listing(home) == ({"file": b"second!"} if is_edited else {"file": original} if original else {})


def test_wsl_keys_go_back_one_by_one_around_the_users_edits(run, home):
    path = write(home / ".wslconfig", "[wsl2]\r\nmemory=lots # typo\r\nswap=1GB\r\n")

    def set_up(**keys):
        run("rocm_record", changes=[{"kind": "file", "path": path, "settings": {"wsl2": keys}, "defaults": {}}])
        run("wsl_config", path=path, settings={"wsl2": keys})

    set_up(memory="8GB", swap="2GB", processors=4)
    write(path, path.read_bytes().replace(b"swap=2GB", b"swap=3GB") + b"# mine\r\n")
    set_up(memory="9GB")
    run("rocm_uninstall")
    assert path.read_bytes() == b"[wsl2]\r\nmemory=lots # typo\r\nswap=3GB\r\n# mine\r\n"


@pytest.mark.parametrize(("text", "message"), [("{", "is damaged"), ('{"schema": 2}', "newer release")])
def test_a_record_that_cannot_be_read_is_left_alone(run, home, text, message):
    path = write(home / ".local/state/gfxlab-rocm/record.json", text)
    assert message in run("rocm_uninstall")["msg"]
    assert message in run("rocm_record", changes=[{"kind": "conda", "path": home / "c"}])["msg"]
    assert path.read_text() == text


def test_a_record_of_format_1_is_undone(run, home):
    """Hosts keep these. Leave the text as it is when the format changes."""
    stored = """{"schema": 1, "folders": ["HOME/.local", "HOME/.local/state",
    "HOME/.local/state/gfxlab-rocm", "HOME/e.versions"],
    "files": {"HOME/f": {"backups_before": [], "keys": {}, "original": "b2xk",
                         "written": ["11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437"]}},
    "environments": {"HOME/e.versions/1": {"made": true, "before": {}}}, "links": ["HOME/e"], "condas": ["HOME/c"],
    "images": [], "members": [], "groups": [], "packages": [], "removed": []}"""
    write(home / ".local/state/gfxlab-rocm/record.json", stored.replace("HOME", str(home)))
    write(home / "f", "new")
    write(home / "c/bin/conda", "")
    (home / "e").symlink_to(with_torch(home / "e.versions/1").relative_to(home))
    run("rocm_uninstall")
    assert listing(home) == {"f": b"old"}


def test_only_its_owner_may_read_the_record(run, home):
    run("rocm_record", changes=[{"kind": "conda", "path": home / "c"}])
    path = home / ".local/state/gfxlab-rocm/record.json"
    assert (path.stat().st_mode & 0o777, json.loads(path.read_text())["schema"]) == (0o600, 1)


def test_switching_keeps_two_versions_and_any_with_the_users_packages(run, home):
    link, store = home / "env", home / "env.versions"

    def switch(version, **options):
        result = run("env_switch", path=link, version=version, **options)
        return result["changed"], link.resolve().name, sorted(path.name for path in store.iterdir())

    install(with_torch(store / "1"), "mine")
    assert switch("1", replace=False) == (True, "1", ["1"])
    with_torch(store / "2")
    assert switch("2", replace=False) == (False, "1", ["1", "2"])
    assert switch("2", check=True) == (True, "1", ["1", "2"])
    assert run("env_switch", path=link, version="2")["left"] == "1"
    for number in "34":
        with_torch(store / number)
        assert switch(number)[0]
    assert switch("previous") == (True, "3", ["1", "3", "4"])
    assert switch("previous")[:2] == (False, "3")
    assert "has no Python" in run("env_switch", path=link, version="9")["msg"]
    assert "not a link" in run("env_switch", path=store / "1", version="2")["msg"]
    assert subprocess.check_output([link / "bin/python", "-V"]) == subprocess.check_output([sys.executable, "-V"])


@pytest.mark.parametrize("name", ["bin/activate", "bin/activate.fish", "pyvenv.cfg", "{site}/sympy/__init__.py"])
def test_an_edited_file_of_a_venv_stays_and_is_named(run, home, name):
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    name = name.format(site=site_packages(with_torch(home / "env")).relative_to(home / "env"))
    run("env_variables", path=home / "env", variables={"A": "1"})
    write(home / "env" / name, (home / "env" / name).read_text() + "mine = 1\n")
    assert run("rocm_uninstall")["kept"] == [f"your files in {home}/env: {name}"]
    assert [path for path, data in listing(home).items() if data] == [f"env/{name}"]


def test_an_edited_file_of_our_wheels_stays_in_the_users_environment(run, home):
    venv.create(home / "env", symlinks=True)
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    patched = site_packages(with_torch(home / "env")) / "torch/__init__.py"
    os.utime(write(patched, "mine"), (time.time() + 1,) * 2)
    assert "torch/__init__.py" in run("rocm_uninstall")["kept"][0]
    assert (patched.read_text(), distributions(site_packages(home / "env"))) == ("mine", {})


@pytest.mark.parametrize(("url", "stays"), [("file:///src/torch.whl", True), ("https://a.example/torch.whl", False)])
def test_a_torch_that_the_user_has_built_stays(run, home, url, stays):
    run("rocm_record", changes=[{"kind": "environment", "path": home / "env"}])
    site = site_packages(with_torch(home / "env"))
    write(next(site.glob("torch-*")) / "direct_url.json", json.dumps({"url": url}))
    run("rocm_uninstall")
    assert (site / "torch/__init__.py").exists() == stays


@pytest.mark.parametrize("is_edited", [False, True])
def test_lines_added_inside_our_block_are_saved(run, home, is_edited):
    path = write(home / ".bashrc", "before\n")
    run("shell_block", path=path, script="ours")
    write(path, path.read_text().replace("ours", "ours\nmine" if is_edited else "ours") + "after\n")
    told = str(run("rocm_uninstall").get("warnings"))
    copies = [each for each in home.iterdir() if "mine" in each.read_text()]
    assert (path.read_text(), [str(each) in told for each in copies]) == ("before\nafter\n", [True] * is_edited)


def test_one_environment_takes_only_its_own_tools_along(run, home):
    for name in ("one", "one2"):
        run("rocm_record", changes=[{"kind": "environment", "path": home / name}])
        python = with_torch(home / name) / "bin/python"
        run("shell_block", path=home / f"{name}.sh", script=f"if [ -x {python} ]; then :; fi")
        run("vscode_interpreter", folder=home / f"{name}.project", python=python)
    before = listing(home)
    assert "no environment named on " in run("rocm_uninstall", name="on")["msg"]
    assert "system" in run("rocm_uninstall", name="one", system=True)["msg"]
    run("rocm_uninstall", name="one")
    assert set(listing(home)) == {name for name in before if not re.match(r"one\b", name)}
    run("rocm_uninstall")
    assert listing(home) == {}


def test_a_name_is_an_error_also_without_a_record(run):
    assert "It has made none" in run("rocm_uninstall", name="trial")["msg"]


def test_a_path_that_the_first_release_recorded_with_a_variable_is_found(home):
    stored = {"schema": 1, "environments": {f"{home}/$USER/env": {"made": True, "before": {}}}}
    write(home / ".local/state/gfxlab-rocm/record.json", json.dumps(stored))
    with_torch(home / "student/env")
    module("rocm_uninstall", env={"HOME": str(home), "USER": "student"})
    assert os.listdir(home / "student") == []


@pytest.mark.parametrize(
    ("name", "change", "limit"),
    [(".wslconfig", {"settings": {"wsl2": {"swap": 0}}, "defaults": {}}, "1 MiB"), ("other", {"content": ""}, "4 MiB")],
)
def test_a_huge_file_is_refused_before_it_is_recorded(run, home, name, change, limit):
    path = write(home / name, b"#" * 20 * 2**20)
    message = run("rocm_record", changes=[{"kind": "file", "path": path, **change}])["msg"]
    assert (message.startswith(f"{path} is larger than {limit}"), os.listdir(home)) == (True, [name])
