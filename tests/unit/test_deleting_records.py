"""Uninstall, upgrades and restored files, on plain folders. These are fast enough for a mutation tool."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest

from plugins.module_utils._base import fileio
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.owned import receipts, rule
from plugins.module_utils._env import installer, removal
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._env.switch import ensure_current
from plugins.module_utils._env.variables import Variables
from plugins.module_utils._formats import record_file
from plugins.module_utils._formats.shell_block import with_block
from plugins.module_utils._observe.env.contents import installed, mark_of
from plugins.module_utils._record.note import note
from plugins.module_utils._uninstall import choice, user
from tests import folders
from tests.folders import SITE, conda_env, edit, link, listing, pip_package, with_torch
from tests.lab.cache import write


@pytest.fixture(autouse=True)
def busy(monkeypatch):
    """The folders in which a program is to count as running."""
    used = []

    def observe(host, prefixes):
        return [{"uses": ["gpu"]}, *({"uses": ["env"]} for each in used if str(each) in prefixes)]

    monkeypatch.setattr(removal.jobs, "observe", observe)
    return used


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(rule, "notices", [])
    return tmp_path


def record(kind, path, **change):
    note([{"kind": kind, "path": str(path), **change}], system=False, check_mode=False)
    return path


def our_file(path, content, **change):
    record("file", path, content=content, **change)
    if path.exists():
        fileio.back_up(path)
    return write(path, content)


def our_conda(home):
    installer.keep_receipts(folders.miniforge(record("conda", home / "conda")))
    return home / "conda"


def version(path, number):
    return conda_env(record("environment", path.with_name(f"{path.name}.versions") / number, link=str(path)))


def switch(path, number, replace=True):
    return ensure_current(path, number, replace=replace, check_mode=False)


def linked(path):
    prefix = version(path, "1")
    switch(path, "1")
    return prefix


def uninstall(home, **chosen):
    """Check mode must say the same, and change nothing."""
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}, listing(home)
    preview = user.undo_user(**chosen, check_mode=True)
    assert ({path: path.read_bytes() for path in before[0]}, listing(home)) == before
    assert user.undo_user(**chosen, check_mode=False) == preview
    return preview


def test_all_that_is_ours_goes(home):
    conda, prefix = our_conda(home), with_torch(linked(home / "a/course"))
    newer = version(home / "a/course", "2")
    switch(home / "a/course", "2")
    write(home / ".conda/environments.txt", f"{conda}\n{prefix}\n{newer}\n\n")
    write(home / ".cache/gfxlab-rocm/downloads/half", "x")
    path = our_file(home / "kernels/kernel.json", "ours")
    record("environment", home / "never-made")
    result = uninstall(home)
    assert result["undone"] == [f"the environment {prefix}", f"the environment {newer}", str(path), str(conda)]
    assert (result["changed"], result["kept"], listing(home)) == (True, [], [])
    assert uninstall(home) == {"changed": False, "undone": [], "kept": []}


def test_the_users_list_of_environments_stays(home):
    linked(home / "course")
    write(home / ".conda/environments.txt", "/mine\n")
    uninstall(home)
    assert listing(home) == [".conda/environments.txt"]


def test_a_folder_that_was_there_before_stays(home):
    (home / "course").mkdir()
    conda_env(record("environment", home / "course"))
    uninstall(home)
    assert listing(home) == ["course"]


def test_the_link_stays_while_it_leads_to_the_users_files(home):
    edit((prefix := linked(home / "course")) / "thesis")
    assert (uninstall(home)["kept"], listing(home / "course")) == ([f"your files in {prefix}: thesis"], ["thesis"])


def test_the_users_own_link_stays_while_its_disk_is_not_mounted(home):
    linked(home / "course")
    (home / "course").unlink()
    link(home / "course", "/unmounted/course")
    uninstall(home)
    assert listing(home) == ["course"]


def test_nothing_goes_while_an_environment_is_in_use(home, busy):
    linked(home / "other")
    busy.append(prefix := linked(home / "course"))
    before = listing(home)
    with pytest.raises(UserError, match=f"running in {prefix},"):
        user.undo_user(check_mode=False)
    assert listing(home) == before
    assert uninstall(home, name="other")["changed"]


def test_the_users_environment_loses_only_what_setup_added(home):
    pip_package(prefix := conda_env(home / "env"), "jinja2")
    before = listing(home)
    pip_package(prefix, "torch", "2.0")
    record("environment", prefix)
    shutil.rmtree(prefix / SITE / "torch-2.0.dist-info")
    Variables(with_torch(prefix), {"A": "1"}, "/var/tmp").ensure(check_mode=False)
    Kit(prefix, True, device="cpu").ensure(check_mode=False)
    removal.add_lines(prefix, removal.REQUESTED, ["six"])
    write(prefix / SITE / "__pycache__/_gfxlab_rocm_guard.cpython-312.pyc", b"\xcb\x0d\r\n")
    write(prefix / "pip.gfxlab-rocm-incomplete", "")
    result = uninstall(home)
    assert result["undone"] == [f"4 wheels in {prefix}", f"our activation scripts in {prefix}"]
    assert result["kept"] == [f"{prefix}, now without a torch: before setup it had 2.0"]
    assert [name for name in listing(home) if (home / name).is_file()] == before


def test_our_environment_with_the_users_package_loses_only_our_wheels(home):
    pip_package(prefix := with_torch(linked(home / "course")), "mine", requires=["jinja2"])
    edit(prefix / SITE / "torch/core.py")
    result = uninstall(home)
    assert (result["undone"], sorted(installed(home / "course"))) == ([f"4 wheels in {prefix}"], ["jinja2", "mine"])
    assert result["kept"] == [
        f"files of those wheels that you have edited, in {prefix}: {SITE}/torch/core.py",
        f"the environment {prefix}, for your mine",
    ]


@pytest.mark.parametrize(("was_ours", "was_set_up"), [(True, False), (True, True), (False, False)])
def test_an_environment_made_in_place_of_ours_keeps_its_own_torch(home, was_ours, was_set_up):
    prefix = with_torch(conda_env(record("environment", home / "env" if was_ours else conda_env(home / "env"))))
    write(prefix / "conda-meta/history", "# cmd: conda create -p env\n")
    mark_of(prefix).touch()
    if was_set_up:
        Variables(prefix, {"A": "1"}).ensure(check_mode=False)
    assert uninstall(home)["kept"] == [f"the environment {prefix}, which was not made by setup"] * was_ours
    assert ("torch" in installed(prefix), mark_of(prefix).exists()) == (was_ours and not was_set_up, False)


def test_the_users_windows_environment_loses_our_hook(home):
    prefix = record("environment", write(home / "env/python.exe", "").parent)
    receipts.ensure_texts(prefix, {prefix / "Lib/site-packages/_gfxlab_rocm_variables.pth": "x"}, check_mode=False)
    assert uninstall(home)["undone"] == [f"our activation scripts in {prefix}"]
    assert listing(prefix) == ["Lib/site-packages", "python.exe"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("conda/notes", "mine", "it contains your files: notes"),
        ("conda/conda-meta/history", "==> 1\n# cmd: constructor\n==> 2\n", "you have installed into it"),
        (".conda/environments.txt", "{home}/conda/bin\n", "other environments may need it"),
        (".config/fish/config.fish", "{home}/conda/bin/conda", "your shell's start-up files use it"),
        ("conda.gfxlab-rocm-incomplete", "", "it was not installed by setup"),
        (f"conda/{receipts.RECEIPTS}", None, "it was not installed by setup"),
    ],
)
def test_each_reason_keeps_all_of_a_conda(home, name, text, reason):
    conda = our_conda(home)
    (home / name).unlink() if text is None else write(home / name, text.format(home=home))
    before, result = listing(conda), uninstall(home)
    assert (result["kept"], result["undone"], listing(conda)) == ([f"{conda}, because {reason}"], [], before)


def test_a_conda_of_the_first_release_goes_without_receipts(home):
    conda = folders.miniforge(home / "conda")
    with record_file.editing(record_file.location(system=False)) as stored:
        stored["condas"].append(str(conda))
    write(home / ".conda/environments.txt", "/deleted\n")
    assert (uninstall(home)["undone"], listing(home)) == ([str(conda)], [".conda/environments.txt"])


def test_what_unfinished_attempts_leave_is_named(home):
    conda, prefix = record("conda", home / "conda"), record("environment", home / "env")
    folders.conda_package(conda, "conda", "bin/conda")
    mark_of(conda).touch()
    names = ["conda.gfxlab-rocm-saved/1/a", "conda/notes", "env.gfxlab-rocm-saved/1/a"]
    for name in names:
        edit(home / name)
    assert uninstall(home)["kept"] == [
        f"files in {conda} that may be yours: notes",
        *(f"{each}.gfxlab-rocm-saved, with files from an attempt that did not finish" for each in (prefix, conda)),
    ]
    assert listing(home) == names


def test_an_image_goes_with_its_last_launcher_unless_a_container_needs_it(home, monkeypatch):
    calls = []
    monkeypatch.setattr(user, "is_absent", lambda engine, name: (engine, name) == ("podman", "absent"))
    monkeypatch.setattr(
        user.processes, "run", lambda argv, timeout: calls.append(argv) or SimpleNamespace(ok="own" in argv)
    )
    for name, text in {"a": "podman run own shared", "b": "podman run shared"}.items():
        our_file(home / name / "run", text)
    with record_file.editing(record_file.location(system=False)) as stored:
        stored["images"] = [["podman", name] for name in ("own", "shared", "absent")]
    assert uninstall(home, name="a")["undone"] == [f"{home}/a/run", "the image own"]
    assert user.undo_user(check_mode=False)["kept"] == ["the image shared, which a container needs"]
    assert calls == [["podman", "image", "rm", "--", name] for name in ("own", "shared")]


def test_one_environment_goes_with_its_own_tools_and_nothing_else(home):
    def set_up(name):
        linked(home / name / "课 程")
        python = f"{home}/{name}/课 程/bin/python"
        our_file(home / f"kernels/{name}/kernel.json", json.dumps([python]))
        our_file(home / f"{name}.json", json.dumps([python], ensure_ascii=False))
        our_file(home / f".{name}rc", with_block("", f"test -x '{python}' && activate"), block=True)

    our_conda(home)
    set_up("a")
    record("folder", home / "data").mkdir()
    before, stored = listing(home), record_file.read(record_file.location(system=False))
    set_up("b")
    with pytest.raises(UserError, match="Several environments"):
        uninstall(home, name="课 程")
    uninstall(home, path=f"{home}/b/课 程")
    assert (listing(home), record_file.read(record_file.location(system=False))) == (before, stored)


def test_an_unknown_name_or_path_removes_nothing(home):
    with pytest.raises(UserError, match="It has made none"):
        uninstall(home, name="trial")
    linked(home / "trial")
    with pytest.raises(UserError, match=rf"named trail .* Did you mean trial\? It has made: {home}/trial\.$"):
        uninstall(home, name="trail")
    with pytest.raises(UserError, match=f"at {home}/other/trial "):
        uninstall(home, path=f"{home}/other/trial")


def test_a_path_is_found_through_a_link_and_only_versions_belong_to_a_link(home):
    prefix = conda_env(record("environment", home / "envs/1"))
    record("environment", home / "envs/1.versions/notes")
    assert uninstall(home, path=str(link(home / "short", prefix)))["undone"] == [f"the environment {prefix}"]
    assert uninstall(home, name="notes")["changed"]


@pytest.mark.parametrize(
    ("on_windows", "name", "is_undone"), [("a", "a", True), ("ab", "a", False), ("a", "b", False), ("", "b", False)]
)
def test_the_hip_sdk_is_put_back_only_with_the_last_windows_environment(home, on_windows, name, is_undone):
    windows = {"windows_swaps": ["library"], "windows_variables": {"HIP_PATH": {}}, "windows_files": {"a": "b"}}
    stored = {**record_file.empty(), **windows, "environments": {str(home / each): {} for each in "ab"}}
    for each in "ab":
        (home / each / ("Lib" if each in on_windows else "lib")).mkdir(parents=True)
    part = choice.one_environment(stored, None, name)
    assert [bool(part[key]) for key in windows] == [is_undone] * 3
    assert list(part["environments"]) == [str(home / name)]


@pytest.mark.parametrize("original", [None, "", "old\0"])
def test_an_unchanged_file_goes_back_and_only_our_backups_go(home, original):
    older = write(home / "file.20200101-000000.bak", "old")
    if original is not None:
        write(home / "file", original)
    for text in ("first", "second"):
        path = our_file(home / "file", text)
    later = write(home / "file.20300101-000000.bak", "mine")
    assert uninstall(home)["undone"] == [f"our changes to {path}" if original else str(path)]
    assert listing(home) == ["file"] * (original is not None) + [older.name, later.name]
    assert original is None or path.read_text() == original


def test_an_edited_file_stays_with_its_backups(home):
    write(home / "file", "old")
    for text in ("first", "second"):
        path = our_file(home / "file", text)
    edit(path)
    result = uninstall(home)
    assert (result["undone"], result["kept"]) == ([], [f"{path}, which was edited after setup"])
    assert sorted(each.read_text() for each in home.iterdir()) == ["first", "mine", "old"]


@pytest.mark.parametrize(
    ("by_package", "now", "after"),
    [(False, None, None), (True, None, "old"), (False, "old", "old"), (True, "new", "new")],
)
def test_a_missing_file_comes_back_only_if_a_package_took_it(home, by_package, now, after):
    path = record("file", write(home / "file", "old"), **({"by_package": True} if by_package else {"content": "ours"}))
    write(path, now) if now else path.unlink()
    assert (uninstall(home)["kept"], path.read_text() if path.exists() else None) == ([], after)


@pytest.mark.parametrize("block", ["ours", "ours\nmine", ""])
def test_a_block_goes_from_between_the_users_lines_and_an_edited_one_is_saved(home, block):
    path = our_file(home / ".bashrc", with_block("", "ours"), block=True)
    edited = write(path, b"caf\xe9\n" + with_block("", block).encode() + b"after\n").read_bytes()
    assert (uninstall(home)["kept"], path.read_bytes()) == ([], b"caf\xe9\nafter\n")
    copies = list(home.glob("*.bak"))
    assert [copy.read_bytes() for copy in copies] == [edited] * ("mine" in block)
    assert [str(copy) in notice for copy, notice in zip(copies, rule.notices, strict=True)] == [True] * len(copies)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_a_wsl_key_goes_back_unless_the_file_cannot_be_read(home, encoding):
    path = record(
        "file", write(home / ".wslconfig", "[wsl2]\nswap=1GB\n"), settings={"wsl2": {"swap": "2GB"}}, defaults={}
    )
    is_readable, text = encoding == "utf-8", "[wsl2]\nswap=2GB\n# mine\n"
    write(path, text.encode(encoding))
    result = uninstall(home)
    assert (len(result["undone"]), len(result["kept"])) == ((1, 0) if is_readable else (0, 1))
    assert path.read_text(encoding) == (text.replace("2GB", "1GB") if is_readable else text)


def test_a_switch_needs_our_link_and_a_version_with_python(home):
    path = home / "course"
    version(path, "1")
    write(path, "mine")
    with pytest.raises(UserError, match="not a link"):
        switch(path, "1")
    assert not switch(path, "previous")["changed"]
    path.unlink()
    with pytest.raises(UserError, match="has no Python"):
        switch(path, "2")
    assert (ensure_current(path, "1", replace=True, check_mode=True)["changed"], path.exists()) == (True, False)


def test_the_users_files_follow_an_upgrade_and_one_rollback(home):
    old, new = linked(path := home / "course"), version(path, "2")
    for name in ("thesis", "bin/python", "conda-meta/pinned", "lib/a.pth"):
        edit(old / name)
    pip_package(old, "mine")
    for prefix in (old, new):
        pip_package(prefix, "both")
    assert not switch(path, "2", replace=False)["changed"]
    result = switch(path, "2")
    assert (result["version"], result["left"], result["kept"]) == ("2", "1", [])
    assert result["files"] == [
        f"Your files keep their paths in {path}: thesis",
        f"These files of yours are now only in {old}: bin/python, conda-meta/pinned, lib/a.pth",
    ]
    assert ((path / "thesis").read_text(), (path / "bin/python").read_text()) == ("mine", "bin/python")
    assert [switch(path, "previous")["changed"] for _ in range(2)] == [True, False]
    assert ((old / "thesis").read_text(), path.resolve()) == ("mine", old)
    assert (sorted(os.listdir(old.parent)), sorted(installed(new))) == (["1", "2"], ["both"])


def test_an_edited_file_of_ours_does_not_lose_its_receipt_in_an_upgrade(home):
    old, name = linked(path := home / "course"), f"{receipts.OWN_FOLDER}/constraints.txt"
    receipts.ensure_texts(old, {old / name: "ours"}, check_mode=False)
    edit(old / name)
    version(path, "2")
    switch(path, "2")
    uninstall(home)
    assert [each.read_text() for each in home.glob(f"course.versions/?/{name}")] == ["mine"]


def test_only_older_versions_that_are_idle_and_all_ours_are_removed(home, busy):
    path = home / "course"
    plain, used, added, noted, *_ = (version(path, number) for number in "123456")
    busy.append(used)
    pip_package(added, "mine")
    edit(noted / "notes")
    assert (switch(path, "5", replace=False)["kept"], plain.exists()) == ([], True)
    assert switch(path, "6")["kept"] == [
        f"{used}, which is in use",
        f"{added}, for your mine",
        f"your files in {noted}: notes",
    ]
    assert [each.parents[1].name for each in sorted(home.glob("course.versions/?/bin/python"))] == list("2356")
    assert (plain.exists(), listing(noted)) == (False, ["notes"])


def test_an_older_version_stays_unless_the_new_one_has_the_very_same_package(home):
    path, fork = home / "course", {"url": "https://git.test/mine", "vcs_info": {"vcs": "git", "commit_id": "1"}}
    same, own_build, earlier, current, new = (version(path, number) for number in "12345")
    pip_package(own_build, "mine", "2", origin=fork)
    pip_package(earlier, "mine", "1")
    for prefix in (same, current, new):
        pip_package(prefix, "mine", "2")
    switch(path, "4", replace=False)
    assert switch(path, "5")["kept"] == [f"{own_build}, for your mine", f"{earlier}, for your mine"]
    assert not same.exists()


def test_a_name_takes_every_version_along(home):
    linked(home / "course")
    version(home / "course", "2")
    switch(home / "course", "2")
    assert len(uninstall(home, name="course")["undone"]) == 2
    assert listing(home) == [record_file.USER_RECORD]


def test_conda_stays_for_an_environment_that_stays_and_all_that_stays_is_named(home):
    conda = our_conda(home)
    pip_package(kept := linked(home / "a"), "mine")
    edit((noted := linked(home / "b")) / "notes")
    mark_of(record("conda", home / "unfinished")).touch()
    write(home / ".conda/environments.txt", f"{kept}\n{noted}\n")
    assert uninstall(home)["kept"] == [
        f"the environment {kept}, for your mine",
        f"your files in {noted}: notes",
        f"{conda}, because other environments may need it",
    ]


def test_a_preview_removes_no_dead_link_and_no_empty_list(home):
    shutil.rmtree(linked(home / "course"))
    write(home / ".conda/environments.txt", "")
    uninstall(home)
    assert listing(home) == []


def test_the_link_to_the_previous_version_stays_with_that_version(home):
    pip_package(linked(home / "course"), "mine")
    version(home / "course", "2")
    switch(home / "course", "2")
    uninstall(home)
    assert list(installed(home / "course.versions/previous")) == ["mine"]


def test_a_record_of_the_first_release_lacks_some_keys(home):
    conda_env(record("environment", home / "env"))
    path = our_file(home / ".bashrc", with_block("", "ours"), block=True)
    with record_file.editing(record_file.location(system=False)) as stored:
        del stored["environments"][str(home / "env")]["had_folder"], stored["files"][str(path)]["blocks"]
    write(path, with_block("mine\n", "ours"))
    uninstall(home)
    assert (path.read_text(), len(rule.notices), (home / "env").exists()) == ("mine\n", 1, False)
