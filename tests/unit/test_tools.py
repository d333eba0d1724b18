"""The edits to VS Code's settings and to start-up files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats.shell_block import with_block
from plugins.module_utils._tools.vscode import KEY, with_interpreter
from tests.worlds import module

VALUES = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.just(KEY) | st.text(), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.text(), VALUES, max_size=3), st.booleans(), st.text(), st.sampled_from([None, 2]))
def test_only_the_interpreter_changes(settings, has_key, python, indent):
    settings = {**settings, **({KEY: "old"} if has_key else {})}
    edited = with_interpreter(json.dumps(settings, indent=indent), python)
    assert json.loads(edited) == {**settings, KEY: python}
    assert with_interpreter(edited, python) == edited


def test_comments_and_windows_line_ends_stay():
    text = f'\ufeff// {{ "{KEY}": "no" }}\r\n{{\r\n\t"a": "//x", /* b */\r\n}}'
    assert with_interpreter(text, "/p") == text.replace("\n{\r", f'\n{{\r\n\t"{KEY}": "/p",\r')


@pytest.mark.parametrize(
    "text", ["[]", '{"a": }', '{"a": 1', "{}".encode("utf-16").decode("latin-1"), f'{{"{KEY}": []}}']
)
def test_what_cannot_be_read_is_left_alone(text):
    with pytest.raises(UserError, match="not changed"):
        with_interpreter(text, "/p")


@given(st.text().filter(lambda text: ">>>" not in text).map(lambda text: f"{text}\n"), st.text("ab\\1$ \n", min_size=1))
def test_a_block_comes_and_goes_without_a_trace(text, script):
    edited = with_block(with_block(text, "old") + "later\n", script)
    assert edited.count("gfxlab.rocm") == text.count("gfxlab.rocm") + 2
    assert with_block(edited, "") == f"{text}later\n"


def test_a_start_up_file_in_another_encoding_is_kept_and_backed_up(tmp_path):
    (path := tmp_path / ".bashrc").write_bytes(original := "# 中文\n".encode("gbk"))
    results = [
        module("shell_block", check, {"HOME": str(tmp_path)}, path=path, script="x") for check in (True, False, False)
    ]
    assert [result["changed"] for result in results] == [True, True, False]
    assert path.read_bytes().startswith(original)
    assert (tmp_path / results[1]["backup_file"]).read_bytes() == original
