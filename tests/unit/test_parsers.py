"""Properties of everything that reads a user's or a server's file. ./run fuzz runs them on far more input."""

import codecs
import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.module_utils._base import interop
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.host import Host
from plugins.module_utils._catalog.catalog import load
from plugins.module_utils._formats.conda_spec import Spec
from plugins.module_utils._formats.openpgp import keys_in
from plugins.module_utils._formats.pins import Pin, logical_lines
from plugins.module_utils._formats.wslconf import file as wsl_file
from plugins.module_utils._formats.wslconf.editor import effective
from plugins.module_utils._formats.wslconf.lint import mistakes
from plugins.module_utils._observe.detect import apt, rocminfo
from plugins.module_utils._observe.inspect import startup
from plugins.module_utils._tools.vscode import with_interpreter
from plugins.plugin_utils._report import replay
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._report.text import describe
from plugins.plugin_utils._request import settings
from plugins.plugin_utils._request.request import parse
from tests.worlds import decide, wsl
from tools.launcher.workspace import CHECKOUT

LOCK, REPORT = (next(CHECKOUT.glob(f"tests/{name}/*.json")).read_text() for name in ("locks", "reports"))
JUNK = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.just([]) | st.just({})


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=20).map("".join)


@contextlib.contextmanager
def saved(data, name="file"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        yield Path(folder, name)


@st.composite
def damaged(draw, text):
    """JSON with one value, at any depth, replaced or removed."""
    whole = node = json.loads(text)
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], (dict, list)) and node[key] and draw(st.integers(0, 4))):
            break
        node = node[key]
    node.pop(key) if draw(st.booleans()) else node.__setitem__(key, draw(JUNK))
    return json.dumps(whole).encode()


LINES = st.lists(
    st.sampled_from(["[general]", '# 中文 \\ "', "", " \t", "Swap = 8GB # x", "junk", "[WSL2]"]), max_size=6
)


@given(
    LINES,
    LINES,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.booleans(),
)
def test_what_is_not_edited_stays_byte_for_byte(before, after, newline, encoding, is_ended):
    def file(value):
        return (newline.join([*before, "[Wsl2]", f" MEMORY = {value}", *after]) + newline * is_ended).encode(encoding)

    with saved(file("4GB"), ".wslconfig") as path:
        wsl_file.WslConfig(path, {"wsl2": {"memory": "12GB"}}, {}, backup=False).ensure(check_mode=False)
        assert path.read_bytes() == file("12GB")


@given(
    st.binary(max_size=30) | made_of("[boot]", "[wsl2]", "\n", "\r\n", "=", '"', "\\", "#", "swap").map(str.encode),
    st.booleans(),
)
def test_a_wsl_file_is_refused_untouched_or_reads_back_what_was_asked(data, is_conf):
    mistakes(data)
    name, section, key = ("wsl.conf", "boot", "command") if is_conf else (".wslconfig", "wsl2", "kernel")
    with saved(data, name) as path:
        try:
            wsl_file.WslConfig(path, {section: {key: "C:\\a #b"}}, {}, backup=False).ensure(check_mode=False)
        except UserError:
            assert path.read_bytes() == data
        else:
            assert effective(wsl_file.Document.decode(path.read_bytes()).text)[f"{section}.{key}"] == "C:\\a #b"


@given(
    st.binary(max_size=20)
    | made_of("a", "-r ", "file", "==1", "\\", "\n", "\r", " #", "; ", "--x", "@", "\0").map(str.encode)
)
def test_any_requirements_file_gives_a_verdict(data):
    with saved(data) as path:
        assert decide(wsl(), {"rocm_pip_requirements": [str(path)]}, read_files=True).plan["verdict"] in (
            "ready",
            "blocked",
        )


@given(st.lists(st.from_regex(r"[a-z]{1,4}(==[0-9])?", fullmatch=True)), st.sampled_from(["\n", " # c\r\n", "\n\n  "]))
def test_requirements_are_read_back(lines, between):
    assert logical_lines(between.join(lines)) == lines


@given(damaged(LOCK))
def test_a_damaged_lock_gives_a_verdict(data):
    with saved(data) as path:
        assert decide(wsl(), {"rocm_lock": str(path)}, read_files=True).plan["verdict"] in ("ready", "blocked")


