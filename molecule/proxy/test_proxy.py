import os
from pathlib import Path

from tests.patients import faults


def test_everything_came_through_the_proxy(requests, report_of, variables):
    if variables["inventory_hostname"] == "gateway":
        assert {url.partition("/")[0] for _, url in requests} >= {"repo.radeon.com", "github.com", "conda.lab.test"}
    else:
        assert (requests, report_of("first")["outcome"]) == ([], "done")


def test_a_missing_ca_and_a_wrong_password_are_named(report_of, output_of, variables):
    if variables["inventory_hostname"] == "behind":
        found = [faults(report_of(stage))[0] for stage in ("no_ca", "wrong", "malformed")]
        assert found == ["certificate_untrusted", "proxy_refused", "setting_invalid"]
        assert report_of("first")["validation"]["status"] == "passed"
        assert "/home/guest cannot be read" in output_of("audit")


def test_the_password_is_in_no_log_no_report_and_no_file_of_a_host(host, variables):
    files = [path for path in Path(os.environ["LAB_REPORTS"]).rglob("*") if path.is_file()]
    assert {"verbose.log", "fleet.html", "public-report-1.json"} <= {path.name for path in files}
    assert [path.name for path in files if "s3cret" in path.read_text()] == []
    if variables["inventory_hostname"] != "gateway":
        assert host.file("/var/log/sudo.log").size > 1000
        found = host.run("sudo grep -rlE 'Pr0xy[.]s3cret' /etc /var /home /root /tmp")
        assert (found.stdout, found.rc) == ("", 1)
