"""A home with a real venv, on which the planner and the roles' own module tasks run in this process.

The tasks are read from the roles, and the modules and pip are real. The wheels and the rest of the host are stand-ins.
"""

import contextlib
import hashlib
import importlib
import io
import json
import os
import sys
import venv
from unittest import mock

import yaml
from ansible.module_utils import basic
from jinja2.nativetypes import NativeEnvironment

from plugins.module_utils._base.host import Host
from plugins.module_utils._base.owned import rule
from plugins.module_utils._compare.questions import answer
from plugins.module_utils._observe.detect import files, python
from plugins.module_utils._observe.env.contents import site_packages
from plugins.module_utils._tools import kernel
from plugins.plugin_utils._fleet.row import row
from plugins.plugin_utils._plan import planner
from plugins.plugin_utils._plan.model import as_json
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tools.launcher.workspace import CHECKOUT

OMIT = "<omit>"
SYSTEM = dict.fromkeys("amdrocm10.1-gfx1100 libatomic1 libquadmath0 gcc g++ libc6-dev python3-dev".split(), "10.1.0")
JINJA = NativeEnvironment()
JINJA.filters["ternary"] = lambda test, yes, no: yes if test else no


def call(name, options, *, check):
    """Run a module's main(), and return its result."""
    arguments = json.dumps({"ANSIBLE_MODULE_ARGS": {**options, "_ansible_check_mode": check, "_ansible_diff": True}})
    output, stdin = io.StringIO(), io.TextIOWrapper(io.BytesIO(arguments.encode()))
    with (
        mock.patch.multiple(sys, argv=[name], stdin=stdin),
        mock.patch.object(basic, "_ANSIBLE_ARGS", None),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(output),
        contextlib.suppress(SystemExit),
    ):
        importlib.import_module(name).main()
    rule.notices.clear()
    result = json.loads(output.getvalue())
    assert not result.get("failed"), result["msg"]
    return result


class Workshop:
    def __init__(self, home, servers):
        self.home, self.servers, self.env = home, servers, home / "env"
        venv.create(self.env, symlinks=True, with_pip=True)
        self.site = site_packages(self.env)

    @contextlib.contextmanager
    def at_home(self):
        with mock.patch.dict(os.environ, HOME=str(self.home)), mock.patch.object(kernel, "_try", return_value=""):
            yield

    def plan(self, only_adds=False, **settings):
        """Look, plan, have the questions answered, and plan again."""
        facts, host, path = worlds.wsl(), Host(environ={}), str(self.env)
        facts["user"]["home"], facts["apt"]["packages"], facts["has_ffmpeg"] = str(self.home), SYSTEM, True
        facts |= {"env": python.environment(host, path), "versions": None}
        facts["record"] = {**files.records(host, str(self.home), [path]), "system": False, "wishes": []}
        repo = worlds.decision(worlds.wsl()).steps["repo"]
        facts["files"] = {each["path"]: hashlib.sha256(each["content"].encode()).hexdigest() for each in repo["files"]}
        facts["apt"]["keyrings"] = {repo["key"]["path"]: [repo["key"]["fingerprint"]]}
        request = parse(worlds.variables({"env_type": "existing", "env_path": path, **settings}))
        request = request.only_adding() if only_adds else request
        with self.at_home():
            questions = planner.plan(facts, request).envs[0].questions
            facts["answers"] = {key: answer(module, options) for key, module, options in questions}
        self.facts, found = facts, planner.plan(facts, request)
        assert found.verdict == "ready", found.findings
        return found

    def audit(self, plan):
        run = {"outcome": "audited", "drift": [each.text for each in plan.actions], "findings": []}
        return row("host", report({"rocm": self.facts, "rocm_plan": plan.public()}, run=run))["status"]

    def run(self, plan, *, check=False, roles=("wsl", "pytorch", "apps", "packages", "tools")):
        """Run these roles, whatever the plan's list of roles says. Return the tasks that have changed something."""
        env, changed = plan.envs[0], []
        options = {**as_json(env.options), "user": None}
        for role in roles:
            scope = {f"__rocm_{role}_step": {**options, **as_json(plan.step(role))}, "omit": OMIT}
            scope |= {f"__rocm_{role}_network": OMIT, "__rocm_pytorch_fixups": env.steps.pytorch.build.fixups}
            with self.at_home():
                changed += self._tasks(role, "main.yml", scope, check)
        return changed

    def _tasks(self, role, tasks, scope, check):
        if isinstance(tasks, str):
            tasks = yaml.safe_load((CHECKOUT / f"roles/rocm_{role}/tasks/{tasks}").read_text())
        for task in tasks:
            name = next((key for key in task if "." in key), "block")
            if name.endswith(("include_role", "rocm_plan", "set_fact", "debug")):
                continue
            if not JINJA.from_string(f"{{{{ {task.get('when', True)} }}}}").render(scope):
                continue
            if name in ("block", "ansible.builtin.include_tasks"):
                yield from self._tasks(role, task[name], scope, check)
                continue
            for item in JINJA.from_string(task["loop"]).render(scope) if "loop" in task else [None]:
                options = {key: self._value(key, each, {**scope, "item": item}) for key, each in task[name].items()}
                module = name.replace("gfxlab.rocm", "plugins.modules").replace("builtin", "modules")
                result = call(module, {key: each for key, each in options.items() if each != OMIT}, check=check)
                if result["changed"] and task.get("changed_when", True):
                    yield task["name"]

    def _value(self, key, template, scope):
        value = JINJA.compile_expression(template[2:-2], False)(scope) if str(template).startswith("{{") else template
        if key.endswith("index_url"):
            return (self.servers / ("amd" if "amd.com" in str(value) else "general")).as_uri()
        return value.replace("https://tools.invalid", self.servers.as_uri()) if key == "url" else value
