"""Versions, sharing, mirrors, bundles and the order of a rollout."""

import json
import re

import pytest

from plugins.plugin_utils._fleet.rollout import Member, order
from plugins.plugin_utils._fleet.turn import Turn
from plugins.plugin_utils._plan import parts, planner
from plugins.plugin_utils._request.request import parse
from tests import worlds
from tests.lab.cache import write
from tests.worlds import decision, finding, ids, native, plan, wsl

LINK = "/home/student/.conda/envs/rocm-pytorch"
OLD, NEW = "2.13.0+rocm10.0.0", "2.15.0+rocm10.2.0"


def with_versions(current, *torches):
    facts = native()
    envs = {
        str(number): {
            **facts["env"],
            **{"path": f"{LINK}.versions/{number}", "kind": "conda", "python_version": "3.12"},
            "packages": {"pip": "25", **({"torch": torch} if torch else {})},
        }
        for number, torch in enumerate(torches, 1)
    }
    facts["env"] = {**envs[current], "path": LINK}
    return {**facts, "versions": {"current": current, "previous": None, "envs": envs}}


@pytest.mark.parametrize(
    ("facts", "settings", "folder", "is_upgrade"),
    [
        (native, {}, ".versions/1", False),
        (native, {"upgrade": "in_place"}, "", False),
        (lambda: with_versions("1", NEW), {}, ".versions/1", False),
        (lambda: with_versions("1", None), {}, ".versions/1", False),
        (lambda: with_versions("1", "2.16.0"), {}, ".versions/1", False),
        (lambda: with_versions("1", OLD), {}, ".versions/2", True),
        (lambda: with_versions("1", OLD), {"upgrade": "in_place"}, "", False),
        (lambda: with_versions("1", OLD), {"env_type": "existing"}, "", False),
        (lambda: with_versions("1", NEW), {"python_version": "3.13"}, ".versions/2", True),
        (lambda: with_versions("1", NEW), {"torch_build": "cpu"}, ".versions/2", True),
        (lambda: with_versions("1", OLD, None), {}, ".versions/2", True),
        (lambda: with_versions("1", OLD, None, NEW), {}, ".versions/3", True),
        (lambda: with_versions("2", "2.14.0+rocm10.1.0", OLD), {}, ".versions/3", True),
    ],
)
def test_where_a_build_goes(facts, settings, folder, is_upgrade):
    result = plan(facts(), **settings)
    assert (result["verdict"], result["env"]["path"]) == ("ready", LINK)
    assert (result["env"]["build_path"], result["is_upgrade"]) == (LINK + folder, is_upgrade)


def test_an_upgrade_without_validation_does_not_promise_one():
    request = parse({"rocm_envs": {"rocm-pytorch": {"rocm_validate_enabled": True}}})
    for each, words in ((request, "and only then"), (request.without_validation(), "and without validation")):
        assert f"{words} switch to it" in " ".join(planner.plan(with_versions("1", OLD), each).public()["actions"])


def test_validation_alone_does_not_look_for_a_version_that_is_yet_to_be_built():
    pending, done = (decision(with_versions("1", torch)).host.envs[0] for torch in (OLD, NEW))
    assert "run rocm-check" in parts.lacking("validate", pending, ())[0]["evidence"]
    assert parts.lacking("validate", pending, ["pytorch"]) == parts.lacking("validate", done, ()) == []


def test_an_upgrade_that_cannot_be_validated_yet_is_not_made_current():
    facts = {**with_versions("1", OLD), **{name: native(driver=None)[name] for name in ("gpus", "devices", "driver")}}
    facts["apt"]["packages"]["amdgpu-dkms"] = "1"
    facts["driver"]["dkms_newer_than_boot"] = True
    step = decision(facts).steps["pytorch"]
    assert (step["is_upgrade"], step["may_switch"]) == (True, False)


def test_an_upgrade_that_replaces_the_systems_rocm_warns_of_the_way_back():
    facts = with_versions("1", OLD)
    facts["apt"]["packages"]["rocm-core"] = "7.2.4.70204-1"
    assert "rollback_incomplete" in ids(plan(facts, native_route="core_sdk", remove_conflicts=True))


def test_a_general_mirror_never_supplies_torch():
    for version in ("10.1", "7.2.4"):
        steps = decision(wsl(), version=version, mirror_preset="aliyun").steps
        assert "mirrors." not in json.dumps(steps["pytorch"]["build"]["wheels"])
        assert steps["pytorch"]["general_index_url"] == "https://mirrors.aliyun.com/pypi/simple"


