"""What a report folder holds after several runs."""

import csv
import json
import shutil
from types import SimpleNamespace

import pytest

from plugins.action import rocm_fleet
from plugins.module_utils._base.errors import UserError
from plugins.plugin_utils._fleet.row import unfinished
from plugins.plugin_utils._report.stamp import in_check_mode
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.fleets import MADE, audited
from tests.lab.cache import write
from tools.launcher.workspace import CHECKOUT

XTX = "AMD Radeon RX 7900 XTX at 0000:20:00.0"


def fine(name, *cards, **readings):
    return audited(name, worlds.native(*cards), 100, **readings)


@pytest.fixture
def run(tmp_path):
    """The action rocm_fleet, with Ansible's side of it replaced."""

    def run(*rows, check=False, limit=None, inventory=None, failed=()):
        made, hosts = object.__new__(rocm_fleet.ActionModule), [row["host"] for row in rows]
        made.validate_argument_spec = lambda spec: (None, {"rows": list(rows), "merge": False})
        made.request = lambda task_vars: parse({"rocm_report_dir": str(tmp_path)})
        made._task = SimpleNamespace(
            check_mode=check, get_play=lambda: SimpleNamespace(get_path=lambda: "report.yml:2", strategy="linear")
        )
        everyone = [*hosts, *failed]
        variables = {"ansible_limit": limit, "groups": {"all": everyone if inventory is None else inventory}}
        variables |= {"ansible_play_hosts": hosts, "ansible_play_hosts_all": everyone, "ansible_inventory_sources": []}
        return "\n".join(made.act({**variables, "hostvars": {host: {} for host in everyone}})["table"])

    return run


def sheet(folder, column=None):
    with open(folder / "fleet.csv", encoding="utf-8-sig", newline="") as stream:
        return {row["host"]: row[column] if column else row for row in csv.DictReader(stream)}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_check_mode_changes_no_file_and_is_not_the_audit_before(run, tmp_path):
    run(fine("a"), fine("b"))
    before = contents(tmp_path)
    assert "a: status: ok -> unreachable" in run(unfinished("a", MADE), fine("b"), check=True)
    new = set(contents(tmp_path)) - set(before)
    assert before.items() <= contents(tmp_path).items()
    assert new == {tmp_path / "check/fleet.csv", tmp_path / "check/fleet.html"}
    assert "Nothing has changed" in run(fine("a"), fine("b"))


