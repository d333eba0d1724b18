"""New environments with 3 GB of wheels. Each way takes minutes, and so is timed once."""

import sys
from pathlib import Path

from tests.lab import supplies
from tests.lab.site import GENERAL_INDEX

from .large_wheels import PINS, ROCM, large_wheels
from .measure import player, ratio, seconds, show

INDEX = f"https://{GENERAL_INDEX}/bench"
# The seconds of a round trip, and the bytes a second of one connection.
LINKS = {"at full speed": "", "100 ms, 25 MB/s a connection": "0.1 25e6"}
# A host's own disk is in memory. Its home gets the folder that is meant for matrix products, which is on a real disk.
_PREPARE = (
    "usermod -aG video,render student; cp -a /home/student /opt/lab/products/home; "
    "mount --bind /opt/lab/products/home /home/student"
)


class Host:
    def __init__(self, lab):
        self.lab, self.size = lab, sum(path.stat().st_size for path in large_wheels().glob("*.whl"))
        lab.run("mount", "--bind", large_wheels(), lab.site / "www" / GENERAL_INDEX / "bench")
        (lab.scratch / "disk").mkdir()
        lab.run("ln", "-sfn", lab.scratch / "disk", "/run/lab/products")
        self.inventory = lab.start("student", native=True, prepare=_PREPARE)
        lab.run("podman", "cp", supplies.conda_installer() / "installer.sh", "student:/tmp/installer.sh")
        lab.run("podman", "cp", Path(sys.executable).with_name("uv"), "student:/tmp/uv")
        self.run("bash /tmp/installer.sh -b -p /tmp/conda")
        # By hand, nobody installs these either.
        packages = "gcc g++ libc6-dev libatomic1 libquadmath0"
        self.run(f"sudo apt-get update && sudo apt-get install --yes --no-install-recommends {packages}")

    def run(self, script):
        return self.lab.run(*self.lab.ssh(script)).stdout

    def serve(self, name, text):
        self.lab.run("sh", "-c", f'echo "$0" > /run/lab/log/{name}', text)

    def sent(self):
        """Since this was last asked."""
        log = self.lab.run("sh", "-c", "cat /run/lab/log/requests; : > /run/lab/log/requests").stdout
        return [(url, int(size)) for _address, _status, url, size in map(str.split, log.splitlines())]

    def disk(self):
        return int(self.run("du -s --block-size=1 .").split()[0])

    def anew(self, work):
        self.run("rm -rf env* .cache .conda .local .mamba /tmp/conda/pkgs/*; sync -f .")
        self.sent()
        return seconds(work)

    def by_hand(self, conda, install):
        create = f"{conda} create --yes --prefix ~/env --override-channels -c conda-forge"
        pins = " ".join(f"'{pin}'" for pin in PINS)
        self.run(f"{create} python={supplies.BENCH_PYTHON} pip && {install} --index-url {INDEX} {pins}")
        self.run("env/bin/python -c 'import torch'")

    def with_pip(self):
        self.by_hand("/tmp/conda/bin/conda", "env/bin/pip install")

    def with_uv(self):
        self.by_hand("micromamba", "/tmp/uv pip install --system-certs --python env/bin/python")

    def setup(self, path="env"):
        row = {"url": INDEX, "pins": PINS, "pythons": [supplies.BENCH_PYTHON], "device_packs": False}
        catalog = {"wheels": {f"amd-{ROCM}-torch2.13.0": row}}  # in place of AMD's own row
        settings = {"catalog_extra": catalog, "version": ROCM, "torch_version": "2.13", "env_path": f"~/{path}"}
        player(self.lab, "setup", "-i", self.inventory, conda_executable="/usr/local/bin/micromamba", **settings)()
        self.run(f"{path}/bin/python -c 'import torch'")


def fresh(lab):
    host = Host(lab)
    for name, link in LINKS.items():
        host.serve("link", link)
        ours = host.anew(host.setup)
        if not link:
            yield from _second(host, ours)
        with_uv, with_pip = map(host.anew, (host.with_uv, host.with_pip))
        yield ratio(f"fresh, {name}", ours, with_pip, 0.6)
        yield ratio("  times micromamba and uv by hand", ours, with_uv, 1.25)


def _second(host, first):
    host.sent()
    before, own = host.disk(), int(host.run("du -sL --block-size=1 env/lib/python3.*/site-packages").split()[0])
    yield ratio("a second environment, times the first", seconds(lambda: host.setup("env2")), first, 0.3)
    yield show("  requests", len(host.sent()), 0)
    added = host.disk() - before
    yield show(
        "  disk, times the first's packages", added / own, 0.1, f"{added / 1e9:.2f} GB against {own / 1e9:.1f} GB"
    )


def resumed(lab):
    host = Host(lab)
    host.serve("budget", str(int(0.9 * host.size)))
    try:
        host.setup()
        raise SystemExit("The server did not break off.")
    except RuntimeError:
        host.serve("budget", "")
    host.setup()
    sent = sum(size for url, size in host.sent() if "/bench/" in url)
    yield show("cut at 90% and run again, times the bytes", sent / host.size, 1.05, f"{sent:,} of {host.size:,}")