def test_each_source_has_its_own_mirror():
    mirrors = {f"mirror_{name}": f"https://{name}.example/m/" for name in ("rocm", "torch", "github", "conda")}
    steps = decision(wsl(), version="7.2.4", **mirrors).steps
    assert steps["repo"]["key"]["url"] == "https://rocm.example/m/rocm/rocm.gpg.key"
    assert "https://rocm.example/m/rocm/apt/7.2.4 noble" in steps["repo"]["files"][0]["content"]
    assert steps["pytorch"]["build"]["wheels"]["requirements"][0].startswith("https://torch.example/m/rocm/manylinux/")
    assert steps["runtime"]["deb"]["url"].startswith("https://github.example/m/ROCm/librocdxg/")
    assert steps["conda"]["conda"]["channels"] == ["https://conda.example/m"]


def test_only_the_distributions_public_sources_are_rewritten(tmp_path):
    kept = (
        "# deb http://archive.ubuntu.com/ubuntu noble main\ndeb http://mirror.campus.example/ubuntu noble main\n"
        "deb http://ports.ubuntu.com/ubuntu-ports noble main\n"
        "deb https://mirrors.aliyun.com/docker-ce/linux/ubuntu a b\n"
    )
    text = "deb [arch=amd64] {}/ubuntu/ noble main\r\nURIs: {}/debian-security\n" + kept
    before = text.format("http://de.archive.ubuntu.com", "http://security.debian.org")
    root = worlds.wsl_root(tmp_path)
    write(root / "var/lib/dpkg/status", "Package: a\n")

    def edits(content):
        write(root / "etc/apt/sources.list", content)
        return decision({**wsl(), "apt": worlds.look(root)["apt"]}, mirror_preset="tuna").steps["mirror"]["edits"]

    (edit,) = edits(before)
    after = re.sub(edit["regexp"], edit["replace"], before)
    assert after == text.format(*["https://mirrors.tuna.tsinghua.edu.cn"] * 2)
    assert edits(after) == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("proxy", "me:s3cret@proxy:3128"),
        ("proxy", "http://me:s3/cr@et@proxy:3128"),
        ("mirror_torch", "https://me:s3cret@mirror.example"),
        ("bundle", "https://me:s3/cret@mirror.example"),
    ],
)
def test_a_refused_url_does_not_show_its_password(name, value):
    result = plan(wsl(), **{name: value})
    assert (ids(result, "blocker"), "s3" in json.dumps(result)) == (["setting_invalid"], False)


def test_no_step_holds_the_proxy():
    result = decision(wsl(), proxy="http://me:s3cret@gate:3128")
    assert (result.plan["verdict"], "gate:3128" in repr((result.plan, result.steps))) == ("ready", False)


def test_a_bundle_needs_no_repository_and_refuses_what_it_cannot_hold():
    result = decision(wsl(), bundle="http://files/rocm")
    assert (result.steps["repo"]["pending"], ids(result.plan)) == (False, ["bundle_unpinned", "audio_needs_ffmpeg"])
    assert "amdgpu-install" in finding(plan(wsl(), version="7.2", bundle="/srv/b"), "bundle_unsupported")["evidence"]


def test_a_sets_name_does_not_depend_on_how_far_the_install_has_come():
    def names(facts):
        return {kind: need["set"] for kind, need in decision(facts).steps["collect"]["needs"].items()}

    later = with_versions("1", None)
    later["apt"]["packages"]["libatomic1"] = "14"
    assert names(later) == names(native())


def member(facts, canary=None, **changes):
    return Member(facts, {**plan(facts), **changes}, canary)


def test_each_kind_gets_an_idle_canary():
    members = {
        "done": member(native(), actions=[]),
        "busy": Member(native(), plan(native()), None, is_free=False),
        "precious": member(native(), canary=False),
        "idle": member(native()),
        "laptop": member(wsl()),
        "refused": member(wsl("AMD Radeon RX 7600")),
    }
    assert order(members) == {"canaries": ["idle", "laptop"], "gates": {"busy": ["idle"], "precious": ["idle"]}}
    assert order({"a": members["precious"], "b": members["precious"]}) == {"canaries": [], "gates": {}}


def test_a_chosen_canary_gates_all_even_if_it_is_blocked():
    members = {"a": member(native()), "b": member(wsl("AMD Radeon RX 7600"), canary=True)}
    assert order(members) == {"canaries": [], "gates": {"a": ["b"]}}
    assert [
        Turn().after_canaries({"b": end}).outcome == "held" for end in ("done", "failed", "busy", "reboot", None)
    ] == [False, *[True] * 4]
