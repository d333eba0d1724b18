"""Where an application's files come from: Ollama's archives, and newer releases of ComfyUI."""

import gzip
import hashlib
import venv
from dataclasses import replace

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._catalog.catalog import load
from plugins.module_utils._compare import questions
from plugins.module_utils._env import app_archives, releases
from plugins.module_utils._probe.expectation import Expected
from plugins.module_utils._probe.runner import validate
from plugins.plugin_utils._plan import planner
from plugins.plugin_utils._plan.compare import key_of
from plugins.plugin_utils._request.request import Edit, parse
from tests.lab import apps
from tests.lab.cache import STANDINS, write
from tests.worlds import Planned, decision, ids, module, native, with_target

COMFYUI = load().apps["comfyui"]
MIRROR = "https://mirror.example"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


def noted(made):
    return made.steps["pytorch"]["expected"]["apps"]


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def ollama(tmp_path):
    """A release with two archives and their checksums. Returns a function that installs it as the planner says."""
    files = {
        "bin/ollama": (STANDINS / "ollama.py").read_text(),
        "lib/ollama/cuda_v12/a.so": "",
        "lib/ollama/b.so": "old",
    }
    first = apps.archive(tmp_path / "release/first.tar.gz", files)
    second = apps.archive(tmp_path / "release/rocm.tar.gz", {"lib/ollama/rocm/c.so": "", "lib/ollama/b.so": "new"})
    write(first.with_name("sha256sum.txt"), "".join(f"{sha256(each)}  ./{each.name}\n" for each in (first, second)))
    venv.create(tmp_path / "env", symlinks=True)
    (planned,) = decision(native(), apps="ollama").steps["apps"]["files"]
    planned |= {"url": first.as_uri(), "sha256": "", "overlays": [second.name]}
    return lambda: module("env_app", python=tmp_path / "env/bin/python", **planned)


@pytest.mark.parametrize(("target", "build"), [("gfx1100", "ROCm"), ("gfx1103", "Vulkan"), ("gfx803", "Vulkan")])
def test_ollamas_build_follows_the_card_and_needs_no_rocm_of_ours(target, build):
    made = decision(with_target(native(), target), apps="ollama")
    (files,) = made.steps["apps"]["files"]
    assert (made.plan["route"], made.plan["apps"][0]["title"]) == ("no_rocm", f"Ollama ({build})")
    assert bool(files["overlays"]) == (build == "ROCm")
    assert f"OLLAMA_IGPU_ENABLE={int(target == 'gfx1103')}" in files["commands"]["ollama"]


def test_the_second_archive_goes_over_the_first_and_cuda_is_left_out(ollama, tmp_path):
    assert [ollama()["changed"] for _run in range(2)] == [True, False]
    libraries = tmp_path / "env/share/gfxlab-rocm/apps/ollama/lib/ollama"
    assert {path.name: path.read_text() for path in libraries.rglob("*.so")} == {"b.so": "new", "c.so": ""}


@pytest.mark.parametrize(
    ("spoiled", "words"), [("rocm.tar.gz", "checksum mismatch"), ("sha256sum.txt", "has no checksum for first.tar.gz")]
)
def test_an_archive_that_the_list_does_not_vouch_for_is_refused(ollama, tmp_path, spoiled, words):
    write(tmp_path / "release" / spoiled, "<html>Sign in</html>")
    assert words in ollama()["msg"]
    assert not (tmp_path / "env/bin/ollama").exists()


def test_the_catalogs_checksum_wins_over_the_list(ollama, tmp_path):
    url = (tmp_path / "release/first.tar.gz").as_uri()
    with pytest.raises(UserError, match="checksum mismatch"):
        app_archives.fetch(url, "0" * 64, ["rocm.tar.gz"], "sha256sum.txt", tmp_path / "scratch", tmp_path / "files")


def test_a_zst_archive_is_unpacked_by_the_environments_python(tmp_path):
    """gzip is a stand-in for zstandard here. test_real_applications.py has the real one."""
    venv.create(tmp_path / "env", symlinks=True)
    write(next(tmp_path.glob("env/lib/*/site-packages")) / "zstandard.py", "from gzip import open")
    archive, python = apps.archive(tmp_path / "a.tar.zst", {"bin/a": "1", "lib/b": "2"}), tmp_path / "env/bin/python"
    assert (app_archives.unpack([archive], tmp_path / "whole", python) / "lib/b").read_text() == "2"
    write(archive, gzip.compress(gzip.decompress(archive.read_bytes()))[:-20])
    with pytest.raises(UserError, match="cannot be unpacked"):
        app_archives.unpack([archive], tmp_path / "cut", python)


