"""Each example's settings are planned. tests/integration/test_guest_roles.py runs the playbooks among them."""

import ast
import re
import shlex

import pytest
import yaml

from plugins._command import parsing
from plugins._command.given import variables_in
from plugins._command.main import COMMANDS
from tests import manual
from tests.worlds import decide, ids, native, wsl
from tools.launcher.cli import FOR_DEVELOPERS
from tools.launcher.workspace import CHECKOUT

SCRIPTS = re.sub(r" #.*|\\\n", "", "".join(manual.blocks("sh")))
LINES = sorted(set(re.findall(r"(?:\./run|\bgfxlab) [a-z][^|\n]*", SCRIPTS)))
SETTINGS = [each for each in map(yaml.safe_load, manual.blocks("yaml")) if isinstance(each, dict) and "all" not in each]


def filled(value):
    """With a value in place of each gap that the reader is to fill."""
    if value in ("...", "<checksum>"):
        return "0" * 64
    return re.sub(r"\{\{.*\}\}", "x", value) if isinstance(value, str) else value


def is_planned(given, on_windows):
    given = {name: filled(value) for name, value in given.items() if name not in ("rocm_lock", "rocm_pip_requirements")}
    plans = [decide(facts, given, on_windows).plan for facts in (wsl(), native())]
    return any({"setting_invalid", "setting_unknown"}.isdisjoint(ids(each)) for each in plans)


@pytest.mark.parametrize("line", LINES)
def test_a_command_exists_and_its_settings_are_taken(line):
    _run, name, *arguments = shlex.split(line)
    if name in FOR_DEVELOPERS or "--help" in arguments:
        return
    with COMMANDS.commands[name].make_context(name, arguments):
        assert is_planned(variables_in(parsing.passed().get("--extra-vars", [])), name == "windows")


@pytest.mark.parametrize("given", SETTINGS, ids=lambda given: next(iter(given)))
def test_a_file_of_settings_is_taken(given):
    assert is_planned(given, "rocm_windows_route" in given)


def test_a_wrong_example_would_be_noticed():
    assert [is_planned(given, False) for given in ({"rocm_verison": "7.2"}, {"rocm_env_type": "pipenv"})] == [False] * 2


def test_the_modules_examples_use_options_that_exist():
    texts = {
        path.stem: {
            node.targets[0].id: yaml.safe_load(node.value.value)
            for node in ast.parse(path.read_text()).body
            if isinstance(node, ast.Assign)
        }
        for path in CHECKOUT.glob("plugins/modules/*.py")
    }
    for name, each in texts.items():
        calls = [task[key] or {} for task in each["EXAMPLES"] for key in task if key == f"gfxlab.rocm.{name}"]
        options = each["DOCUMENTATION"].get("options", {})
        for call in calls:
            assert {option for option in options if options[option].get("required")} <= set(call), name
            if "_common.query" not in str(each["DOCUMENTATION"]):
                fragments = each["DOCUMENTATION"].get("extends_documentation_fragment", ())
                assert set(call) <= {*options, *(fragment.rpartition(".")[2] for fragment in fragments)}, name
