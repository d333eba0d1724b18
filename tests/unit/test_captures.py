"""Output of real machines. The files are other people's and not part of the project; they are read if present."""

import re

import pytest
import yaml

from plugins.module_utils._catalog.catalog import load
from plugins.module_utils._formats.wslconf.file import Document, merge
from plugins.module_utils._formats.wslconf.grammar import parse
from plugins.module_utils._observe.detect.wsl import from_adapters
from tests.lab.cache import write
from tests.worlds import look
from tools.launcher.workspace import CHECKOUT

FOLDER = CHECKOUT.parent / "shared/cases/captures"
CAPTURES = yaml.safe_load((FOLDER / "expected.yml").read_text())["captures"] if FOLDER.is_dir() else []


def captures(kind):
    cases = [each for each in CAPTURES if each["file"].startswith(f"{kind}/")]
    values = [pytest.param(FOLDER / each["file"], each["expect"], id=each["file"]) for each in cases]
    return pytest.mark.parametrize(("path", "expect"), values)


def assert_agree(found, expected):
    assert len(found) == len(expected)
    for gpu, wanted in zip(found, expected, strict=True):
        wanted = {**wanted, "gfx": wanted.get("real_gfx", wanted["gfx"])}
        assert {key: gpu[key] for key in wanted if key in gpu} == {key: wanted[key] for key in wanted if key in gpu}


@captures("rocminfo")
def test_rocminfo(tmp_path, path, expect):
    write(tmp_path / "opt/rocm/bin/rocminfo", f"#!/bin/sh\ncat '{path}'\n", 0o755)
    assert_agree(look(tmp_path)["gpus"], expect["gpus"])


@captures("kfd")
def test_kfd(tmp_path, path, expect):
    parts = re.split(r"==> (.*) <==\n", path.read_text())
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        write(tmp_path / "sys/class/kfd/kfd/topology" / name, text)
    assert_agree(look(tmp_path)["gpus"], expect["gpus"])


@captures("proc_version")
def test_kernel(tmp_path, path, expect):
    write(tmp_path / "proc/version", path.read_bytes())
    facts = look(tmp_path)
    assert (facts["platform"], facts["kernel"]) == (expect["platform"], expect["release"])


@captures("win32_videocontroller")
def test_adapters(path, expect):
    """The module asks for JSON and so never meets these layouts, but it does meet their names and ids."""
    adapters = [
        {
            "Name": each["name"],
            "PNPDeviceID": f"PCI\\VEN_1002&DEV_{each['device_id'][2:].upper()}" if "device_id" in each else None,
            "DriverVersion": each.get("driver_version"),
        }
        for each in expect["adapters"]
        if each["name"] in path.read_text()
    ]
    assert_agree(from_adapters(adapters, load())[0], [each for each in expect["adapters"] if each["amd"]])


@captures("wslconfig")
def test_wslconfig(path, expect):
    data = path.read_bytes()
    found = {line.section: {} for line in parse(Document.decode(data).text) if line.section}
    for line in parse(Document.decode(data).text):
        if line.kind == "setting" and line.section:
            found[line.section].setdefault(line.key, line.value)
    assert found == expect["settings"]

    _, added, _ = merge(data, {"general": {"instanceIdleTimeout": -1}}, {}, wsl_conf=False)
    assert added.encode().startswith(data)
    assert added.text.endswith("instanceIdleTimeout=-1" + {"lf": "\n", "crlf": "\r\n"}[expect["newline"]])
