"""Roles in somebody else's play: their variables, their files, their tags, and the roles that they have left out."""

import pytest
import yaml

from plugins.plugin_utils._plan import parts
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.lab.cache import write
from tests.worlds import decide, decision, finding, ids, native, plan, wsl
from tools.launcher.workspace import CHECKOUT

PEM = "-----BEGIN CERTIFICATE-----\nAA==\n-----END CERTIFICATE-----"


@pytest.mark.parametrize("name", ["rocm_users", "rocm_env", "rocm_shared_env", "rocm_packages_pip"])
@pytest.mark.parametrize("how", [{}, {"is_guest": True}, {"in_inventory": ["rocm_shared_env", "rocm_packages_pip"]}])
def test_an_authors_variable_or_a_likely_slip_only_warns(name, how):
    made = decide(wsl(), {name: None}, **how).plan
    assert (made["verdict"], ids(made, "warning")) == ("ready", ["setting_unknown"])


def test_in_another_play_no_name_blocks_and_a_plain_one_is_not_even_mentioned():
    made = decide(wsl(), {"rocm_verison": None, "user": None}, is_guest=True)
    assert (made.plan["verdict"], len(list(parts.warnings("wsl", made.host)))) == ("ready", 1)


@pytest.mark.parametrize("is_guest", [False, True])
def test_a_slip_on_the_command_line_never_uninstalls_everything(is_guest):
    assert "rocm_env is" in decide(wsl(), {"rocm_env": None}, is_guest=is_guest).steps["uninstall"]["error"]
    assert decide(wsl(), {"rocm_env": None}, in_inventory=["rocm_env"]).steps["uninstall"]["error"] is None


def test_a_file_is_found_in_the_current_folder_and_then_beside_the_playbook(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    beside = write(tmp_path / "book/ca.pem", PEM)
    write(tmp_path / "book/needs.txt", "timm")
    (tmp_path / "book/reports").mkdir()
    given = {"rocm_ca_file": "ca.pem", "rocm_pip_requirements": "needs.txt", "rocm_report_dir": "reports"}

    def read(**more):
        return parse({**given, **more}, read_files=True, folders=[str(beside.parent)]).envs[0]

    found = read().settings
    assert (found.ca_file, found.pip_requirements, found.report_dir) == (
        str(beside),
        ("timm",),
        f"{tmp_path}/here/reports",
    )
    assert str(write(tmp_path / "here/ca.pem", PEM)) == read().settings.ca_file
    assert "No such file" in read(rocm_tasks_after="resume.yml").problems["rocm_tasks_after"]["remedy"]


def lacks(role, facts, **settings):
    found = parts.lacking(role, decision(facts, **settings).host.envs[0], ())
    return [word[17:].rstrip(",") for each in found for word in each["remedy"].split() if "gfxlab" in word]


def test_a_role_names_those_whose_work_it_lacks():
    assert lacks("pytorch", wsl()) == ["runtime", "conda"]
    assert lacks("container", wsl(), env_type="container", version="7.2.4") == ["runtime"]
    assert lacks("pytorch", wsl(), torch_build="cpu") == ["conda"]
    assert lacks("packages", wsl(), pip_packages=["timm"]) == ["conda", "pytorch"]
    assert lacks("packages", wsl(), build_tools=True) == lacks("conda", wsl()) == lacks("wsl", wsl()) == []
    assert lacks("pytorch", no_gpu()) == []


def no_gpu():
    return {**native(), "gpus": [], "devices": []}


def test_without_a_gpu_the_roles_say_so_and_validation_has_a_result():
    host = decision(no_gpu()).host
    for role in ("conda", "pytorch", "validate"):
        assert "rocm_torch_build: cpu" in "".join(parts.warnings(role, host))
    result = parts.not_validated(host, is_enabled=True)
    assert (result["status"], result["skipped"], ids(result)) == ("skipped", True, ["no_amd_gpu"])
    assert list(parts.warnings("pytorch", decision(no_gpu(), torch_build="cpu").host)) == []


def test_tags_choose_the_roles_and_the_plan_says_what_is_left_out():
    made = plan(wsl(), wsl_memory="8GB")

    def roles(run, skip=(), of=made):
        return [role[5:] for role in {**of, **parts.narrowed(of, run, skip)}["roles"]]

    assert parts.narrowed({**made, "roles": ["rocm_windows"]}, ["all"], []) == {}
    assert parts.narrowed(made, ["all"], ["rocm_show_plan"]) == parts.narrowed(made, ["the_authors"], []) == {}
    assert roles(["rocm_validate", "rocm_wsl"]) == ["wsl", "validate"]
    assert roles(["all"], ["rocm_runtime", "rocm_validate"]) == ["wsl", "conda", "pytorch"]
    assert roles(["rocm_validate"], of={**made, "roles": ["rocm_container"]}) == ["validate"]
    assert "roles_left_out" in ids(parts.narrowed(made, ["rocm_validate"], []))


def test_the_tag_of_all_of_setup_leaves_nothing_out():
    assert parts.narrowed(plan(wsl()), ["rocm_setup", "rocm_validate"], []) == {}


@pytest.mark.parametrize("role", ["rocm_packages", "rocm_validate"])
def test_the_plan_names_a_role_that_is_skipped_within_an_upgrade(role):
    made = {**plan(wsl()), "roles": ["rocm_pytorch"], "is_upgrade": True}
    assert parts.narrowed(made, ["rocm_pytorch"], []) == {}
    assert finding(parts.narrowed(made, ["all"], [role]), "roles_left_out")["evidence"] == f"Left out: {role}."


def test_only_a_part_that_downloads_asks_the_servers():
    runs = (["rocm_validate"], ["rocm_wsl", "rocm_tools"], ["rocm_validate", "rocm_packages"], ["all"])
    assert [parts.may_download(run, []) for run in runs] == [False, False, True, True]


def test_the_playbook_and_the_roles_have_those_tags():
    assert [parts.setup_tag(run) for run in (["mine", "rocm_wsl"], ["mine"])] == ["rocm_wsl", "rocm_setup"]
    for tag in parts.TAGS:
        assert [task["tags"] for task in yaml.safe_load((CHECKOUT / f"roles/{tag}/tasks/main.yml").read_text())] == [
            [tag]
        ]


def test_an_action_group_has_every_public_module_with_its_option():
    texts = {path.stem: path.read_text() for path in sorted(CHECKOUT.glob("plugins/modules/*.py"))}
    assert yaml.safe_load((CHECKOUT / "meta/runtime.yml").read_text())["action_groups"] == {
        option: [name for name, text in texts.items() if f"_common.{option}" in text and "(internal)" not in text]
        for option in ("user", "network")
    }


@pytest.mark.parametrize(("text", "words"), [(None, "No such file"), ("0\x82", "holds no PEM certificate")])
def test_a_ca_file_that_cannot_be_used_blocks_the_plan(tmp_path, text, words):
    path = write(tmp_path / "ca.pem", text) if text else tmp_path / "ca.pem"
    made = worlds.decide(worlds.native(), {"rocm_ca_file": str(path)}, read_files=True).plan
    assert (made["verdict"], words in str(made["findings"])) == ("blocked", True)


@pytest.mark.parametrize(("name", "value"), [("tools_jupyter", True), ("tools_shell_files", ["~/.bashrc"])])
def test_a_container_names_the_setting_that_it_cannot_take(name, value):
    facts = {**worlds.native(), "container_engines": {"podman": "/usr/bin/podman"}}
    made = worlds.plan(facts, env_type="container", **{name: value})
    assert f"rocm_{name}" in worlds.finding(made, "extras_unavailable")["evidence"]