@given(damaged(REPORT))
def test_a_damaged_report_is_refused_or_replayed(data):
    with saved(data) as path, contextlib.suppress(UserError):
        stored = replay.read(path)
        plan = decide(stored.facts, stored.under({})).plan
        assert f"Verdict      {plan['verdict']}" in describe(report({"rocm": stored.facts, "rocm_plan": plan}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_report_as_people_save_it(encoding):
    with saved(REPORT.strip().replace("\n", "\r\n").encode(encoding), "My Report.JSON") as path:
        assert replay.read(path).facts["gpus"] == json.loads(REPORT)["facts"]["gpus"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "gbk"])
def test_requirements_as_people_save_them(encoding):
    with saved("plain==1.0  # 课程\r\nother\r\n".encode(encoding), "requirements.txt") as path:
        assert parse({"rocm_pip_requirements": str(path)}, read_files=True).stored == {
            "rocm_pip_requirements": {"lines": ["plain==1.0", "other"]}
        }


def test_a_requirement_in_another_code_page_is_not_passed_on_garbled():
    with saved("/home/课程/a.whl".encode("gbk"), "requirements.txt") as path:
        assert "Save it as UTF-8" in str(
            decide(wsl(), {"rocm_pip_requirements": str(path)}, read_files=True).plan["findings"]
        )


@given(made_of("torch", "[", "]", "==", "<", ">=", "=", "1.2", ",", "+rocm", "https://a/b-1-c.whl", ".*"))
def test_a_pin_or_a_spec_is_refused_or_can_be_judged(text):
    with contextlib.suppress(UserError):
        assert Pin.parse(text).shortfall({}) != []
    with contextlib.suppress(UserError):
        spec = Spec.parse(text)
        assert spec.met_by({}) is False
        assert spec.met_by({spec.name: "1.2"}) or spec.conditions


@given(made_of("{", "}", "[", "]", '"', ":", ",", "//", "/*", "*/", "\n", '"python.defaultInterpreterPath"', "1"))
def test_vs_codes_settings_are_refused_or_settle_after_one_edit(text):
    try:
        edited = with_interpreter(text, "/p")
    except UserError:
        return
    assert ('"/p"' in edited, with_interpreter(edited, "/p")) == (True, edited)


@given(st.binary(max_size=40), st.booleans())
def test_junk_is_not_taken_for_amds_key(data, armoured):
    data = (
        b"-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n%s-----END PGP PUBLIC KEY BLOCK-----" % codecs.encode(data, "base64")
        if armoured
        else data
    )
    assert not set(keys_in(data)) & {key.fingerprint for key in load().keys.values()}


@given(
    made_of(
        "export ",
        "HSA_OVERRIDE_GFX_VERSION",
        "=",
        "'",
        '"',
        ";",
        "\n",
        "unset ",
        "\\",
        "Agent 1",
        "  Name: ",
        "gfx1100",
        "Package: ",
    )
)
def test_what_a_host_holds_never_stops_the_look_at_it(text):
    with saved(text.encode(), ".bashrc") as path:
        assert all(each["name"] in text for each in startup.assignments(Host(path.parent, {}), "", "/env"))
    assert all(gpu["gfx"] is None or gpu["gfx"] in text for gpu in rocminfo.parse(text, load()))
    assert all(name in text for name, _, _ in apt.states(text))


@given(st.lists(st.text(st.characters(exclude_characters="/\\", codec="utf-8"), min_size=1), min_size=1))
def test_paths_cross_to_windows_and_back(parts):
    drives, path = {"C": "/mnt/c", "D": "/win/d"}, "/".join(["/win/d", *parts])
    assert interop.linux_path(interop.windows_path(path, drives), drives) == path


@pytest.mark.parametrize("word", ["false", "False", "no", "0", "off"])
def test_false_from_the_command_line_is_false(word):
    flags = [name for name, field in settings.NAMES.items() if field.metadata["kind"].type == "bool"]
    (env,) = parse(dict.fromkeys(flags, word)).envs
    read, problems = env.settings, list(env.problems)
    assert (problems, {getattr(read, name.removeprefix("rocm_")) for name in flags}) == ([], {False})


@pytest.mark.parametrize("name", ["rocm_lock", "rocm_pip_requirements"])
def test_an_endless_file_is_refused_at_the_limit(name):
    assert "larger than" in parse({name: "/dev/zero"}, read_files=True).envs[0].problems[name]["remedy"]
