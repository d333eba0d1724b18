"""The molecule scenarios, each in a lab of its own."""

import re

import pytest

from tests.lab.namespace import open_lab
from tests.lab.supplies import HOST_PYTHON
from tools.launcher.workspace import CHECKOUT

SCENARIOS = sorted(path.parent.name for path in CHECKOUT.glob("molecule/*/molecule.yml"))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(scenario):
    with open_lab([HOST_PYTHON if scenario == "single_roles" else "3.12"]) as lab:
        output = lab.run("molecule", "test", "--scenario-name", scenario, env={"NO_COLOR": "1"}).stdout
    print(output)
    assert re.search(r"\b\d+ passed", output), "testinfra ran no test"
    assert "DEPRECATION WARNING" not in output
