"""A path means the same to the planner and to every module, or is refused. No password is shown."""

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats.paths import for_owner
from plugins.plugin_utils._request.files import on_controller
from tests.lab.cache import write
from tests.worlds import decision, finding, ids, module, native, plan, query, wsl

HOME = "/home/student"
HOST_PATHS = """
env_path env_clone env_name conda_executable wsl_config_path tools_folders tools_shell_files tools_vscode_folders
miopen_cache_dir bundle windows_env_path windows_python windows_hip_installer windows_rocblas_pack
""".split()


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("~/scratch/$USER/env", f"{HOME}/scratch/student/env"),
        ("/scratch/${USER}_a/env/", "/scratch/student_a/env"),
        ("$HOME/a/../env", f"{HOME}/env"),
        ("~//env", f"{HOME}/env"),
        ("my env", f"{HOME}/my env"),
        ("/srv/a$/env", "/srv/a$/env"),
    ],
)
def test_a_path_is_that_of_the_owner(given, meant):
    assert for_owner(query(env_path=given)["env_path"], wsl()["user"]) == meant
    steps = decision(wsl(), tools_folders=[given], wsl_config_path=given, wsl_swap=0).steps
    assert (steps["tools"]["folders"], steps["wsl"]["files"][0]["path"]) == ([meant], meant)


@pytest.mark.parametrize("name", HOST_PATHS)
@pytest.mark.parametrize("path", ["/$SCRATCH/a", "/${USERNAME}/a", "~teacher/a"])
def test_what_a_module_would_expand_in_its_own_way_is_refused(name, path):
    assert "setting_invalid" in ids(plan(wsl(), **{name: path.lstrip("/") if name == "env_name" else path}), "blocker")


@pytest.mark.parametrize(
    "given", ["~/data,~/models", "~/data, ~/models,", "[~/data, '~/models']", "data\uff0cmodels", ["~/data", "models"]]
)
def test_several_folders(given):
    assert decision(wsl(), tools_folders=given).steps["tools"]["folders"] == [f"{HOME}/data", f"{HOME}/models"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("~/data ~/models", "several paths"),
        ("~/data;~/models", "several paths"),
        (["~/data,~/models"], "several paths"),
        ("D:\\data", "Windows path"),
        ("%USERPROFILE%/data", "%USERPROFILE%"),
    ],
)
def test_an_unclear_list_of_folders_is_refused(given, cause):
    assert cause in finding(plan(wsl(), tools_folders=given), "setting_invalid")["remedy"]


def test_volumes_are_split_only_between_paths():
    facts = {**native(), "container_engines": {"podman": "/usr/bin/podman"}}
    launcher = decision(facts, env_type="container", container_volumes="/a:/a:ro,z,/b:/b").steps["container"]["files"][
        0
    ]
    assert ("/a:/a:ro,z " in launcher["content"], "=/b:/b" in launcher["content"].replace(" /b", "=/b")) == (True, True)


def test_a_path_on_the_controller_is_read_as_by_a_shell(monkeypatch):
    monkeypatch.setenv("COURSE", "/srv/course")
    assert str(on_controller("$COURSE/reports")) == "/srv/course/reports"
    with pytest.raises(UserError, match=r"\$CUORSE"):
        on_controller("$CUORSE/reports")


@pytest.mark.parametrize(
    ("settings", "path", "name", "system"),
    [
        ({}, None, None, True),
        ({"envs": {"a": {}}}, None, None, True),
        ({"env_name": None, "env_path": None}, None, None, True),
        ({"env_name": "trail"}, f"{HOME}/.conda/envs/rocm-pytorch", "trail", False),
        ({"envs": {"a": {}, "b": {}}, "env_name": "b"}, f"{HOME}/.conda/envs/rocm-pytorch", "b", False),
        ({"env_path": "~/a"}, f"{HOME}/.conda/envs/rocm-pytorch", None, False),
        ({"windows_env_path": "C:\\a"}, "/mnt/c/a", None, False),
    ],
)
def test_uninstall_touches_the_system_only_without_a_name_or_a_path(settings, path, name, system):
    """The path is that of the facts, which a real run gathers for the settings."""
    step = decision({**wsl(), "record": {"system": True, "prefixes": []}}, **settings).steps["uninstall"]
    assert (step["path"], step["name"], step["system"], step["error"]) == (path, name, system, None)


def test_an_empty_name_does_not_mean_everything():
    assert "rocm_env_name is empty" in decision(wsl(), env_name="").steps["uninstall"]["error"]


@pytest.mark.parametrize(
    "variables",
    [
        {"https_proxy": "http://me:s3cret@proxy:3128"},
        {"https_proxy": "me:s3cret@proxy:3128"},
        {"PIP_INDEX_URL": "https://s3cret@mirror.example/simple"},
        {"DB": "postgres://me:s3cret/x@db/a"},
        {"DB_PASS": "s3cret"},
        '{"HF_TOKEN": "s3cret"}',
        "{HF_TOKEN: s3cret}",
        "HF_TOKEN=s3cret",
        ["HF_TOKEN=s3cret"],
    ],
)
def test_a_password_among_the_variables_is_refused_and_not_shown(variables):
    for made in (
        decision(wsl(), variables=variables),
        decision(wsl(), envs={"a": {}, "b": {"rocm_variables": variables}}),
    ):
        assert (made.plan["verdict"], "s3cret" in repr([made.plan, made.steps])) == ("blocked", False)


def test_variables_that_only_look_like_passwords_pass():
    variables = {"http_proxy": "http://proxy:3128", "MAIL": "me@example.org", "REPO": "ssh://git@host/a", "A_KEY": None}
    assert plan(wsl(), variables=variables)["verdict"] == "ready"


@pytest.mark.parametrize(
    ("name", "file", "text", "options"),
    [
        ("shell_block", ".bashrc", "export http_proxy=me:s3cret@proxy:80\n", {"script": "new"}),
        ("disable_lines", ".bashrc", "T=s3cret\nnew=http://a:s3cret@b\n", {"lines": [2], "containing": "new"}),
        ("wsl_config", ".wslconfig", "[wsl2]\n# s3cret\n", {"settings": {"wsl2": {"kernel": "new"}}}),
        ("system_file", "a.list", "# s3cret\ndeb old\n", {"regexp": "old", "replace": "new"}),
        ("system_file", "a.list", "deb https://me:s3cret@mirror/ a b\n", {"content": "new"}),
        ("vscode_interpreter", ".vscode/settings.json", '{\n "token": "s3cret"\n}\n', {"python": "/new"}),
    ],
)
def test_a_diff_shows_the_change_and_no_password(tmp_path, name, file, text, options):
    path = write(tmp_path / file, text)
    where = {"folder": tmp_path} if name == "vscode_interpreter" else {"path": path}
    diff = module(name, check=True, env={"HOME": str(tmp_path)}, **where, **options)["diff"]
    assert ("new" in diff["after"], "s3cret" in str(diff), path.read_text()) == (True, False, text)


def test_a_system_file_is_backed_up_and_written_once(tmp_path):
    path = write(tmp_path / "rocm.list", "old", 0o600)
    first, second = (module("system_file", path=path, content="new") for _ in range(2))
    backup = tmp_path / first["backup_file"]
    assert (first["changed"], second["changed"], path.read_text(), backup.read_text()) == (True, False, "new", "old")
    assert [each.stat().st_mode & 0o777 for each in (path, backup)] == [0o644, 0o600]