@pytest.mark.parametrize(
    ("gpu", "share", "seen"),
    [
        ("AMD Radeon RX 7900 XTX", "1", "it generates the right 8 tokens on AMD Radeon RX 7900 XTX"),
        ("AMD Radeon RX 7900 XTX", "0.6", "It used the CPU: 60%"),
        ("cpu", "0", "It used the CPU: 0%"),
        ("llvmpipe (LLVM 15.0.6, 256 bits)", "1", "It used the CPU: 0%"),
    ],
)
def test_ollama_passes_only_with_the_whole_model_on_a_gpu(ollama, tmp_path, gpu, share, seen):
    ollama()
    expected = Expected(apps=noted(decision(native(), apps="ollama")))
    python, variables = [str(tmp_path / "env/bin/python")], {"STAND_IN_GPU": gpu, "STAND_IN_SHARE": share}
    (result,) = validate(python, "gpu", variables, 120, framework="none", expected=expected)["apps"]
    assert seen in result["checks"][-1]["detail"]
    assert (result["status"] == "passed") == ("right" in seen)


@pytest.fixture
def newest(tmp_path, monkeypatch):
    """Return a function that publishes tags as git's server lists them, and looks for the newest release."""

    def look(*tags):
        refs = "".join(f"003f{'0' * 40} refs/tags/{tag}\n" for tag in tags)
        monkeypatch.setattr(releases, "download", lambda _url, path: write(path, refs))
        url = f"{tmp_path.as_uri()}/archive/refs/tags/v0.46.0.tar.gz"
        return questions.answer("release", {"url": url, "requirements": COMFYUI.requirements})

    return look


def test_the_newest_release_comes_with_its_own_requirements(newest, tmp_path):
    lists = {"c/requirements.txt": "torch\n# more\nav>=18\n", "c/manager_requirements.txt": "comfyui_manager==5.0"}
    archive = apps.archive(tmp_path / "archive/refs/tags/v0.100.0.tar.gz", lists)
    found = newest("v0.9.0", "v0.100.0", "v0.100.0^{}", "v0.47.0", "v1.0.0-rc1", "latest")
    assert (found["version"], found["sha256"]) == ("0.100.0", sha256(archive))
    assert list(filter(None, found["packages"])) == ["torch", "av>=18", "comfyui_manager==5.0"]
    assert newest("v0.9.0", "v0.46.0") == {"version": "0.46.0"}
    assert "lists no release" in newest()["error"]


def updated(answer):
    """Plan gfxlab update comfyui, for a host that gives this answer about the releases."""
    asked = {"url": COMFYUI.url.replace("https://github.com", MIRROR), "requirements": COMFYUI.requirements}
    facts = {**native(), "answers": {key_of("release", asked): answer}}
    request = parse({"rocm_apps": "comfyui", "rocm_mirror_github": MIRROR})
    envs = [replace(request.envs[0], edit=Edit("update", ["comfyui"]))]
    return Planned(planner.plan(facts, replace(request, envs=envs)))


NEWER = {"version": "0.47.0", "sha256": "a" * 64, "packages": ["torch==2.8.0", "av>=18", "xformers", "-i http://x"]}


def test_update_takes_that_release_through_the_mirror_and_keeps_the_build():
    made = updated(NEWER)
    (files,), (install,) = made.steps["apps"]["files"], made.steps["packages"]["pip"]
    assert (files["url"], files["sha256"]) == (f"{MIRROR}/Comfy-Org/ComfyUI/archive/refs/tags/v0.47.0.tar.gz", "a" * 64)
    assert install["requirements"] == ["av>=18"]
    assert "replace ComfyUI 0.46.0 by 0.47.0" in str(made.plan)


def test_the_next_setup_stays_at_the_newer_release_unless_the_user_gives_a_url():
    facts = native()
    facts["env"]["kit"] = {
        "expected": {"apps": noted(updated(NEWER))},
        "guard": False,
        "check": "",
        "variables": {},
        "miopen_cache": "",
    }
    assert decision(facts, apps="comfyui").steps["apps"]["files"][0]["url"].endswith("v0.47.0.tar.gz")
    own = {"apps": {"comfyui": {"url": COMFYUI.url}}}
    assert decision(facts, apps="comfyui", catalog_extra=own).steps["apps"]["files"][0]["url"] == COMFYUI.url


def test_a_lock_brings_the_newer_release_to_another_machine():
    lock = {"schema": 3, "type": "conda", "python": "3.12", "conda": [], "pip": [], "local": []}
    lock |= {"settings": {"rocm_apps": ["comfyui"]}, "releases": {"comfyui": NEWER}}
    (files,) = decision(native(), lock=lock).steps["apps"]["files"]
    assert (files["url"].endswith("v0.47.0.tar.gz"), files["sha256"]) == (True, "a" * 64)
    damaged = {**lock, "releases": {"comfyui": {**NEWER, "version": "../x"}}}
    assert "releases.comfyui.version" in str(decision(native(), lock=damaged).plan["findings"])


@pytest.mark.parametrize(
    ("answer", "id"), [({"version": "0.46.0"}, "nothing_newer"), ({"error": "E"}, "update_unknown")]
)
def test_update_says_why_it_takes_no_release(answer, id):
    made = updated(answer)
    assert (id in ids(made.plan), made.steps["apps"]["files"][0]["url"].endswith("v0.46.0.tar.gz")) == (True, True)
