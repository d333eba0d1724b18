"""No test can change the machine that runs it."""

import errno
import os
import sys
from pathlib import Path

import pytest

from tests.lab.cache import sh, write
from tools.launcher.workspace import CHECKOUT


@pytest.mark.parametrize("path", ["/etc/group", "/etc/passwd", "/var/lib/dpkg/status", "/usr/bin/env"])
def test_groups_and_packages_are_read_only(path):
    assert os.statvfs(path).f_flag & os.ST_RDONLY
    with pytest.raises(OSError, match=f"Errno ({errno.EROFS}|{errno.EACCES})"):
        Path(path).open("a").close()


def test_a_sealed_process_sees_no_record_and_what_it_does_at_home_is_gone_afterwards(tmp_path):
    """The machine here is a made-up one: its home is a folder, and its /var/lib a file system in memory."""
    home = tmp_path / "home"
    files = [write(home / name, "mine") for name in (".local/state/gfxlab-rocm/record.json", ".bashrc", "thesis.tex")]
    inside = (
        "from tests.lab.seal import seal; seal(); import os\n"
        "os.system('find /var/lib/gfxlab-rocm ~/.local/state/gfxlab-rocm -type f; cat ~/.bashrc; echo')\n"
        "os.system('echo spoilt > ~/.bashrc; touch ~/new; rm -rf ~/thesis.tex ~/.local /var/lib/* 2> /dev/null')"
    )
    record = "/var/lib/gfxlab-rocm/record.json"
    script = (
        f"mount -t tmpfs lab /var/lib; mkdir {os.path.dirname(record)}; echo real > {record}; "
        f'"$0" -c "$1"; cat {record}'
    )
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"}
    output = sh(
        "unshare", "--map-root-user", "--mount", "sh", "-ec", script, sys.executable, inside, env=env, cwd=CHECKOUT
    )
    assert output == "mine\nreal\n"
    assert [path.read_text() for path in files] == ["mine"] * 3
    assert not (home / "new").exists()
