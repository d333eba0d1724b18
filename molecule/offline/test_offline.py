import os
import subprocess
from pathlib import Path


def test_ten_like_hosts_cost_the_vendor_no_more_than_one(output_of):
    at_first, one, ten, before_setup = (
        int(output_of(name)) for name in ("at_first", "after_one", "after_ten", "before_setup")
    )
    assert 0 < ten - one <= 1.05 * (one - at_first)
    assert sum(int(line.split()[3]) for line in Path("/run/lab/log/requests").read_text().splitlines()) == before_setup


def test_the_hosts_were_set_up_without_any_server(host, requests, report_of, variables):
    if variables["inventory_hostname"] != "gateway":
        report = report_of("first")
        assert (requests, report["outcome"]) == ([], "done")
        assert report["plan"]["torch"]["version"] in host.check_output(f"{report['plan']['env']['python']} -m pip list")
        assert host.check_output("ls /etc/apt/sources.list.d") == ""
    if variables["inventory_hostname"] in ("like01", "carried"):
        assert report["validation"]["status"] == "passed"


def test_a_corrupt_file_is_refused_by_name_and_fetched_again(output_of):
    assert "rocm-core_7.2.4.70204-1_amd64.deb was refused" in output_of("refused")
    assert "torch-2.14.0+rocm10.1.0" in output_of("repaired").partition("damaged")[0]
    assert "changed" not in output_of("again")
    subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=Path(os.environ["LAB_REPORTS"], "bundle"), check=True)
