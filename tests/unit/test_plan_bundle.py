"""The plan reads the bundle, and says what it lacks."""

import hashlib
import json

import pytest

from plugins.module_utils._compare.questions import answer
from tests.lab.cache import write
from tests.worlds import decision, finding, ids, native
from tools.launcher.workspace import CHECKOUT


def planned(folder, **settings):
    facts = native()
    asked = decision(facts, bundle=str(folder), **settings).host.envs[0].questions
    facts["answers"] = {key: answer(name, options) for key, name, options in asked if name == "bundle"}
    return decision(facts, bundle=str(folder), **settings)


def fill(folder, *, is_old=False, **settings):
    """Make a bundle that has the sets for these settings, each with one file."""
    needs = decision(native(), bundle="/b", **settings).host.envs[0].steps.collect.needs
    names = ["wheels/torch-2.whl", *([] if is_old else ["wheels/torchcodec-1.whl"])]
    files = {
        name: {"sha256": hashlib.sha256(b"1").hexdigest(), "size": write(folder / name, "1").stat().st_size}
        for name in names
    }
    manifest = {"schema": 1, "files": files, "sets": {need["set"]: {"a": names[0]} for need in needs.values()}}
    manifest |= {} if is_old else {"packages": {needs["system"]["set"]: needs["system"]["packages"]}}
    return write(folder / "manifest.json", json.dumps(manifest))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"pip_packages": ["timm"]}, "a set of wheels for timm"),
        ({"apps": "comfyui"}, "the files of comfyui"),
        ({"build_tools": True}, "cmake"),
        ({"version": "10.1"}, "wheels "),
        ({"python_version": "3.13"}, "python=3.13"),
    ],
)
def test_what_the_settings_add_is_named_until_it_is_collected(tmp_path, settings, words):
    fill(tmp_path)
    assert planned(tmp_path).plan["verdict"] == "ready"
    assert words in finding(planned(tmp_path, **settings).plan, "bundle_lacks_set")["evidence"]
    fill(tmp_path, **settings)
    assert planned(tmp_path, **settings).plan["verdict"] == "ready"


def test_a_missing_changed_damaged_or_partly_copied_bundle_blocks(tmp_path):
    def blockers(**settings):
        return ids(planned(tmp_path, **settings).plan, "blocker")

    assert blockers() == ["bundle_unreadable"]
    manifest = fill(tmp_path)
    assert blockers(bundle_sha256=hashlib.sha256(manifest.read_bytes()).hexdigest().upper()) == []
    assert blockers(bundle_sha256="0" * 64) == ["bundle_changed"]
    write(tmp_path / "wheels/torch-2.whl", "")
    assert blockers() == ["bundle_lacks_set"]
    write(manifest, "<html>")
    assert blockers() == ["bundle_unreadable"]


def test_a_bundle_of_an_earlier_release_does_without_the_compiler_and_the_reader(tmp_path):
    fill(tmp_path)
    new = planned(tmp_path).steps
    fill(tmp_path, is_old=True)
    old = planned(tmp_path)
    assert (bool(new["runtime"]["compiler"]), bool(new["pytorch"]["audio"]["pip"])) == (True, True)
    assert (old.plan["verdict"], ids(old.plan), old.steps["pytorch"]["audio"]["pip"]) == (
        "ready",
        ["native_jit_disabled", "bundle_lacks_audio"],
        [],
    )


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_the_manifest_of_an_earlier_release_is_read_whole(release):
    folder = CHECKOUT / "tests/stored" / release
    found = answer("bundle", {"source": folder.as_uri(), "sha256": ""})
    assert list(found["sets"]) == list(json.loads((folder / "manifest.json").read_text())["sets"]) != []
