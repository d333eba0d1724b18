"""Setup and the audit under ansible-runner, which is AWX's engine."""

import csv
import json

from tests.integration.test_guest_roles import fleet
from tests.lab.cache import write


def job(lab, playbook, hosts, **variables):
    """Run a job, and return its status, what it has published, and the last failure of each host."""
    folder = lab.scratch / "job"
    write(folder / "project/site.yml", f"- import_playbook: gfxlab.rocm.{playbook}\n")
    write(folder / "inventory/hosts.json", json.dumps({"workstations": {"hosts": hosts}}))
    write(folder / "env/extravars", json.dumps({"rocm_validate_enabled": False, **variables}))
    name = str(len(list(folder.glob("artifacts/*"))))
    print(lab.run("ansible-runner", "run", folder, "-p", "site.yml", "--ident", name, check=False).stdout)
    files = (folder / "artifacts" / name).glob("job_events/*.json")
    events = sorted((json.loads(path.read_text()) for path in files), key=lambda each: each["counter"])
    (stats,) = (each["event_data"] for each in events if each["event"] == "playbook_on_stats")
    failed = (each["event_data"] for each in events if each["event"] == "runner_on_failed")
    causes = {each["host"]: each["res"]["msg"] for each in failed}
    return (folder / "artifacts" / name / "status").read_text(), stats["artifact_data"], causes


def test_a_workflow_can_branch_on_setup_and_slices_of_an_audit_make_one_page(lab):
    machines = {"good": {}, "old": {"cards": ["AMD Radeon RX 6600 XT"]}}
    hosts = json.loads(fleet(lab, **machines).read_text())["workstations"]["hosts"]
    status, published, causes = job(lab, "setup", hosts, rocm_wsl_memory="8GB")
    assert (status, published["rocm_outcomes"]) == ("failed", {"good": "changed", "old": "failed"})
    assert (published["rocm_wsl_restart_pending"], published["rocm_reboot_pending"]) == (["good"], [])
    assert (list(causes), "WSL" in causes["old"]) == (["old"], True)

    def statuses(folder):
        with open(folder / "fleet.csv", encoding="utf-8-sig") as stream:
            return {row["host"]: row["status"] for row in csv.DictReader(stream)}

    reports, wanted = lab.scratch / "reports", {"good": "ok", "old": "blocked"}
    for name, folder in (("good", "shared"), ("old", "shared"), ("old", "apart")):  # a slice has only its own hosts
        status, published, _causes = job(lab, "report", {name: hosts[name]}, rocm_report_dir=str(reports / folder))
        assert (status, published["rocm_outcomes"]) == ("successful", {name: wanted[name]})
    assert job(lab, "merge", hosts, rocm_report_dir=str(reports))[0] == "successful"
    assert statuses(reports / "shared") == statuses(reports) == wanted
    assert "/home/student/.conda/envs/rocm-pytorch</code> of student" in (reports / "fleet.html").read_text()
