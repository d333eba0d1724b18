"""The molecule scenarios, each in a lab of its own."""

import os
import re
import subprocess

import pytest

from tests.lab.namespace import open_lab
from tests.lab.supplies import HOST_PYTHON
from tools.launcher.workspace import CHECKOUT

SCENARIOS = sorted(path.parent.name for path in CHECKOUT.glob("molecule/*/molecule.yml"))
LONG = """
container fleet native_distro native_dkms native_igpu native_legacy offline proxy single_roles uninstall
uninstall_routes upgrade wsl_amdgpu_install wsl_rocdxg
""".split()

# One of them is not long, and the next commit takes the next. LAB_TURN names another, to repeat a run.
_COMMITS = subprocess.run(["git", "rev-list", "--count", "HEAD"], cwd=CHECKOUT, capture_output=True, text=True).stdout
IN_TURN = os.environ.get("LAB_TURN") or LONG[int(_COMMITS or 0) % len(LONG)]


@pytest.mark.parametrize(
    "scenario",
    [pytest.param(name, marks=[pytest.mark.long] * (name in LONG and name != IN_TURN)) for name in SCENARIOS],
)
def test_scenario(scenario):
    with open_lab(["3.12", HOST_PYTHON]) as lab:
        done = lab.run("molecule", "test", "--scenario-name", scenario, env={"NO_COLOR": "1"}, check=False)
        for path in sorted(lab.scratch.glob("reports/*.log"), key=lambda path: path.stat().st_mtime):
            print(f"--- {path.stem}\n{path.read_text()[-8000:]}")
    print(output := done.stdout)
    assert done.returncode == 0
    sequence = re.search("scenario test matrix: (.*)", output)[1]
    folders = [word for step in sequence.split(", ") if step.startswith("verify") for word in step.split()[1:]]
    files = [[path.name for path in (CHECKOUT / "molecule" / scenario / name).glob("test_*.py")] for name in folders]
    assert files
    assert all(files)
    assert [name for names in files for name in names if not re.search(rf"{name} \.", output)] == [], "tests not run"
    assert "DEPRECATION WARNING" not in output
