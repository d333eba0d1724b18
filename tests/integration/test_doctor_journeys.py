"""What docs/guide/doctor.md tells users to do."""

import json
import subprocess
import sys

from tests.patients import faults
from tools.launcher.workspace import CHECKOUT


def run(folder, *arguments):
    done = subprocess.run([sys.executable, CHECKOUT / "run", *arguments], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_a_pasted_log_is_explained_posted_and_replayed_and_stays_text(tmp_path):
    text = "{{ 6 * 7 }} {% x /home/marguerite/a.py: AssertionError: Torch not compiled with CUDA enabled"
    (tmp_path / "my error.txt").write_text(text, "utf-16")
    status, output = run(tmp_path, "doctor", "-e", "rocm_error_log='my error.txt' rocm_report_public=true")
    assert (status, "[torch_cpu_build]" in output, "{{ 6 * 7 }} {% x" in output) == (0, True, True)
    posted = (tmp_path / "public-report-1.json").read_text()
    assert ("marguerite" in posted, "{{ 6 * 7 }}" in posted) == (False, True)

    replay = ("-e", "rocm_replay=public-report-1.json")
    status, output = run(tmp_path, "doctor", *replay)
    assert (status, "[torch_cpu_build]" in output, "{{ 6 * 7 }} {% x" in output) == (0, True, True)
    assert "was not overwritten" in run(tmp_path, "plan", *replay, "-e", "rocm_report_public=true")[1]
    for playbook in ("setup", "repair"):
        status, output = run(tmp_path, playbook, *replay)
        assert (status, "only plan and doctor can use it" in output) == (2, True)


def test_a_failed_setup_ends_with_the_cause(lab):
    inventory = lab.start("offline", native=True, prepare="sed -i s/conda.lab/gone.lab/ /etc/conda/.condarc")
    reports = lab.scratch / "reports"
    command = ("ansible-playbook", "gfxlab.rocm.setup", "-i", inventory, "-e", f"rocm_report_dir={reports}")
    done = lab.run(*command, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False)
    print(done.stdout)
    assert done.returncode == 2
    assert "[server_unreachable]" in "".join(done.stdout.splitlines()[-20:])
    assert faults(json.loads((reports / "offline.json").read_text()))[0] == "server_unreachable"

    replayed = lab.run("ansible-playbook", "gfxlab.rocm.doctor", "-e", f"rocm_replay={reports}/offline.json").stdout
    assert all(text in replayed for text in ("gfx1100", "[server_unreachable]"))