def test_check_mode_may_fill_an_empty_folder_but_writes_no_metrics(run, tmp_path):
    for name in "ab":
        run(fine(name), check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fleet.csv", "fleet.html"]
    assert "check mode" in (tmp_path / "fleet.html").read_text()
    run(fine("c"), limit="c")
    assert list(sheet(tmp_path)) == ["c"]


@pytest.mark.parametrize(
    ("text", "is_spared"),
    [
        (None, False),
        ('{"check_mode": true}', False),
        ('{"check_mode": false}', True),
        ('{"schema": 1}', True),
        ("[", True),
    ],
)
def test_a_host_report_from_check_mode_replaces_only_its_like(tmp_path, text, is_spared):
    path = tmp_path / "a.json" if text is None else write(tmp_path / "a.json", text)
    assert in_check_mode(path) == (tmp_path / "check/a.json" if is_spared else path)


@pytest.mark.parametrize("way", [{"limit": "a"}, {"inventory": ["a", "b"]}, {"inventory": []}])
def test_a_run_on_some_hosts_keeps_the_others_with_their_time_and_their_changes(run, tmp_path, way):
    run(fine("a"), fine("b"))
    run(fine("a"), fine("b", resets=1))
    before = sheet(tmp_path)
    output = run(fine("a") | {"time": "2026-12-27T09:00:00+00:00"}, **way)
    assert (sheet(tmp_path)["b"], sheet(tmp_path, "time")["a"]) == (before["b"], "2026-12-27T09:00:00+00:00")
    assert ("kept from an earlier audit: b." in output, "resets" in output) == (True, False)
    assert f"resets of {XTX}: 0 → 1" in (tmp_path / "fleet.html").read_text()
    assert 'rocm_host_audit_timestamp_seconds{host="b"} 1798254000\n' in (tmp_path / "fleet.prom").read_text()


def test_hosts_come_and_go_with_the_inventory(run, tmp_path):
    assert "before" not in run(fine("a"), fine("b"))
    assert "No longer in the inventory: b." in run(fine("a"), fine("c"))
    assert sheet(tmp_path, "changes") == {"a": "", "c": "new in the audit"}
    assert len(list(tmp_path.glob("audits/*.json"))) == 2


def test_a_host_whose_audit_failed_does_not_stay_ok(run, tmp_path):
    run(fine("a"), fine("b"))
    run(fine("a"), failed=["b"])
    assert sheet(tmp_path, "status") == {"a": "ok", "b": "unreachable"}


def test_nights_offline_hide_no_change(run, tmp_path):
    for row in (fine("a"), unfinished("a", MADE), unfinished("a", MADE), fine("a") | {"driver": "Linux 7"}):
        run(row)
    assert sheet(tmp_path, "changes")["a"] == "status: unreachable -> ok; driver: Linux 6.17.0-20-generic -> Linux 7"


@pytest.mark.parametrize(
    ("after", "changes"),
    [
        (lambda: fine("a", resets=3, temperatures=[]) | {"validation": ""}, ""),
        (lambda: fine("a", resets=0), ""),
        (lambda: fine("a", resets=1), f"resets of {XTX}: 3 -> 1"),
        (lambda: fine("a", "AMD Radeon RX 7600"), f"card gone: {XTX}; new card: AMD Radeon RX 7600 at 0000:20:00.0"),
        (
            lambda: fine("a", correctable_errors=0, uncorrectable_errors=2),
            f"uncorrected ECC errors of {XTX}: unknown -> 2; new finding: gpu_uncorrected_errors",
        ),
        (lambda: fine("a") | {"drift": ["install jupyter"]}, "setup would now install jupyter"),
    ],
)
def test_what_counts_as_a_change(run, tmp_path, after, changes):
    run(fine("a", resets=3))
    run(after())
    assert sheet(tmp_path, "changes")["a"] == changes


@pytest.mark.parametrize(
    ("validation", "changes"),
    [("", "validation: failed -> not run"), ("passed", "validation: failed -> passed; finding gone: host_unreachable")],
)
def test_a_finding_is_gone_only_if_it_was_looked_for(run, tmp_path, validation, changes):
    run(fine("a") | {"validation": "failed", "findings": unfinished("a", MADE)["findings"]})
    run(fine("a") | {"validation": validation})
    assert sheet(tmp_path, "changes")["a"] == changes


@pytest.mark.parametrize("text", ["", '{"schema": 1, "rows": [{}]}', "[]"])
def test_a_damaged_audit_is_named_and_left_alone(run, tmp_path, text):
    run(fine("a"), fine("b"))
    path = write(tmp_path / "audits/000002-20260101-000000.json", text)
    assert f"{path} is damaged" in run(fine("a"), limit="a")
    assert (list(sheet(tmp_path)), path.read_text()) == (["a", "b"], text)


def test_an_audit_of_a_later_release_stops_the_run(run, tmp_path):
    run(fine("a"))
    write(tmp_path / "audits/000002-20260101-000000.json", json.dumps({"schema": 2}))
    before = contents(tmp_path)
    with pytest.raises(UserError, match="Update the collection"):
        run(fine("b"))
    assert contents(tmp_path) == before


def test_the_sheet_of_release_0_1_0_is_the_audit_before(run, tmp_path):
    shutil.copy(CHECKOUT / "tests/stored/0.1.0/fleet.csv", tmp_path)
    before, written = sheet(tmp_path), contents(tmp_path)
    run(fine("new"), check=True, limit="new")
    assert written.items() < contents(tmp_path).items()
    run(fine("new"), limit="new")
    assert len(before) == 3
    assert all(row.items() <= sheet(tmp_path)[host].items() for host, row in before.items())


def test_that_sheet_keeps_its_speeds_drift_and_quoted_cells(run, tmp_path):
    run(fine("=a") | {"rocm": "7.10"}, audited("b", worlds.wsl()))
    old = {host: dict(list(row.items())[:13]) for host, row in sheet(tmp_path).items()}
    with open(tmp_path / "fleet.csv", "w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([old["b"], *map(dict.values, old.values())])
    shutil.rmtree(tmp_path / "audits")
    run(fine("new"), limit="new")
    assert (old["'=a"]["gflops"], "; " in old["b"]["drift"]) == ("20000", True)
    assert all(row.items() <= sheet(tmp_path)[host].items() for host, row in old.items())
