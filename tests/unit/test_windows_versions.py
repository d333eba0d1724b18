"""Upgrade and rollback on the Windows side, on a plain folder. tests/integration/test_windows.py has real launchers."""

import hashlib
import json
import os

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.owned import rule
from plugins.module_utils._base.owned.receipts import ensure_texts
from plugins.module_utils._env import hooks, removal
from plugins.module_utils._env.switch import ensure_current
from plugins.module_utils._observe.env.contents import installed
from plugins.module_utils._observe.env.kit import hook_arguments
from tests.folders import conda_package, edit, pip_package
from tests.lab.cache import write


@pytest.fixture
def env(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(rule, "notices", [])
    return built(tmp_path / "my env", "1")


def built(prefix, torch, files=()):
    conda_package(prefix, "python", "python.exe")
    pip_package(prefix, "torch", f"{torch}+rocm10", files=files, site="Lib/site-packages")
    return prefix


def beside(env, number):
    return env.with_name(f"{env.name}.versions") / str(number)


def switch(env, version):
    return ensure_current(env, str(version), replace=True, check_mode=False)


def torches(env):
    return [installed(each)["torch"].version[0] for each in (env, *sorted(beside(env, 1).parent.glob("[0-9]")))]


def test_one_older_version_stays_and_the_users_files_follow_both_ways(env):
    write(env / "notes.txt", "mine")
    pip_package(env, "added", site="Lib/site-packages")
    built(beside(env, 1), "2")
    assert ensure_current(env, "1", replace=True, check_mode=True)["changed"]
    assert torches(env) == ["1", "2"]
    assert (switch(env, 1)["left"], switch(env, 1)["changed"], torches(env)) == ("2", False, ["2", "1"])
    for number, torch in ((3, "3"), (5, "4")):
        built(beside(env, number), torch)
        assert switch(env, number)["kept"] == [f"{beside(env, 2)}, for your added"]
    assert torches(env) == ["4", "1", "3"]
    assert switch(env, "previous")["changed"]
    assert (torches(env), (env / "notes.txt").read_text()) == (["3", "1", "4"], "mine")


def test_what_names_its_folder_is_rewritten_and_stays_ours_while_an_edit_does_not(env):
    launcher = "../../Scripts/C:\\my env.versions\\1\\python.exe"  # pip_package writes a file's name into it
    new = built(beside(env, 1), "2", [launcher])
    write(new / "etc/qt.conf", text := "Prefix = C:/my env.versions/1/Library\nOther = C:/my env.versions/12\n")
    entry = {"_path": "etc/qt.conf", "path_type": "hardlink", "sha256": "0"}
    entry["sha256_in_prefix"] = hashlib.sha256(text.encode()).hexdigest()
    write(new / "conda-meta/qt-1-0.json", json.dumps({"files": ["etc/qt.conf"], "paths_data": {"paths": [entry]}}))
    hook = hooks.texts("Lib/site-packages", "guard", ("file:///C:/my%20env.versions/1/c.txt", "torch"))
    ensure_texts(new, {new / name: text for name, text in hook.items()}, check_mode=False)
    for listing in (*new.glob("conda-meta/*"), *new.glob("Lib/*/*/RECORD")):
        os.utime(listing, (1, 1))  # so that only the checksums can prove anything
    edit(new / "Lib/site-packages/torch/core.py")
    switch(env, 1)
    assert [path.read_text() for path in env.glob("Scripts/*")] == ["../../Scripts/C:\\my env\\python.exe"]
    assert (env / "etc/qt.conf").read_text() == "Prefix = C:/my env/Library\nOther = C:/my env.versions/12\n"
    assert hook_arguments(env, "guard")[0] == "file:///C:/my%20env/c.txt"
    assert {path.name for path in removal.survey(env).others} - {"RECORD"} == {"core.py"}


@pytest.mark.parametrize("busy", ["my env", "1"])
def test_a_folder_in_use_leaves_the_current_version_in_place(env, monkeypatch, busy):
    def rename(folder, target, real=os.rename):
        if folder.name == busy:
            raise PermissionError(13, "Permission denied")
        real(folder, target)

    built(beside(env, 1), "2")
    switch(env, 1)
    built(beside(env, 1), "3")
    monkeypatch.setattr(os, "rename", rename)
    with pytest.raises(UserError, match="in use"):
        switch(env, 1)
    assert (torches(env), os.readlink(beside(env, "previous"))) == (["2", "3", "1"], "2")


@pytest.mark.parametrize(("then", "torch"), [(1, "2"), ("previous", "1")])
def test_a_switch_that_was_killed_half_way_can_be_finished_or_undone(env, monkeypatch, then, torch):
    def rename(folder, target, real=os.rename):
        if target == env:
            raise KeyboardInterrupt
        real(folder, target)

    built(beside(env, 1), "2")
    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", rename)
        with pytest.raises(KeyboardInterrupt):
            switch(env, 1)
    assert (env.exists(), switch(env, then)["changed"]) == (False, True)
    assert (torches(env)[0], len(torches(env))) == (torch, 2)
