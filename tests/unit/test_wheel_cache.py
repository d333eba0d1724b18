"""The wheel cache, with real uv and pip, stand-in wheels, and the lab's server on this machine."""

import json
import os
import random
import shutil
import sys
import threading
import venv
import zipfile
from pathlib import Path

import pytest

from plugins.module_utils._base import client, partial, progress
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.owned import rule
from plugins.module_utils._env import removal
from plugins.module_utils._env.cache import links, metadata, prune, uv_program
from plugins.module_utils._env.carry import Carry
from plugins.module_utils._env.installers.lines import Lines
from plugins.module_utils._env.packages import PipPackages
from plugins.module_utils._env.wheels import TorchWheels
from plugins.module_utils._formats import cache, lock, pylock, undo
from plugins.module_utils._observe import cache as observed
from plugins.module_utils._observe.env.contents import installed, site_packages
from plugins.module_utils._observe.env.freeze import freeze
from plugins.plugin_utils._ansible import waiting
from plugins.plugin_utils._plan import planner, servers
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.lab import wheels
from tests.lab.cache import sh, write
from tests.lab.standins.server import Handler, Server
from tests.worlds import module

TORCH = "torch[device-gfx1100]==2.14.0+rocm10.1.0"
LARGE = random.Random(1).randbytes(1_000_000).hex()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    wheels.amd_index(folder / "amd", [("10.1.0", "2.14.0", "0.29.0", "2.11.0", "311 312 313 314 315")], ["gfx1100"])
    wheels.wheel(folder / "general", "large", "1.0", files={"large/data": LARGE}, requires=["plain<2"])
    wheels.general_index(folder / "general")
    venv.create(folder / "tools", with_pip=True)
    return folder


class World:
    """A user, and a server that counts what it sends."""

    def __init__(self, folder, files, port):
        self.home, self.files, self.url = folder / "home", files, f"http://127.0.0.1:{port}"
        self.www, self.cache = folder / f"www/127.0.0.1:{port}", self.home / cache.FOLDER
        for name in ("amd", "general"):
            shutil.copytree(files / name, self.www / name)
        self.log = write(folder / "requests", "")

    def env(self, name):
        if not (path := self.home / name).exists():
            venv.create(path, symlinks=True)
            own, copy = site_packages(self.files / "tools"), site_packages(path)
            for each in own.glob("pip*"):
                shutil.copytree(each, copy / each.name, copy_function=os.link)
        return path

    def torch(self, name, *pins, **options):
        options = {"index_url": f"{self.url}/amd", "nightly_tag": None, "fixups": ["bridge_link"], **options}
        wanted = TorchWheels(
            self.env(name) / "bin/python", pins or [TORCH], present=True, timeout=60, compile=False, **options
        )
        return wanted.ensure(check_mode=False)

    def add(self, name, *lines, **options):
        options = {"index_url": f"{self.url}/general", "dependencies": True, "keep_build": True, **options}
        return PipPackages(self.env(name) / "bin/python", lines, [], timeout=60, **options).ensure(check_mode=False)

    def versions(self, name):
        return {name: each.version for name, each in installed(self.env(name)).items() if name != "pip"}

    def serve(self, name, text):
        write(self.log.with_name(name), text)

    def sent(self, part=""):
        """Since this was last asked: the number of requests, and their bytes."""
        rows = [line.split() for line in self.log.read_text().splitlines() if part in line]
        self.log.write_text("")
        return len(rows), sum(int(row[3]) for row in rows)


