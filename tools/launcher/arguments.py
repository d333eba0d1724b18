"""The settings for the first download, which is that of Ansible. Afterwards, Ansible's own reader is used."""

from __future__ import annotations

import argparse
import contextlib
import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plugins.module_utils._formats import saved_file

# Of YAML, only "name: text" and "name: [a, b]" are understood: on a line of their own, or in one {...}.
_YAML_PAIR = re.compile(
    r"""(?:^|(?<=[{,])\s*)["']?(\w+)["']?:[ \t]+(?:"([^"\n]*)"|'([^'\n]*)'|(\[[^\]\n]*\]|[^\s,{}#][^\s,}]*))""",
    re.MULTILINE,
)


def variables(arguments: Sequence[str]) -> dict[str, Any]:
    """Return the variables given with -e. Skip what cannot be read: Ansible will say what is wrong with it."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-e", "--extra-vars", action="append", nargs="?", const="", default=[])
    found: dict[str, Any] = {}
    for text in parser.parse_known_args(arguments)[0].extra_vars:
        with contextlib.suppress(OSError, ValueError):
            found |= _read(text)
    return found


def network_settings(arguments: Sequence[str]) -> dict[str, Any]:
    """Return the given variables, over the saved ones. Only their mirrors, proxy and certificates are used."""
    is_local = not any(argument.startswith(("-i", "--inventory")) for argument in arguments)
    return variables([*(f"-e@{file.path}" for file in saved_file.every() if is_local), *arguments])


def _read(text: str) -> dict[str, Any]:
    if text.startswith("@"):
        text = Path(text[1:]).expanduser().read_text("utf-8-sig", "replace")
    elif not text.startswith("{"):
        return dict(word.split("=", 1) for word in shlex.split(text) if "=" in word)
    with contextlib.suppress(ValueError, TypeError):
        return dict(json.loads(text))
    return {name: "".join(value) for name, *value in _YAML_PAIR.findall(text) if "{{" not in "".join(value)}
