"""What a workflow learns of a run: outcomes, restarts, and the last failure of a host."""

import pytest

from plugins.action.rocm_collect import _note
from plugins.module_utils._base.findings import blocker, info
from plugins.plugin_utils._fleet.endings import Ending
from plugins.plugin_utils._fleet.turn import Turn
from plugins.plugin_utils._fleet.workflow import restart_of, stats

READY = {"verdict": "ready", "findings": [], "actions": [], "needs_reboot": False}


@pytest.mark.parametrize(
    ("plan", "options", "restart"),
    [
        ({}, {}, ""),
        ({"needs_reboot": True}, {}, "reboot"),
        ({"needs_reboot": True, "actions": ["install the driver"]}, {}, ""),
        ({"needs_reboot": True, "actions": ["install the driver"]}, {"is_set_up": True}, "reboot"),
        ({"findings": [{"id": "wsl_restart_pending"}]}, {}, "wsl"),
        ({}, {"wsl_changed": True}, "wsl"),
    ],
)
def test_a_restart_is_pending_once_its_change_is_made(plan, options, restart):
    assert restart_of({**READY, **plan}, **options) == restart


def test_the_table_and_the_stats_name_a_restart():
    ending = Ending(READY, Turn("done"), wsl_changed=True)
    assert ending.state() == ("unchanged", "A restart of WSL is pending.")
    found = stats({"a": "changed", "b": "failed"}, {"a": ending.restart, "b": Ending(is_gone=True).restart})
    assert (found["rocm_wsl_restart_pending"], found["rocm_reboot_pending"]) == (["a"], [])


def test_a_hosts_last_failure_is_its_cause_or_else_the_tasks_own_words():
    known = blocker("disk_full", "A disk is full.", evidence="/ has 0 GB.", remedy="Free some.")
    unknown = info("error_unknown", "The cause is unknown.", evidence="The task's output: odd", remedy="Search.")
    said = [Turn("failed").error("ready", {"findings": [each]}, must_be_done=False) for each in (known, unknown)]
    assert said == ["A disk is full. / has 0 GB. Free some. [disk_full]", "The task's output: odd"]


def test_the_checksums_file_follows_the_bundle_unless_somebody_has_added_to_it(tmp_path):
    bundle, file = tmp_path / "bundle", tmp_path / "bundle.yml"
    assert [_note(bundle, digit * 64)["changed"] for digit in "112"] == [True, False, True]
    assert file.read_text() == f'rocm_bundle_sha256: "{"2" * 64}"\n'
    file.write_text(edited := file.read_text() + "rocm_bundle: /srv\n")
    assert (_note(bundle, "3" * 64), file.read_text()) == ({}, edited)


@pytest.mark.parametrize(
    ("way", "alone", "among_others"),
    [("check", "check_one", "check_briefly"), ("summary", "summary", "nothing"), ("apply", "apply", "apply")],
)
def test_only_a_host_with_one_environment_and_no_work_takes_a_shorter_way(way, alone, among_others):
    def taken(plan, **options):
        turn = Turn(next=way).shortened(plan, **{"has_named_envs": False, "is_among_others": True, **options})
        return turn.next, turn.is_brief

    idle = {"verdict": "ready", "actions": []}
    assert (taken(idle, is_among_others=False), taken(idle)) == ((alone, False), (among_others, True))
    others = taken(idle, has_named_envs=True), taken({**idle, "actions": ["a"]}), taken({**idle, "verdict": "blocked"})
    assert set(others) == {(way, False)}
