"""Files that a release has written on a lab host must open whole. test_replay.py takes the reports."""

import json

import pytest

from plugins.module_utils._formats import bundle, record_file
from plugins.plugin_utils._request.package_values import LOCK
from tests import worlds
from tools.launcher.workspace import CHECKOUT


def stored(pattern):
    paths = sorted(CHECKOUT.glob(f"tests/stored/*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"{path.parent.name}-{path.stem}")


@stored("*-record.json")
def test_a_record_loses_no_entry(path):
    written = json.loads(path.read_bytes())
    assert record_file.read(path) == {**record_file.empty(), **written}
    assert set(written) <= set(record_file.empty())


@stored("manifest.json")
def test_a_bundles_manifest_loses_no_entry(path):
    assert bundle.read_manifest(path) == json.loads(path.read_bytes())


@stored("lock.json")
def test_a_lock_is_planned_with_its_versions(path):
    written = json.loads(path.read_bytes())
    assert LOCK.read(written) == written
    plan, pins = worlds.plan(worlds.wsl(), lock=written), {each["name"]: each["version"] for each in written["pip"]}
    assert (plan["verdict"], plan["torch"]["version"]) == ("ready", pins["torch"])
