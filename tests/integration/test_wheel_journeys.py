"""What  promises, on a host with the stand-in wheels."""

import json
import shlex

import pytest

PYTHON = ".conda/envs/rocm-pytorch/bin/python"
ATTEND = (
    "import torch; x = torch.ones(1, 1, 4, 8).to('cuda'); torch.nn.functional.scaled_dot_product_attention(x, x, x)"
)


@pytest.mark.long
def test_packs_that_pip_has_taken_come_back_and_old_ones_go(lab):
    def play(playbook, **settings):
        given = {f"rocm_{name}": value for name, value in {"validate_enabled": False, **settings}.items()}
        command = ("ansible-playbook", f"gfxlab.rocm.{playbook}", "-i", inventory, "-e", json.dumps(given))
        done = lab.run(*command, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False)
        print(done.stdout)
        assert done.returncode == 0
        return done.stdout

    def python(*arguments):
        return lab.run(*lab.ssh(f"{PYTHON} {shlex.join(arguments)} 2>&1"), check=False).stdout

    inventory = lab.start("student")
    play("setup")
    python("-m", "pip", "uninstall", "--yes", "amd-torch-device-gfx110x")
    assert "hipErrorInvalidValue" in python("-c", ATTEND)
    python("-m", "pip", "uninstall", "--yes", "rocm-sdk-device-gfx1100")
    assert "NoneType" in python("-c", "import torch")

    repaired = play("repair")
    assert all(f"[{id}]" in repaired for id in ("family_pack_missing", "rocm_files_missing", "rocm_wheels_mismatch"))
    assert python("-c", f"{ATTEND}; print('attended')").endswith("attended\n")

    assert "which no planned GPU needs" in play("setup", gfx_targets=["gfx1201"])
    listed = python("-m", "pip", "list")
    assert ("gfx110" in listed, "gfx12-0" in listed.replace("_", "-")) == (False, True)
    assert python("-c", "import torch; print('imported')").endswith("imported\n")
