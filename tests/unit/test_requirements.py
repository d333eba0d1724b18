"""Our small reader of requirements, against the library that pip uses."""

import itertools
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats import parts, requirements
from plugins.module_utils._formats.pins import Pin, logical_lines

VERSIONS = "10.0.0 10.1 10.1.0 10.1.2 10.2.0 10.10.0 10.1.0+rocm1 10.1.0+git1.rocm1 9.1.0".split()
SPECIFIERS = "==10.1.0 ~=10.1.0 ~=10.1 ==10.1.* !=10.1.* >=10.1,<10.2 !=10.1.0 <=10.1 >10.1 ==10.1.0+git1.ROCm1".split()
MARKERS = [
    'extra == "device-gfx12-0"',
    "sys_platform == 'linux' and extra == 'device_gfx12_0'",
    '(platform_system == "Windows" or python_version < "3.9") and extra != "x"',
    'python_version >= "3.12"',
    '"linux" in sys_platform',
    'platform_machine not in "x86_64 aarch64"',
]


def test_versions_are_judged_as_pip_does():
    for version, specifier in itertools.product(VERSIONS, SPECIFIERS):
        line = f"Rocm_SDK [a, b] ({specifier})"
        assert requirements.parse(line).accepts(version) == (version in Requirement(line).specifier), (version, line)


def written(suffixes):
    numbers = st.lists(st.sampled_from(["0", "1", "10"]), min_size=2, max_size=3).map(".".join)
    parts = (st.sampled_from(["", "", "", "1!"]), numbers, *(st.sampled_from(["", "", *each]) for each in suffixes))
    return st.tuples(*parts).map("".join)


PUBLIC = (["a0", "b1", "rc1", "-RC.2"], [".post0", ".post7", "-4"], [".dev0", ".dev3"])
LOCAL = (*PUBLIC, ["+cpu", "+rocm10.1.0", "+ROCm10-1.00"])
CLAUSES = st.one_of(
    st.tuples(st.sampled_from(["<", "<=", ">", ">=", "~="]), written(PUBLIC)),
    st.tuples(st.sampled_from(["==", "!="]), written(LOCAL) | written(()).map("{}.*".format)),
)


@given(written(LOCAL), CLAUSES, st.booleans())
@example("0.0.22.post7", (">", "0.0.22.post4"), False)
@example("0.0.27", (">=", "0.0.27.post2"), False)
def test_any_version_is_judged_as_pip_does(version, clause, has_same_release):
    sign, bound = clause
    if has_same_release:  # that is where the rules are
        version = re.match(r"[0-9!.]*[0-9]", bound)[0] + re.sub(r"^[0-9!.]*[0-9]", "", version)
    expected = Requirement(f"a{sign}{bound}").specifier.contains(version, prereleases=True)
    assert requirements.parse(f"a{sign}{bound}").accepts(version) == expected


def test_markers_are_judged_as_pip_does():
    for marker, python, is_windows, extra in itertools.product(
        MARKERS, ("3.11", "3.12"), (0, 1), ("", "device-gfx12-0")
    ):
        line, platform = f"a == 1; {marker}", requirements.platform_of(python, is_windows=is_windows)
        expected = Requirement(line).marker.evaluate({**platform, "extra": extra})
        assert requirements.parse(line).applies(platform, extra) == expected, (line, platform, extra)


@pytest.mark.parametrize("marker", ['platform_release > "5"', "extra ==", "print(1)", 'extra is "a"'])
def test_a_marker_that_cannot_be_judged_asks_for_nothing(marker):
    assert not requirements.parse(f"a; {marker}").applies({}, "a")


def test_only_an_older_library_counts_against_torch():
    need = requirements.parse("sympy>=1.13.3,<2")
    assert [need.finds_too_old(version) for version in ("1.9", "1.13.3", "2.1")] == [True, False, False]


def test_rocm_builds_and_packs_are_known_by_their_names():
    versions = ("3.9.0+git0a6e13e6.rocm10.2.0", "2.14.0+rocm10.1.0", "3.9.0", "2.7.1+cu118", "3.9.0+git0a6e13e6")
    assert list(map(parts.is_rocm_build, versions)) == [True, True, False, False, False]
    names = [f"amd-torch-device-gfx{each}" for each in "110x 115x 12-0 11 1100 90a 942".split()]
    assert [name.partition("gfx")[2] for name in (*names, "torch") if parts.is_family_pack(name)] == [
        *("110x", "115x", "12-0", "11")
    ]


@pytest.mark.parametrize(
    ("text", "tag", "met", "unmet"),
    [
        ("Torch==2.9.1+rocm7.2.0.lw.git7e", "", "2.9.1+rocm7.2.0.git7e 2.9.1+ROCm7.2.0.lw.git7e", "2.9.1 2.9.2 2.9.0"),
        ("https://a.test/torch-2.9.1%2Brocm7-cp312-cp312-linux_x86_64.whl#x", "n", "2.9.1+rocm7", "2.9.1+rocm6"),
        ("torch<2", "rocm10.0", "1.26.4", "2 2.0.0 10.0"),
        ("torch==2.0", "rocm10.0", "2.0", "2.1.dev1+rocm10.0"),
        ("torch", "rocm10.0", "2.17.0.dev1+rocm10.0", "2.17.0+rocm10.0 2.17.0.dev1+cpu"),
        ("torch", "", "1 2+cpu", ""),
    ],
)
def test_what_meets_a_pin(text, tag, met, unmet):
    pin = Pin.parse(text, tag)
    for version in (*met.split(), *unmet.split()):
        is_unmet = version in unmet.split()
        assert (bool(pin.shortfall({"torch": version})), pin.is_replaced_in({"torch": version})) == (is_unmet,) * 2
    assert (pin.shortfall({}), pin.is_replaced_in({})) == ([f"torch {pin.version}".strip()], False)


def test_a_pin_wants_its_packs_in_its_own_version():
    pin, own = Pin.parse("torch[device-gfx1100,device-gfx1201,other]==2+rocm1"), {"torch": "2+rocm1"}
    for other in ("0.0.1.dev0", "1+rocm1", "3+rocm1"):
        packs = {"amd-torch-device-gfx1100": "2+rocm1".lower(), "amd-torch-device-gfx1201": other}
        assert pin.shortfall(own | packs) == ["amd-torch-device-gfx1201"]
    assert Pin.parse("rocm[libraries,device-gfx942]==1").shortfall({"rocm": "1"}) == ["rocm-sdk-device-gfx942"]


def test_a_wheels_url_gives_its_file_and_anything_else_is_refused():
    pin = Pin.parse("https://a.test/b/Py_Torch-2%2Brocm7-py3-none-any.whl#sha256=0")
    assert (pin.name, pin.is_url, pin.file_name) == ("py-torch", True, "Py_Torch-2+rocm7-py3-none-any.whl")
    assert not Pin.parse("torch").is_url
    with pytest.raises(UserError, match="Cannot read"):
        Pin.parse("torch>=2")


def test_lines_are_joined_as_pip_joins_them():
    assert logical_lines("a \\\r\n  ==1 # note\n\n#b\nc#d\\") == ["a ==1", "c#d"]
