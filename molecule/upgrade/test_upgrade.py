from pathlib import Path

from tests.patients import faults

OLD, NEW = "2.13.0+rocm10.0.0 8.0\n", "2.15.0+rocm10.2.0 8.0\n"


def test_a_second_run_keeps_off_and_a_killed_one_does_not_lock_for_ever(report_of):
    assert (report_of("interrupted")["outcome"], faults(report_of("interrupted"))) == ("busy", ["host_locked"])
    assert report_of("failed")["outcome"] == "failed"


def test_the_old_environment_works_until_the_new_one_has_passed(output_of, report_of):
    stages = ("interruption", "failure", "upgrade", "rollback")
    assert [output_of(f"after_{stage}") for stage in stages] == [OLD, OLD, NEW, OLD]
    assert report_of("failed")["validation"]["status"] == "timed_out"
    assert "the upgrade was not made current" in output_of("failed")
    assert report_of("new")["validation"]["status"] == "passed"
    assert "Your packages come along: mine." in output_of("new")


def test_going_back_and_forward_again_downloads_nothing(output_of, report_of):
    assert "passed: 166 of 166" in output_of("back")
    assert "no previous version" in output_of("back_again")
    assert report_of("forward")["outcome"] == "done"
    assert len(Path("/run/lab/log/requests").read_text().splitlines()) == int(output_of("requests"))


def test_only_the_current_and_the_previous_version_stay(host):
    store = "/home/student/.conda/envs/rocm-pytorch.versions"
    assert sorted(host.file(store).listdir()) == ["1", "3", "previous"]
    assert host.file(store.removesuffix(".versions")).linked_to == f"{store}/3"
