import csv
import os
from pathlib import Path

import pytest

from tests.patients import faults


@pytest.fixture
def row_of(variables):
    def row(stage):
        with open(Path(os.environ["LAB_REPORTS"], stage, "fleet.csv"), encoding="utf-8-sig") as stream:
            return next(row for row in csv.DictReader(stream) if row["host"] == variables["inventory_hostname"])

    return row


def test_every_host_has_its_row_and_its_json_before_and_after(row_of, report_of, output_of, variables):
    before, _, after = variables["lab_ends"]
    assert (row_of("before")["status"], row_of("after")["status"]) == (before, after)
    assert row_of("after")["reason"] or after == "ok"
    assert (row_of("after")["validation"] == "passed") == (after == "ok")
    assert report_of("after")["outcome"] == ("unreachable" if after == "unreachable" else "audited")
    is_failed = f"{variables['inventory_hostname']}: failed" in output_of("after")
    assert is_failed == (after not in ("ok", "no_gpu"))


def test_one_bad_host_fails_alone(report_of, variables):
    if variables["inventory_hostname"] != "switched_off":
        assert report_of("rollout")["outcome"] == variables["lab_ends"][1]
    assert variables["inventory_hostname"] != "nvidia_only" or "NVIDIA" in str(report_of("after")["findings"])


def test_the_order_the_gate_and_the_job(report_of, output_of, variables):
    rollout = output_of("rollout")
    assert rollout.index("canary | Validation   passed") < rollout.index("follower | changed")
    assert rollout.index("bad | failed") < rollout.index("follower | changed")
    assert "python3 train.py (process" in rollout
    assert "--token" not in rollout
    if variables["inventory_hostname"] == "follower":
        assert (report_of("gated")["outcome"], faults(report_of("gated"))) == ("held", ["canary_failed"])
    if variables["inventory_hostname"] == "busy":
        assert report_of("waited")["outcome"] == "done"
