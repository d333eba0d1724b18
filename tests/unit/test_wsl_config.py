import codecs
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats.wslconf.editor import effective
from plugins.module_utils._formats.wslconf.file import WslConfig, merge
from plugins.module_utils._formats.wslconf.grammar import parse, quote
from tests.worlds import module


def edited(text, settings, defaults=None):
    return merge(text.encode(), settings, defaults or {}, wsl_conf=False)[1].text


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("k = a b  # note", "a b"),
        ('k="a # b"', "a # b"),
        ("k=a;b", "a;b"),
        ("k='a'", "'a'"),
        (r"k=D:\\x", "D:\\x"),
        (r"k=D:\temp", "D:\temp"),
        ("k=a\\\nb", "ab"),
        ("k=", ""),
        (r"k=D:\wsl", None),
        ('k="open', None),
        ("; k=1", None),
        ("k_1=1", None),
    ],
)
def test_values_are_read_as_wsl_reads_them(line, value):
    assert effective(f"[s]\n{line}\n").get("s.k") == value


@pytest.mark.parametrize(
    ("before", "settings", "after"),
    [
        ("", {"memory": "8GB"}, "[wsl2]\r\nmemory=8GB\r\n"),
        ("[WSL2]\n  Memory = 4GB  # why\n", {"memory": "8GB"}, "[WSL2]\n  Memory = 8GB  # why\n"),
        ("[wsl2]\nmemory=1GB\nmemory=2GB\n", {"memory": "8GB"}, "[wsl2]\nmemory=8GB\nmemory=2GB\n"),
        ("[wsl2]\nmemory=1GB\n[wsl2]\nmemory=2GB\n", {"memory": None}, "[wsl2]\n[wsl2]\n"),
        ("[wsl2]\nmemory=1073741824", {"memory": "1GB"}, "[wsl2]\nmemory=1073741824"),
        ("[wsl2]\nmemory=1gb", {"memory": "1GB"}, "[wsl2]\nmemory=1GB"),
        ("[wsl2]\nswap=0", {"dnsProxy": False}, "[wsl2]\nswap=0\ndnsProxy=false\n"),
        ("[wsl2]\nx=1\n\n# next\n[general]\n", {"swap": 0}, "[wsl2]\nx=1\nswap=0\n\n# next\n[general]\n"),
        ("memory=1GB\n", {"memory": "1GB"}, "memory=1GB\n\n[wsl2]\nmemory=1GB\n"),
        (
            "[experimental]\nnetworkingMode=nat\n",
            {"networkingMode": "mirrored"},
            "[experimental]\nnetworkingMode=mirrored\n",
        ),
        ("[wsl2]\n", {"swapFile": r"D:\new #1\s.vhdx"}, '[wsl2]\nswapFile="D:\\\\new #1\\\\s.vhdx"\n'),
    ],
)
def test_edits(before, settings, after):
    assert edited(before, {"wsl2": settings}) == after


def test_defaults_yield_to_the_file_and_to_settings():
    defaults = {"wsl2": {"memory": "9GB", "processors": 9, "swap": "9GB"}}
    assert edited("[wsl2]\nmemory=1GB\n", {"wsl2": {"swap": None}}, defaults) == "[wsl2]\nmemory=1GB\nprocessors=9\n"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(({"wsl2": {"memory": size}}, "upper-case unit") for size in ("16gb", "1.5GB", "16 GB", "16GiB", "50%", 1.5)),
        ({"wsl2": {"memory": 16}}, "as bytes"),
        ({"wsl2": {"processors": "08"}}, "whole number"),
        ({"wsl2": {"processors": True}}, "whole number"),
        ({"wsl2": {"firewall": "yes"}}, "true or false"),
        ({"wsl2": {"networkingMode": "mirror"}}, "one of nat"),
        ({"wsl2": {"sparseVhd": True}}, r"\[experimental\] sparseVhd"),
        ({"wsl2": {"localhostForwading": True}}, "localhostForwarding"),
        ({"wls2": {"memory": "8GB"}}, r"\[wsl2\] memory"),
        ({"boot": {"systemd": True}}, "/etc/wsl.conf"),
        ({"wsl2": {"swap_file": "x"}}, "letters or digits"),
        ({"wsl2": {"swapFile": "D:\temp"}}, "single quotes"),
        ({"wsl2": {"swapFile": "D:\\李"}}, "not ASCII"),
        ({"wsl2": {"firewall": True}, "experimental": {"firewall": False}}, "twice"),
        ({"memory": "8GB"}, "must be a section"),
    ],
)
def test_what_wsl_would_ignore_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        edited("", settings)


