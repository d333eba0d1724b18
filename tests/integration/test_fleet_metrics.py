"""fleet.prom and the example rules, judged by the real promtool. The hosts are made up."""

import json
from datetime import datetime

import pytest

from plugins.plugin_utils._fleet import metrics
from plugins.plugin_utils._fleet.row import unfinished
from tests import worlds
from tests.fleets import MADE, audited, fleet
from tests.lab.cache import cached, sh, write
from tools.launcher.workspace import CHECKOUT

RULES = CHECKOUT / "examples/rocm-alerts.yml"
START = {"time": "1970-01-01T00:00:00+00:00"}  # of promtool's clock


@cached()
def prometheus(folder):
    """Unpacked, since installing it would start a server. Later distributions have a package for promtool alone."""
    sh("sh", "-c", "apt-get update || true")
    name = "promtool" if sh("apt-cache", "search", "--names-only", "^promtool$") else "prometheus"
    sh("apt-get", "download", name, cwd=folder)
    sh("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder)


def promtool(*arguments, **options):
    return sh(prometheus() / "usr/bin/promtool", *arguments, **options)


def fine(name, **readings):
    return audited(name, worlds.native(), 100, **readings)


def test_promtool_takes_a_fleet_with_awkward_names():
    rows = [*fleet(12), fine('李 "a"\\\nb} 1', correctable_errors=1, uncorrectable_errors=1), unfinished("off", MADE)]
    rows[-2]["findings"] *= 2
    rows[-2]["census"] = {"environments": [{"path": '/home/李/"a"', "owner": "李", "bytes": 9}]}
    text = metrics.text(rows, MADE["time"]).decode()
    promtool("check", "metrics", input=text)
    series = [line.rpartition(" ")[0] for line in text.splitlines() if not line.startswith("#")]
    assert len(set(series)) == len(series)
    assert {each.partition("{")[0] for each in series} == {f"rocm_{name}" for name in metrics._HELP}
    assert f"rocm_fleet_audit_timestamp_seconds {datetime.fromisoformat(MADE['time']).timestamp():.0f}\n" in text
    with pytest.raises(RuntimeError):
        promtool("check", "metrics", input=text.replace('\\"', '"'))


def test_each_alert_fires_for_its_host_and_no_other(tmp_path):
    hot = [{"sensor": "junction", "celsius": 108.0, "critical": 110.0}]
    rows = [
        fine("healthy", correctable_errors=5, uncorrectable_errors=0),
        audited("no_gpu", worlds.native("NVIDIA GeForce RTX 4070")),
        fine("faulty") | {"status": "faulty"},
        audited("drifted", worlds.native()),
        unfinished("off", MADE),
        fine("ecc", correctable_errors=0, uncorrectable_errors=1),
        fine("reset", resets=2),
        fine("hot", temperatures=hot),
    ]
    lines = metrics.text([row | START for row in rows], START["time"]).decode().splitlines()
    samples = [line.rpartition(" ") for line in lines if not line.startswith("#")]
    series = [{"series": name, "values": f"{value}+0x400"} for name, _, value in samples]
    always = {"HostFaulty": ["faulty"], "HostNotAsDeclared": ["drifted"], "GpuUncorrectedErrors": ["ecc"]}
    always |= {"GpuHot": ["hot"]}
    later = {"HostUnreachable": ["off"], "AuditStale": [row["host"] for row in rows]}

    def firing(when, alerts):
        labels = [f'{{alertname="Rocm{name}",host="{host}"}}' for name, hosts in alerts.items() for host in hosts]
        expected = [{"labels": each, "value": 1} for each in labels]
        query = 'sum by (alertname, host) (ALERTS{alertstate="firing"})'
        return {"expr": query, "eval_time": when, "exp_samples": expected}

    tests = [
        (series, [firing("2h", {**always, "GpuReset": ["reset"]}), firing("31h", {**always, **later})]),
        ([], [{**firing("2h", {}), "exp_samples": [{"labels": '{alertname="RocmAuditMissing"}', "value": 1}]}]),
    ]
    cases = [{"interval": "5m", "input_series": given, "promql_expr_test": checks} for given, checks in tests]
    document = {"rule_files": [str(RULES)], "evaluation_interval": "5m", "tests": cases}
    assert "SUCCESS" in promtool("test", "rules", write(tmp_path / "test.yml", json.dumps(document)))
