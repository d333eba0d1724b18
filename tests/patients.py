"""Hosts with a working PyTorch, as folders that doctor reads and that a test can break."""

import io
import shutil
from collections import defaultdict
from unittest import mock

from plugins.module_utils._base.host import Host
from plugins.module_utils._catalog.catalog import load
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._env.variables import Variables
from plugins.module_utils._formats.pins import Pin
from plugins.module_utils._observe.detect import access
from plugins.module_utils._observe.detect.observe import Query
from plugins.module_utils._observe.inspect.observe import inspect
from plugins.plugin_utils._doctor import log
from plugins.plugin_utils._doctor.diagnose import RUN_AGAIN
from plugins.plugin_utils._doctor.log import Evidence
from plugins.plugin_utils._doctor.reading import ALWAYS_HARMLESS, WANTED
from plugins.plugin_utils._plan.model import as_json
from plugins.plugin_utils._report.host_report import report
from tests import worlds
from tests.lab.cache import write
from tests.worlds import decide, diagnose

HOME = "/home/student"
ENV = f"{HOME}/.conda/envs/rocm-pytorch"
_SYSTEMS = {
    "core_sdk": lambda name: {f"amdrocm{name.removesuffix('.0')}-gfx1100": name},
    "rocdxg": lambda name: {"rocm": f"{name}.70200-1", "rocm-core": name, "rocdxg-roct": "1.2.2"},
    "amdgpu_install": lambda name: {"rocm-core": ".".join(name.split(".")[:3]), "hsa-runtime-rocr4wsl-amdgpu": "1"},
    "wheels": lambda name: {},
}


def evidence_of(text):
    return Evidence(log.scan(io.StringIO(text, newline=None), ALWAYS_HARMLESS, WANTED))


