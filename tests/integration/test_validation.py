"""Validation on a host with two pretend cards, which AMD's real runtime lists."""

import json

import pytest

CHECK = "~/.conda/envs/rocm-pytorch/bin/rocm-check"


@pytest.mark.long
def test_a_hidden_card_and_a_missing_compiler(lab):
    inventory = lab.start("student", native=True, cards=["AMD Radeon RX 7900 XTX"] * 2)

    def run(*command, status=0):
        done = lab.run(*command, cwd=lab.scratch, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False)
        print(done.stdout)
        assert done.returncode == status
        return " ".join(done.stdout.split())

    def play(playbook, status=0, **settings):
        given = json.dumps({f"rocm_{name}": value for name, value in settings.items()})
        return run("ansible-playbook", f"gfxlab.rocm.{playbook}", "-i", inventory, "-e", given, status=status)

    run(*lab.ssh("echo ROCR_VISIBLE_DEVICES=1 | sudo tee -a /etc/environment"))
    cause = "ROCR_VISIBLE_DEVICES='1' is set in /etc/environment"
    output = play("setup", status=2)
    assert all(text in output for text in ("install gcc, g++ and libc6-dev", "[gpu_missing]", cause))
    output = play("repair", status=2)
    assert ("[gpu_missing]" in output, "libstdc++" in output) == (True, False)

    run(*lab.ssh("sudo apt-get purge --yes --quiet gcc"))
    output = run(*lab.ssh(CHECK), status=1)
    assert all(text in output for text in ("Running ", "[gpu_missing]", cause, "[c_compiler_missing]"))

    on_purpose = {"variables": {"ROCR_VISIBLE_DEVICES": "1"}}
    output = play("setup", **on_purpose)
    assert all(text in output for text in ("[native_jit_disabled]", "passed: 166 of 166"))
    assert "1 ok" in play("report", report_validate=True, report_strict=True, **on_purpose)
    assert run(*lab.ssh("find ~/.ansible_async -name '*.step'")) == ""
