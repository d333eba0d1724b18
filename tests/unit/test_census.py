"""Every environment on a host, the venvs on top of them, and what an uninstall says of them."""

import json
import os

import pytest

from plugins.module_utils._formats.record_file import USER_RECORD
from plugins.module_utils._observe import census
from plugins.module_utils._observe.homes import Home
from plugins.plugin_utils._fleet import metrics, render
from plugins.plugin_utils._report.text import describe
from tests import worlds
from tests.fleets import MADE, audited, page
from tests.folders import conda_env, pip_package
from tests.lab.cache import write


def environment(link):
    conda_env(version := link.with_name(f"{link.name}.versions") / "1")
    pip_package(version, "torch", "2.14.0+rocm10.1.0")
    write(version / "share/gfxlab-rocm/check/weight", "x" * 10**6)
    link.symlink_to(f"{link.name}.versions/1")
    return str(link)


def mine(tmp_path, *homes, near=()):
    found = census.observe([Home(path, path.name, True) for path in homes], near)
    return {each["path"]: each for each in found["environments"] if each["path"].startswith(str(tmp_path))}, found


def test_environments_are_found_by_record_by_neighbour_and_by_a_venv_on_top(tmp_path):
    own, now, old, far = (environment(tmp_path / name) for name in ("ann/own", "opt/now", "opt/old", "srv/far"))
    write(tmp_path / "ann" / USER_RECORD, json.dumps({"schema": 1, "links": [own, str(tmp_path / "gone")]}))
    write(tmp_path / "bo" / USER_RECORD, "[damaged")
    write(tmp_path / "bo/a/b/thesis/pyvenv.cfg", f"home = /usr/bin\nversion = 3.12.4\ngfxlab-rocm-base = {far}\n")
    write(tmp_path / "bo/plain/pyvenv.cfg", f"home = {old}.versions/1/bin\nversion = 3.12.4\n")
    write(tmp_path / "bo/unrelated/pyvenv.cfg", "home = /usr/bin\n")
    (tmp_path / "bo/loop").symlink_to(tmp_path)
    found = mine(tmp_path, tmp_path / "ann", tmp_path / "bo", near=[now])[0]
    venvs = {
        path: [(os.path.basename(each["path"]), each["version"]) for each in found[path]["venvs"]] for path in found
    }
    assert venvs == {own: [], now: [], old: [("plain", f"{old}.versions/1")], far: [("thesis", None)]}
    assert (10**6 < found[own]["bytes"] < 1.1 * 10**6, found[own]["torch"]) == (True, "2.14.0+rocm10.1.0")


def test_a_users_odd_files_stop_no_census(tmp_path):
    path = environment(tmp_path / "opt/now")
    write(tmp_path / os.fsdecode("ann/论文".encode("gbk")) / "pyvenv.cfg", f"gfxlab-rocm-base = {path}\n")
    os.truncate(write(tmp_path / "ann/huge/pyvenv.cfg", ""), 2**40)
    (tmp_path / "ann/pipe").mkdir()
    os.mkfifo(tmp_path / "ann/pipe/pyvenv.cfg")
    (venv,) = mine(tmp_path, tmp_path / "ann")[0][path]["venvs"]
    assert venv["path"].encode().startswith(bytes(tmp_path / "ann"))


def test_what_is_not_read_in_time_is_said_and_never_zero(tmp_path, monkeypatch):
    path = environment(tmp_path / "opt/now")
    monkeypatch.setattr(census, "SECONDS", -1)
    found, whole = mine(tmp_path, tmp_path, near=[path])
    assert (found[path]["bytes"], whole["unread"]) == (None, [tmp_path.name])


def listed(path="/opt/old", owner="root", venvs=()):
    on_top = [{"path": each, "owner": "ann", "python": "3.12", "version": None} for each in venvs]
    return {"path": path, "owner": owner, "bytes": 9 * 10**9, "torch": "2", "changed": "2026-09-01", "venvs": on_top}


def test_a_users_names_stay_text_everywhere():
    odd = '=<b>"\n\x1b'
    row = {
        **audited("a", worlds.native()),
        "census": {"environments": [listed(odd, odd, [odd])], "unread": [], "machine": ""},
    }
    assert (b"<b>" in page([row]), "\x1b" in "".join(render.table([row]))) == (False, False)
    assert render.sheet([row]).decode().count("\"'=<b>") == 2
    assert rb'path="=<b>\"\n' in metrics.text([row], MADE["time"])


@pytest.mark.parametrize(
    ("parts", "said", "unsaid"),
    [
        (
            [{"environments": ["/opt/old"]}],
            ["/opt/new of root", "libatomic1", "/opt/conda", "Broken /t of ann"],
            ["old of"],
        ),
        (
            [{"environments": ["/opt/old", "/opt/new"], "whole_for": ["root"]}, {"is_whole": True}],
            ["Broken"],
            ["Stays"],
        ),
    ],
)
def test_an_uninstall_names_what_stays_and_what_breaks(parts, said, unsaid):
    found = {"census": {"environments": [listed(venvs=["/t"]), listed("/opt/new")], "unread": []}}
    found["staying"] = {"system": ["the packages libatomic1"], "users": {"root": ["/opt/conda"]}}
    results = {"parts": parts, "found": found, "folders": [], "user": "root", "dry_run": False}
    text = " ".join(" ".join(describe(results, "uninstall")).split())
    assert ([each for each in said if each not in text], [each for each in unsaid if each in text]) == ([], [])
