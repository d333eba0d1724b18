"""After check mode, and on a blocked host."""


def test_no_file_has_changed(host):
    assert host.check_output("sudo /opt/lab/standins/snapshot.sh | diff /run/first-snapshot - || true") == ""
    assert host.file("/run/first-snapshot").size > 100_000


def test_nothing_was_downloaded(requests):
    assert [url for _, url in requests if ".lab.test/" not in url] == []
