"""Fixtures for the scenarios' testinfra tests."""

import json
import os
import shlex
from pathlib import Path

import pytest


@pytest.fixture
def variables(host):
    return host.ansible.get_variables()


@pytest.fixture
def report_of(variables):
    name = f"{variables['inventory_hostname']}.json"
    return lambda stage: json.loads(Path(os.environ["LAB_REPORTS"], stage, name).read_text())


@pytest.fixture
def output_of():
    """What a step of shared/steps.yml printed."""
    return lambda stage: Path(os.environ["LAB_REPORTS"], f"{stage}.log").read_text()


@pytest.fixture
def report(report_of):
    return report_of("first")


@pytest.fixture
def second_report(report_of):
    """From the run that checks idempotence."""
    return report_of("second")


@pytest.fixture
def requests(variables):
    """What this host has asked the stand-in server for, as (status, URL without the scheme)."""
    rows = (line.split() for line in Path("/run/lab/log/requests").read_text().splitlines())
    return [(int(status), url) for address, status, url, _ in rows if address == variables["ansible_host"]]


@pytest.fixture
def activated(host, report):
    """Run a script in a new login of the owner, after the command that the summary tells that user to run."""

    def run(script):
        env = report["plan"]["env"]
        lines = f"export HSA_OVERRIDE_GFX_VERSION=9.0.0\n{env['activate']}\n{script}"
        return host.check_output("sudo runuser -l %s -s /bin/bash -c %s", env["user"], lines)

    return run


@pytest.fixture
def python(activated):
    return lambda code: activated(f"python -c {shlex.quote(code)}")


@pytest.fixture
def site_packages(report):
    env = report["plan"]["env"]
    return f"{env['build_path']}/lib/python{env['python_version']}/site-packages"
