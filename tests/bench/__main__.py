"""./run bench [converged] [command] [fleet] [fleet200] [replayed] [fresh] [resumed] [validation]."""

import json
import statistics
import sys
from functools import partial

from tests.lab import student, supplies
from tests.lab.cache import STANDINS, write
from tests.lab.namespace import open_lab

from .fresh import fresh, resumed
from .measure import PING, peak_megabytes, player, ratio, show, side_by_side
from .replayed import replayed


def converged(lab):
    host = ("-i", lab.start("student"))
    extras = {"pip_packages": ["plain"], "apps": "comfyui", "tools_jupyter": True, "tools_shell_files": ["~/.bashrc"]}
    catalog = json.loads((lab.site / "settings.json").read_text())["rocm_catalog_extra"]
    catalog["apps"]["comfyui"] = {"packages": ["pillow", "safetensors"]}  # the stand-in's
    extras |= {"env_name": "extras", "tools_folders": ["~/data"], "catalog_extra": catalog}
    runs = {
        "setup on a converged host": (player(lab, "setup", *host), 2.2, 1),
        "with packages, an application and tools": (player(lab, "setup", *host, **extras), 2.8, 2),
        "--check --diff": (player(lab, "setup", *host, "--check", "--diff"), 2.2, 1),
        "plan": (player(lab, "plan", *host), 1.8, 1),
    }
    for work, _target, _calls in runs.values():
        work()
    ping, *times = side_by_side(7, player(lab, "ping", *host), *(work for work, _target, _calls in runs.values()))
    for (name, (work, target, calls)), time in zip(runs.items(), times, strict=True):
        output = work("-vvv").stdout
        yield ratio(f"{name}, times ping", time, ping, target)
        yield show("  calls to the host", output.count("Using module file"), calls)
        yield show("  task entries", output.count("\nTASK ["), 15)
    (validated,) = side_by_side(3, player(lab, "setup", *host, validate_enabled=True))
    print(f"setup with validation on the stand-in device: {validated / ping:.1f} times ping, {validated:.1f} s")


def command(lab):
    """On a machine of one's own, where sudo needs a password."""
    host = lab.start("student", sudo_password=True)
    password = write(lab.scratch / "password.json", json.dumps({"ansible_become_password": "lab-password"}))
    player(lab, "setup", "-i", host, f"-e@{password}")()
    parts = "run tools plugins roles playbooks meta galaxy.yml"
    lab.run("sh", "-c", f"tar -c {parts} | podman exec -i student tar -x -C /srv")
    lab.run("podman", "cp", write(lab.scratch / "ping.yml", json.dumps(PING)), "student:/srv")
    student.install_command(lab, "student")

    def typed(line, repeat=1):
        return partial(lab.run, *lab.ssh(f"PATH=~/.local/bin:$PATH; for _ in $(seq {repeat}); do {line} || exit; done"))

    setups = [typed(f"{name} setup -e rocm_validate_enabled=false") for name in ("/srv/run", "gfxlab")]
    typed("/srv/run setup -e @lab.json")()
    ping = typed(".local/share/uv/tools/gfxlab-rocm/bin/ansible-playbook -i localhost, -c local /srv/ping.yml")
    quick = [typed(line, 10) for line in ("gfxlab --help", "gfxlab status | grep torch", "gfxlab run true")]
    login, *times = side_by_side(7, typed("true"), ping, *setups, *quick)
    ping, by_starter, by_command, *quick = (time - login for time in times)
    yield ratio("./run setup, times a local ping", by_starter, ping, 2.5)
    yield ratio("gfxlab setup, times that ping", by_command, ping, 2.5)
    yield ratio("gfxlab --help, times that ping", quick[0] / 10, ping, 0.3)
    yield ratio("gfxlab status, times that ping", quick[1] / 10, ping, 0.3)
    yield show("gfxlab run adds, in ms", quick[2] * 100, 100)
    add, back = (
        typed("gfxlab add plain | grep 'import plain works'"),
        typed("gfxlab rollback -e rocm_validate_enabled=false"),
    )
    add()
    yield ratio("gfxlab add of a cached package, times that ping", side_by_side(3, back, add)[1] - login, ping, 4)


def ping_and_report(lab, count):
    """On that many hosts, with their connections open."""
    hosts = {}
    for n in range(count):
        if not (path := lab.scratch / f"host{n}.json").exists():
            lab.start(f"host{n}", f"10.89.7.{10 + n}", native=n % 2 == 0)
        hosts |= json.loads(path.read_text())["all"]["hosts"]
    inventory = write(lab.scratch / "fleet.json", json.dumps({"all": {"hosts": hosts}}))
    lab.env["ANSIBLE_SSH_ARGS"] = "-C -o ControlMaster=auto -o ControlPersist=20m"
    both = [player(lab, name, "-i", inventory, "--forks=10", report_dir="fleet") for name in ("ping", "report")]
    both[0]()
    return both


def fleet(lab):
    each_host = {}
    for count in (5, 50):
        both = ping_and_report(lab, count)
        ping, report = side_by_side(3, *both)
        each_host[count] = report / count
    yield ratio("report on 50 hosts, times ping", report, ping, 2.0)
    yield show("  peak memory in GB", peak_megabytes(lab, both[1]) / 1000, 1)
    yield show("  time for each host, times that with 5", each_host[50] / each_host[5], 1, f"{each_host[50]:.2f} s")


def fleet200(lab):
    """One run. Its memory is sampled meanwhile, and so only seldom."""
    yield from fleet(lab)
    (ping, report), times = ping_and_report(lab, 200), []
    megabytes = peak_megabytes(lab, lambda: times.extend(side_by_side(1, ping, report)), pause=3)
    yield ratio("report on 200 hosts, times ping", times[1], times[0], 2.0)
    yield show("  peak memory in GB", megabytes / 1000, 4)
    yield show("  unreachable hosts", (lab.scratch / "fleet/fleet.csv").read_text().count('"unreachable"'), 0)


def validation(lab):
    python, script = supplies.cpu_torch("3.12") / "env/bin/python", STANDINS.parent.parent / "bench/probe_cost.py"
    runs = [json.loads(lab.run(python, script).stdout.splitlines()[-1]) for _ in range(3)]
    seconds, gigabytes = (statistics.median(run[name] for run in runs) for name in ("seconds", "gigabytes"))
    yield show("validation's CPU-side seconds", seconds, 15)
    yield show("  its tensors on the device, in GB", gigabytes, 1)


def main(names):
    benchmarks = {
        each.__name__: each for each in (converged, command, fleet, fleet200, replayed, fresh, resumed, validation)
    }
    if unknown := set(names) - set(benchmarks):
        return f"There is no benchmark {unknown.pop()}. There are {', '.join(benchmarks)}."
    held = []
    for name in names or [name for name in benchmarks if name not in ("fleet200", "replayed")]:
        with open_lab() as lab:
            held += benchmarks[name](lab)
    return int(not all(held))


sys.exit(main(sys.argv[1:]))
