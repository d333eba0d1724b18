"""The controller's part of an audit of 2,000 hosts. Saved reports stand in for the hosts, so there is no SSH."""

import json
import time

from tests.lab.cache import write
from tools.launcher.workspace import CHECKOUT

from .measure import peak_megabytes, show

HOSTS = 2000
_REPORTS = sorted(CHECKOUT.glob("tests/reports/*-lab-*.json"))
# The audit's tasks, with doctor's reading of a report in place of the look at the host.
_PLAY = """
- import_playbook: gfxlab.rocm.parts.inventory
- hosts: all
  gather_facts: false
  tasks:
    - import_role: {name: gfxlab.rocm.rocm_report, tasks_from: begin}
    - gfxlab.rocm.rocm_diagnose:
      vars: {rocm_replay: "{{ saved }}"}
      register: rocm_doctor_result
    - gfxlab.rocm.rocm_report:
        doctor: "{{ rocm_doctor_result }}"
        run: {outcome: audited, findings: [], drift: "{{ ansible_facts.rocm_plan.actions }}"}
      register: __rocm_audit_saved
    - gfxlab.rocm.rocm_fleet:
      run_once: true
"""


def replayed(lab, count=HOSTS):
    hosts = {f"host{n}": {"saved": str(_REPORTS[n % len(_REPORTS)])} for n in range(count)}
    folder, seconds = lab.scratch / "reports", {}
    variables = {"ansible_connection": "local", "rocm_report_dir": str(folder)}
    inventory = write(lab.scratch / "hosts.json", json.dumps({"all": {"hosts": hosts, "vars": variables}}))

    def timed(name):
        start = time.monotonic()
        lab.run("ansible-playbook", name, "-i", inventory, "--forks=2")
        seconds[name] = time.monotonic() - start

    for name, title in ((write(lab.scratch / "audit.yml", _PLAY), "audit"), ("gfxlab.rocm.merge", "merge")):
        megabytes = peak_megabytes(lab, lambda name=name: timed(name), pause=1)
        print(f"{title} of {count} replayed hosts: {seconds[name]:.0f} s, {megabytes / 1000:.2f} GB")
    print(f"  the page has {(folder / 'fleet.html').stat().st_size / 1e6:.1f} MB")
    rows = (folder / "fleet.csv").read_text()
    yield show("  hosts without a row, or unreachable", count - rows.count('\n"host') + rows.count('"unreachable"'), 0)
