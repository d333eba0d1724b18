import json

import pytest

from tests.lab.namespace import open_lab


@pytest.fixture
def lab():
    with open_lab() as opened:
        yield opened


@pytest.fixture
def play(lab):
    """Run a playbook, with settings named without their prefix and without validation. Returns what it printed."""

    def run(inventory, playbook, *arguments, status=0, env=None, **settings):
        given = {f"rocm_{name}": value for name, value in {"validate_enabled": False, **settings}.items()}
        name = f"gfxlab.rocm.{playbook}" if isinstance(playbook, str) else playbook
        command = ("ansible-playbook", name, "-i", inventory, "-e", json.dumps(given), *arguments)
        env = {"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise", **(env or {})}
        done = lab.run(*command, cwd=lab.scratch, env=env, check=False)
        print(done.stdout)
        assert (done.returncode, "WARNING]" in done.stdout) == (status, False)
        return done.stdout

    return run
