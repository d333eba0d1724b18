import functools
import json

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from hypothesis import example, given
from hypothesis import strategies as st

from plugins.filter.default_hosts import default_hosts
from plugins.filter.plan import plan as plan_filter
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._report.text import describe
from plugins.plugin_utils._request.settings import NAMES
from tests.worlds import decision, finding, ids, plan, wsl
from tools.launcher.workspace import CHECKOUT


@pytest.mark.parametrize("text", ["7.2", "7.2.0", "v7.2.0", "rocm7.2", " ROCm 7.2 ", "rocm-7.2"])
def test_ways_to_write_a_version(text):
    assert plan(wsl(), version=text)["rocm_version"] == "7.2.0"


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("version", 7.10, "quotes"),
        ("python_version", 3.10, "quotes"),
        ("python_version", "three", "3.12"),
        ("torch_build", "cpuu", "Did you mean cpu?"),
        ("gfx_targets", ["1100"], "gfx1100"),
        ("wsl_memory", "16gb", "16GB"),
        ("wsl_config", "memory=8GB", "mapping"),
        ("wsl_config", {"wsl2": {"sparseVhd": True}}, "[experimental]"),
        ("wsl_distro_config", {"boot": {"systemd": "yes"}}, "true or false"),
        ("validate_enabled", "maybe", "true or false"),
        ("validate_timeout", "0", "above 0"),
        ("catalog_extra", {"cards": {}}, "support.md"),
    ],
)
def test_a_bad_value_blocks_and_names_the_setting(name, value, advice):
    result = plan(wsl(), **{name: value})
    assert ids(result, "blocker") == ["setting_invalid"]
    assert f"rocm_{name}" in result["findings"][0]["summary"]
    assert advice in result["findings"][0]["remedy"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("verison", "version"),
        ("gfx_target", "gfx_targets"),
        ("wsl_memroy", "wsl_memory"),
        ("usr", "user"),
        ("host", "hosts"),
    ],
)
def test_a_misspelt_name_blocks(typed, meant):
    assert f"rocm_{meant}." in finding(plan(wsl(), **{typed: None}), "setting_unknown")["remedy"]


@pytest.mark.parametrize(
    "name", ["enabled", "hosts", "plan", "validate_result", "course_title", "versions_tested", "path"]
)
def test_other_peoples_variables_are_left_alone(name):
    assert plan(wsl(), **{name: None})["verdict"] == "ready"


def test_text_from_the_command_line_means_what_it_says():
    result = decision(
        wsl(), validate_enabled="false", gfx_targets="[gfx1100, GFX1201]", wsl_config='{"wsl2": {"swap": 0}}'
    )
    assert result.steps["validate"]["enabled"] is False
    assert result.plan["gfx_targets"] == ["gfx1100", "gfx1201"]
    assert result.steps["wsl"]["files"][0]["settings"] == {"wsl2": {"swap": 0}}


def test_a_role_alone_is_stopped_only_by_its_own_blockers():
    result = decision(wsl("AMD Radeon RX 6600 XT"))
    stopped = {role for role in result.steps if result.blockers_for(role)}
    assert stopped == {"driver", "runtime", "repo", "pytorch", "container", "tune"}


def test_no_password_reaches_a_report():
    extra = {"wheels": {"amd-10.1.0-torch2.14.0": {"url": "https://me:s3cret@mirror.example/whl/"}}}
    facts = wsl()
    result = report({"rocm": facts, "rocm_plan": plan_filter(facts, {"rocm_catalog_extra": extra})})
    assert result["plan"]["torch"]["index_url"] == "https://****@mirror.example/whl/"
    assert "s3cret" not in json.dumps(result)
    assert " ".join(result) == "schema outcome drift facts plan validation envs diagnosis findings"


def test_the_controller_is_the_target_only_without_an_inventory():
    assert default_hosts({"all": []}, ["/etc/ansible/hosts"]) == "localhost"
    assert default_hosts({"all": ["a"]}, ["lab.yml"]) == "all"
    assert default_hosts({"all": ["a", "b"], "rocm_hosts": ["a"]}, ["lab.yml"]) == "rocm_hosts"
    with pytest.raises(ValueError, match=r"lba\.yml has no hosts"):
        default_hosts({"all": []}, ["lba.yml"])


@functools.cache
def argument_spec(path):
    return yaml.safe_load(path.read_text())["argument_specs"]["main"]["options"]


WORDS = st.sampled_from(
    ["wsl2", "memory", "gpus", "releases", "10.1.0", "gfx1100", "venv", "existing", "cpu", "3.12", "true"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(sorted(NAMES)), JUNK, max_size=4))
@example({"rocm_pip_requirements": None})
def test_no_setting_makes_the_planner_raise(settings):
    facts = wsl()
    result = plan_filter(facts, settings)
    assert (result["verdict"] == "blocked") == bool(ids(result, "blocker"))
    if not ids(result, "blocker"):  # then no role's argument spec may stop the run halfway
        for path in CHECKOUT.glob("roles/*/meta/argument_specs.yml"):
            spec = argument_spec(path)
            given = {name: value for name, value in settings.items() if name in spec}
            assert ArgumentSpecValidator(spec).validate(given).error_messages == []
    assert all(each["summary"] and each["evidence"] and each["remedy"] for each in result["findings"])
    assert f"Verdict      {result['verdict']}" in describe(report({"rocm": facts, "rocm_plan": result}))