class Patient:
    """``edit`` changes what no folder can fake: the free space, the C library, and who may open a device."""

    def __init__(self, root, native=False, cards=("AMD Radeon RX 7900 XTX",), **machine):
        self.root = (worlds.native_root if native else worlds.wsl_root)(root, cards=list(cards), **machine)
        self.environ, self.debs, self.unfinished = {}, {"libatomic1": "14", "libquadmath0": "14"}, []
        self.user = {"name": "student", "exists": True, "home": HOME, "groups": ["render", "student", "video"]}
        self.user |= {"home_readable": True, "is_local": True, "is_current": True, "login_is_stale": False}
        self.edit = lambda facts, seen: None
        self.env, self.python = ENV, "3.12"
        self.write(f"{HOME}/.bashrc", "# nothing of note\nalias ll='ls -l'\n")
        self.write("/usr/local/bin/micromamba", "", 0o755)

    def set_up(self, **settings):
        """Lay down what setup would."""
        plan = decide(self.look()[0], {f"rocm_{name}": value for name, value in settings.items()}).plan
        assert plan["verdict"] == "ready", plan["findings"]
        self.make_env(python=plan["env"]["python_version"])
        self.debs |= _SYSTEMS[plan["route"]](plan["rocm_version"])
        for pin in (Pin.parse(text, "") for text in plan["torch"]["requirements"]):
            self.install(pin.name, pin.version)
            for extra in pin.extras:
                self.install(f"amd-{pin.name}-{extra}", pin.version)
                self.install("rocm-sdk-core", plan["rocm_version"])
                self.write(f"{self.site}/_rocm_sdk_core/lib/librocdxg.so.1", "")
                self.write(f"{self.site}/_rocm_sdk_core/lib/librocdxg.so", "")
        steps = decide(self.look()[0], worlds.variables(settings)).steps
        step, step_of_runtime = steps["pytorch"], steps["runtime"]
        for file in step_of_runtime["files"]:
            self.write(file["path"], file["content"])
            self.write("/etc/ld.so.cache", "/opt/rocm/lib/libroctx64.so.4")
        for name, _sign, version in (line.partition("==") for line in step["audio"]["pip"]):
            self.install(name, version or "1.0")
            self.write(f"{self.site}/{name}-{version or '1.0'}.dist-info/INSTALLER", "uv")
        if step["audio"]["conda"]:
            self.write(f"{self.env}/bin/ffmpeg", "", 0o755)
        Variables(self.path(self.env), step["build"]["variables"]).ensure(check_mode=False)
        check = {name: step[name] for name in ("device", "framework", "expected")}
        Kit(self.path(self.env), True, step["build"]["constraints"], **check).ensure(check_mode=False)
        for link in steps["tools"]["sharing"]["links"]:
            self.write(link, "")
        return self

    def make_env(self, path=ENV, python="3.12"):
        self.env, self.python = path, python
        self.write(f"{path}/conda-meta/python-{python}.0-0.json", "{}")
        self.write(f"{path}/bin/python", "", 0o755)
        return self.install("pip", "25.0")

    @property
    def site(self):
        return f"{self.env}/lib/python{self.python}/site-packages"

    def path(self, name):
        return self.root / name.lstrip("/")

    def write(self, name, text, mode=0o644):
        return write(self.path(name), text, mode)

    def remove(self, name):
        for folder in self.path(self.site).glob(f"{name.replace('-', '_')}-*.dist-info"):
            shutil.rmtree(folder)

    def install(self, name, version):
        self.remove(name)
        self.write(f"{self.site}/{name.replace('-', '_')}-{version}.dist-info/METADATA", "")
        return self

    def without_our_variables(self):
        """As in an environment that a tutorial made."""
        Variables(self.path(self.env), {}).ensure(check_mode=False)
        return self

    def look(self, **query):
        stanzas = [(name, "installed", version) for name, version in self.debs.items()]
        stanzas += [(name, "half-configured", "1") for name in self.unfinished]
        status = "".join("Package: {}\nStatus: install ok {}\nVersion: {}\n\n".format(*each) for each in stanzas)
        self.write("/var/lib/dpkg/status", status)
        host = Host(self.root, {"PATH": "/usr/local/bin:/usr/bin:/bin", **self.environ})
        with mock.patch.object(access, "user", return_value=dict(self.user)):
            facts, seen = inspect(host, load(), Query(**query), search=not query)
        fresh = worlds.as_fresh(facts)
        facts |= {name: fresh[name] for name in ("machine", "glibc", "devices")}
        for disk in (*facts["disks"].values(), seen["tmp"]):
            disk["free_gb"] = 900.0
        if facts["wsl"]:
            facts["wsl"]["windows_free_gb"] = 900.0
        seen["host_name"] = "bench-07.physics.example.edu"
        self.edit(facts, seen)
        return facts, seen

    def diagnose(self, error=None, **settings):
        self.facts, seen = self.look()
        given = {f"rocm_{name}": value for name, value in settings.items()}
        return diagnose(self.facts, seen, given, evidence_of(error) if error else None)

    def repair_step(self, error=None, **settings):
        """As plain data, in which all is empty where there is nothing to repair."""
        return defaultdict(list, *as_json(self.diagnose(error, **settings).step.repairs))

    def doctor(self, error=None, **settings):
        """The report."""
        found = self.diagnose(error, **settings)
        require_no_loop(found.public)
        return report({"rocm": self.facts, "rocm_plan": found.plan.public()}, None, {"diagnosis": found.public})

    def faults(self, error=None, **settings):
        return faults(self.doctor(error, **settings))


def require_no_loop(diagnosis):
    """Whatever a test breaks: a fault on the host whose remedy is plainly "run repair" must have a repair."""
    found = (each for each in diagnosis["findings"] if each["severity"] != "info")
    causes = [each for each in found if each["basis"] not in ("log", "possible")]
    if any(RUN_AGAIN.match(each["remedy"]) and "repair" in each["remedy"][:10] for each in causes):
        assert diagnosis["repairs"] or any(each["id"].startswith("setting_") for each in causes), causes


def faults(result):
    return [each["id"] for each in result["findings"] if each["severity"] != "info"]


def elsewhere(text):
    """Doctor's findings for a log that is pasted on a machine without a GPU."""
    found = diagnose(worlds.native("NVIDIA GeForce RTX 4070"), None, {}, evidence_of(text)).public["findings"]
    return {"findings": [each for each in found if each["id"] not in ("no_amd_gpu", "inspection_incomplete")]}
