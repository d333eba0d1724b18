"""On hosts: the audit says ok exactly when setup would change nothing, and a bad change stops at the canary."""

import json
import subprocess

import pytest

from tests.lab.cache import write

pytestmark = pytest.mark.long
BIG = "AMD Radeon RX 7900 XTX"
ENV = "~/.conda/envs/rocm-pytorch"
DECLARED = {"pip_packages": ["plain"], "variables": {"A": "1"}, "tools_folders": ["~/data"]}
DECLARED |= {"tools_shell_files": ["~/.bashrc"], "tools_vscode_folders": ["~/data"]}
CHANGES = [
    (f"{ENV}/bin/python -m pip uninstall -qy plain", {}, "install plain"),
    ("true", {"variables": {"A": "2"}}, "replace A=1 by A=2"),
    (f"rm {ENV}/bin/rocm-check", {}, "add the command rocm-check"),
    (
        f"rm {ENV}/etc/conda/activate.d/gfxlab-rocm.sh",
        {},
        "restore etc/conda/activate.d/gfxlab-rocm.sh",
    ),
    ("sed -i s/activate/x/ ~/.bashrc", {}, "into /home/student/.bashrc"),
    ("rm -r ~/data", {}, "create /home/student/data"),
    ("true", {"tools_jupyter": True}, "register the Jupyter kernel"),
]


def test_the_audit_says_ok_exactly_when_setup_would_change_nothing(lab, play):
    inventory = lab.start("one", native=True, cards=[BIG, BIG])

    def audit(status, **settings):
        play(inventory, "report", status=status, report_strict=True, report_dir="reports", **{**DECLARED, **settings})
        return json.loads((lab.scratch / "reports/one.json").read_text())

    assert "333 of 333" in play(inventory, "setup", **DECLARED, validate_enabled=True)
    assert audit(0)["drift"] == []
    for command, settings, difference in CHANGES:
        lab.run(*lab.ssh(command))
        assert difference in " ".join(audit(2, **settings)["drift"])
        assert "would change: " in play(inventory, "setup", "--check", **{**DECLARED, **settings})
        if command != "true":
            assert "changed: " in play(inventory, "setup", **DECLARED)
            assert audit(0)["drift"] == []
    assert "changed: " not in play(inventory, "setup", **DECLARED)

    probe = "pgrep -of '[g]fxlab_rocm_main'"
    wait = f"until {probe}; do sleep 0.2; done; kill -9 $(ps -o ppid= -p $({probe}))"
    with subprocess.Popen(lab.command(*lab.ssh(wait)), env=lab.env):
        assert audit(2, report_validate=True, validate_enabled=True)["findings"][0]["id"] == "validation_lost"


def test_a_bad_change_stops_at_the_canary_which_goes_back_and_a_dropped_batch_ends_nothing(lab, play):
    hosts = {}
    for number, name in enumerate(("canary", "dropping", "last", "files")):
        hosts |= json.loads(lab.start(name, f"10.89.7.1{number}", native=True).read_text())["all"]["hosts"]
    hosts["canary"]["rocm_canary"], hosts["dropping"]["ansible_timeout"] = True, 4
    groups = {"gpu": {"hosts": dict.fromkeys(("canary", "dropping", "last"))}}
    inventory = write(lab.scratch / "fleet/hosts.json", json.dumps({"all": {"hosts": hosts, "children": groups}}))
    write(lab.scratch / "fleet/group_vars/gpu.yml", "rocm_hosts: gpu\nrocm_batch: 1\n")

    command = lab.command("ansible-playbook", "gfxlab.rocm.setup", "-i", inventory, "-e", "rocm_validate_enabled=false")
    env = {**lab.env, "ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise", "PYTHONUNBUFFERED": "1"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=env, text=True, **streams) as run:
        next(line for line in run.stdout if line.startswith("canary | changed"))
        lab.run("podman", "rm", "--force", "--time=0", "dropping")
        print(output := run.stdout.read())
    assert (run.returncode, "1 failed, 0 held, 0 skipped, 2 changed, 0 unchanged" in output) == (4, True)
    assert output.index("unreachable: dropping") < output.index("last | changed")
    assert "files |" not in output

    limit, variable = (
        ("--limit", "canary,last"),
        "python -c 'import os; print(os.environ.get(\"ROCR_VISIBLE_DEVICES\"))'",
    )
    output = play(inventory, "setup", *limit, status=2, validate_enabled=True, variables={"ROCR_VISIBLE_DEVICES": "7"})
    assert "1 failed, 1 held, 0 skipped, 0 changed, 0 unchanged" in output
    assert "passes validation again" in " ".join(output.split())
    assert [lab.run(*lab.ssh(f"{ENV}/bin/{variable}", f"10.89.7.1{n}")).stdout for n in (0, 2)] == ["None\n"] * 2
    assert "0 changed, 2 unchanged" in play(inventory, "setup", *limit)

    # A rollback after a bad change leaves the good one before it alone.
    play(inventory, "setup", *limit, variables={"A": "good"})
    play(inventory, "setup", *limit, status=2, variables={"A": "bad"}, pip_packages=["no-such-thing"])
    ask = f"{ENV}/bin/{variable.replace('ROCR_VISIBLE_DEVICES', 'A')}"
    for left in ("good", "None"):
        play(inventory, "rollback", *limit)
        assert [lab.run(*lab.ssh(ask, f"10.89.7.1{n}")).stdout for n in (0, 2)] == [f"{left}\n"] * 2
