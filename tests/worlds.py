"""Machines for unit tests: as folders that detection reads, and as the facts that it finds there."""

import copy
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from plugins.module_utils._base.host import Host
from plugins.module_utils._catalog.catalog import load
from plugins.module_utils._observe.detect.observe import Query, observe
from plugins.plugin_utils._doctor import diagnose as doctor
from plugins.plugin_utils._plan import planner
from plugins.plugin_utils._plan.model import as_json
from plugins.plugin_utils._request.request import parse
from tests.lab.cache import write
from tests.lab.machines import Workstation, Wsl
from tools.launcher.workspace import CHECKOUT


def wsl_root(root, dxcore=b"", **fields):
    machine = Wsl(**fields)
    machine.lay_out(root, dxcore)
    write(root / "proc/version", f"Linux version {machine.kernel} (a@b) #1 SMP\n")
    if machine.dxg:
        write(root / "dev/dxg", "", 0o666)
    return root


def native_root(root, **fields):
    machine = Workstation(**fields)
    machine.lay_out(root)
    machine.lay_out_hardware(root)
    (root / "lib").symlink_to("usr/lib")
    write(root / "proc/version", f"Linux version {machine.kernel} (a@b) #1 SMP\n")
    return root


def look(root, environ=None, timeout=20, **query):
    return observe(Host(root, {"PATH": "/usr/bin:/bin", **(environ or {})}, timeout), load(), Query(**query))


def as_fresh(facts):
    """Put a student on a new system in place of whoever runs the tests."""
    disk = {"mount": "/", "type": "ext4", "free_gb": 900.0}
    user = {"name": "student", "exists": True, "home": "/home/student", "groups": ["student", "sudo"]}
    return {
        **facts,
        "machine": "x86_64",
        "user": {**user, "home_readable": True, "is_local": True, "is_current": True, "login_is_stale": False},
        "env": {**facts["env"], "path": "/home/student/.conda/envs/rocm-pytorch"},
        "system_python": {"path": "/usr/bin/python3", "version": "3.12", "can_make_venv": False},
        "disks": {name: dict(disk) for name in ("system", "home", "env")},
        "apt": {"packages": {}, "unfinished": [], "keyrings": {}, "mirrors": {}},
        "glibc": "2.39",
        "devices": [{**device, "group": "render", "gid": 992} for device in facts["devices"]],
    }


@functools.cache
def _wsl(fields):
    with tempfile.TemporaryDirectory() as folder:
        facts = as_fresh(look(wsl_root(Path(folder), **json.loads(fields))))
    facts["wsl"]["windows_free_gb"] = 900.0
    return facts


def wsl(*cards, **fields):
    """The facts of a fresh WSL distro."""
    return copy.deepcopy(_wsl(json.dumps({**fields, **({"cards": cards} if cards else {})})))


@functools.cache
def _native(fields):
    with tempfile.TemporaryDirectory() as folder:
        facts = as_fresh(look(native_root(Path(folder), **json.loads(fields))))
    if Workstation(**json.loads(fields)).has_dnf:
        return with_dnf(facts)
    return {**facts, "apt": None} if "suse" in facts["distribution"]["id"] else facts


def with_dnf(facts):
    python = {**facts["system_python"], "can_make_venv": True}
    dnf = {"packages": {}, "keyrings": {}, "has_epel": False, "driver_time": None}
    return {**facts, "apt": None, "dnf": dnf, "system_python": python}


def native(*cards, **fields):
    """The facts of a freshly installed Linux workstation."""
    return copy.deepcopy(_native(json.dumps({**fields, **({"cards": cards} if cards else {})})))


def with_target(facts, gfx):
    """The same machine with any GPU of the catalog in place of its first."""
    row = load().gpus[gfx]
    facts["gpus"][0].update(gfx=gfx, device_id=next(iter(row.device_ids), None), integrated=row.integrated)
    return facts


def variables(settings):
    return {f"rocm_{name}": value for name, value in settings.items()}


class Planned:
    """The public plan, and the first environment's steps as plain data."""

    def __init__(self, host):
        self.host, self.plan, self.blockers_for = host, host.public(), host.blockers_for

    @functools.cached_property
    def steps(self):
        return as_json({**vars(self.host.envs[0].steps), "guard": self.host.guard, "uninstall": self.host.uninstall})


def decide(facts, given, on_windows=False, **options):
    request = parse(given, **options)
    return Planned(planner.plan(facts, request.on_windows() if on_windows else request))


def decision(facts, on_windows=False, **settings):
    return decide(facts, variables(settings), on_windows)


def diagnose(facts, inspection, given, *more):
    """For one environment."""
    return doctor.diagnose(facts, [inspection], parse(given), *more)


def query(**settings):
    return parse(variables(settings)).query()


def plan(facts, **settings):
    return decision(facts, **settings).plan


def ids(result, severity=None):
    """Unless a severity is named, without the note that every card on a distribution's own driver gets."""
    found = [finding["id"] for finding in result["findings"] if severity in (None, finding["severity"])]
    return [id for id in found if severity or id != "driver_in_tree"]


def finding(result, id):
    return next(each for each in result["findings"] if each["id"] == id)


def module(name, /, check=False, env=None, **options):
    """Run a module in a process of its own, as Ansible does, and return its answer."""
    arguments = {"ANSIBLE_MODULE_ARGS": {**options, "_ansible_check_mode": check, "_ansible_diff": True}}
    done = subprocess.run(
        [sys.executable, "-m", f"plugins.modules.{name}"],
        input=json.dumps(arguments, default=str),
        capture_output=True,
        text=True,
        cwd=CHECKOUT,
        env={**os.environ, **(env or {})},
    )
    assert done.stdout, done.stderr
    result, source = json.loads(done.stdout), (CHECKOUT / f"plugins/modules/{name}.py").read_text()
    if "_common.internal" not in source and not result.get("failed"):
        documented = yaml.safe_load(re.search(r'(?s)RETURN = r?"(?:"")?(.*?)"(?:"")?\n\n', source)[1]) or {}
        assert set(result) - {"changed", "diff", "invocation", "warnings", "msg"} <= set(documented)
    return result
