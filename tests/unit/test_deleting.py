"""The rule for deleting, and its proofs, on plain folders. These are fast enough for a mutation tool."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.owned import proofs, receipts, rule
from plugins.module_utils._env import installer, proven, removal, unfinished
from plugins.module_utils._env.edits import installing
from plugins.module_utils._observe.env.contents import is_made_by_another, is_unfinished, mark_of
from tests import folders
from tests.folders import ROCM, SITE, conda_env, edit, link, listing, pip_package, stamp, with_torch
from tests.lab.cache import write

BYTECODE = b"\xcb\x0d\r\ncode"


@pytest.fixture
def env(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(rule, "notices", [])
    return tmp_path / "env"


def removed(prefix):
    """What stays, and what is said to stay. Check mode must say the same, and change nothing."""
    before = listing(prefix)
    named = removal.remove_environment(prefix, check_mode=True)
    assert listing(prefix) == before
    assert removal.remove_environment(prefix, check_mode=False) == named
    return listing(prefix), rule.named(named, prefix)


def put(env, **texts):
    return receipts.ensure_texts(env, {env / name: text for name, text in texts.items()}, check_mode=False)["changed"]


def test_only_a_proof_removes_and_never_a_folder(env):
    path, folder = write(env / "file", "x"), write(env / "folder/file", "x").parent
    assert [rule.remove(path), rule.remove(path, rule.is_blank), rule.remove(path, Path.readlink)] == [False] * 3
    assert not rule.remove(folder, Path.exists)
    assert rule.remove(link(env / "link", folder), Path.is_symlink)
    assert rule.remove(path, Path.readlink, Path.is_file)
    assert (rule.remove(path, lambda _: True), listing(env)) == (True, ["folder/file"])


def test_a_move_never_lands_on_something_else(env):
    path = write(env / "file", "mine")
    for target in (write(env / "taken", "x"), link(env / "dead", "nowhere"), env / "taken/a", env / "taken/a/b"):
        assert not rule.move(path, target)
    assert (rule.move(path, env / "a/b/c"), (env / "a/b/c").read_text(), path.exists()) == (True, "mine", False)


def test_files_moved_aside_in_one_second_do_not_replace_each_other(env, monkeypatch):
    monkeypatch.setattr(rule.time, "strftime", lambda _: "now")
    for text in "abc":
        rule.make_room(write(env / "bin/tool", text), env)
    saved = [env / rule.SAVED / name / "bin/tool" for name in ("now", "now-1", "now-2")]
    assert [path.read_text() for path in saved] == list("abc")
    assert all(str(path) in notice for path, notice in zip(saved, rule.notices, strict=True))


def test_a_file_that_cannot_be_moved_aside_is_not_overwritten(env):
    path = write(env / "script", "mine")
    link(env / rule.SAVED, "/unmounted/disk")
    with pytest.raises(UserError, match=rule.SAVED):
        put(env, script="ours")
    assert (path.read_text(), rule.notices) == ("mine", [])


def test_conda_is_not_run_on_files_that_cannot_be_moved_aside(env):
    write(env / "thesis", "mine")
    write(unfinished.holder_of(env), "a file of that name")
    with pytest.raises(UserError, match=rule.SAVED), unfinished.building(env):
        pytest.fail("conda create --yes would empty the folder")
    assert listing(env) == ["thesis"]


def test_a_link_replaces_only_links(env):
    for name in ("link", "link.gfxlab-rocm-new"):
        write(env / name, "mine")
    rule.point(env / "link", "1")
    link(env / "link.gfxlab-rocm-new", "left by a killed run")
    rule.point(env / "link", "2")
    assert (os.readlink(env / "link"), len(rule.notices)) == ("2", 2)
    assert [path.read_text() for path in env.glob(f"{rule.SAVED}/*/*")] == ["mine", "mine"]


def test_removing_scratch_follows_no_link(env):
    write(env / "data/file", "mine")
    link(env / "tmp/inner", env / "data")
    for path in (link(env / "link", "data"), env / "tmp", write(env / "draft", ""), env / "missing"):
        rule.remove_scratch(path)
    assert listing(env) == ["data/file", "link"]


def test_no_proof_leads_out_of_the_folder(env, tmp_path):
    outside = write(tmp_path / "data/file", "mine")
    found = rule.survey(env, [(path, Path.exists) for path in (link(env / "lib", outside.parent) / "file", outside)])
    assert (found.ours, found.others) == ([], [env / "lib"])


def test_the_lists_are_deleted_after_the_files_that_they_prove(env, monkeypatch):
    lists = "bin/python3 Scripts/python.exe pyvenv.cfg a/receipts.json conda-meta/a.json a-1.dist-info/RECORD".split()
    others, order = ["bin/pip", "lib/python.txt"], []
    monkeypatch.setattr(Path, "unlink", lambda path, missing_ok: order.append(str(path.relative_to(env))))
    rule.Survey([env / name for name in (*lists, *others)]).delete()
    assert order == [*others, *lists]


def test_a_long_list_of_names_is_cut_and_counted(env):
    paths = [env / str(number) for number in range(21)]
    assert rule.named(paths, env).endswith(", 18, 19 and 1 more")
    assert rule.named(paths[:20], env).endswith(", 18, 19")


def test_a_listed_file_is_read_if_either_of_its_times_is_later(env):
    path, digest = write(env / "file", "ours"), hashlib.sha256(b"ours").hexdigest()
    changed = stamp(path, -2).stat().st_ctime  # as after cp -p
    assert [proofs.as_listed(changed, each)(path) for each in (digest, "other")] == [True, False]
    assert proofs.as_listed(changed + 1, "not read")(path)
    written = stamp(path, 2).stat().st_mtime
    assert [proofs.as_listed(written, each)(path) for each in (digest, "other", None)] == [True, False, True]
    assert not proofs.as_listed(written - 1)(path)


def test_only_a_copy_or_its_first_part_is_the_start_of_a_file(env, monkeypatch):
    monkeypatch.setattr(proofs, "_CHUNK", 2)
    whole, pointer = write(env / "whole", "abcde"), link(env / "pointer", "whole")
    texts = {"": True, "abc": True, "abcde": True, "abcdef": False, "abcdX": False}
    assert {text: rule.holds(write(env / "part", text), proofs.is_start_of(whole)) for text in texts} == texts
    assert proofs.sha256_of(whole) == hashlib.sha256(b"abcde").hexdigest()
    os.mkfifo(env / "pipe")
    assert not rule.holds(write(env / "empty", ""), proofs.is_start_of(env / "pipe"))
    assert rule.holds(link(env / "same", "whole"), proofs.is_start_of(pointer))
    pairs = [(pointer, whole), (whole, pointer), (link(env / "other", "part"), pointer), (whole, env / "missing")]
    assert [part for part, other in pairs if rule.holds(part, proofs.is_start_of(other))] == []


def test_an_untouched_environment_goes_whole(env):
    put(with_torch(conda_env(env)), script="ours")
    for path in (env / SITE / "torch/core.py", env / "bin/python"):
        stamp(path, 2)  # touched, and still the same
    write(env / SITE / "torch/__pycache__/core.cpython-312.pyc", "cut off")
    write(env / SITE / "gone/__pycache__/old.cpython-312.pyc", BYTECODE)
    (env / SITE / "empty/inner").mkdir(parents=True)
    link(env / SITE / "torch/lib/libhsa-runtime64.so", "/opt/rocm")
    write(env / "pip.gfxlab-rocm-incomplete", "")
    known = write(env.parent / ".conda/environments.txt", f"{env}2\n{env}\n/caf".encode() + b"\xe9\n")
    assert (removed(env), env.exists(), known.read_bytes()) == (([], ""), False, f"{env}2\n/caf".encode() + b"\xe9\n")


@pytest.mark.parametrize(
    "name",
    f"""thesis.ipynb bin/python-debug bin/torchrun bin/rocm-check lib/python3.12/os.py {SITE}/torch/core.py script
    conda-meta/pinned conda-meta/my-own-notes.json lib/model.pyc lib/__pycache__/notes.pyc lib/__pycache__/notes.txt
    etc/conda/activate.d/gfxlab-rocm-mine.sh share/gfxlab-rocm/notes.txt pip.gfxlab-rocm-incomplete""".split(),
)
def test_a_file_that_the_user_has_added_or_edited_stays_and_is_named(env, name):
    put(with_torch(conda_env(env)), script="ours")
    edit(env / name)
    left = [name, *[receipts.RECEIPTS] * (name == "script")]
    assert (removed(env), removed(env)[0]) == ((left, name), left)


def test_a_folder_of_the_users_is_named_as_a_whole(env):
    (conda_env(env) / "empty").mkdir()
    write(env / "lib/mine/deep/notes", "mine")
    write(env / "project/__pycache__/a.pyc", BYTECODE)
    write(env / "lib/model.pyc", BYTECODE)
    assert removed(env)[1] == "empty/, lib/mine/, lib/model.pyc, project/"


def test_an_older_file_put_in_place_of_a_packages_file_stays(env):
    pip_package(conda_env(env), "six")
    for path in (*env.glob("conda-meta/*.json"), *env.glob(f"{SITE}/*/RECORD")):
        stamp(path, -1)
    for name in (names := ["lib/python3.12/os.py", f"{SITE}/six/core.py"]):
        stamp(write(env / name, "mine"), -2)
    assert removed(env)[0] == names


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"files": 1}'])
def test_a_damaged_list_proves_nothing(env, text):
    write(conda_env(env) / "conda-meta/python-1-0.json", text)
    assert removed(env)[0] == ["bin/python", "conda-meta/python-1-0.json", "lib/python3.12/os.py"]


def test_a_conda_list_without_checksums_goes_by_time(env):
    stamp(write(conda_env(env) / "conda-meta/python-1-0.json", '{"files": ["bin/python", "lib/python3.12/os.py"]}'), 1)
    edit(env / "bin/python")
    assert removed(env)[0] == ["bin/python"]


@pytest.mark.parametrize("name", [None, "bin/activate", ".gitignore", "pyvenv.cfg", "bin/python3", "bin/postinstall"])
def test_a_venv_is_compared_with_its_templates(env, tmp_path, name):
    path = folders.venv(env, tmp_path / "usr") / (name or "bin/activate")
    text = path.read_text() if path.exists() else ""
    path.unlink(missing_ok=True)
    write(path, text + ("mine\n" if name else ". hook  # gfxlab.rocm\n"))
    write(tmp_path / "usr/lib/python3.12/venv/scripts/posix/postinstall", "mine\n")
    assert removed(env)[0] == [name] * bool(name)


@pytest.mark.parametrize("name", [None, "Scripts/pythonw.exe", "Scripts/Activate.ps1"])
def test_so_is_a_venv_on_windows(env, tmp_path, monkeypatch, name):
    monkeypatch.setattr(proven.interop, "drives", lambda _: {"C": str(tmp_path)})
    write(env / "pyvenv.cfg", "home = C:\\Python\nversion = 3.12.3\n")
    sources = {"python.exe": "Lib/venv/scripts/nt/venvlauncher.exe", "pythonw.exe": "pythonw.exe"}
    for script, source in {**sources, "Activate.ps1": "Lib/venv/scripts/common/Activate.ps1"}.items():
        write(env / "Scripts" / script, write(tmp_path / "Python" / source, source).read_text())
    for folder in ("Include", "Lib/site-packages"):
        (env / folder).mkdir(parents=True)
    if name:
        edit(env / name)
    assert removed(env)[0] == [name] * bool(name)


def test_the_scripts_of_the_first_release_go_by_their_names(env):
    write(conda_env(env) / "bin/rocm-check", "#!/bin/sh\n# Written by gfxlab.rocm.\n")
    for name in ("etc/conda/deactivate.d/gfxlab-rocm.sh", f"{SITE}/_gfxlab_rocm_guard.pth"):
        write(env / name, "no receipt")
    assert removed(env) == ([], "")


def test_our_own_files_change_and_go_without_a_trace(env):
    assert [put(env, a="1", b="#!sh"), put(env, a="1"), put(env, a="2")] == [True, False, True]
    assert [os.access(env / name, os.X_OK) for name in "ab"] == [False, True]
    stored = json.loads((env / receipts.RECEIPTS).read_text())
    assert (stored["schema"], stored["files"]["a"]) == (1, [hashlib.sha256(b"2").hexdigest()])
    assert receipts.ensure_texts(env, {env / "a": ""}, check_mode=True)["changed"]
    assert (put(env, a="", b=""), listing(env), rule.notices) == (True, [], [])


@pytest.mark.parametrize("text", ["new", ""])
def test_an_edit_to_our_own_file_is_saved_first(env, text):
    put(env, a="1")
    edit(env / "a")
    assert put(env, a=text)
    assert [path.read_text() for path in env.glob(f"{rule.SAVED}/*/a")] == ["mine"]


def test_a_file_that_only_has_our_name_is_not_removed(env):
    edit(env / "a")
    assert (put(env, a=""), listing(env)) == (False, ["a"])


def test_an_interrupted_write_leaves_no_file_without_a_receipt(env):
    put(env, a="1", b="1")
    with pytest.raises(FileExistsError):
        receipts.Receipts(env).write({env / "a": b"2", env / "b/inside": b"2", env / "b": b"2"})
    assert [(env / name).read_text() for name in "ab"] == ["2", "1"]
    assert removed(env) == ([], "")


@pytest.mark.parametrize(
    ("text", "message"), [("{", "damaged"), ("{}", "damaged"), ('{"schema": 2, "files": {}}', "newer")]
)
def test_receipts_that_cannot_be_read_stop_the_removal(env, text, message):
    write(conda_env(env) / receipts.RECEIPTS, text)
    with pytest.raises(UserError, match=message):
        removed(env)


@pytest.mark.parametrize(
    ("files", "is_ours"),
    [
        ({"thesis": ""}, True),
        ({"conda-meta/history": folders.OUR_HISTORY + "# cmd: conda install\n"}, True),
        ({"conda-meta/history": "==> 1 <==\n# cmd: conda create -p /x\n"}, False),
        ({"pyvenv.cfg": ""}, False),
        ({"pyvenv.cfg": "", "Scripts/python.exe": "", "Lib/site-packages/pip-1.dist-info/a": ""}, True),
        ({"pyvenv.cfg": "", "Scripts/python.exe": "", "Lib/site-packages/setuptools-1.dist-info/a": ""}, True),
        ({"pyvenv.cfg": "", "Scripts/python.exe": "", "Lib/site-packages/six-1.dist-info/a": ""}, False),
        ({"pyvenv.cfg": "home = x\nuv = 1\n", "Scripts/python.exe": ""}, False),
        ({"bin/conda": "", "envs/.conda_envs_dir_test": ""}, True),
        ({"bin/conda": "", "envs/a/file": ""}, False),
        ({"Scripts/conda.exe": "", "envs/a/file": ""}, False),
        ({"envs/a/file": ""}, True),
    ],
)
def test_a_mark_counts_only_until_somebody_else_has_built_there(env, files, is_ours):
    for name, text in files.items():
        write(env / name, text)
    assert not is_unfinished(env)
    mark_of(env).touch()
    assert is_unfinished(env) == is_ours


def test_a_new_attempt_gets_an_empty_place_and_the_users_files_come_back(env):
    pip_package(conda_env(env), "six")
    for name, text in {
        "thesis": "mine",
        "data/a": "mine",
        "bin/half": "ha",
        "bin/own": "mine",
        "share/a/b": "x",
    }.items():
        write(env / name, text)
    with unfinished.building(env):
        assert (env.exists(), is_unfinished(env)) == (False, True)
        for name, text in {"bin/half": "half", "lib/new": "", "share/a/b": "x"}.items():
            write(env / name, text)
    holder = unfinished.holder_of(env)
    assert (listing(env), is_unfinished(env)) == (["bin/half", "data/a", "lib/new", "share/a/b", "thesis"], False)
    assert [name.rpartition("/")[2] for name in listing(holder)] == ["own", "METADATA", "RECORD", "core.py"]
    assert all(text in rule.notices[0] for text in (str(holder), *listing(holder)))


@pytest.mark.parametrize("files", [None, [], ["thesis"]])
def test_a_failed_attempt_leaves_the_folder_as_it_was(env, files):
    env = env / "deep/er"
    if files is not None:
        env.mkdir(parents=True)
    for name in files or ():
        write(env / name, "mine")
    with pytest.raises(ZeroDivisionError), unfinished.building(env):
        raise ZeroDivisionError
    assert (listing(env) if env.exists() else None, is_unfinished(env), rule.notices) == (files, True, [])
    assert not unfinished.holder_of(env).exists()


def test_of_an_unfinished_environment_only_condas_files_go(env):
    pip_package(conda_env(env), "six")
    mark_of(env).touch()
    assert (removal.why_it_stays(env), removed(env)[1], mark_of(env).exists()) == (None, f"{SITE}/", False)


def test_edits_are_saved_only_if_their_package_is_replaced(env):
    replaced = [
        edit(pip_package(conda_env(env), "six", files=["a.pyc", "gone", "../../../../out"])),
        edit(env / "bin/python"),
    ]
    folders.conda_package(env, "tool", "bin/tool")
    for name in ("lib/python3.12/os.py", "bin/tool"):
        edit(env / name)
    ignored = [edit(env / SITE / "a.pyc"), edit(env.parent / "out"), pip_package(env, "untouched")]
    (env / SITE / "gone").unlink()
    with pytest.raises(ZeroDivisionError), installing(env):
        raise ZeroDivisionError([write(path, "new") for path in (*replaced, *ignored)])
    saved = sorted(path for path in (env / rule.SAVED).rglob("*") if path.is_file())
    assert sorted((path.name, path.read_text()) for path in saved) == [("core.py", "mine"), ("python", "mine")]
    assert (len(rule.notices), all(str(path) in "".join(rule.notices) for path in saved)) == (2, True)


def test_without_a_replacement_no_copy_is_left(env):
    edit(conda_env(env) / "bin/python")
    before = listing(env)
    with installing(env):
        pass
    assert (listing(env), rule.notices) == (before, [])


def test_only_packages_that_the_user_asked_for_keep_an_environment(env):
    pip_package(with_torch(conda_env(env)), "pip")
    pip_package(env, "pillow", origin={"url": "file:///conda/build"})
    folders.conda_package(
        env, "pillow", *(f"{SITE}/pillow-1.dist-info/{name}" for name in ("METADATA", "direct_url.json"))
    )
    pip_package(env, "asked", requires=["torch"], origin={"url": "file:///asked"})
    for names in (["asked"], ["jq"]):
        removal.add_lines(env, removal.REQUESTED, names)
    assert removal.why_it_stays(env) is None
    for name, requires in {"rich": ["pygments"], "pygments": []}.items():
        pip_package(env, name, requires=requires)
    write(env / "conda-meta/history", folders.OUR_HISTORY + "# update specs: ['forge::ffmpeg>=7', \"jq\", 'git']\n")
    assert removal.why_it_stays(env) == "for your rich"  # those of conda have been removed since
    for name in ("ffmpeg", "git", "jq"):
        folders.conda_package(env, name)
    assert removal.why_it_stays(env) == "for your ffmpeg, git, rich"
    removal.forget_requested(env)
    assert removal.why_it_stays(env) == "for your asked, ffmpeg, git, jq, rich"


def test_packages_that_need_each_other_keep_it_too(env):
    for name, other in ("ab", "ba"):
        pip_package(conda_env(env), name, requires=[other])
    assert removal.added_packages(env) == {"a", "b"}


@pytest.mark.parametrize("tool", ["uv", "virtualenv"])
def test_another_tools_venv_is_not_ours(env, tool):
    write(env / "pyvenv.cfg", f"home = /usr/bin\n{tool} = 1\n")
    assert (is_made_by_another(env), removal.why_it_stays(env)) == (True, "which was not made by setup")


@pytest.mark.parametrize(
    ("origin", "is_own"),
    [
        ({"url": "file:///home/me/pytorch"}, True),
        ({"url": "https://git.example/pytorch", "vcs_info": {}}, True),
        ({"url": "https://wheels.example/torch.whl"}, False),
        ({"url": "file:///home/me/.cache/gfxlab-rocm/tmp/torch.whl"}, False),
    ],
)
def test_a_torch_that_the_user_has_built_is_not_ours(env, origin, is_own):
    pip_package(conda_env(env), "torch", ROCM, origin=origin)
    pip_package(env, "triton")
    expected = ({"torch"}, []) if is_own else (set(), ["torch", "triton"])
    assert (removal.added_packages(env), removal.our_wheels(env, {})) == expected


def test_our_wheels_are_those_that_came_with_setup_and_that_nothing_else_needs(env):
    assert removal.our_wheels(conda_env(env), {}) == []
    pip_package(with_torch(env), "torchvision", requires=["pip", "own"])
    pip_package(env, "pip")
    for name in ("own", "triton"):
        pip_package(env, name, origin={"url": "file:///build"})
    before = {"jinja2": "0", "torch": "2.0", "rocm-sdk-core": "1"}
    assert removal.our_wheels(env, before) == ["mpmath", "sympy", "torch", "torchvision"]
    pip_package(env, "mine", requires=["torch", "sympy"])
    assert removal.our_wheels(env, before) == ["torch", "torchvision"]
    pip_package(cuda := conda_env(env.with_name("cuda")), "torch", "2.14.0")
    assert removal.our_wheels(cuda, {}) == []


def test_removing_wheels_leaves_edits_shared_files_and_other_packages(env):
    pip_package(conda_env(env), "mine", files=["shared.py"])
    for name in ("mine/__pycache__/core.cpython-312.pyc", "__pycache__/shared.cpython-312.pyc"):
        write(env / SITE / name, BYTECODE)
    write(env / "lib/libstdc++.so.6", "old")
    before = listing(env)
    pip_package(env, "torch", ROCM, files=["shared.py", "one.py", "edited.py", "../../../tools/run"])
    write(env / SITE / "__pycache__/one.cpython-312.pyc", BYTECODE)
    link(env / SITE / "torch/lib/libhsa-runtime64.so", "/opt/rocm")
    (env / "lib/libstdc++.so.6").rename(env / "lib/libstdc++.so.6.gfxlab-rocm.bak")
    link(env / "lib/libstdc++.so.6", "/usr/lib/x86_64-linux-gnu/libstdc++.so.6")
    edited, whole = edit(env / SITE / "edited.py"), listing(env)
    assert (removal.remove_wheels(env, ["torch"], check_mode=True), listing(env)) == ([edited], whole)
    assert removal.remove_wheels(env, ["torch"], check_mode=False) == [edited]
    assert listing(env) == sorted([*before, f"{SITE}/edited.py", "tools"])


@pytest.mark.parametrize("has_receipts", [True, False])
@pytest.mark.parametrize(
    "name",
    [None, ".condarc", "pkgs/notes.txt", "pkgs/pkgs.lock", "pkgs/forge/b-1-0/bin/b", "pkgs/forge/b-1-0/bin/urls"],
)
def test_a_conda_is_ours_but_for_the_users_files(env, has_receipts, name):
    folders.miniforge(env)
    if has_receipts:
        link(env / "data", write(env.parent / "data/file", "mine").parent)
        write(env / "shell/deep/hook", "")
        installer.keep_receipts(env)
    if name:
        edit(env / name, "channels:")
    assert installer.survey(env).others == ([env / name] if name else [])


def test_a_condarc_with_other_words_is_the_users_however_old(env):
    write(folders.miniforge(env) / ".condarc", "channels: [mine]")
    assert installer.survey(env).others == [env / ".condarc"]


def test_with_receipts_the_installers_files_do_not_go_by_name(env):
    installer.keep_receipts(folders.miniforge(env))
    assert installer.survey(edit(env / "_conda").parent).others == [env / "_conda"]


def test_the_installer_runs_only_on_a_free_or_unfinished_folder(env, tmp_path):
    script = write(tmp_path / "installer", 'mkdir "$3" "$3/bin" && echo conda > "$3/bin/conda"')

    def ensure(check_mode=False):
        digest = proofs.sha256_of(script)
        return installer.ensure_conda(env, script.as_uri(), digest, timeout=600, check_mode=check_mode)["changed"]

    write(env / "thesis", "mine")
    with pytest.raises(UserError, match="has no conda"):
        ensure()
    mark_of(env).touch()
    assert (ensure(check_mode=True), listing(env)) == (True, ["thesis"])
    assert (ensure(), ensure(), installer.survey(env).others) == (True, False, [env / "thesis"])


def test_an_installer_with_another_checksum_is_not_run(env, tmp_path):
    script = write(tmp_path / "installer", 'mkdir "$3"')
    with pytest.raises(UserError):
        installer.ensure_conda(env, script.as_uri(), "0" * 64, timeout=600, check_mode=False)
    assert not env.exists()


def test_a_link_is_ours_only_while_it_leads_to_the_same_place(env):
    own = receipts.Receipts(env)
    own.adopt([link(env / "link", write(env / "a", "same"))])
    own.adopt([env / "a"])
    assert own.proof(env / "link")
    (env / "link").unlink()
    assert not own.proof(link(env / "link", write(env / "b", "same")))


def test_receipts_list_nothing_behind_a_link(env):
    link(env / "data", write(env.parent / "data/file", "mine").parent)
    installer.keep_receipts(env)
    assert list(receipts.Receipts(env).files) == ["data"]


def test_a_script_of_the_first_release_is_removed_when_no_longer_wanted(env):
    write(env / (name := "etc/conda/activate.d/gfxlab-rocm.sh"), b"no receipt, caf\xe9")
    assert (put(env, **{name: ""}), (env / name).exists(), rule.notices) == (True, False, [])


def test_a_venvs_activate_script_is_edited_in_place_and_never_becomes_ours(env):
    edit(env / "bin/activate")
    assert put(env, **{"bin/activate": "mine, and our lines"})
    assert (listing(env), (env / "bin/activate").read_text()) == (["bin/activate"], "mine, and our lines")


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"paths": [{"_path": "bin/b"}]}'])
def test_a_half_unpacked_package_proves_nothing(env, text):
    write(env / "pkgs/b-1-0/info/paths.json", text)
    assert list(proven.of_package_cache(env / "pkgs")) == []


def test_a_package_without_a_list_stays(env):
    write(conda_env(env) / SITE / "old-1.egg-info/PKG-INFO", "")
    assert removed(env)[0] == [f"{SITE}/old-1.egg-info/PKG-INFO"]


def test_a_file_among_those_moved_aside_does_not_stop_the_next_attempt(env):
    note = write(unfinished.holder_of(env) / "notes", "mine")
    with unfinished.building(env):
        env.mkdir()
    assert note.read_text() == "mine"