@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "gbk")]
)
def test_the_module_keeps_the_encoding_and_a_backup(tmp_path, mark, encoding):
    path, text = tmp_path / ".wslconfig", "[wsl2]\r\nmemory=4GB # 内存\r\n"
    path.write_bytes(old := mark + text.encode(encoding))
    path.chmod(0o640)
    options = {"path": path, "settings": {"wsl2": {"memory": "8GB"}}}

    preview = module("wsl_config", check=True, **options)
    assert (preview["changed"], preview["restart_required"], os.listdir(tmp_path)) == (True, True, [".wslconfig"])
    assert "memory=8GB" in preview["diff"]["after"]
    assert path.read_bytes() == old

    result = module("wsl_config", **options)
    assert path.read_bytes() == mark + text.replace("4GB", "8GB").encode(encoding)
    assert (tmp_path / result["backup_file"]).read_bytes() == old
    assert path.stat().st_mode & 0o777 == 0o640

    again = module("wsl_config", **options)
    assert (again["changed"], again["restart_required"], len(os.listdir(tmp_path))) == (False, False, 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("wsl.conf", codecs.BOM_UTF8 + b"[boot]\n", "byte order mark"),
        ("wsl.conf", b"[boot]\n; note\n", r"line 2 \(; note\)"),
        (".wslconfig", "[wsl2]".encode("utf-16-le"), "encoding"),
        (".wslconfig", codecs.BOM_UTF16_BE + "[wsl2]".encode("utf-16-be"), "encoding"),
        (".wslconfig", b"#" * 2_000_000, "larger than"),
    ],
    ids=["bom", "syntax", "no-bom", "big-endian", "large"],
)
def test_a_file_that_wsl_cannot_read_is_left_alone(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        WslConfig(tmp_path / name, {"zone": {"zzz": "1"}}, {}).ensure(check_mode=False)
    assert (tmp_path / name).read_bytes() == content


def test_a_bad_line_and_a_new_key_get_warnings():
    _, after, warnings = merge(b"[wsl2]\nswapFile=D:\\wsl\n", {"wsl2": {"quantum": 1}}, {}, wsl_conf=False)
    assert after.text == "[wsl2]\nswapFile=D:\\wsl\nquantum=1\n"
    assert ["line 2" in warnings[0], "quantum" in warnings[1]] == [True, True]


def test_it_writes_where_chmod_chown_and_rename_are_refused(tmp_path, monkeypatch):
    """As on drvfs, with the file open in a Windows editor; and through a link."""

    def refuse(*arguments):
        raise PermissionError

    (tmp_path / "real").write_text("[wsl2]\n")
    (tmp_path / ".wslconfig").symlink_to("real")
    for name in ("fchmod", "fchown", "replace"):
        monkeypatch.setattr(os, name, refuse)
    WslConfig(tmp_path / ".wslconfig", {"wsl2": {"swap": 0}}, {}, backup=False).ensure(check_mode=False)
    assert (tmp_path / "real").read_text() == "[wsl2]\nswap=0\n"
    assert sorted(os.listdir(tmp_path)) == [".wslconfig", "real"]


PIECES = [
    "[wsl2]",
    "[WSL2]",
    "[general]",
    "[x",
    "kernel",
    "KERNEL=",
    "swap=",
    "=",
    " ",
    "#",
    '"',
    "\\",
    "a",
    "\n",
    "\r\n",
]
FILES = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
VALUES = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=12)


@given(st.text())
def test_parsing_loses_nothing(text):
    assert "".join(line.text for line in parse(text)) == text


@given(VALUES)
def test_any_value_is_read_back(value):
    assert effective(f"[s]\nk={quote(value)} # note\n") == {"s.k": value}


@given(FILES, st.none() | VALUES)
def test_an_edit_changes_one_setting_and_only_once(text, value):
    text += "\n"
    settings = {"wsl2": {"kernel": value}}
    after = edited(text, settings)
    expected = {key: item for key, item in {**effective(text), "wsl2.kernel": value}.items() if item is not None}
    assert effective(after) == expected
    assert edited(after, settings) == after
