"""./run bench [converged] [fleet] [fresh] [validation]. docs/dev/speed.md gives the method and the figures."""

import json
import re
import statistics
import sys
from functools import partial

from tests.lab import supplies
from tests.lab.cache import STANDINS, write
from tests.lab.namespace import open_lab
from tests.lab.site import GENERAL_INDEX

from .measure import peak_megabytes, side_by_side

READY = {"native": True, "prepare": "usermod -aG video,render student"}
PING = [{"hosts": "all", "gather_facts": False, "tasks": [{"ansible.builtin.ping": None}]}]


def show(what, value, target, detail=""):
    print(f"{what:46}{value:7.2f}  at most {target:<5g} {'ok' if value <= target else 'MISSED':7}{detail}", flush=True)
    return value <= target


def ratio(what, ours, baseline, target):
    return show(what, ours / baseline, target, f"{ours:.1f} s against {baseline:.1f} s")


def player(lab, playbook, *arguments, **settings):
    name = write(lab.scratch / "ping.yml", json.dumps(PING)) if playbook == "ping" else f"gfxlab.rocm.{playbook}"
    given = {f"rocm_{name}": value for name, value in {"validate_enabled": False, **settings}.items()}
    return partial(lab.run, "ansible-playbook", name, "-e", json.dumps(given), *arguments, cwd=lab.scratch)


def converged(lab):
    host = ("-i", lab.start("student"))
    player(lab, "setup", *host)()
    requests = lab.run("cat", "/run/lab/log/requests").stdout
    output = player(lab, "setup", *host, "-vvv")().stdout
    ping, plan, setup = side_by_side(7, *(player(lab, name, *host) for name in ("ping", "plan", "setup")))
    yield ratio("setup on a converged host, times ping", setup, ping, 6)
    yield show("  tasks that reach the host", output.count("Using module file"), 12)
    yield show("  changes", int(re.findall(r"changed=([0-9]+)", output)[-1]), 0)
    yield show("  bytes of the server's log", len(lab.run("cat", "/run/lab/log/requests").stdout) - len(requests), 0)
    yield ratio("plan, times ping", plan, ping, 2.5)


def fleet(lab):
    inventories = [lab.start(f"host{n}", f"10.89.7.{10 + n}", native=n % 2 == 0) for n in range(50)]
    each_host = {}
    for count in (5, 50):
        hosts = [word for path in inventories[:count] for word in ("-i", path)]
        both = [player(lab, name, *hosts, "--forks=10", report_dir="fleet") for name in ("ping", "report")]
        both[0]()  # opens the connections
        ping, report = side_by_side(3, *both)
        each_host[count] = report / count
    yield ratio("report on 50 hosts, times ping", report, ping, 3)
    yield show("  peak memory in GB", peak_megabytes(lab, both[1]) / 1000, 2)
    yield show("  time for each host, times that with 5", each_host[50] / each_host[5], 1, f"{each_host[50]:.2f} s")


def fresh(lab):
    lab.run("mount", "--bind", supplies.cpu_torch_wheels(), lab.site / "www" / GENERAL_INDEX / "bench")
    host, index = ("-i", lab.start("student", **READY)), f"https://{GENERAL_INDEX}/bench"
    python, torch = supplies.BENCH_PYTHON, supplies.BENCH_TORCH
    lab.run("podman", "cp", supplies.conda_installer() / "installer.sh", "student:/tmp/installer.sh")
    lab.run(*lab.ssh("bash /tmp/installer.sh -b -p /tmp/conda && rm -r .conda"))
    row = {"rocm": "10.2.0", "url": index, "pins": [torch], "pythons": [python], "targets": ["gfx1100"]}
    first_import = "env/bin/python -c 'import torch'"

    def by_hand():
        create = (
            f"/tmp/conda/bin/conda create --yes --prefix ~/env --override-channels -c conda-forge python={python} pip"
        )
        lab.run(*lab.ssh(f"{create} && env/bin/pip install --index-url {index} {torch} && {first_import}"))

    def ours(conda):
        settings = {"catalog_extra": {"wheels": {"bench": row}}, "torch_version": "2.13", "env_path": "~/env"}
        player(lab, "setup", *host, conda_executable=conda, **settings)()
        lab.run(*lab.ssh(first_import))

    def empty():
        lab.run(*lab.ssh("rm -rf env env.versions .cache .conda .local .mamba /tmp/conda/pkgs/*"))

    ways = (by_hand, partial(ours, "/usr/local/bin/micromamba"), partial(ours, "/tmp/conda/bin/conda"))
    baseline, with_mamba, with_conda = side_by_side(3, *ways, before=empty)
    yield ratio("a fresh environment, times by hand", with_mamba, baseline, 0.7)
    print(f"  on a host with conda and no mamba: {with_conda / baseline:.2f}, {with_conda:.1f} s")


def validation(lab):
    python, script = supplies.cpu_torch("3.12") / "env/bin/python", STANDINS.parent.parent / "bench/probe_cost.py"
    runs = [json.loads(lab.run(python, script).stdout.splitlines()[-1]) for _ in range(3)]
    seconds, gigabytes = (statistics.median(run[name] for run in runs) for name in ("seconds", "gigabytes"))
    yield show("validation's CPU-side seconds", seconds, 15)
    yield show("  its tensors on the device, in GB", gigabytes, 1)


def main(names):
    benchmarks = {each.__name__: each for each in (converged, fleet, fresh, validation)}
    if unknown := set(names) - set(benchmarks):
        return f"There is no benchmark {unknown.pop()}. There are {', '.join(benchmarks)}."
    held = []
    for name in names or benchmarks:
        with open_lab() as lab:
            held += benchmarks[name](lab)
    return int(not all(held))


sys.exit(main(sys.argv[1:]))