@pytest.fixture
def world(files, tmp_path, monkeypatch):
    class Own(Handler):
        site, log = tmp_path, tmp_path / "requests"

    for name in [name for name in os.environ if name.startswith("PIP_") or "proxy" in name.lower()]:
        monkeypatch.delenv(name)
    with Server(("127.0.0.1", 0), Own) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        found = World(tmp_path, files, server.server_port)
        found.handler = Own
        own = {"HOME": found.home, "PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{found.url}/general"}
        for name, value in {**own, "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.setattr(client, "PAUSES", (0,))
        monkeypatch.setattr(partial, "PIECE", 2**17)
        monkeypatch.setattr(metadata, "_LARGE", 2**20)
        monkeypatch.setattr(metadata, "_TAIL", 2**12)
        monkeypatch.setattr(rule, "notices", [])
        yield found
        server.shutdown()


def test_a_second_environment_has_its_own_text_files_and_asks_no_server(world):
    world.torch("a")
    world.add("a", "plain")
    world.sent()
    assert world.torch("b")["fixups"] == ["bridge_link"]
    world.add("b", "plain")
    assert (world.sent(), world.versions("b")) == ((0, 0), world.versions("a"))
    a, b = (site_packages(world.env(name)) for name in "ab")
    assert [(each / "torch/__init__.py").stat().st_nlink for each in (a, b)] == [1, 1]
    key = cache.request_key([TORCH], f"{world.url}/amd", "{}.{}".format(*sys.version_info))
    known = observed.observe(world.home)["requests"][key]
    assert (known["missing"], known["unpacked"] > 0) == (0, True)
    assert not list(world.cache.glob("**/librocdxg.so")) + list(world.cache.glob("**/gfxlab-rocm*"))
    assert not (world.env("b") / ".lock").exists()
    assert {str(path.relative_to(world.home)) for path in world.home.glob(".*/*")} == {".cache/gfxlab-rocm"}

    with open(a / "torch/__init__.py", "a") as stream:  # in place
        stream.write("# mine")
    world.torch("c")
    assert not any("# mine" in (site_packages(world.env(name)) / "torch/__init__.py").read_text() for name in "bc")
    assert ("# mine" in (a / "torch/__init__.py").read_text(), world.sent()) == (True, (0, 0))

    with pytest.raises(UserError, match=r"needs another build.*\[torch_held\]"):
        world.add("b", "needs-newest-torch")


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_each_byte_is_sent_once(world, takes_ranges):
    world.handler.takes_ranges = takes_ranges
    world.add("a", "large")
    assert world.versions("a") == {"large": "1.0", "plain": "1.0"}
    assert 1 <= world.sent("large-1.0")[1] / len(LARGE) < 1.01


def test_a_download_that_is_cut_goes_on_in_the_next_run(world):
    world.serve("budget", str(int(0.9 * len(LARGE))))
    with pytest.raises(UserError, match="download_damaged"):
        world.add("a", "large")
    (known,) = observed.observe(world.home)["requests"].values()
    assert 0.09 < known["missing"] / len(LARGE) < 0.12
    assert "large" not in world.versions("a")
    world.serve("budget", "")
    world.add("a", "large")
    assert (site_packages(world.env("a")) / "large/data").read_text() == LARGE
    assert world.sent("large-1.0")[1] / len(LARGE) < 1.01


@pytest.mark.parametrize("place", [0.5, 0.99999])
def test_a_damaged_wheel_is_refused_and_fetched_again(world, place):
    (path,) = world.www.glob("general/large-*.whl")
    good, at = path.read_bytes(), int(place * len(path.read_bytes()))
    path.write_bytes(good[:at] + b"xx" + good[at + 2 :])
    wheels.index(path.parent, hashes=False)
    with pytest.raises(UserError, match="download_damaged"):
        world.add("a", "large")
    path.write_bytes(good)
    world.add("a", "large")
    assert (site_packages(world.env("a")) / "large/data").read_text() == LARGE


def test_the_index_is_asked_for_newer_versions_and_the_cache_serves_when_it_is_down(world):
    world.add("a", "plain==1.0")
    world.serve("fault", "503 /")
    world.add("b", "plain>0")
    assert (world.versions("b"), "did not answer" in rule.notices[0]) == ({"plain": "1.0"}, True)
    with pytest.raises(UserError, match="HTTP Error 503"):
        world.add("b", "large")
    world.serve("fault", "")
    world.add("c", "plain>0")
    assert world.versions("c") == {"plain": "2.0"}


@pytest.mark.parametrize("tool", ["uv", "pip"])
def test_a_mistyped_name_and_a_missing_version_are_told_apart(world, monkeypatch, tool):
    if tool == "pip":
        monkeypatch.setenv("PATH", str(world.home))
    with pytest.raises(UserError, match=r"no package named 'plian'\. Check its spelling.*\[package_not_found\]"):
        world.add("a", "plian")
    with pytest.raises(UserError, match="'plain' exists, but no version of it fits"):
        world.add("a", "plain>=3")


def test_without_uv_pip_resumes_and_takes_from_the_cache_too(world, monkeypatch):
    monkeypatch.setenv("PATH", str(world.home))
    world.serve("budget", str(int(0.9 * len(LARGE))))
    with pytest.raises(UserError, match="download_damaged"):
        world.add("a", "large")
    world.serve("budget", "")
    world.add("a", "large")
    world.serve("fault", "503 /")
    world.add("b", "large")
    assert (world.versions("b"), world.sent("large-1.0")[1] / len(LARGE) < 1.02) == (world.versions("a"), True)
    assert len(lock.checksums(freeze(world.env("b"))["pip"])) == 2


def test_a_lock_has_the_checksums_and_another_file_is_refused(world):
    world.add("a", "plain==1.0")
    frozen = freeze(world.env("a"))
    entry = next(entry for entry in frozen["pip"] if entry["name"] == "plain")
    name = "plain-1.0-py3-none-any.whl"
    assert (entry["file_url"], entry["size"]) == (
        f"{world.url}/general/{name}",
        (world.www / "general" / name).stat().st_size,
    )
    assert entry["sha256"] == sh("sha256sum", world.www / "general" / name).split()[0]

    world.sent()  # the locked file serves whichever index it came from
    world.add("b", "plain==1.0", index_url=f"{world.url}/amd", checksums=lock.checksums(frozen["pip"]))
    assert (world.versions("b"), world.sent()) == ({"plain": "1.0"}, (0, 0))
    with pytest.raises(UserError, match="not the file that the lock was made with"):
        world.add("c", "plain==1.0", checksums={name: "0" * 64})
    assert world.versions("c") == {}


def test_uv_installs_the_same_from_pylock_toml(world):
    world.torch("a")
    world.add("a", "plain==1.0", f"large @ {world.url}/general/large-1.0-py3-none-any.whl")
    frozen = freeze(world.env("a"))
    path = write(world.home / "pylock.toml", pylock.text(frozen))
    sh("uv", "pip", "install", "--no-config", f"--default-index={world.url}/amd", "-p", world.env("b"), "-r", path)
    assert world.versions("b") == world.versions("a")

    frozen["pip"].append({"name": "by-hand", "version": "1", "url": None})
    with pytest.raises(UserError, match="did not install by-hand"):
        pylock.text(frozen)
    assert pylock.named_for(path, "lab.07").name == "pylock.lab_07.toml"
    with pytest.raises(UserError, match="Call it pylock"):
        pylock.named_for(path.with_name("lock.toml"), "")


def test_a_wheel_by_url_keeps_its_origin(world):
    """With AMD's ".lw", which is not in the wheel's own metadata."""
    path = wheels.wheel(world.www / "legacy", "torch", "2.9.1+rocm7.2.0.git7e", requires=["plain"])
    url = f"{world.url}/legacy/{path.rename(path.with_name(path.name.replace('.git', '.lw.git'))).name}"
    world.torch("a", url.replace("+", "%2B"), index_url=None)
    assert world.versions("a") == {"torch": "2.9.1+rocm7.2.0.git7e", "plain": "2.0"}
    line = f"large @ {world.url}/general/large-1.0-py3-none-any.whl"
    assert [world.add("a", line)["changed"] for _ in range(2)] == [True, False]
    assert next(entry["url"] for entry in freeze(world.env("a"))["pip"] if entry["name"] == "large") == line[8:]
    assert (rule.notices, (installed(world.env("a"))["torch"].folder / "INSTALLER").read_text()) == ([], "uv")


def test_uv_comes_from_the_general_index_once(world, monkeypatch):
    with zipfile.ZipFile(wheels.wheel(world.www / "general", "uv", uv_program.VERSION), "a") as wheel:
        wheel.writestr(f"uv-{uv_program.VERSION}.data/scripts/uv", f'#!/bin/sh\nexec {shutil.which("uv")} "$@"\n')
    wheels.index(world.www / "general")
    monkeypatch.setenv("PATH", str(world.home))
    for name, requests in (("plain", 2), ("numpy", 0)):
        world.add("a", name)
        assert (installed(world.env("a"))[name].folder / "INSTALLER").read_text() == "uv"
        assert world.sent("/uv")[0] == requests


def test_the_login_and_the_proxy_of_the_user_are_used(world, monkeypatch):
    seen, translate = set(), world.handler.translate_path

    def as_proxy(self, path):
        seen.add((self.headers["Host"], self.headers["Authorization"]))
        return translate(self, path.removeprefix("http://index.lab.test"))

    world.handler.translate_path = as_proxy
    world.www.with_name("index.lab.test").symlink_to(world.www)
    monkeypatch.setenv("PIP_PROXY", world.url)
    world.add("a", "plain", index_url="http://me:se%40cret@index.lab.test/general")
    assert (world.versions("a"), seen) == ({"plain": "2.0"}, {("index.lab.test", "Basic bWU6c2VAY3JldA==")})
    assert "cret" not in (world.cache / cache.NOTES).read_text() + json.dumps(freeze(world.env("a")))


def test_a_repository_installs_and_an_editable_one_keeps_its_edits(world):
    project = '[project]\nname = "mine"\nversion = "1"\n[build-system]\nrequires = ["setuptools"]\n'
    folder = write(world.home / "repository/pyproject.toml", project + 'build-backend = "setuptools.build_meta"').parent
    write(folder / "mine.py", "")
    sh(
        "sh",
        "-c",
        "git init -q && git add . && git -c user.name=lab -c user.email=lab@lab.test commit -qm mine",
        cwd=folder,
    )
    index, url = f"--extra-index-url {world.url}/amd", f"git+{folder.as_uri()}"
    assert [world.add("a", index, f"mine @ {url}")["changed"] for _ in range(2)] == [True, False]
    assert world.add("b", index, f"-e {url}#egg=mine")["changed"]
    (source,) = world.env("b").glob("src/*/mine/mine.py")
    source.write_text("print('edited')")
    assert [world.add("b", index, f"-e {url}#egg=mine", "plain")["changed"] for _ in range(2)] == [True, False]
    assert sh(world.env("b") / "bin/python", "-c", "import mine") == "edited\n"


def test_more_lines_than_a_command_line_holds(world):
    lines = [f"p{n}{'x' * 2000}; sys_platform == 'win32'" for n in range(1200)]
    assert [world.add("a", *lines, "plain")["changed"] for _ in range(2)] == [True, False]


def test_pruning_takes_what_no_environment_has_and_leaves_the_users_files(world):
    def pruned(**options):
        return module("wheel_cache", options.pop("check", False), **options)

    world.add("a", "large")
    world.add("b", "plain==1.0")
    assert (pruned()["changed"], observed.size(world.home).unpacked > len(LARGE)) == (False, True)
    shutil.rmtree(world.env("a"))
    before = sorted(world.cache.glob("**/*"))
    assert (pruned(check=True)["removed"], sorted(world.cache.glob("**/*"))) == (["large-1.0-py3-none-any.whl"], before)
    assert 2 < pruned()["freed_bytes"] / len(LARGE) < 2.01
    world.sent()
    world.add("c", "plain==1.0")
    assert world.sent() == (0, 0)

    mine = write(next(world.cache.glob("*/plain-*")).with_name("mine-1.0-py3-none-any.whl"), "mine")
    assert mine.name in pruned(state="absent")["lines"][-1]
    assert [path for path in world.cache.glob("**/*") if not path.is_dir()] == [mine]
    assert sh(world.env("c") / "bin/python", "-c", "import plain; print(plain.VERSION)") == "1.0\n"
    mine.unlink()
    assert (prune.clear(check_mode=False), world.cache.exists()) == ([], False)


def test_the_plan_has_the_real_sizes_and_asks_no_server_for_what_is_cached():
    def planned(missing, **settings):
        known = {"missing": missing, "unpacked": 9 * 10**9}
        facts = {**worlds.wsl(), "cache": {**cache.NO_CACHE, "requests": {key: known} if missing is not None else {}}}
        made = planner.plan(facts, request := parse({f"rocm_{name}": value for name, value in settings.items()}))
        asked = [each.needed_for for each in servers.needed(facts, made, request.settings)]
        return next(
            (each.download_gb, each.disk_gb, "the wheels" in asked) for each in made.actions if each.kind == "build"
        )

    torch = worlds.plan(worlds.wsl())["torch"]
    key = cache.request_key(torch["requirements"], torch["index_url"], "3.12")
    assert [planned(0), planned(1), planned(1234 * 10**6)] == [(0, 0.1, False), (0.01, 0.1, True), (1.24, 0.1, True)]
    entry = {"name": "torch", "version": torch["version"], "url": None, "sha256": "0" * 64, "size": 7 * 10**8}
    frozen = {"schema": 2, "type": "conda", "python": "3.12", "conda": [], "pip": [entry], "local": []}
    assert planned(None, lock=frozen)[0] == 0.7


def test_a_terminal_gets_one_line_and_a_log_gets_few(monkeypatch):
    def shown(width, company=1):
        lines, now = [], [0]
        monkeypatch.setattr(waiting, "terminal_width", lambda: width)
        monkeypatch.setattr(waiting.time, "monotonic", lambda: now[0])
        monkeypatch.setattr(
            waiting.Display(), "display", lambda text, newline=True, **rest: lines.append(text + "\n" * newline)
        )
        step = waiting.step_of(["rocm_conda", "rocm_pytorch", "rocm_setup"], ["rocm_wsl", "rocm_pytorch"])
        line = waiting.Waiting("lab", f"{step}Install", company)
        for now[0] in range(20):
            line.show(lambda: "1 of 2")
        line.end()
        return lines

    assert shown(0) == [f"working: step 2 of 2, Install (0:{n}): 1 of 2\n" for n in ("01", "16")]
    assert shown(30) == ["\r\x1b[Kstep 2 of 2: 1 of 2"] * 19 + ["\r\x1b[K"]
    assert shown(80, company=4) == ["lab | working: step 2 of 2, Install (0:01): 1 of 2\n"]


def test_progress_has_the_bytes_the_speed_the_time_left_and_the_file(tmp_path, monkeypatch):
    clock = iter(range(100, 200))
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.reporting(str(tmp_path / "progress")):
        meter = progress.Meter()
        meter.update("torch.whl", 10**9, 3 * 10**9)
        for megabytes in (20, 40):
            meter.update("small.whl", megabytes * 10**6, 10**8, 20 * 10**6)
        assert (tmp_path / "progress").read_text().splitlines()[
            -1
        ] == "1.04 GB of 3.10 GB, 20.0 MB/s, 1:43 left, torch.whl"
    assert not (tmp_path / "progress").exists()


@pytest.mark.parametrize(
    ("line", "kind", "is_exact"),
    [
        ("a[b,c] == 1.0 ; os_name == 'posix'  # why", "named", True),
        ("a==1.0 --hash=sha256:00", "named", True),
        ("a==1.*", "named", False),
        ("a ; python_version == '3.12'", "named", False),
        ("a @ https://index.lab.test/a-1-py3-none-any.whl", "wheels", True),
        ("git+https://index.lab.test/a@main#egg=a", "remote", False),
        (f"a @ git+https://index.lab.test/a@{'0' * 40}", "remote", True),
        ("-f https://index.lab.test/", "options", True),
        ("hg+https://index.lab.test/a", "for_pip", True),
        ("a --config-settings x=y", "for_pip", True),
        ("--no-binary a", "for_pip", True),
    ],
)
def test_lines_are_sorted(line, kind, is_exact):
    lines = Lines.sort([line])
    assert ([name for name, found in vars(lines).items() if found], lines.are_exact) == ([kind], is_exact)


def test_the_best_file_of_each_version_is_chosen():
    names = """A_b-1.0.tar.gz a_b-1.0-py2.py3-none-any.whl a_b-1.0-1-cp312-abi3-linux_x86_64.whl a-b-2.01.zip
    a_b-2.1-py3-none-win_amd64.whl a_b-3-py3-none-win_amd64.whl ..%2Fa_b-4-py3-none-any.whl a_b-5.exe""".split()
    found, tags = (
        [links.Link.to(f"https://index.lab.test/{name}") for name in names],
        ["cp312-abi3-linux_x86_64", "py3-none-any"],
    )
    assert {version: link.file for (_name, version), link in links.best(found, tags, {}).items()} == {
        "1.0": names[2],
        "2.1": names[3],
    }
    assert links.best(found, tags, {names[1]: ""})["a-b", "1.0"].file == names[1]


def test_the_packages_of_an_install_that_was_killed_are_ours(world):
    env = world.env("a")
    undo.write(env / undo.ADDING, {"packages": ["pip"]})
    sh(env / "bin/python", "-m", "pip", "install", "--quiet", "large", "soundfile")  # the second is the user's
    world.add("a", "large")
    assert (removal.added_packages(env), (env / undo.FOLDER).exists()) == ({"soundfile"}, False)


def test_with_damaged_notes_the_cache_is_not_called_empty(world):
    world.add("a", "large")
    write(world.cache / cache.NOTES, "{")
    lines = prune.prune(everything=True, check_mode=False)["lines"]
    assert ("MB of downloads" in lines[0], "large-1.0" in lines[-2], str(world.cache) in lines[-1]) == (True,) * 3


def test_a_token_in_a_wheels_url_stays_out_of_the_environment(world):
    line = f"plain @ {world.url}/general/plain-1.0-py3-none-any.whl?token=Zq81xPlm20"
    assert [world.add("a", line)["changed"] for _run in range(2)] == [True, False]
    assert not any("Zq81" in path.read_text() for path in installed(world.env("a"))["plain"].folder.iterdir())


def test_a_compiled_package_is_installed_again_for_another_torch_and_an_editable_one_comes_along(world):
    wheels.wheel(
        world.www / "general", "kernels", "1.0", tag=wheels.LINUX, requires=["torch"], files={"kernels.py": ""}
    )
    wheels.index(world.www / "general")
    old, new = world.env("old"), world.env("new")
    sh(old / "bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "kernels")
    origin = json.dumps({"url": "file:///work/plain", "dir_info": {"editable": True}})
    files = {"plain.pth": "/work/plain", "plain-1.0.dist-info/direct_url.json": origin}
    sh("python3", "-m", "zipfile", "-e", wheels.wheel(world.home, "plain", "1.0", files=files), site_packages(old))
    world.torch("new")
    world.add("new", "plain==1.0")
    result = Carry(old, new, None, (), f"{world.url}/general", 60).ensure(check_mode=False)
    assert result["lines"] == ["Your packages come along: kernels and plain."]
    assert [path.name for path in site_packages(new).glob("plain.*")] == ["plain.pth"]
    assert (world.versions("new")["torch"], removal.added_packages(new)) == ("2.14.0+rocm10.1.0", {"kernels"})
